"""The sentences and tables that every format of a review shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from itertools import takewhile

from forensics.explanation import FixStep
from forensics.render.wording import NO_MAXIMUM, clock, counted, labelled, series, some_of
from forensics.review.capacity import Capacity, Trial
from forensics.review.costs import Cost, LostTime, Totals
from forensics.review.risks import Risk, Risks
from forensics.review.whole import Improvement, Review
from forensics.review.window import Window
from forensics.times import format_duration, format_seconds

Steps = list[tuple[str, FixStep]]

CHANGES, COSTS, CAPACITY, RISKS = "Change first", "What it cost", "What capacity would do", "What will break next"
COST_COLUMNS = ["Cause", "Scale set", "Lost", "Before", "Jobs", "Failed", "Run"]
TRIAL_COLUMNS = ["", "Min", "Max", "Median", "95th", "Idle hours"]
NO_SCALE_SET = "(none)"
_FEW_NAMES = 4
_DAY = timedelta(days=1)
_NEARLY_ALL = 0.9  # of the period before; with less of it in the data, its figures look better than they were


def period(window: Window | None) -> str:
    if not window:
        return ""
    return f"{clock(window.since)} to {clock(window.until, window.since)} UTC ({format_duration(window.length)})"


def headline(review: Review) -> str:
    totals = review.costs.totals
    if not review.has_jobs:
        return risks_found(review.risks) if review.risks.examined else "No job and no settings of ARC were found."
    bound = "at least " * bool(totals.lower_bounds)
    waited = f"{counted(totals.jobs, 'job')} waited {bound}{format_seconds(totals.waited_seconds)} for runners in all."
    return f"{waited} {_blame(totals)}"


def _blame(totals: Totals) -> str:
    lost = "No known cause accounts for any of that"
    if totals.lost_seconds:
        share = totals.lost_seconds / max(totals.waited_seconds, totals.lost_seconds)
        lost = f"Known causes account for {format_seconds(totals.lost_seconds)} of that ({share:.0%})"
    return f"{lost}. Faults made {counted(totals.failed_jobs, 'job')} fail." if totals.failed_jobs else f"{lost}."


def comparison(review: Review) -> str:
    before, window, earlier = review.costs.before, review.window, review.window_before
    if not window:
        return ""
    nothing = "No job was found in this time." * (not review.has_jobs and bool(review.risks.examined))
    if before and earlier:
        return f"{nothing} {_period_before(before, earlier, window)}".strip()
    can_compare = review.has_jobs and window.length >= 2 * _DAY
    return "To compare two periods, pass a shorter window with --since." if can_compare else nothing


def _period_before(before: Totals, earlier: Window, window: Window) -> str:
    when = "In the period before"
    if earlier.length < window.length * _NEARLY_ALL:
        when = f"The data holds only {format_duration(earlier.length)} of the period before. In that time"
    if not before.jobs:
        return f"{when}, there were no jobs."
    failed = f", and {before.failed_jobs:,} failed by a fault" * bool(before.failed_jobs)
    return (
        f"{when}, {counted(before.jobs, 'job')} waited {format_seconds(before.waited_seconds)}, "
        f"{format_seconds(before.lost_seconds)} of it for known causes{failed}."
    )


def uncounted(review: Review) -> str:
    faults = [_on(one.cause, one.scale_set) + " (still holds)" * one.still_holds for one in review.uncounted_faults]
    if not faults:
        return ""
    return (
        f"Not counted, since the data shows no job that {'they' if faults[1:] else 'it'} held up: "
        f"{some_of(faults, 2 * _FEW_NAMES)}. `forensics explain` has the remedy."
    )


def _on(cause: str, scale_set: str | None) -> str:
    return f"{cause} on {scale_set}" if scale_set else cause


def where(scale_sets: list[str]) -> str:
    return some_of(scale_sets, _FEW_NAMES)


def story(one: Improvement | LostTime, window: Window | None) -> str:
    """The summary speaks of one incident, and has its times without their date."""
    sentences = [one.summary]
    if one.started_at and window and window.since.date() != window.until.date():
        sentences.append(f"That began on {one.started_at:%Y-%m-%d}{', and is over' * (one.state == 'recovered')}.")
    if one.incidents > 1:
        sentences.append(f"It is one of {one.incidents:,} such incidents.")
    return " ".join(sentences)


def gain(change: Improvement) -> str:
    gains = [format_seconds(change.seconds)] * bool(change.seconds)
    gains += [counted(change.failed_jobs, "failed job")] * bool(change.failed_jobs)
    if not gains:
        return ""
    return f"{'Avoiding it would have saved up to' if change.cause else 'The change would have saved'} {series(gains)}."


def remedy(one: Improvement | LostTime) -> Steps:
    """A fault that is over needs no mending, so what prevents it comes first."""
    if not one.if_it_returns:
        return labelled(one.fix)
    preventing = [step for step in one.fix if step.step == "prevent"]
    label = "Next time" if preventing else "Remedy"
    mending = [("Then" if number else label, step) for number, step in enumerate(one.if_it_returns)]
    return [*labelled(preventing), *mending, *labelled([step for step in one.fix if step.step == "verify"])]


def first_steps(steps: Steps) -> Steps:
    """A first step may be only half of the remedy, so those that follow on from it stay."""
    return [*steps[:1], *takewhile(lambda step: step[0] == "Then", steps[1:])]


def main_steps(steps: Steps) -> Steps:
    """How the remedy begins, and then how to prevent a fault that still holds, or to mend one that is over."""
    first = first_steps(steps)
    return first + [(label, step) for label, step in steps[len(first) :] if step.step != "verify"][:1]


def cost_rows(lost_time: Sequence[LostTime]) -> list[list[str]]:
    return list(map(_cost_row, lost_time))


def _cost_row(one: LostTime) -> list[str]:
    return [
        one.cause,
        one.scale_set or NO_SCALE_SET,
        format_seconds(one.seconds) + "+" * _is_lower_bound(one),
        format_seconds(one.before.seconds) if one.before else "",
        f"{one.jobs:,}",
        _failures(one.failed_jobs, one.before),
        str(one.run_id or ""),
    ]


def _is_lower_bound(one: LostTime) -> bool:
    return one.at_least and one.seconds > 0


def _failures(count: int, before: Cost | None) -> str:
    if before and before.failed_jobs:
        return f"{count:,} (was {before.failed_jobs:,})"
    return f"{count:,}" if count else ""


def cost_remarks(review: Review) -> list[str]:
    """What the table of causes leaves out, so that the sums can be followed."""
    costs = review.costs
    by_stage = Counter[str]()
    for one in costs.other_waiting:
        by_stage[one.stage] += round(one.seconds * 1000)
    stages = [
        f"{stage} {format_seconds(time / 1000)}"
        for stage, time in by_stage.most_common()
        if stage != "github-gate" and time >= 500
    ]
    ceased = [f"{_on(one.cause, one.scale_set)} ({_former_cost(one.before)})" for one in costs.ceased]
    wasted = sum(one.wasted_seconds for one in costs.lost_time)
    gated = costs.totals.gate_seconds
    remarks = [
        stages and f"The waiting with no known cause, such as a pod's normal start, went to: {', '.join(stages)}.",
        wasted
        and f"Besides the waiting, faults threw away {format_seconds(wasted)} of work in the jobs that they killed.",
        gated and f"Jobs also spent {format_seconds(gated)} at GitHub's gates, which is no wait for a runner.",
        ceased and f"Gone since the period before: {some_of(ceased, _FEW_NAMES)}.",
        any(map(_is_lower_bound, costs.lost_time)) and "A time with + is a lower bound.",
    ]
    return [remark for remark in remarks if isinstance(remark, str)]


def _former_cost(cost: Cost) -> str:
    failed = [counted(cost.failed_jobs, "failed job")] * bool(cost.failed_jobs)
    return series([format_seconds(cost.seconds)] * bool(cost.seconds or not failed) + failed)


def limit(runners: int | None) -> str:
    return "none" if runners in (None, NO_MAXIMUM) else str(runners)


def trial_rows(capacity: Capacity) -> list[list[str]]:
    """What was measured and its replay, and then the other settings."""
    if capacity.replayed_jobs == 1:  # its wait is no median
        return []
    chosen = capacity.recommendation and capacity.recommendation.trial
    named = [("measured", capacity.real), ("replayed", capacity.replayed)]
    named += [("advised" if trial == chosen else "", trial) for trial in capacity.trials if trial != capacity.replayed]
    return [[name, *_trial_cells(trial)] for name, trial in named if trial]


def _trial_cells(trial: Trial) -> list[str]:
    idle = "" if trial.idle_runner_hours is None else f"{trial.idle_runner_hours:,.1f}"
    limits = ["", ""] if trial.min_runners is None else [str(trial.min_runners), limit(trial.max_runners)]
    return [*limits, format_seconds(trial.median_seconds), format_seconds(trial.p95_seconds), idle]


def replay_facts(capacity: Capacity) -> str:
    error = "not replayed" if capacity.error is None else f"replay off by {capacity.error:.0%}"
    return f"{counted(capacity.jobs, 'job')}, {error}"


def replays_made(capacity: list[Capacity]) -> str:
    """Only for several scale sets, since each one's own summary has its error."""
    errors = sorted(one.error for one in capacity if one.error is not None)
    if len(capacity) < 2 or not errors:
        return ""
    spread = " to ".join(dict.fromkeys([f"{errors[0]:.0%}", f"{errors[-1]:.0%}"]))
    advised = sum(bool(one.recommendation) for one in capacity)
    return (
        f"The jobs of {len(errors):,} of {len(capacity):,} scale sets could be replayed, and the replay misses their "
        f"real waits by {spread}. Other limits are recommended for {advised or 'none'}."
    )


