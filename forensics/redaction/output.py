"""Redacts one text at a time. It runs again on whatever is shown, so that a new rule also covers old data."""

import re
from collections.abc import Callable, Iterable

from forensics.redaction.blocks import Stream
from forensics.redaction.markers import MARKER_PATTERN, hide

_AROUND_MARKERS = re.compile(f"({MARKER_PATTERN})")


def for_output(extra_patterns: Iterable[str] | None = None) -> Callable[[str], str]:
    """A function that removes the built-in kinds of secret, and whatever the patterns match."""
    extra = [re.compile(pattern, re.MULTILINE) for pattern in extra_patterns or ()]

    def redact(text: str) -> str:
        return redact_custom(Stream().rewrite(text), extra)

    return redact


def redact_custom(text: str, patterns: Iterable[re.Pattern[str]]) -> str:
    """Markers are left as they are, so that a second pass changes nothing."""
    for pattern in patterns:
        parts = _AROUND_MARKERS.split(text)
        parts[::2] = [pattern.sub(_hide_lines, part) for part in parts[::2]]
        text = "".join(parts)
    return text


def _hide_lines(match: re.Match[str]) -> str:
    return "\n".join(hide(line, "custom") for line in match[0].split("\n"))
