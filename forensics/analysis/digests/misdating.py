"""Finds the rows that a wrong clock has dated in the future. Were they believed, all that is current would look old."""

from collections.abc import Mapping
from datetime import UTC, datetime

from forensics.analysis.digests.periods import TICK_SECONDS

_ORDINARY_SKEW_SECONDS = 60
_SHORT_PAUSE_TICKS = 2
_LONG_PAUSE_TICKS = 30 * 86400 // TICK_SECONDS


def misdated_since(is_by_collector: Mapping[int, bool], now: datetime) -> int | None:
    """Where such rows begin, in seconds since 1970, given survey/dated_ticks.sql.

    The clock that is wrong may be ours, so data that runs on past `now` without a pause is believed. Where a collector
    was running, only its own clock can show that: a node's may be ahead all the time.
    """
    present = int(now.replace(tzinfo=UTC).timestamp() + _ORDINARY_SKEW_SECONDS) // TICK_SECONDS
    ticks = sorted(is_by_collector)
    if not ticks or ticks[-1] <= present:
        return None
    if ticks[0] > present:  # our clock says nothing about this data
        reached, pause = ticks[0], _LONG_PAUSE_TICKS
    else:
        reached, pause = max(tick for tick in ticks if tick <= present), _SHORT_PAUSE_TICKS
    was_collected = any(is_by_collector.get(tick) for tick in range(reached - _SHORT_PAUSE_TICKS, reached + 1))
    for tick in ticks:
        if reached < tick <= reached + pause and (is_by_collector[tick] or not was_collected):
            reached = tick
    # Lines may be stored a moment before the coverage that vouches for them.
    believed = max(present, reached + (reached > present))
    return next((tick * TICK_SECONDS for tick in ticks if tick > believed), None)