def by_interest(capacity: list[Capacity]) -> list[Capacity]:
    """Advice comes first. Then the waiting that no fault explains decides, since only that is a matter of limits."""

    def interest(one: Capacity) -> tuple[bool, bool, float]:
        return bool(one.recommendation), one.outcome == "no-room", one.real.waited_seconds if one.real else -1

    return sorted(capacity, key=interest, reverse=True)


def risks_found(risks: Risks) -> str:
    if not risks.examined:
        return "No settings of ARC were found, so no risk could be checked."
    sure = sum(risk.confidence != "possible" for risk in risks.found)
    counts = [counted(sure, "risk")] * bool(sure)
    counts += [counted(len(risks.found) - sure, "possible risk")] * (len(risks.found) > sure)
    whose = where(risks.examined) if risks.examined[_FEW_NAMES:] else series(risks.examined)
    return f"The settings of {whose} hold {series(counts) if counts else 'no known risk'}."


def alike(risks: list[Risk]) -> list[list[Risk]]:
    """A fleet's scale sets mostly share their settings, so one risk is told once for all of them."""
    groups: dict[tuple[str, str, str], list[Risk]] = defaultdict(list)
    for risk in risks:
        own = "" if risk.called else risk.summary  # only its summary says which controller's it is
        groups[risk.risk, risk.confidence, own].append(risk)
    return list(groups.values())


def also_on(group: list[Risk]) -> str:
    others = [risk.called for risk in group[1:] if risk.called]
    return f"The same goes for {some_of(others, 3 * _FEW_NAMES)}." if others else ""


def notes(review: Review) -> list[str]:
    return [*review.notes, *review.risks.notes]
