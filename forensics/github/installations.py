"""The tokens of an App's installations. All clients in a process share them."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import httpx

from forensics.github.app import App, UnusableApp
from forensics.github.refusals import GitHubError, NotFound, server_time
from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document, number_of

_TOKEN_SECONDS = 3600
_RENEWED_EARLY_SECONDS = 300
_PLACE = re.compile(r"repos/(?P<repository>[^/]+/[^/]+)|(?:orgs|users)/(?P<owner>[^/]+)")

# Sends a method to a path with a JWT, and gives the answer and its body. Raises GitHubError unless it succeeded.
Ask = Callable[[str, str, str], tuple[httpx.Response, Document]]


class NotInstalled(NotFound):
    pass


@dataclass(frozen=True)
class _Token:
    text: str = field(repr=False)
    good_until: float


class Installations:
    def __init__(self, app: App) -> None:
        self._app = app
        self._ids: dict[str, int] = {}  # by owner: an App is installed at most once on each
        self._tokens: dict[int, _Token] = {}
        self._lock = threading.Lock()

    def token(self, place: str, ask: Ask, *, rejected: str | None = None) -> str:
        """For OWNER or OWNER/REPO. `rejected` is one that GitHub has just answered with a 401."""
        owner = place.partition("/")[0].lower()
        with self._lock:
            if known := self._app.installation_id or self._ids.get(owner):
                token = self._tokens.get(known)
                if token and token.text != rejected and time.time() < token.good_until:
                    return token.text
                with suppress(NotFound):  # an App that is installed again gets a new id
                    return self._renew(known, ask)
                if self._app.installation_id:
                    raise GitHubError(
                        f"the GitHub App has no installation {known}; leave its id out, and it is looked up"
                    )
                del self._ids[owner]
            self._ids[owner] = self._find(place, ask)
            return self._renew(self._ids[owner], ask)

    def _find(self, place: str, ask: Ask) -> int:
        for kind in ("repos",) if "/" in place else ("orgs", "users"):
            with suppress(NotFound):
                if found := number_of(ask("GET", f"{kind}/{place}/installation", self._jwt())[1].get("id")):
                    return found
        raise NotInstalled(f"the GitHub App is not installed on {place}; install it there")

    def _renew(self, installation: int, ask: Ask) -> str:
        response, body = ask("POST", f"app/installations/{installation}/access_tokens", self._jwt())
        text, expires_at = body.get("token"), parse_stamp(body.get("expires_at"))
        if not (isinstance(text, str) and re.fullmatch("[!-~]+", text)):
            raise GitHubError("its answer to the GitHub App holds no token; check the host, proxy and GITHUB_API_URL")
        seconds = (expires_at - server_time(response)).total_seconds() if expires_at else _TOKEN_SECONDS
        self._tokens[installation] = _Token(text, time.time() + max(seconds - _RENEWED_EARLY_SECONDS, seconds / 2))
        return text

    def _jwt(self) -> str:
        try:
            return self._app.jwt()
        except UnusableApp as error:
            raise GitHubError(error) from None


_shared: dict[tuple[App, str], Installations] = {}


def installations_of(app: App, api_url: str) -> Installations:
    return _shared.setdefault((app, api_url), Installations(app))


def place_in(path: str) -> str | None:
    """The OWNER/REPO or OWNER that an API path is about."""
    found = _PLACE.match(path.lstrip("/"))
    return found["repository"] or found["owner"] if found else None
