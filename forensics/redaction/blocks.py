"""Redacts one writer's lines in order. A line may open a block, which then rewrites the lines that belong to it."""

import re
from functools import lru_cache
from typing import Protocol

from forensics.redaction import job_message, pem, spelling
from forensics.redaction.dumps import DUMP_OPENER, open_dump
from forensics.redaction.job_message import JobMessage
from forensics.redaction.line_breaks import KEY_AT_END, NextLine, awaited_after
from forensics.redaction.rule import LINE_PREFIX
from forensics.redaction.rules import RULES, redact_inline

_BEHIND_A_VIEWER = r"[ |>:\]\t]\[WORKER "
# Outside a block, a line that matches none of these, once its colours are gone, is left as it is.
TRIGGERS = (
    *(rule.trigger or rule.pattern for rule in RULES),
    *(pem.OPENER, job_message.HEADER, job_message.INNER_LINE, DUMP_OPENER, KEY_AT_END, spelling.TRIGGER),
    _BEHIND_A_VIEWER,
)

_PREFIXED = re.compile(rf"(?:(.{{0,200}}?)(\[WORKER [^\]]{{0,80}}\] ?)|({LINE_PREFIX}))(.*)", re.DOTALL)
_DEEPEST_NESTING = 4
_LONGEST_REMEMBERED = 1000


class Block(Protocol):
    def rewrite(self, prefix: str, body: str) -> str | None:
        """The line's body without its secrets, or None if the block ended before this line."""


class Stream:
    def __init__(self, depth: int = 0) -> None:
        self._depth = depth
        self._blocks: dict[str, Block] = {}
        self._awaited: NextLine | None = None

    @property
    def in_block(self) -> bool:
        return bool(self._blocks or self._awaited)

    def rewrite(self, text: str) -> str:
        return "\n".join(map(self._line, text.split("\n")))

    def _line(self, written: str) -> str:
        """A line that loses a secret loses its colours too. Any other stays as it was written."""
        line = spelling.plainly(written).removesuffix("\r")
        viewer, worker, stamp, body = map(str, _PREFIXED.findall(line)[0])
        prefix = worker + stamp
        shown = self._open(prefix, body, self._follow(prefix, body))
        if self._awaited:
            shown = self._awaited.rewrite(shown)
        shown = (_remembered_inline if len(shown) <= _LONGEST_REMEMBERED else _inline)(shown, self._depth)
        self._awaited = awaited_after(shown)
        shown = (viewer and redact_inline(viewer)) + prefix + shown
        return written if shown == line else shown + "\r" * written.endswith("\r")

    def _follow(self, prefix: str, body: str) -> str:
        for kind, block in list(self._blocks.items()):
            if (rewritten := block.rewrite(prefix, body)) is None:
                del self._blocks[kind]
            else:
                body = rewritten
        return body

    def _open(self, prefix: str, written: str, body: str) -> str:
        if written.rfind("-----BEGIN ") > written.rfind("-----END ") and re.search(pem.OPENER, written):
            self._blocks["pem"] = pem.PemBlock()
        before, header, rest = body.partition(job_message.HEADER)
        if header and rest.strip()[:1] in ("", "{"):
            message = self._blocks["job"] = JobMessage(from_start=True)
            return before + header + (message.rewrite("", rest) or rest)
        if "job" in self._blocks:
            return body
        if re.search(job_message.INNER_LINE, prefix + body):
            message = self._blocks["job"] = JobMessage(from_start=False)
            return message.rewrite(prefix, body) or body
        if "dump" not in self._blocks and (opened := open_dump(body)):
            dump, body = opened
            self._blocks |= {"dump": dump} if dump else {}
        return body


def _inline(text: str, depth: int) -> str:
    def nested(inner: str) -> str:
        return Stream(depth + 1).rewrite(inner)

    if depth < _DEEPEST_NESTING:
        for redact_within in (spelling.within_strings, spelling.within_lists, spelling.within_urls):
            text = redact_within(text, nested)
    return redact_inline(text)


# Once a block has hidden their values, its lines are much alike.
_remembered_inline = lru_cache(4096)(_inline)
