"""Shortens a line that is too long to keep, without leaving half of a secret that redaction would not know."""

import re

KEPT_CHARACTERS = 64 * 1024
CUT_MARK = " [cut]"

_LONGEST_SECRET = 8192
# A Secret's values may come before its kind, and so before what tells them for secrets.
_DATA = re.compile(r'(?i)"(?:string|binary)?data\\*"\s*:\s*\{')


def shortened(line: str) -> str:
    """Rules know some secrets by their length or their end, such as the `@` in a URL. So no word is cut in two."""
    kept = line[:KEPT_CHARACTERS]
    if data := _DATA.search(kept):
        return kept[: data.end()] + CUT_MARK
    earliest = len(kept) - _LONGEST_SECRET
    between_words = (kept.rfind(mark, earliest) for mark in (" ", "\t", '"', ",", ";"))
    return kept[: next((place for place in between_words if place > 0), len(kept))] + CUT_MARK
