"""Finds in a story the lines that a quotation's "17 times" stands for."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache

from forensics.explanation import Evidence
from forensics.story import StoryLine

_LOOKED_AT = 2000  # characters
_VARYING = re.compile(r"-[bcdfghjklmnpqrstvwxz2456789]{5}\b|\b[0-9A-Fa-f]{4,}\b|\d+")  # generated names, ids, numbers
_NAMES_NO_FACT = (None, "unknown-error")


@lru_cache(8192)
def _shape(text: str) -> str:
    return _VARYING.sub("#", text[:_LOOKED_AT])


# What repeats have in common, the strictest first.
_Likeness = Callable[[StoryLine], object]
_IN_WORDS: tuple[_Likeness, ...] = (
    lambda line: line.text,
    lambda line: (line.lane, line.brief),
    lambda line: (line.lane, _shape(line.brief)),
    lambda line: _shape(line.brief),
)
_IN_ORIGIN: tuple[_Likeness, ...] = (
    lambda line: line.source,
    lambda line: line.lane,
    lambda line: line.lane in ("job", "cluster"),
)


class Repeats:
    """`lines` are in order of time, those with none last. A line is known by its place among them."""

    def __init__(self, lines: Sequence[StoryLine]) -> None:
        self._lines = lines
        self._places: dict[str | None, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, line in enumerate(lines):
            self._places[line.signal][line.scale_set].append(place)

    def of(self, evidence: Evidence, place: int, scale_set: str | None) -> list[int]:
        """Repeats differ in their times and ids, and some in more. The likeness that best fits their count decides."""
        if evidence.count <= 1:
            return [place]
        first = self._lines[place]
        near = [
            one
            for home, places in self._places[first.signal].items()
            if scale_set is None or home in (scale_set, None)
            for one in self._during(evidence, places)
        ]
        choices = []
        for like in _IN_WORDS if first.signal in _NAMES_NO_FACT else (*_IN_WORDS, *_IN_ORIGIN):
            wanted = like(first)
            choices.append([one for one in near if like(self._lines[one]) == wanted])
            if len(choices[-1]) == evidence.count:
                break
        return [place, *min(choices, key=lambda places: _misfit(len(places), evidence.count))]

    def _during(self, evidence: Evidence, places: list[int]) -> list[int]:
        if evidence.time is None or evidence.last_time is None:
            return places

        def time(place: int) -> datetime:
            return self._lines[place].time or datetime.max

        return places[bisect_left(places, evidence.time, key=time) : bisect_right(places, evidence.last_time, key=time)]


def _misfit(found: int, counted: int) -> tuple[bool, int]:
    """A line too many does less harm than one that is missed."""
    return found < counted, abs(found - counted)
