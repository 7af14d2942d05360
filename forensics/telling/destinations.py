"""One --notify URL, and how Apprise must be asked so that the service shows what we mean."""

import hashlib
import logging
import re
import threading
from dataclasses import replace
from typing import Any

from apprise import Apprise, NotifyBase, NotifyFormat, NotifyType, OverflowMode

from forensics.errors import ForensicsError
from forensics.telling.messages import Message, Style

_PATIENCE_SECONDS = 30.0  # with Apprise's 4, a slow service would take the message and be sent it again
_TEAMS_ROOM = 10_000  # Apprise says 1,000, but a card may be 28 kB
_READ_TEXT_AS_MARKDOWN = ("NotifyDiscord", "NotifyGuilded", "NotifyMattermost")
_REASON = re.compile(r"error=(?P<status>\d{3})\b|(?i:connection error)")


class SendFailed(Exception):
    """Its message holds nothing of the URL."""


class _Reasons(logging.Handler):
    """Apprise's log can quote a URL. Of all that it says, we keep only why a thread's send failed."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.last = threading.local()

    def emit(self, record: logging.LogRecord) -> None:
        if found := _REASON.search(record.getMessage()):
            self.last.reason = f"it answered {found['status']}" if found["status"] else "the connection failed"


_REASONS = _Reasons()


class Destination:
    def __init__(self, url: str, position: int) -> None:
        for library in ("apprise", "urllib3"):
            logging.getLogger(library).addHandler(_REASONS)
            logging.getLogger(library).propagate = False
        service: Any = _service(url, position)
        self._service, self._kind = service, type(service).__name__
        self.name = f"notify URL {position} ({service.service_name})"
        # Slow to guess from, since it is saved and the URL may hold a password.
        self.id = hashlib.pbkdf2_hmac("sha256", url.encode(errors="replace"), b"forensics", 20_000).hex()[:12]
        if service.socket_read_timeout == NotifyBase.socket_read_timeout:
            service.socket_read_timeout = _PATIENCE_SECONDS
        self._style, self._format = self._manner()

    def send(self, message: Message) -> None:
        service = self._service
        if self._kind == "NotifyPagerDuty":
            service.action, service.click = "map", message.link  # a success then resolves the alert of this key
            service.dedup = f"forensics-{hashlib.sha256(message.key.encode(errors='replace')).hexdigest()[:32]}"
        room = _TEAMS_ROOM if self._kind == "NotifyWorkflows" else service.body_maxlen
        _REASONS.last.reason = "it was refused"
        try:
            was_sent = service.notify(
                title=message.title,
                body=message.body(self._style, room - len(message.title) - len("# \r\n")),
                notify_type=NotifyType.SUCCESS if message.is_end else NotifyType.FAILURE,
                body_format=self._format,
                overflow=OverflowMode.UPSTREAM,
            )
        except Exception as error:  # a plugin may raise anything, with the URL in it
            raise SendFailed(type(error).__name__) from None
        if not was_sent:
            raise SendFailed(_REASONS.last.reason)

    def _manner(self) -> tuple[Style, NotifyFormat | None]:
        """Apprise converts from the format that we declare. Without one, it passes the text on as it is."""
        markdown = Style(code_blocks=True, labelled_links=True)
        if self._kind in _READ_TEXT_AS_MARKDOWN:
            return replace(markdown, labelled_links=False), None
        if self._kind == "NotifyWorkflows":
            return Style(labelled_links=True, always_markdown=True), None
        if self._kind == "NotifySlack" and self._service.workflow_path:
            return Style(), None  # a workflow's variable is plain text
        wanted = NotifyFormat.MARKDOWN if self._kind == "NotifySlack" else NotifyFormat.TEXT
        if self._service.resolve_format(wanted) == NotifyFormat.MARKDOWN:
            return markdown, NotifyFormat.MARKDOWN
        return Style(), NotifyFormat.TEXT


def _service(url: str, position: int) -> NotifyBase:
    try:
        service = Apprise.instantiate(url)
    except Exception:  # its parsers raise on some malformed URLs, quoting them
        service = None
    if service is None:
        scheme = re.match(r"[a-zA-Z][a-zA-Z0-9]{1,15}://", url)
        raise ForensicsError(
            f"notify URL {position}{f' ({scheme[0]}...)' if scheme else ''} is not one that Apprise can use;"
            " write it as slack://A/B/C, mailtos://USER:PASSWORD@HOST or json://HOST/PATH, or see docs/notifying.md"
        )
    return service
