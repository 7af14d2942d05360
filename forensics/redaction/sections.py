"""The sections of an object that hold literal values. In their lines, whatever is not known to be safe goes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from forensics.redaction.allowed import annotation_value, argument, data_value, env_value, says_where_a_secret_is
from forensics.redaction.markers import MARKER_PATTERN, hide
from forensics.redaction.outline import Line, inside_quotes
from forensics.redaction.shapes import is_placeholder

DESCRIBED_REFERENCE = re.compile(r"<set to the key .*| *\(v1:[\w.'\[\]/-]+\)")

_NAME = re.compile(r"""\\?["']?[\w./-]*["']?[\s,]*""")
_LIST_ITEM = re.compile(rf""""((?:[^"\\]|\\.)*)"|'([^']*)'|({MARKER_PATTERN}(?=\s*[,\]])|[^\s,\[\]][^,\]]*)""")


class Section(Protocol):
    def rewrite(self, line: Line) -> str: ...

    def hide(self, text: str) -> str:
        """For text that belongs to the section, though not to any of its entries."""


class Arguments:
    def __init__(self, *, starts_with_program: bool) -> None:
        self._previous = None if starts_with_program else ""

    def rewrite(self, line: Line) -> str:
        return line.margin + self.words(line.head + line.value)

    def hide(self, text: str) -> str:
        return hide(text, "argument")

    def words(self, text: str) -> str:
        if text.startswith("[") and not text.startswith("[redacted:"):
            return _LIST_ITEM.sub(lambda item: inside_quotes(item[0], self._argument), text)
        return inside_quotes(text, self._argument)

    def _argument(self, text: str) -> str:
        shown = argument(text, self._previous)
        self._previous = text
        return shown


@dataclass(frozen=True)
class Kind:
    rule: str
    shown: Callable[[str, str], str] | None = None  # takes a name and its value; without it, no value is safe


def _setting_near_a_secret(key: str, value: str) -> str:
    return value if says_where_a_secret_is(key) or is_placeholder(value) else hide(value, "named-secret")


ENV = Kind("env-value", env_value)
ANNOTATIONS = Kind("annotation", annotation_value)
LAST_APPLIED = Kind("last-applied")
SECRET = Kind("named-secret")
DATA = Kind("named-secret", data_value)
NEAR_A_SECRET = Kind("named-secret", _setting_near_a_secret)
SAFE = Kind("field-value", lambda name, value: value)


class Entries:
    """A mapping of names to values, or a list whose items each have a `name` and a `value`."""

    def __init__(self, kind: Kind, name: str = "") -> None:
        self._kind = kind
        self._name = name
        self._is_list = bool(name)
        self._text_column: int | None = None  # deeper lines continue a value
        self._reference_column: int | None = None  # deeper lines say where a value comes from

    def hide(self, text: str) -> str:
        return hide(text, self._kind.rule)

    def rewrite(self, line: Line) -> str:
        if self._text_column is not None and line.column > self._text_column:
            return line.with_content(self.hide if line.is_comment else self._value)
        if self._reference_column is not None and line.column > self._reference_column:
            return line.with_value(self._name_only)
        self._is_list |= line.is_item or line.value.strip() in ("[", "[{", "{")
        if line.is_item or line.value.startswith("{"):
            self._name = ""  # the next variable's value may come before its name
        self._reference_column = line.column if line.key in ("valueFrom", "Value From") else None
        self._text_column = line.column if line.head and (line.opens_text or not line.has_no_value) else None
        if self._reference_column is not None or DESCRIBED_REFERENCE.fullmatch(line.value):
            return line.text
        # In a mapping, `name` would be a variable like any other.
        if self._kind is ENV and (line.key == "Name" or (line.key == "name" and self._is_list)):
            self._name, self._text_column = line.value.strip("\"', "), None
            return line.with_value(self._name_only)
        if line.head and line.key.lower() != "value":
            self._name = line.key
        return line.with_value(self._value if line.head or not line.is_comment else self.hide)

    def _name_only(self, text: str) -> str:
        name, mark, comment = text.partition(" # ")
        return name + mark + self.hide(comment) if _NAME.fullmatch(name) else self.hide(text)

    def _value(self, text: str) -> str:
        return self._kind.shown(self._name, text) if self._kind.shown else self.hide(text)
