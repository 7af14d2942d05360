"""Secrets that span lines: a line opens a block, which then rewrites the lines that belong to it."""

import re
from typing import Protocol

from forensics.redaction.dumps import DUMP_OPENER, open_dump
from forensics.redaction.markers import hide
from forensics.redaction.rule import LINE_PREFIX

_PEM_OPENER = r"-----BEGIN [A-Z0-9 ]+-----"
_JOB_MESSAGE_HEADER = r"Job message:"
# A log that was rotated, tailed or resumed may start inside the message.
_JOB_MESSAGE_LINE = r'INFO Worker\] +"'
OPENERS = (_PEM_OPENER, _JOB_MESSAGE_HEADER, _JOB_MESSAGE_LINE, DUMP_OPENER)

_PREFIXED = re.compile(rf"(.{{0,200}}?\[WORKER [^\]]{{0,80}}\] ?|{LINE_PREFIX})(.*)", re.DOTALL)
_INSIDE_LINE = re.compile("|".join((_PEM_OPENER, _JOB_MESSAGE_HEADER, _JOB_MESSAGE_LINE)))
_AT_LINE_START = re.compile(DUMP_OPENER)


class Block(Protocol):
    def rewrite(self, prefix: str, body: str) -> str | None:
        """The line's body without its secrets, or None if the block ended before this line."""


class PemBlock:
    """Other writers' lines may come between those of the key, and are left alone."""

    _BASE64 = re.compile(
        r"""(?:^[ \t"'>+|]*|(?<=\s)(?=\S{16}))([A-Za-z0-9+/=]+)(?=(?:\\+[nr]|[\s"',|])*(?:$|-----END))"""
    )
    _MOST_STRANGERS = 20

    def __init__(self) -> None:
        self._strangers = 0

    def rewrite(self, prefix: str, body: str) -> str | None:
        if self._strangers > self._MOST_STRANGERS:
            return None
        found = self._BASE64.search(body)
        if "-----END" in body:
            self._strangers = self._MOST_STRANGERS + 1
        elif not found and "[redacted:pem]" not in body:
            self._strangers += 1
        return body[: found.start(1)] + hide(found[1], "pem") + body[found.end(1) :] if found else body


class JobMessage:
    """The worker's dump of its job: every value goes, except the few that identify the job."""

    _TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)(?:"(\s*:)?|\\?$)|-?[0-9][0-9.]*|[{}\[\]]')
    _JSON_LINE = re.compile(r'\s*(?:["{}\]]|\[(?:\s*$|[\]{"])|(?:-?[0-9.]+|true|false|null),?\s*$)')
    _KEPT_KEYS = frozenset({"k", "t", "type", "jobId", "jobDisplayName", "jobName", "requestId", "messageType"})
    _IDENTIFIER = re.compile(r"[0-9]+|[\w.-]+/[\w.-]+")
    _MOST_STRANGERS = 50

    def __init__(self, *, from_start: bool) -> None:
        self._from_start = from_start
        self._depth = 0
        self._ended = False
        self._strangers = 0
        self._key: str | None = None
        self._context_key: str | None = None
        # The event's payload comes later and may reuse these names.
        self._wanted = {None, "repository", "run_id", "run_attempt"}

    def rewrite(self, prefix: str, body: str) -> str | None:
        from_worker = prefix.rstrip().endswith(" Worker]")
        if self._ended or self._strangers > self._MOST_STRANGERS:
            return None
        if self._JSON_LINE.match(body) and (from_worker or (self._from_start and not prefix.startswith("["))):
            self._strangers = 0
            return self._TOKEN.sub(self._replace, body)
        self._strangers += 1
        return body if self._from_start or prefix else None

    def _replace(self, token: re.Match[str]) -> str:
        if token[0] in "{}[]":
            self._depth += 1 if token[0] in "{[" else -1
            self._ended = self._from_start and self._depth <= 0
            self._key = None
        elif token[2]:
            self._key = token[1]
        elif not self._keeps(value := token[0] if token[1] is None else token[1]):
            hidden = hide(value, "job-message")
            return token[0] if hidden == value else f'"{hidden}"'
        return token[0]

    def _keeps(self, value: str) -> bool:
        if self._key == "k":
            self._context_key = value
        if self._key == "v" and self._context_key in self._wanted and self._IDENTIFIER.fullmatch(value):
            self._wanted.remove(self._context_key)
            return True
        return self._key in self._KEPT_KEYS


class Stream:
    """Follows one writer's lines, in order."""

    def __init__(self) -> None:
        self._blocks: dict[str, Block] = {}

    @property
    def in_block(self) -> bool:
        return bool(self._blocks)

    def rewrite(self, text: str) -> str:
        return "\n".join(map(self._line, text.split("\n")))

    def _line(self, line: str) -> str:
        may_open = _AT_LINE_START.match(line) or _INSIDE_LINE.search(line)
        if not may_open and not self._blocks:
            return line
        prefix, body = map(str, _PREFIXED.findall(line)[0])
        written = body
        for kind, block in list(self._blocks.items()):
            if (rewritten := block.rewrite(prefix, body)) is None:
                del self._blocks[kind]
            else:
                body = rewritten
        return prefix + (self._open(prefix, written, body) if may_open else body)

    def _open(self, prefix: str, written: str, body: str) -> str:
        if written.rfind("-----BEGIN ") > written.rfind("-----END "):
            self._blocks["pem"] = PemBlock()
        before, header, rest = body.partition(_JOB_MESSAGE_HEADER)
        if header and rest.strip()[:1] in ("", "{"):
            message = self._blocks["job"] = JobMessage(from_start=True)
            return before + header + (message.rewrite("", rest) or rest)
        if "job" in self._blocks:
            return body
        if re.search(_JOB_MESSAGE_LINE, prefix + body):
            message = self._blocks["job"] = JobMessage(from_start=False)
            return message.rewrite(prefix, body) or body
        if "dump" not in self._blocks and (opened := open_dump(body)):
            self._blocks["dump"], body = opened
        return body
