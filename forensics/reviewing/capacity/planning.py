"""Replays each scale set's jobs under other limits, and recommends some where the replay can be trusted."""

from dataclasses import replace

from forensics.analysis.case import Case
from forensics.analysis.digests.span import Span
from forensics.review.capacity import Capacity, Recommendation
from forensics.review.window import Window
from forensics.reviewing.capacity import summary
from forensics.reviewing.capacity.choosing import explore, usual_burst
from forensics.reviewing.capacity.coverage import Coverage
from forensics.reviewing.capacity.delays import measure_delays
from forensics.reviewing.capacity.history import History, read_histories
from forensics.reviewing.capacity.limits import Schedule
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
    totals, schedule, coverage = history.totals, history.schedule, Coverage.of(history)
    capacity = Capacity(totals.scale_set, totals.jobs, "", usage=history.usage, replayed_jobs=coverage.replayed)

    def ending(sentences: list[str]) -> Capacity:
        return replace(capacity, summary=" ".join([*sentences, *summary.basis(history, coverage, capacity.error)]))

    reasons = [summary.no_room(totals)] * _lacks_room(history)
    if not coverage.replayed:
        return ending([summary.refusal(reasons or [summary.nothing_to_replay(history, coverage)])])
    real = real_trial(history, schedule.before(window.until) if schedule else None)
    capacity = replace(capacity, real=real)
    if not schedule:
        unknown = "the limits are unknown: the data has neither the AutoscalingRunnerSet nor its listener's log"
        return ending([summary.refusal([*reasons, unknown])])
    delays = measure_delays(history.stretches, schedule)
    if not delays.start_ups:
        return ending([summary.refusal([*reasons, "the data shows no runner's start-up from beginning to end"])])

    bench = Bench(history, delays)
    replayed = replace(bench.trial(schedule), min_runners=real.min_runners, max_runners=real.max_runners)
    error = error_of(replayed, real, coverage.represented)
    capacity = replace(capacity, replayed=replayed, error=error)
    reasons += ["the replay is off by more than a fifth"] * (error > _LARGEST_ERROR)
    if coverage.left_out["unseen"] > (coverage.replayed + coverage.left_out["unseen"]) * _MOST_SHARE_UNSEEN:
        reasons.append("too many waits are not recorded in full")
    is_trusted = not reasons and coverage.started >= _LEAST_JOBS_FOR_TRIALS
    reasons += [summary.too_few(coverage.started, _LEAST_JOBS)] * (coverage.started < _LEAST_JOBS)
    reasons += ["the scale set has been deleted"] * totals.is_deleted
    reasons += ["maxRunners is now 0, which pauses the scale set"] * (schedule.last.max_runners == 0)
    if not is_trusted:
        return ending([summary.refusal(reasons)])

    burst = usual_burst(bench.loads)
    trials, best = explore(lambda limits: bench.trial(Schedule(limits)), schedule.last, burst, coverage.represented)
    capacity = replace(capacity, trials=trials)
    if reasons or not best:
        return ending([summary.refusal(reasons) if reasons else summary.no_change()])
    now = bench.trial(Schedule(schedule.last))
    saved = round(now.waited_seconds - best.waited_seconds, 1)
    capacity = replace(capacity, recommendation=Recommendation(best, saved, summary.values(best, totals)))
    return ending(summary.advice(best, now, history))


def _lacks_room(history: History) -> bool:
    lost = history.totals.unplaced_seconds + history.totals.refused_seconds
    return lost > (lost + history.totals.sound_seconds) * _MOST_SHARE_WITHOUT_ROOM
