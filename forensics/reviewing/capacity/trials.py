"""Sums up the real waits and the replayed ones, and says how far apart they are."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain, compress
from math import inf

from forensics.review.capacity import Trial
from forensics.reviewing.capacity.delays import Delays, loads_of, takes_part
from forensics.reviewing.capacity.history import History
from forensics.reviewing.capacity.limits import Limits, Schedule
from forensics.reviewing.capacity.replay import replay

# GitHub's times are whole seconds, so a shorter wait is not known to a fifth. An error is a share of at least this.
_SHORTEST_MEASURABLE_SECONDS = 10
_HOUR = 3600

Sample = tuple[float, list[float]]  # a weight, and the waits that have it


class Bench:
    """One scale set's jobs, ready to be replayed under any limits."""

    def __init__(self, history: History, delays: Delays) -> None:
        self._history = history
        self.loads = loads_of(history.stretches, delays)
        self._counted = [[job.standing == "counts" for job in jobs if takes_part(job)] for _, jobs in history.stretches]
        self._tried: dict[Schedule, Trial] = {}

    def under(self, limits: Limits) -> Trial:
        return self.trial(Schedule(limits))

    def trial(self, schedule: Schedule) -> Trial:
        if schedule not in self._tried:
            self._tried[schedule] = self._trial(schedule)
        return self._tried[schedule]

    def _trial(self, schedule: Schedule) -> Trial:
        # Without jobs, the spare runners would be idle throughout. The stretches show what jobs change in that.
        idle = sum(schedule.spare_seconds(span.since, span.until) for span in self._history.observed)
        samples = []
        for (stretch, _), load, counted in zip(self._history.stretches, self.loads, self._counted, strict=True):
            first_arrival = load.jobs[0].arrives if load.jobs else load.since
            waits, idle_seconds = replay(load, schedule.between(min(first_arrival, load.since), inf))
            idle += stretch.weight * (idle_seconds - schedule.spare_seconds(load.since, load.until))
            samples.append((stretch.weight, list(compress(waits, counted))))
        return summed_up(schedule.last, samples, max(0, idle))


def real_trial(history: History, limits: Limits | None) -> Trial:
    samples = (
        (stretch.weight, [job.waited_until - job.arrived for job in jobs if job.standing == "counts"])
        for stretch, jobs in history.stretches
    )
    return summed_up(limits, samples, history.totals.idle_seconds)


def summed_up(limits: Limits | None, samples: Iterable[Sample], idle_seconds: float | None) -> Trial:
    ordered = [(weight, sorted(waits)) for weight, waits in samples]
    least, most = limits or (None, None)
    median, p95 = _percentiles(ordered, (0.5, 0.95))
    waited = sum(weight * sum(waits) for weight, waits in ordered)
    idle_hours = None if idle_seconds is None else round(idle_seconds / _HOUR, 3)
    return Trial(least, most, round(median, 1), round(p95, 1), round(waited, 1), idle_hours)


def _percentiles(samples: Sequence[Sample], shares: Iterable[float]) -> list[float]:
    """For each share, the shortest wait that so many jobs did not exceed, as `stats` has it."""
    everyone = sorted(chain.from_iterable(waits for _, waits in samples))

    def jobs_within(seconds: float) -> float:
        return sum(weight * bisect_right(waits, seconds) for weight, waits in samples)

    return [everyone[bisect_left(everyone, share * jobs_within(everyone[-1]), key=jobs_within)] for share in shares]


def error_of(replayed: Trial, real: Trial, jobs: float) -> float:
    """The largest relative difference among the median, the 95th percentile and the mean."""
    pairs = (
        (replayed.median_seconds, real.median_seconds),
        (replayed.p95_seconds, real.p95_seconds),
        (replayed.waited_seconds / jobs, real.waited_seconds / jobs),
    )
    return round(max(abs(ours - true) / max(true, _SHORTEST_MEASURABLE_SECONDS) for ours, true in pairs), 3)
