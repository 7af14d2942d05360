"""One line of YAML, indented JSON, HCL or `kubectl describe`, taken apart."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from forensics.redaction.rule import MARGIN

_QUOTED_KEY = r""""[^"\\]{1,200}"[ \t]*(?::|=>|= )|'[^']{1,200}': """
_BARE_KEY = r"[A-Za-z0-9_./-]+(?:(?: [A-Z][A-Za-z]*){0,3}:(?:[ \t]|$)| += )"
KEY = f"(?:{_QUOTED_KEY}|{_BARE_KEY})"

_LINE = re.compile(rf"({MARGIN})((?:{KEY}[ \t]*)?)(.*)", re.DOTALL)
_COMMENT = r"(?:[ \t]+#.*)?\s*"
# A key's value starts on the next line after any of YAML's anchors, tags and indicators, or after a bracket.
_NO_VALUE = re.compile(rf"(?:[&!][\w!/.-]+(?: +|$))*(?:[|>][0-9+-]{{0,2}}|<<-?[A-Z]+|[{{\[ ]*)(?:#.*|{_COMMENT})")
_PUNCTUATION = re.compile(r"""[\s{}\[\],]*|[|>][0-9+-]{0,2}|\.\.\.|(?:""|''),?""")
_QUOTED = re.compile(r"""(["'])(.*)(\1[\s,}\]]*)""", re.DOTALL)


@dataclass(frozen=True)
class Line:
    margin: str
    head: str  # the key, its separator and the space after that
    value: str

    @property
    def text(self) -> str:
        return self.margin + self.head + self.value

    @property
    def key(self) -> str:
        return self.head.strip(" \t:=>\"'")

    @property
    def column(self) -> int:
        return len(self.margin)

    @property
    def is_item(self) -> bool:
        return self.margin.endswith("- ")

    @property
    def is_comment(self) -> bool:
        return "#" in self.margin

    @property
    def has_no_value(self) -> bool:
        return bool(_NO_VALUE.fullmatch(self.value))

    @property
    def opens_text(self) -> bool:
        return self.has_no_value and bool(re.search("[|>]|<<", self.value.partition("#")[0]))

    def with_value(self, change: Callable[[str], str]) -> str:
        if self.head and self.has_no_value:
            opening, mark, comment = self.value.partition("# ")
            return self.margin + self.head + opening + mark + (comment and change(comment))
        return self.margin + self.head + inside_quotes(self.value, change)

    def with_content(self, change: Callable[[str], str]) -> str:
        return self.margin + inside_quotes(self.head + self.value, change)


def read_line(text: str) -> Line:
    return Line(*_LINE.findall(text)[0])


def is_punctuation(text: str) -> bool:
    return bool(_PUNCTUATION.fullmatch(text))


def inside_quotes(value: str, change: Callable[[str], str]) -> str:
    if is_punctuation(value):
        return value
    quoted = _QUOTED.fullmatch(value)
    return quoted[1] + change(quoted[2]) + quoted[3] if quoted else change(value)
