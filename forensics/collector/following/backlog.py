"""Finds where a followed log may have skipped a file.

At the end of a rotated file the kubelet goes on with the newest one, and says nothing. A reader that fell behind by
a whole file never sees that file. The only trace is a jump in the stamps, at the end of a large backlog.
"""

from datetime import datetime, timedelta
from itertools import pairwise

from forensics.collector.following.cursor import last_stamp, stamp_of

_SHORTEST_FILE = timedelta(seconds=3)  # no kubelet rotates more often
_FULL_BUFFERS = 256 << 10  # with less than this in the way, the kubelet was not held up


class Backlog:
    """One per connection."""

    def __init__(self) -> None:
        self._least_lag = timedelta.max - _SHORTEST_FILE  # the node's clock may be off, so only a rise in lag counts
        self._late_bytes = 0
        self._last: datetime | None = None

    def skips(self, block: bytes, read_at: datetime) -> list[tuple[datetime, datetime]]:
        before, self._last = self._last, last_stamp(block) or self._last
        if not self._last:
            return []
        lag = read_at - (stamp_of(block) or self._last)
        late = lag >= self._least_lag + _SHORTEST_FILE
        self._least_lag = min(self._least_lag, read_at - self._last)
        held_up = self._late_bytes >= _FULL_BUFFERS
        self._late_bytes = self._late_bytes + len(block) if late else 0
        if not before or self._last - before < _SHORTEST_FILE or not (held_up or self._late_bytes >= _FULL_BUFFERS):
            return []
        stamps = [before, *filter(None, map(stamp_of, block.split(b"\n")))]
        return [(early, later) for early, later in pairwise(stamps) if later - early >= _SHORTEST_FILE]
