"""From an open case to its review."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from forensics.analysis.case import Case
from forensics.errors import ForensicsError
from forensics.review.costs import Costs
from forensics.review.whole import Review
from forensics.review.window import Window
from forensics.reviewing.capacity.planning import plan_capacity
from forensics.reviewing.changes import best_changes, with_replayed_remedies
from forensics.reviewing.costs import count_costs
from forensics.reviewing.risks.finding import find_risks
from forensics.times import format_duration

_NEARLY_ALL = 0.9  # of the period before; with less of it in the data, its figures look better than they were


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
    capacity = plan_capacity(case, window) if window else []
    costs = replace(costs, lost_time=with_replayed_remedies(costs.lost_time, capacity))
    risks = find_risks(case)
    notes = [*question.notes, *case.reading.skipped_rules, *case.reading.damage_notes, *_caveats(case, costs)]
    if before and (known := before.until - first) < before.length * _NEARLY_ALL:
        notes.append(f"The data holds only the last {format_duration(known)} of the period before.")
    return Review(window, before, best_changes(costs.lost_time, capacity), costs, capacity, risks, notes)


def _scale_set(case: Case) -> str | None:
    """The whole name of the scale set that the question names, or whose runner it names."""
    question = case.question
    if not (question.scale_set or question.runner):
        return None
    names = case.query("FROM asked_scale_sets").rows
    if len(names) == 1:
        return str(names[0][0])
    if not question.scale_set:
        raise ForensicsError(f"the data does not say whose runner {question.runner} is; pass --scale-set instead")
    return question.scale_set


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
