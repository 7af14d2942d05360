"""From an open case to its review."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import starmap

from forensics.analysis.case import Case
from forensics.errors import ForensicsError
from forensics.review.capacity import Capacity
from forensics.review.costs import Costs, UncountedFault
from forensics.review.whole import Review
from forensics.review.window import Window
from forensics.reviewing.capacity.planning import plan_capacity
from forensics.reviewing.changes import best_changes, with_replayed_remedies
from forensics.reviewing.costs import count_costs
from forensics.reviewing.risks.finding import find_risks
from forensics.times import format_time


def review_of(case: Case, last: timedelta | None = None) -> Review:
    """`last` sets the window to that much of the data's end."""
    return case.reading.despite_changes(partial(_review, case, last))


def _review(case: Case, last: timedelta | None) -> Review:
    ((first, final),) = case.query("SELECT least(since, as_of), greatest(since, as_of) FROM extent").rows
    case.question = question = replace(
        case.question, scale_set=_scale_set(case), since=final - last if last and final else case.question.since
    )
    window = before = None
    if first and (since := max(question.since or first, first)) <= (until := min(question.until or final, final)):
        window = Window(since, until)
        before = Window(since - window.length, since) if first < since < until else None
    costs = count_costs(case, window, before)
    capacity = _concerning(case, costs, plan_capacity(case, window)) if window else []
    costs = replace(costs, lost_time=with_replayed_remedies(costs.lost_time, capacity))
    notes = [*question.notes, *case.reading.skipped_rules, *case.reading.damage_notes, *_caveats(case, costs)]
    misses_data = first and not window
    if misses_data:
        notes.insert(0, _outside_the_data(first, final))
    if capacity and _is_about_some_jobs(case):
        notes.append("The replay and its savings cover all of a scale set's jobs, since they share its runners.")
    return Review(
        window=window,
        window_before=before and Window(max(before.since, first), before.until),
        changes=best_changes(costs.lost_time, capacity),
        costs=costs,
        uncounted_faults=[] if misses_data else _uncounted_faults(case, costs),
        capacity=capacity,
        risks=find_risks(case),
        notes=notes,
    )


def _scale_set(case: Case) -> str | None:
    """The scale set that the question names, or whose runner it names, as the data spells it."""
    question = case.question
    if not (question.scale_set or question.runner):
        return None
    names = sorted(str(name) for (name,) in case.query("FROM asked_scale_sets").rows)
    if len(names) == 1:
        return names[0]
    if not question.scale_set:
        raise ForensicsError(f"the data does not say whose runner {question.runner} is; pass --scale-set instead")
    if not names or question.scale_set in names:
        return question.scale_set
    if "/" in question.scale_set:
        raise ForensicsError(f"{question.scale_set} may be {' or '.join(names)}; pass one of those, or --cluster")
    return names[0].rpartition("/")[2]  # the name that they share, which stands for them all


def _is_about_some_jobs(case: Case) -> bool:
    return bool(case.question.repository or case.question.attempt)


def _concerning(case: Case, costs: Costs, capacity: list[Capacity]) -> list[Capacity]:
    """A repository gains nothing by the limits of a scale set for which its jobs never waited."""
    waited_for = {one.scale_set for one in costs.lost_time} | {one.scale_set for one in costs.other_waiting}
    return [one for one in capacity if one.scale_set in waited_for or not _is_about_some_jobs(case)]


def _uncounted_faults(case: Case, costs: Costs) -> list[UncountedFault]:
    """A fault that is over was harmless, if the data has all the jobs."""
    if _is_about_some_jobs(case):
        return []
    rows = case.query("FROM uncounted_faults ORDER BY still_holds DESC, cause, scale_set").rows
    may_lack_jobs = costs.totals.lower_bounds or not costs.totals.jobs
    return [fault for fault in starmap(UncountedFault, rows) if fault.still_holds or may_lack_jobs]


def _outside_the_data(first: datetime, final: datetime) -> str:
    return (
        f"The window lies outside the data, which runs from {format_time(first)} to {format_time(final)}. "
        "Change --since or --until, or leave them out."
    )


def _caveats(case: Case, costs: Costs) -> list[str]:
    notes = []
    if costs.totals.lower_bounds:
        notes.append(
            f"GitHub's job list is missing for {costs.totals.lower_bounds:,} of the jobs, so they may have waited "
            "longer, and jobs that never started may be missing. Record the list with `collect --github`, or with "
            "the webhooks of `serve`."
        )
    if costs.totals.jobs and (gaps := case.query("FROM review_gaps").rows[0][0]):
        count = f"{gaps:,} gaps" if gaps > 1 else "a gap"
        notes.append(
            f"The recording has {count} in this time, so a fault may be hidden. `forensics status` says where."
        )
    return notes
