"""Makes text safe to print. Imports nothing heavy, so any command may use it."""

import io
import re
import sys
from collections.abc import Iterable

from forensics import progress

# Controls other than tab and newline, the marks that reorder or break a line, and halves of surrogate pairs.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spells out whatever a terminal would act on, as \\x1b or \\u202e. Tabs and newlines stay."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """Inert, with each run of white space as one space."""
    return " ".join(inert(text).split())


def warn(text: str) -> None:
    with progress.paused():
        print(one_line(text), file=sys.stderr)


def tolerate_any_character() -> None:
    """Has stdout spell out a character that its encoding lacks, rather than fail."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def print_lines(lines: Iterable[str]) -> None:
    """Prints as the lines come, so that memory stays flat however many there are."""
    tolerate_any_character()
    sys.stdout.writelines(inert(line) + "\n" for line in lines)
