"""A secret that a line break parts from its key, or cuts in two."""

import re

from forensics.redaction.keys import KEY_END, names_a_secret
from forensics.redaction.markers import MARKER, MARKER_PATTERN, hide
from forensics.redaction.outline import read_line
from forensics.redaction.rule import QUOTED
from forensics.redaction.shapes import is_made_up, is_object_name, is_word

KEY_AT_END = rf"""(?:{KEY_END}(?:["']?[ \t]*[:=>]|[ \t]+\\)|--[a-z-]*{KEY_END}|Bearer|"value":)[ \t\\]*(?m:$)"""

_KEY_AT_END = re.compile(r"(?<![A-Za-z0-9_.-])([A-Za-z0-9_.-]+)(?:[\"']?[ \t]*[:=>][ \t\\]*|[ \t]+\\| ?)$")
_MAY_END_IN_KEY = re.compile(KEY_AT_END)
_MARKER_AT_END = re.compile(rf"({MARKER_PATTERN})\\?$")
_FIRST_VALUE = re.compile(rf"{QUOTED}|([^\s\"',]+)")
_LONGEST_ENDING = 120
_NUMBER_OR_TIME = re.compile(r"v?[0-9][0-9.:/T+-]*[A-Za-z]{0,2}|[IWEF][0-9]{4}")


class NextLine:
    def __init__(self, rule: str, *, starts_value: bool) -> None:
        self._rule = rule
        self._starts_value = starts_value

    def rewrite(self, body: str) -> str:
        line = read_line(body)
        first = _FIRST_VALUE.match(line.value)
        if line.head or not first or MARKER.match(first[0]) or not self._is_secret(first, line.value):
            return body
        start, end = first.span(first.lastindex or 0)
        return line.margin + line.value[:start] + hide(line.value[start:end], self._rule) + line.value[end:]

    def _is_secret(self, first: re.Match[str], text: str) -> bool:
        word = first[0]
        if word[0] in "\"'":
            return self._starts_value
        is_alone = not text[first.end() :].strip(" \t,}]\"'\\")
        if self._starts_value and is_alone and word[0].isalnum():
            return not is_word(word)
        if not re.fullmatch(r"[A-Za-z0-9+/_.~!@#$%^&*-]+=*", word) or _NUMBER_OR_TIME.fullmatch(word):
            return False
        is_mixed = word not in (word.lower(), word.upper(), word.capitalize()) or re.search("[0-9][A-Za-z]|=", word)
        return is_made_up(word) or bool(is_mixed and word.rstrip("=").isalnum() and not _is_identifier(word))


def _is_identifier(word: str) -> bool:
    return is_object_name(word) or bool(re.fullmatch("(?:[A-Z]?[a-z]{3,})+|k8s|e2e|GitHub", word))


def awaited_after(shown: str) -> NextLine | None:
    """Takes a line that is redacted already."""
    ending = shown[-_LONGEST_ENDING:]
    if cut := _MARKER_AT_END.search(ending):
        return NextLine(cut[1].removeprefix("[redacted:").removesuffix("]"), starts_value=False)
    key = _KEY_AT_END.search(ending) if _MAY_END_IN_KEY.search(ending) else None
    if key and (key[1] in ("Bearer", "value") or names_a_secret(key[1].lstrip("-"))):
        return NextLine("named-secret", starts_value=True)
    return None
