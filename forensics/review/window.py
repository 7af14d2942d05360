"""The time that a review covers."""

from dataclasses import dataclass
from datetime import datetime, timedelta

_MOST_SLOTS = 120
_MINUTES_A_DAY = 24 * 60
_SLOT_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, _MINUTES_A_DAY, 7 * _MINUTES_A_DAY)


@dataclass(frozen=True)
class Window:
    since: datetime
    until: datetime

    @property
    def length(self) -> timedelta:
        return self.until - self.since

    @property
    def slot(self) -> timedelta:
        """The time that one point of a chart stands for. Slots begin at its multiples, as `time_bucket` cuts them."""
        lengths = [timedelta(minutes=minutes) for minutes in _SLOT_MINUTES]
        return next((length for length in lengths if self.length <= length * _MOST_SLOTS), lengths[-1])
