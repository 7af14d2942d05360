"""YAML, indented JSON and `kubectl describe` that arrive as log lines: the sections that hold literal values."""

import re
from collections.abc import Callable

from forensics.redaction.allowed import annotation_value, argument, env_value
from forensics.redaction.markers import hide
from forensics.redaction.rule import LINE_PREFIX
from forensics.redaction.rules import SECRET_KEY

_SECTIONS = "[Ee]nv|[Ee]nvironment|environmentVariables|[Aa]rgs|[Cc]ommand|[Aa]nnotations|data|stringData"
DUMP_OPENER = (
    rf'(?m:^{LINE_PREFIX}[ \t]*(?:- )?"?(?:(?:{_SECTIONS})"?:|name"?: "?[A-Z][A-Z0-9_]+"?,?[ \t]*$'
    rf"|[A-Za-z0-9_./-]*(?:{SECRET_KEY}|last-applied-configuration):[ \t]*(?:[|>][+-]?)?[ \t]*$))"
)

_ENTRY = re.compile(r'(?P<lead>[ \t]*(?:- )?)(?:"?(?P<key>[\w./-]+)"?:(?:[ \t]+|$))?(?P<value>.*)', re.DOTALL)
_PUNCTUATION = re.compile(r"[\s{}\[\],]*|[|>][+-]?")
_REFERENCE = re.compile(r"<set to the key .*|.*\(v1:[\w.]+\)")
_LIST_ITEM = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'|(\[redacted:[^,]*?\](?=\s*[,\]])|[^\s,\[\]][^,\]]*)""")


class Dump:
    """The lines indented under a key."""

    def __init__(self, section: str, indent: int, name: str = "") -> None:
        self._section = section
        self._indent = indent
        self._name = name  # of the variable or annotation being read
        self._is_list = bool(name)
        self._entry_indent: int | None = None  # lines deeper than this continue an entry's value
        self._reference_indent: int | None = None
        self._previous = None if section == "command" else ""

    def rewrite(self, prefix: str, body: str) -> str | None:
        if not body.strip():
            return body
        indent = len(body) - len(body.lstrip())
        if indent < self._indent or (indent == self._indent and not body.lstrip().startswith("- ")):
            return None
        if self._section in ("args", "command"):
            lead = len(body) - len(body.lstrip().removeprefix("- "))
            return body[:lead] + self.arguments(body[lead:])
        if self._entry_indent is not None and indent > self._entry_indent:
            return body[:indent] + _inside_quotes(body[indent:], self._value)
        return body[:indent] + self.entry(body[indent:], indent)

    def arguments(self, text: str) -> str:
        if text.startswith("[") and not text.startswith("[redacted:"):
            return _LIST_ITEM.sub(lambda item: _inside_quotes(item[0], self._argument), text)
        return _inside_quotes(text, self._argument)

    def entry(self, text: str, indent: int) -> str:
        lead, key, value = _ENTRY.findall(text)[0]
        indent += len(lead)
        self._is_list |= bool(lead) or value.strip() in ("[", "[{")
        if self._reference_indent is not None and indent > self._reference_indent:
            return text
        if lead or text.startswith("{"):
            self._name = ""  # the next variable's value may come before its name
        is_reference = key == "valueFrom" or text.startswith("Value From:")
        # In a list of variables `name` is a field; in a mapping it would be a variable.
        is_name = self._section == "env" and (key == "Name" or (key == "name" and self._is_list))
        self._reference_indent = indent if is_reference else None
        self._entry_indent = indent if key and not is_reference and not is_name else None
        if is_name:
            self._name = value.strip("\"', ")
        if is_name or is_reference or _REFERENCE.fullmatch(value):
            return text
        if key and key.lower() != "value":
            self._name = key
        return text[: len(text) - len(value)] + _inside_quotes(value, self._value)

    def _argument(self, text: str) -> str:
        shown = argument(text, self._previous)
        self._previous = text
        return shown

    def _value(self, text: str) -> str:
        if self._section == "env":
            return env_value(self._name, text)
        return annotation_value(self._name, text) if self._section == "annotations" else hide(text, self._section)


def open_dump(body: str) -> tuple[Dump, str] | None:
    """The section that this line starts, and the line without any value of its own."""
    if not re.match(DUMP_OPENER, body):
        return None
    lead, key, value = _ENTRY.findall(body)[0]
    head, section = body[: len(body) - len(value)], key.lower()
    if key == "name":
        return Dump("env", len(lead) - 1, value.strip("\"', ")), body
    if section in ("args", "command"):
        dump = Dump(section, len(lead))
        return dump, head + dump.arguments(value)
    if section == "annotations":
        dump = Dump(section, len(lead))
        return dump, head + dump.entry(value, len(head))
    if section.startswith("env"):
        dump = Dump("env", len(lead))
        return dump, head + (dump.entry(value, len(head)) if value[:1] in ("[", "{") else value)
    return Dump("last-applied" if "last-applied" in key else "named-secret", len(lead)), body


def _inside_quotes(value: str, change: Callable[[str], str]) -> str:
    if _PUNCTUATION.fullmatch(value):
        return value
    quoted = re.fullmatch(r"""(["'])(.*)(\1,?\s*)""", value, re.DOTALL)
    return quoted[1] + change(quoted[2]) + quoted[3] if quoted else change(value)
