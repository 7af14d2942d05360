"""Decides which limits to try, and which of them is worth a change."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import ceil
from statistics import fmean

from forensics.review.capacity import Trial
from forensics.reviewing.capacity.limits import Limits
from forensics.reviewing.capacity.replay import Load

WAITING_WORTH_AN_IDLE_HOUR = 360  # seconds: an idle runner-hour must save this much waiting

_MORE_SLOTS = (1.25, 1.5, 2)  # the data says too little about a cluster of more than twice the size
_SHARES_OF_BURST = (0.25, 0.5, 1)
_USUAL_JOBS = 0.95
_LEAST_MINIMUMS = 5
_MOST_OF_THE_GAIN = 0.9
_LEAST_SHARE_SAVED = 0.1
_LEAST_SECONDS_SAVED = 2  # for each job
_LEAST_IDLE_HOURS_SAVED = 1
_UNNOTICED_SHARE, _UNNOTICED_SECONDS = 0.1, 2  # by which waits may grow, to save idle runners


def explore(
    run: Callable[[Limits], Trial], current: Limits, burst: int, jobs: float
) -> tuple[list[Trial], Trial | None]:
    """The trials in the order of their limits, and the best if it is clearly better than the current limits."""
    now = run(current)
    by_slots = _with_more_slots(run, current, jobs)
    roomy = _fewest_slots(now, by_slots, jobs)
    slots = Limits(current.min_runners, roomy.max_runners)
    by_spares = [run(slots._replace(min_runners=spare)) for spare in _minimums(slots, burst)]
    worthwhile = [one for one in by_spares if _saves_waiting(one, roomy, jobs) or _saves_idling(one, roomy)]
    best = min([roomy, *worthwhile], key=_cost)
    trials = sorted({now, *by_slots, *by_spares}, key=lambda one: (one.max_runners or 0, one.min_runners or 0))
    return trials, None if best == now else best


def usual_burst(loads: Sequence[Load]) -> int:
    """The spare runners that would serve 95% of the jobs at once: as many as arrive while one runner is replaced."""
    bursts: list[int] = []
    for load in loads:
        arrivals = [job.arrives for job in load.jobs]
        if arrivals:
            replacement = fmean(load.start_ups) + fmean(load.orders) - fmean(arrivals)
            bursts += (number - bisect_left(arrivals, time - replacement) for number, time in enumerate(arrivals, 1))
    return sorted(bursts)[int(len(bursts) * _USUAL_JOBS)]


def _with_more_slots(run: Callable[[Limits], Trial], current: Limits, jobs: float) -> list[Trial]:
    """Where the largest step gains nothing, the smaller ones are not tried. Fewer slots would save no idle runner."""
    if not current.max_runners:
        return []
    *smaller, largest = sorted({ceil(current.max_runners * factor) for factor in _MORE_SLOTS})
    widest = run(current._replace(max_runners=largest))
    helps = _saves_waiting(widest, run(current), jobs)
    return [*(run(current._replace(max_runners=slots)) for slots in smaller if helps), widest]


def _fewest_slots(now: Trial, trials: list[Trial], jobs: float) -> Trial:
    helpful = [one for one in trials if _saves_waiting(one, now, jobs) and _cost(one) < _cost(now)]
    most = max((now.waited_seconds - one.waited_seconds for one in helpful), default=0)
    return next((one for one in helpful if now.waited_seconds - one.waited_seconds >= most * _MOST_OF_THE_GAIN), now)


def _minimums(limits: Limits, burst: int) -> list[int]:
    wanted = {0, 1, limits.min_runners, *(ceil(burst * share) for share in _SHARES_OF_BURST)}
    while len(wanted) < _LEAST_MINIMUMS:
        wanted.add(min(set(range(_LEAST_MINIMUMS)) - wanted))
    return sorted({int(min(spare, limits.slots)) for spare in wanted})


def _cost(trial: Trial) -> float:
    return trial.waited_seconds + (trial.idle_runner_hours or 0) * WAITING_WORTH_AN_IDLE_HOUR


def _saves_waiting(trial: Trial, now: Trial, jobs: float) -> bool:
    saved = now.waited_seconds - trial.waited_seconds
    return saved >= _LEAST_SECONDS_SAVED * jobs and _cost(now) - _cost(trial) >= _LEAST_SHARE_SAVED * now.waited_seconds


def _saves_idling(trial: Trial, now: Trial) -> bool:
    """Somebody chose those spare runners, so they go only if next to nobody would wait longer for it."""
    idle = now.idle_runner_hours or 0
    saved = idle - (trial.idle_runner_hours or 0)
    waits = ((trial.median_seconds, now.median_seconds), (trial.p95_seconds, now.p95_seconds))
    is_unnoticed = all(after - before <= max(_UNNOTICED_SECONDS, before * _UNNOTICED_SHARE) for after, before in waits)
    return is_unnoticed and saved >= max(_LEAST_IDLE_HOURS_SAVED, idle * _LEAST_SHARE_SAVED)
