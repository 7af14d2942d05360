"""The worker's dump of its job: every value goes, except the few that identify the job."""

import re

from forensics.redaction.markers import hide

HEADER = "Job message:"
# A log that was rotated, tailed or resumed may start inside the message.
INNER_LINE = r'INFO Worker\] +"'


class JobMessage:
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
