"""A rule for a secret within one line, and the pieces that patterns are built from.

Polars uses the patterns to pick rows and Python to rewrite them, so they keep to the syntax that both read: no
look-around and no back-reference. They avoid \\b and \\w, which are slow in polars, and start with a literal, which
keeps Python linear on a line of a megabyte.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from forensics.redaction.markers import hide

Match = re.Match[str]

# What the runner, or a downloaded job log, puts before each line of a record.
LINE_PREFIX = r"(?:\[(?:[A-Z]+ )?[0-9][0-9: -]+Z [A-Z]+ +[A-Za-z_]+\] ?|[0-9-]+T[0-9:.]+Z )?"
QUOTE = r"""\\*["']"""
# A quoted value, plain or inside another string. A cut line may lack the closing quote.
QUOTED = r"""(?:"((?:[^"\\\n]|\\.)*)|'([^'\n]*)|\\"((?:[^"\\\n]|\\\\\\"|\\[^"\n])*)|\\\\\\"([^"\\\n]*))"""
BARE = r"""([^\s"'\\,;&)}]+)"""
# A command's argument, which may hold any punctuation.
WORD = rf"""(?:{QUOTED}|([^\s"'\\](?:[^\s"\\]|\\+[^\s"\\n])*))"""


@dataclass(frozen=True)
class Rule:
    name: str
    hints: tuple[str, ...]  # every match, in lower case, contains one of these
    pattern: str  # the last group that takes part in a match is the secret
    harmless: Callable[[Match], bool] | None = None
    conceal: Callable[[str, str], str] = hide

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def apply(self, text: str) -> str:
        return self._regex.sub(self._replace, text)

    def _replace(self, match: Match) -> str:
        if self.harmless and self.harmless(match):
            return match[0]
        start, end = match.span(match.lastindex or 0)
        text = match.string
        hidden = "\n".join(self.conceal(line, self.name) for line in text[start:end].split("\n"))
        return text[match.start() : start] + hidden + text[end : match.end()]


def secret_of(match: Match) -> str:
    return match[match.lastindex or 0]
