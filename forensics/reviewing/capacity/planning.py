"""Replays each scale set's jobs under other limits, and recommends some where the replay can be trusted."""

from dataclasses import replace
from math import inf

from forensics.analysis.case import Case
from forensics.analysis.digests.span import Span
from forensics.review.capacity import Capacity, Trial
from forensics.review.window import Window
from forensics.reviewing.capacity import summary
from forensics.reviewing.capacity.choosing import explore, usual_burst
from forensics.reviewing.capacity.coverage import Coverage
from forensics.reviewing.capacity.delays import measure_delays
from forensics.reviewing.capacity.history import History, Totals, read_histories
from forensics.reviewing.capacity.limits import Limits
from forensics.reviewing.capacity.trials import Bench, error_of, real_trial

_LARGEST_ERROR = 0.2
_LEAST_JOBS = 50  # of fewer, the 95th percentile is one of the two longest waits
_LEAST_JOBS_FOR_TRIALS = 10
_MOST_SHARE_WITHOUT_ROOM = 0.1  # of the waiting
_MOST_SHARE_UNSEEN = 0.2  # of the jobs


def plan_capacity(case: Case, window: Window) -> list[Capacity]:
    """One for each scale set that had jobs or runners in the window, the one with the most waiting first."""
    return [plan(history, Span.of(window.since, window.until)) for history in read_histories(case, window)]


def plan(history: History, window: Span) -> Capacity:
    coverage = Coverage.of(history)
    capacity = _checked(history, coverage, window)
    sentences = [capacity.summary, *summary.basis(history, coverage, capacity.error)]
    if capacity.trials and history.schedule and history.schedule.between(window.since, inf).changes:
        sentences.append(summary.LIMITS_CHANGED)
    if capacity.trials and any(stretch.is_cut for stretch, _ in history.stretches):
        sentences.append(summary.BACKLOG_CUT)
    return replace(capacity, summary=" ".join(sentences))


def _checked(history: History, coverage: Coverage, window: Span) -> Capacity:
    """Replays the real limits first, and goes on only if that comes close to the real waits."""
    totals, schedule = history.totals, history.schedule
    capacity = Capacity(totals.scale_set, totals.jobs, "", usage=history.usage, replayed_jobs=coverage.replayed)
    doubts = []
    if _lacks_room(totals):
        capacity, doubts = replace(capacity, outcome="no-room"), [summary.no_room(totals)]
    if not coverage.replayed:
        return _refused(capacity, doubts or [summary.nothing_to_replay(history, coverage)])
    real = real_trial(history, schedule.before(window.until) if schedule else None)
    capacity = replace(capacity, real=real)
    if not schedule:
        return _refused(capacity, [*doubts, summary.UNKNOWN_LIMITS])
    delays = measure_delays(history.stretches, schedule)
    if not delays.start_ups:
        return _refused(capacity, [*doubts, summary.UNKNOWN_START_UPS])

    bench = Bench(history, delays)
    replayed = replace(bench.trial(schedule), min_runners=real.min_runners, max_runners=real.max_runners)
    error = error_of(replayed, real, coverage.represented)
    capacity = replace(capacity, replayed=replayed, error=error)
    if error > _LARGEST_ERROR:
        doubts.append(summary.TOO_FAR_OFF)
    # A job that waits for a slot leaves no trace of its own in the cluster, so the replay would call any limit right.
    if coverage.lower_bounds > coverage.replayed * _MOST_SHARE_UNSEEN:
        doubts.append(summary.LOWER_BOUNDS)
    elif coverage.left_out["unseen"] > (coverage.replayed + coverage.left_out["unseen"]) * _MOST_SHARE_UNSEEN:
        doubts.append(summary.TOO_MUCH_UNSEEN)
    objections = _objections(totals, schedule.last, coverage)
    if doubts or coverage.started < _LEAST_JOBS_FOR_TRIALS:
        return _refused(capacity, doubts + objections)

    trials, best = explore(bench.under, schedule.last, usual_burst(bench.loads), coverage.represented)
    capacity = replace(capacity, trials=trials)
    if objections:
        return _refused(capacity, objections)
    return _advised(capacity, history, best, bench.under(schedule.last))


def _lacks_room(totals: Totals) -> bool:
    lost = totals.unplaced_seconds + totals.refused_seconds
    return lost > (lost + totals.sound_seconds) * _MOST_SHARE_WITHOUT_ROOM


def _objections(totals: Totals, current: Limits, coverage: Coverage) -> list[str]:
    """Why even a true replay would not justify a change."""
    holds = {
        summary.too_few(coverage.started, _LEAST_JOBS): coverage.started < _LEAST_JOBS,
        summary.DELETED: totals.is_deleted,
        summary.PAUSED: current.max_runners == 0,
    }
    return [reason for reason, is_true in holds.items() if is_true]


def _refused(capacity: Capacity, reasons: list[str]) -> Capacity:
    return replace(capacity, summary=summary.refusal(reasons))


def _advised(capacity: Capacity, history: History, best: Trial | None, now: Trial) -> Capacity:
    if not best:
        return replace(capacity, summary=summary.NO_CHANGE, outcome="keep")
    advised = summary.recommendation(best, now, history)
    return replace(capacity, summary=summary.advice(advised), outcome="change", recommendation=advised)
