"""A rule for a secret within one line, and the pieces that patterns are built from.

Polars picks rows by each rule's trigger, which is its pattern unless it has one of its own. So triggers keep to the
syntax that both read: no look-around and no back-reference. They avoid \\b and \\w, which are slow in polars. One that
starts with ^ is tried after the line's prefix. Patterns start with a literal or at a word's start, which keeps Python
linear on a line of a megabyte.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from forensics.redaction.markers import hide

Match = re.Match[str]

# What the runner, a job's log, `gh run view`, `kubectl logs --prefix`, Compose or BuildKit puts before each line.
LINE_PREFIX = (
    r"(?:\[(?:[A-Z]+ )?[0-9][0-9: -]+Z [A-Z]+ +[A-Za-z_]+\] ?"
    r"|(?:[A-Za-z][^\t]{0,80}\t[^\t]{1,80}\t)?[0-9-]+T[0-9:.]+Z )?"
    r"(?:\[pod/[a-z0-9./-]+\] |[a-z][a-z0-9_-]*-[0-9]+ +\| |#[0-9]+ [0-9]+\.[0-9]+ )?"
)
# Indentation, with whatever a list, a diff, a comment, a quotation or `grep -n` puts into it.
MARGIN = r"(?: *[0-9]+(?:[-:] |\t))?(?:-|< )?(?:[ \t#+>|│~]|-[ \t])*"
QUOTE = r"""\\*["']"""
# A quoted value, plain or inside another string. A cut line may lack the closing quote.
QUOTED = (
    r"""(?:"((?:[^"\\\n]|\\.)*)|'((?:[^'\n]|'(?:\\'|"'")?')*)"""
    r"""|\\"((?:[^"\\\n]|\\\\\\"|\\[^"\n])*)|\\\\\\"([^"\\\n]*))"""
)
# An unquoted value may hold any punctuation. It ends at a space, or at a quote that closes the text around it.
BARE = r"""((?:[^\s"'\\]|\\+[^\s"\\nt])(?:[^\s"'\\]|\\+[^\s"\\nt]|\\*["']+[A-Za-z0-9])*)"""
WORD = f"(?:{QUOTED}|{BARE})"

_LOOK_BACK = 120


@dataclass(frozen=True)
class Rule:
    name: str
    hints: tuple[str, ...]  # every match, in lower case, contains one of these
    pattern: str  # the last group that takes part in a match is the secret
    harmless: Callable[[Match], object] | None = None
    conceal: Callable[[str, str], str] = hide
    trigger: str | None = None  # matches at least wherever the rule changes something

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def apply(self, text: str) -> str:
        return self.regex.sub(self._replace, text)

    def _replace(self, match: Match) -> str:
        start, end = match.span(match.lastindex or 0)
        text = match.string
        if text.endswith("[redacted:", 0, start) or (self.harmless and self.harmless(match)):
            return match[0]
        return text[match.start() : start] + self.conceal(text[start:end], self.name) + text[end : match.end()]


def secret_of(match: Match) -> str:
    return match[match.lastindex or 0]


def before(match: Match) -> str:
    return match.string[max(0, match.start() - _LOOK_BACK) : match.start()]
