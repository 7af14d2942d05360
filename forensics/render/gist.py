"""Shortens a quoted line for a narrow screen, keeping the part that says what went wrong."""

import re

from rich.cells import cell_len, set_cell_size

from forensics.render.terminal import one_line

_LOOKED_AT = 20_000  # characters; no screen shows more of one line
_STAMP = r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_LEADING_STAMP = re.compile(rf"^(?:time=)?{_STAMP}:?\s+|^\[(?:RUNNER |WORKER )?{_STAMP} \w+ +[\w.]+\] ")
# What every record of the controller carries, and the verdict says anyway.
_BOILERPLATE = re.compile(r'"version": ?"[^"]*"(?:, ?)?|"\w+": ?\{"name": ?"[^"]*", ?"namespace": ?"[^"]*"\}(?:, ?)?')
_UID = re.compile(r"(?<=[0-9a-f]{4})[0-9a-f]{4}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_CONTEXT_START = re.compile(r'\s\{"')
_CUT = " ... "
_FIRST_WORD, _LAST_WORD = re.compile(r"^\S{0,15} "), re.compile(r" \S{0,15}$")


def _value_of(keys: str) -> re.Pattern[str]:
    return re.compile(rf'(?:"(?:{keys})": ?|(?<![\w.])(?:{keys})=)"((?:[^"\\]|\\.)*)"')


_MESSAGE = _value_of("msg|message")
_ERROR = _value_of("error|err")


def gist(text: str) -> str:
    """One inert line without its own time. A structured record that has an error becomes "message: error"."""
    line = _LEADING_STAMP.sub("", one_line(text[:_LOOKED_AT]), count=1)
    keyed = _MESSAGE.search(line) if line.startswith(("{", "level=")) else None
    if error := _ERROR.search(line):
        message = keyed[1] if keyed else _CONTEXT_START.split(line[: error.start()], maxsplit=1)[0].strip()
        return f"{message}: {error[1]}".replace('\\"', '"').removeprefix(": ")
    if keyed:
        return f"{keyed[1]}{line[keyed.end() :]}"
    return _BOILERPLATE.sub("", line).removesuffix(" {}") if _CONTEXT_START.search(line) else line


def short_source(citation: str, length: int) -> str:
    """Keeps the end, which names the pod, the file and the line."""
    shown = one_line(citation)
    shown = shown if len(shown) <= length else _UID.sub("...", shown)
    return shown if len(shown) <= length else "..." + shown[3 - length :]


def clip(text: str, width: int) -> str:
    """Cuts the end to fit `width` columns."""
    return text if cell_len(text) <= width else set_cell_size(text, max(1, width - 3)).rstrip() + "..."


def clip_middle(text: str, length: int) -> str:
    """Cuts the middle, since a path ends in its file and a wrapped Go error in its cause."""
    if len(text) <= length:
        return text
    head_length = (length - len(_CUT)) * 2 // 5
    head, tail = text[:head_length], text[head_length + len(_CUT) - length :]
    return _LAST_WORD.sub("", head) + _CUT + _FIRST_WORD.sub("", tail)
