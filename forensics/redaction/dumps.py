"""Objects that arrive as text: where a section of literal values starts, and which lines belong to it."""

import re

from forensics.redaction import sections
from forensics.redaction.allowed import ENV_NAMES
from forensics.redaction.keys import KEY_END, may_hold_secrets, names_a_secret
from forensics.redaction.outline import Line, is_punctuation, read_line
from forensics.redaction.rule import MARGIN
from forensics.redaction.sections import DESCRIBED_REFERENCE, Arguments, Entries, Section
from forensics.redaction.shapes import is_made_up, is_plain_error, is_sentence, is_word, reads_as_error

_KINDS = {
    "[Ee]nv|[Ee]nvironment|environmentVariables|extraEnv[A-Za-z]*|envVars|httpHeaders|Http Headers": sections.ENV,
    "[Aa]nnotations|podAnnotations": sections.ANNOTATIONS,
    "data|stringData|binaryData": sections.DATA,
    "[a-z./]*last-applied-configuration": sections.LAST_APPLIED,
    "[Tt]olerations|[Tt]aints": sections.SAFE,  # or their `value` would pass for a variable's
}
_ARGUMENTS = "[Aa]rgs|extraArgs|[Cc]ommand"
_VARIABLE = "[A-Z][A-Z0-9]*_[A-Z0-9_]+"
DUMP_OPENER = (
    rf"""^{MARGIN}["']?(?:(?:{"|".join(_KINDS)}|{_ARGUMENTS}|[Vv]alue|{_VARIABLE})["']? *[:=]"""
    rf"""|[Nn]ame"?: +"?[A-Z][A-Z0-9_]|[A-Za-z0-9_./ -]*{KEY_END}["']? *[:=])"""
)

# A log's record, a step's end, a fence or a prompt.
_OTHER_TEXT = re.compile(r"\[?[0-9]{4}[-/][0-9/-]{5}[T ][0-9]|[IWEF][0-9]{4} |time=|##\[|```|\$ ")
_DESCRIBED_PART = re.compile(r"(?:Conditions|Volumes|Containers|Status):\s*$|Name:  |Events:|Mounts:")
_MOST_STRAY_LINES = 200
_NARROWEST_SCREEN = 60


class Dump:
    """The lines under a key, and the strays that a wrap or a raw line break has pushed out to the margin."""

    def __init__(self, section: Section, opener: Line, column: int | None = None) -> None:
        self._section = section
        self._column = opener.column if column is None else column
        self._is_commented = opener.is_comment
        self._is_described = opener.column > 0 and opener.key[:1].isupper() and opener.head.rstrip().endswith(":")
        self._last_value_width = 0  # of the line before, if that held a value
        self._stray_lines = 0

    def rewrite(self, prefix: str, body: str) -> str | None:
        line = read_line(body)
        if not line.head and not line.value.strip():
            return body
        if _OTHER_TEXT.match(body):
            return None
        if line.column > self._column:
            return self.entry(line)
        if line.is_comment and not self._is_commented and not self._is_described:
            is_entry = line.head or line.is_item or is_made_up(line.value)
            return line.with_content(self._section.hide) if is_entry else body
        self._stray_lines += 1
        if not self._last_value_width or self._stray_lines > _MOST_STRAY_LINES:
            return None
        if not (self._is_raw_text(line) if self._is_described else self._is_wrapped(line, prefix)):
            return None
        is_output = is_plain_error(body) or (body[0].isupper() and is_sentence(body) and not line.head)
        return body if is_output else self._section.hide(body)

    def entry(self, line: Line) -> str:
        shown = self._section.rewrite(line)
        self._last_value_width = len(line.text) if self._is_described or "[redacted:" in shown else 0
        self._stray_lines = 0
        return shown

    def _is_raw_text(self, line: Line) -> bool:
        """`kubectl describe` prints a value's later lines as they are, so only its next field ends the value."""
        is_field = line.key[:1].isupper() and (not line.key.isupper() or line.column == self._column)
        return not (is_field and (line.column > 0 or _DESCRIBED_PART.match(line.text)))

    def _is_wrapped(self, line: Line, prefix: str) -> bool:
        if line.head or is_punctuation(line.value) or not re.match(r"(?!-+(?: |$))[\w+/=.!@$%&*-]", line.value):
            return False
        first, *others = line.value.split()
        if self._last_value_width >= _NARROWEST_SCREEN and not prefix:
            return not others or is_made_up(first)
        return not others and not is_word(first)


def open_dump(body: str) -> tuple[Dump | None, str] | None:
    """The section that this line leaves open, and the line without any value of its own."""
    line = read_line(body)
    if not line.head:
        return None
    if re.fullmatch(_ARGUMENTS, line.key):
        return _open_arguments(line)
    kind = next((kind for keys, kind in _KINDS.items() if re.fullmatch(keys, line.key)), None)
    if line.head + line.value == "data: {":  # as JavaScript prints an API's answer
        return None
    if kind and (line.has_no_value or line.value.startswith(("[", "{", "<none>"))):
        dump = Dump(Entries(kind), line)
        return dump, dump.entry(line) if line.opens_text else body
    if line.key == "Annotations":  # described, with the first of them beside the heading
        dump, heading = Dump(Entries(sections.ANNOTATIONS), line), line.margin + line.head
        return dump, heading + dump.entry(read_line(" " * len(heading) + line.value)).lstrip()
    if reads_as_error(line.value):
        return None
    return _open_variable(line) or _open_secret(line)


def _open_arguments(line: Line) -> tuple[Dump | None, str] | None:
    if is_plain_error(line.value) or ("=" in line.head and not line.value.startswith("[")):
        return None
    arguments = Arguments(starts_with_program=line.key.lower() == "command")
    shown = line.text if line.has_no_value else line.margin + line.head + arguments.words(line.value)
    goes_on = line.has_no_value or line.value.startswith(("[", '"', "'"))
    return (Dump(arguments, line) if goes_on else None), shown


def _open_variable(line: Line) -> tuple[Dump, str] | None:
    """One variable of a section whose start is not shown, as in a diff or a paste."""
    if line.key.lower() == "name" and line.column and re.fullmatch('"?[A-Z][A-Z0-9_]+"?,? *', line.value):
        return Dump(Entries(sections.ENV, line.value.strip("\"', ")), line, line.column - 1), line.text
    is_value = line.key == "value" or (line.key == "Value" and line.column > 0)
    is_variable = re.fullmatch(_VARIABLE, line.key) and line.head.rstrip().endswith(":") and line.key not in ENV_NAMES
    is_no_literal = re.match(r"[\[{]|[0-9]{1,3}[A-Za-z]{0,2},?$", line.value)
    # At the margin, such a name is more often an error's code.
    is_message = is_variable and not line.column and (" " in line.value or is_word(line.value))
    if is_no_literal or is_message or DESCRIBED_REFERENCE.fullmatch(line.value) or not (is_value or is_variable):
        return None
    dump = Dump(Entries(sections.ENV), line)
    return dump, dump.entry(line)


def _open_secret(line: Line) -> tuple[Dump, str] | None:
    """A value on the key's own line is left to the rules for one line."""
    if line.has_no_value and not line.opens_text:
        return (Dump(Entries(sections.NEAR_A_SECRET), line), line.text) if may_hold_secrets(line.key) else None
    if not names_a_secret(line.key) and not (line.opens_text and may_hold_secrets(line.key)):
        return None
    dump = Dump(Entries(sections.SECRET), line)
    shown = dump.entry(line)
    return dump, shown if line.opens_text else line.text
