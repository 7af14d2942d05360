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
_MAKE_ROOM = "Add nodes or quota before you raise maxRunners. The runners that it allows already lacked room."
_KEEP = "Leave maxRunners as it now is. In the replay, raising it gains too little."


def with_replayed_remedies(lost_time: list[LostTime], capacity: list[Capacity]) -> list[LostTime]:
    """The usual remedy for time lost at maxRunners is to raise it. Where the replay knows better, it speaks instead."""
    replays = _decided(capacity)
    return [
        replace(one, fix=[_remedy_at_limit(replays[one.scale_set])], if_it_returns=[])
        if one.cause == _AT_LIMIT and one.scale_set in replays
        else one
        for one in lost_time
    ]


def best_changes(lost_time: list[LostTime], capacity: list[Capacity]) -> list[Improvement]:
    """The replay speaks for the time lost at maxRunners, so no second is promised twice."""
    limits = [
        _new_limits(one.scale_set, one.recommendation)
        for one in capacity
        if one.recommendation and one.recommendation.saved_seconds > 0
    ]
    replayed = {name for name, one in _decided(capacity).items() if one.outcome != "no-room"}
    by_remedy: dict[tuple[str, frozenset[str]], list[LostTime]] = defaultdict(list)
    for one in lost_time:
        if one.cause != _GATE and not (one.cause == _AT_LIMIT and one.scale_set in replayed):
            by_remedy[one.cause, _advice(one)].append(one)
    changes = [*map(_repair, by_remedy.values()), *limits]
    return sorted(changes, key=lambda one: (-one.seconds, -one.failed_jobs))[:_MOST]


def _decided(capacity: list[Capacity]) -> dict[str | None, Capacity]:
    return {one.scale_set: one for one in capacity if one.outcome != "unsure"}


def _advice(one: LostTime) -> frozenset[str]:
    """What tells two changes for one cause apart. A fault of the controller has one remedy for all scale sets."""
    return frozenset(() if one.is_shared else (step.why for step in (*one.fix, *one.if_it_returns)))


def _remedy_at_limit(capacity: Capacity) -> FixStep:
    if capacity.recommendation and capacity.recommendation.adds_slots:
        return _step_of(capacity.recommendation)
    return FixStep("prevent", _MAKE_ROOM if capacity.outcome == "no-room" else _KEEP, None)


def _step_of(recommendation: Recommendation) -> FixStep:
    return FixStep("now", recommendation.change, None, recommendation.caution, recommendation.values)


def _repair(rows: list[LostTime]) -> Improvement:
    first = next((one for one in rows if one.state == "ongoing"), rows[0])
    names = [one.scale_set for one in (first, *rows) if one.scale_set]
    return Improvement(
        cause=first.cause,
        scale_sets=list(dict.fromkeys(names)),
        title=first.title,
        summary=first.summary,
        seconds=round(sum(one.seconds + one.wasted_seconds for one in rows), 3),
        failed_jobs=sum(one.failed_jobs for one in rows),
        fix=first.fix,
        if_it_returns=first.if_it_returns,
        incidents=first.incidents if first.is_shared else sum(one.incidents for one in rows),
        state=first.state,
        started_at=first.started_at,
    )


def _new_limits(scale_set: str, recommendation: Recommendation) -> Improvement:
    return Improvement(
        cause=None,
        scale_sets=[scale_set],
        title="Other limits would shorten the waits",
        summary=recommendation.effect,
        seconds=recommendation.saved_seconds,
        failed_jobs=0,
        fix=[_step_of(recommendation)],
        if_it_returns=[],
    )
