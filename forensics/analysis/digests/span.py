"""A stretch of time in seconds since 1970, which unlike a datetime can be endless."""

from dataclasses import dataclass
from datetime import UTC, datetime
from math import inf
from typing import Self


@dataclass(frozen=True)
class Span:
    since: float = -inf
    until: float = inf

    @classmethod
    def of(cls, since: datetime | float | None, until: datetime | float | None) -> Self:
        """A bound that is not given is endless."""
        return cls(_seconds(since, -inf), _seconds(until, inf))

    def widened(self, seconds: float) -> "Span":
        return Span(self.since - seconds, self.until + seconds)

    def touches(self, other: "Span") -> bool:
        return self.since <= other.until and other.since <= self.until

    def condition(self, first: str, last: str | None = None) -> str:
        """SQL for whether a row that lasts from one column's time to another's touches it. One with no time does."""
        tests = [f"epoch({last or first}) >= {self.since}"] * (self.since > -inf)
        tests += [f"epoch({first}) <= {self.until}"] * (self.until < inf)
        return " AND ".join(f"coalesce({test}, true)" for test in tests) or "true"


def _seconds(moment: datetime | float | None, default: float) -> float:
    if isinstance(moment, datetime):
        return moment.replace(tzinfo=UTC).timestamp()
    return default if moment is None else moment
