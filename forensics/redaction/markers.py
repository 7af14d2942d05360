"""What stands where a secret stood. A marker names its rule, so counting markers counts removals."""

import re

MARKER_PATTERN = r"\[redacted:[a-z-]+\]"
MARKER = re.compile(MARKER_PATTERN)

_NOTHING_TO_HIDE = re.compile(rf"|{MARKER_PATTERN}|\*+|<redacted>|<none>|<nil>|null")


def marker(rule: str) -> str:
    return f"[redacted:{rule}]"


def hide(value: str, rule: str) -> str:
    """The rule's marker, unless the value is empty or hidden already."""
    return value if _NOTHING_TO_HIDE.fullmatch(value) else marker(rule)
