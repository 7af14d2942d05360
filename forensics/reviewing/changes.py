"""The few changes that would have given most time back."""

from collections import defaultdict

from forensics.explanation import FixStep
from forensics.review.capacity import Capacity, Recommendation
from forensics.review.costs import LostTime
from forensics.review.whole import Improvement

_MOST = 3
_AT_LIMIT = "max-runners-reached"
_GATE = "waiting-on-github-gate"  # somebody meant that wait


def best_changes(lost_time: list[LostTime], capacity: list[Capacity]) -> list[Improvement]:
    """A replay that recommends limits speaks for the time lost at the old ones, so no second is promised twice."""
    limits = [
        _new_limits(one, one.recommendation)
        for one in capacity
        if one.recommendation and one.recommendation.saved_seconds > 0
    ]
    replayed = {one.scale_sets[0] for one in limits}
    by_fault: dict[tuple[str, str | None], list[LostTime]] = defaultdict(list)
    for one in lost_time:
        if one.cause != _GATE and not (one.cause == _AT_LIMIT and one.scale_set in replayed):
            by_fault[one.cause, None if one.is_shared else one.scale_set].append(one)
    changes = [*map(_repair, by_fault.values()), *limits]
    return sorted(changes, key=lambda one: (-one.seconds, -one.failed_jobs))[:_MOST]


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
    step = FixStep("now", "Set this in the scale set's Helm values.", None, values=recommendation.values)
    return Improvement(
        cause=None,
        scale_sets=[capacity.scale_set],
        title="Other limits would shorten the waits",
        summary=capacity.summary,
        seconds=recommendation.saved_seconds,
        failed_jobs=0,
        fix=[step],
        if_it_returns=[],
    )
