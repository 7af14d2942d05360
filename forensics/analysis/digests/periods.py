"""Cuts a store's time into periods. A busy hour is a period of its own, and quiet hours share one.

Where the cuts fall changes how much is done at once, and never an answer.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

# With fewer rows than this, most of a period's time would go on planning its queries.
MOST_SHARED_ROWS = 200_000
_OPEN_SHARE = 1 / 4

TICK_SECONDS = 450  # the shortest period: an hour, halved three times
_TICKS_AN_HOUR = 3600 // TICK_SECONDS
_TICKS_BEFORE_1970 = 1 << 40  # so that every tick's number is positive


def cuts(rows_by_tick: Mapping[int, int]) -> list[int]:
    """Where each period but the first begins, in seconds since 1970. Ticks are counted from then too."""
    weights = {tick + _TICKS_BEFORE_1970: rows for tick, rows in rows_by_tick.items()}
    return [(tick - _TICKS_BEFORE_1970) * TICK_SECONDS for tick in _cuts(sorted(weights), weights, is_open=True)]


def _cuts(ticks: Sequence[int], weights: Mapping[int, int], *, is_open: bool) -> Iterator[int]:
    """Halves at the roundest binary number, which rows that come later or go earlier do not move."""
    # The end of the store is cut finer, even within an hour, since each new row has it digested again.
    most_rows, shortest = (MOST_SHARED_ROWS * _OPEN_SHARE, 1) if is_open else (MOST_SHARED_ROWS, _TICKS_AN_HOUR)
    if not ticks or ticks[0] // shortest == ticks[-1] // shortest or sum(map(weights.__getitem__, ticks)) <= most_rows:
        return
    low_bits = (ticks[0] ^ ticks[-1]).bit_length() - 1
    middle = bisect_left(ticks, ticks[-1] >> low_bits << low_bits)
    yield from _cuts(ticks[:middle], weights, is_open=False)
    yield ticks[middle]
    yield from _cuts(ticks[middle:], weights, is_open=is_open)
