"""The later lines of a literal value, which a wrap or a raw line break has put at the margin.

An object's reader would stop at one, and the values after it would reach redaction without their section's name.
No reader keeps such values, so it is shown blank lines in their place.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from forensics.parsers.base.page import Page
from forensics.parsers.rows.leftovers import opens_private_section

_LONGEST_VALUE = 400  # lines
_DESCRIBED_SECTION = re.compile(r"\n( +)(Environment|Command|Args|Env):[ \t]*(?=\n)")
_DESCRIBED_FIELD = re.compile(r" +[A-Z][a-z]+(?: [A-Z][A-Za-z]+)*:(?: |$)")
_DESCRIBED_PART = re.compile(r"\s*(?:(?:Status|Conditions|Volumes|Containers):\s*$|Events:|Namespace: )")
# A fence, a prompt or a log's record.
_OTHER_TEXT = r"```|\$ |\[?[0-9]{4}[-/][0-9/-]{5}[T ][0-9]|[IWEF][0-9]{4} |time=|\[RUNNER |\[WORKER "
_AT_YAML_MARGIN = re.compile(rf"\n(?![\s#{{}}\[\]]|- |---(?:\s|$)|\.\.\.|[\w./-]+:(?:\s|$)|{_OTHER_TEXT})(?=.)")
_LONE_WORD = re.compile(r"(?![A-Z][a-z]+[.:!]?\s*$)\S+\s*$")


def without_value_tails(page: Page) -> Page:
    tails = {*_described_tails(page), *_wrapped_tails(page)}
    if not tails:
        return page
    return replace(page, text="\n".join("" if index in tails else line for index, line in enumerate(page.lines)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _after_each(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, with the index of the line that follows its first line break."""
    index, counted = 0, 0
    for found in pattern.finditer(text):
        index += text.count("\n", counted, found.start() + 1)
        counted = found.start() + 1
        yield index, found


def _described_tails(page: Page) -> Iterator[int]:
    for start, opener in _after_each(_DESCRIBED_SECTION, page.text):
        column, strays = len(opener[1]), list[int]()
        for index, line in enumerate(page.lines[start + 1 : start + _LONGEST_VALUE], start + 1):
            is_outer_field = opener[2] != "Environment" and 0 < _indent(line) < column
            is_next_field = (_indent(line) == column or is_outer_field) and _DESCRIBED_FIELD.match(line)
            if _indent(line) > column or is_next_field or _DESCRIBED_PART.match(line):
                yield from () if line.startswith("Namespace") else strays
                strays = []
                if _indent(line) <= column:
                    break
            elif re.match(_OTHER_TEXT, line):
                break
            else:
                strays.append(index)
        yield from (index for index in strays[:1] if _LONE_WORD.match(page.lines[index]))


def _wrapped_tails(page: Page) -> Iterator[int]:
    lines = page.lines
    for start, _ in _after_each(_AT_YAML_MARGIN, page.text):
        if lines[start - 1].startswith(" ") and _is_in_private_section(lines, start - 1):
            end = start
            while end < len(lines) and _AT_YAML_MARGIN.match(f"\n{lines[end]}"):
                end += 1
            goes_on = (
                end < len(lines) and _indent(lines[end]) > 0 and re.match(r' +(?:- |"?[a-z][\w.]*"?:|\{)', lines[end])
            )
            for index in range(start, end):
                if not goes_on and not _LONE_WORD.match(lines[index]):
                    break
                yield index


def _is_in_private_section(lines: list[str], index: int) -> bool:
    inner = len(lines[index])
    for line in reversed(lines[max(0, index - _LONGEST_VALUE) : index + 1]):
        column = len(line) - len(line.lstrip(" -"))
        if line.strip() and column < inner:
            if opens_private_section(line) or '"value":' in line:
                return True
            if column == 0:
                return False
            inner = column
    return False
