"""A scale set's minRunners and maxRunners, and how they changed. Times are seconds since 1970."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple, Self


class Limits(NamedTuple):
    min_runners: int
    max_runners: int | None  # None is no limit

    @property
    def slots(self) -> float:
        return inf if self.max_runners is None else self.max_runners

    @property
    def spare(self) -> int:
        """The runners that ARC keeps when there is no job."""
        return int(min(self.min_runners, self.slots))


@dataclass(frozen=True)
class Schedule:
    """The first limits also speak for all earlier time."""

    first: Limits
    changes: tuple[tuple[float, Limits], ...] = ()

    @property
    def last(self) -> Limits:
        return self.changes[-1][1] if self.changes else self.first

    def before(self, time: float) -> Limits:
        made = bisect_left(self.changes, time, key=lambda change: change[0])
        return self.changes[made - 1][1] if made else self.first

    def between(self, since: float, until: float) -> Self:
        return type(self)(self.before(since), tuple(change for change in self.changes if since <= change[0] < until))

    def spare_seconds(self, since: float, until: float) -> float:
        """The idle time of a scale set that gets no job."""
        part = self.between(since, until)
        steps = pairwise([(since, part.first), *part.changes, (until, part.last)])
        return sum(limits.spare * (end - start) for (start, limits), (end, _) in steps)
