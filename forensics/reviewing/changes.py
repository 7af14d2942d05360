"""The few changes that would have given most time back."""

from collections import defaultdict
from dataclasses import replace

from forensics.explanation import FixStep
from forensics.review.capacity import Capacity, Recommendation
from forensics.review.costs import LostTime
from forensics.review.whole import Improvement

_MOST = 3
_AT_LIMIT = "max-runners-reached"
_GATE = "waiting-on-github-gate"  # somebody meant that wait
_SET_VALUES = "Set the limits that the replay recommends in the scale set's Helm values."
_MAKE_ROOM = "Add nodes or quota before you raise maxRunners. The runners that it allows already lacked room."
_KEEP = "Leave the limits as they now are. In the replay, no other setting gains enough."


def with_replayed_remedies(lost_time: list[LostTime], capacity: list[Capacity]) -> list[LostTime]:
    """The usual remedy for time lost at maxRunners is to raise it. Where the replay knows better, it speaks instead."""
    replays = _decided(capacity)
    return [
        replace(one, fix=[_step_of(replays[one.scale_set])], if_it_returns=[])
        if one.cause == _AT_LIMIT and one.scale_set in replays
        else one
        for one in lost_time
    ]


def best_changes(lost_time: list[LostTime], capacity: list[Capacity]) -> list[Improvement]:
    """The replay speaks for the time lost at maxRunners, so no second is promised twice."""
    limits = [
        _new_limits(one, one.recommendation)
        for one in capacity
        if one.recommendation and one.recommendation.saved_seconds > 0
    ]
    replayed = {name for name, one in _decided(capacity).items() if one.outcome != "no-room"}
    by_fault: dict[tuple[str, str | None], list[LostTime]] = defaultdict(list)
    for one in lost_time:
        if one.cause != _GATE and not (one.cause == _AT_LIMIT and one.scale_set in replayed):
            by_fault[one.cause, None if one.is_shared else one.scale_set].append(one)
    changes = [*map(_repair, by_fault.values()), *limits]
    return sorted(changes, key=lambda one: (-one.seconds, -one.failed_jobs))[:_MOST]


def _decided(capacity: list[Capacity]) -> dict[str | None, Capacity]:
    return {one.scale_set: one for one in capacity if one.outcome != "unsure"}


def _step_of(capacity: Capacity) -> FixStep:
    if capacity.recommendation:
        return FixStep("now", _SET_VALUES, None, values=capacity.recommendation.values)
    return FixStep("prevent", _MAKE_ROOM if capacity.outcome == "no-room" else _KEEP, None)


def _repair(rows: list[LostTime]) -> Improvement:
    first = next((one for one in rows if one.state == "ongoing"), rows[0])
    return Improvement(
        cause=first.cause,
        scale_sets=[one.scale_set for one in rows if one.scale_set],
        title=first.title,
        summary=first.summary,
        seconds=round(sum(one.seconds + one.wasted_seconds for one in rows), 3),
        failed_jobs=sum(one.failed_jobs for one in rows),
        fix=first.fix,
        if_it_returns=first.if_it_returns,
    )


def _new_limits(capacity: Capacity, recommendation: Recommendation) -> Improvement:
    return Improvement(
        cause=None,
        scale_sets=[capacity.scale_set],
        title="Other limits would shorten the waits",
        summary=capacity.summary,
        seconds=recommendation.saved_seconds,
        failed_jobs=0,
        fix=[_step_of(capacity)],
        if_it_returns=[],
    )
