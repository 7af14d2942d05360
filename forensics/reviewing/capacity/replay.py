"""Plays jobs through a model of ARC. docs/capacity.md describes the model.

ARC wants min(minRunners + assigned jobs, maxRunners) runners, and each runner takes one job. So minRunners runners are
ordered at the outset, each job orders one more, and an order is carried out as soon as one of maxRunners slots is free.
"""

from bisect import bisect_left
from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from forensics.reviewing.capacity.limits import Schedule

_QUIET_POLL_SECONDS = 50  # ARC removes a runner that it no longer needs after a poll that brings no news


class Job(NamedTuple):
    arrives: float
    offered: float  # the earliest that GitHub hands it to a runner that stands ready
    handover: float  # from a runner's connecting to its starting a job that waits for it
    duration: float
    turnover: float  # from the job's end until its slot can have a new runner
    gives_up: float  # when it is cancelled, or the data ends


@dataclass(frozen=True)
class Load:
    """One stretch of time. Times are seconds."""

    since: float
    until: float
    jobs: list[Job]  # in order of arrival
    orders: list[float]  # when ARC has heard of one more job, in order
    start_ups: list[float]  # from creating a runner until it is connected, for one runner after another


class Outcome(NamedTuple):
    waits: list[float]  # one for each job
    idle_seconds: float  # between `since` and `until`


def replay(load: Load, schedule: Schedule) -> Outcome:
    """Jobs are served in order of arrival, each by the runner that is ready first."""
    runners = _Runners(load, schedule)
    jobs, waits = load.jobs, []
    for number, (arrives, offered, handover, duration, turnover, gives_up) in enumerate(jobs, 1):
        if runners.removals:
            runners.remove_spares(arrives)
        ready = runners.next_ready()
        start = ready + handover
        if start < offered:  # quicker than max()
            start = offered
        if start <= gives_up:
            waits.append(start - arrives)
            end = start + duration
            runners.use(start, (end if end < gives_up else gives_up) + turnover)
        else:
            waits.append(gives_up - arrives)
            removed = gives_up + _QUIET_POLL_SECONDS
            if number < len(jobs) and jobs[number].arrives < removed:
                runners.pass_on(ready)
            elif ready < inf:
                runners.use(max(ready, removed), max(ready, removed))
    return Outcome(waits, runners.idle_seconds(load.since, load.until))


class _Runners:
    """Creates runners only as far ahead as the next job needs, since each job's end decides when a slot is free."""

    def __init__(self, load: Load, schedule: Schedule) -> None:
        self._start_ups = load.start_ups
        self._orders = [-inf] * schedule.first.spare + load.orders
        self._next_order = 0
        self._jobless: list[float] = []  # a heap of the times at which they are ready
        self._idle_since: list[float] = []
        self._idle_until: list[float] = []
        self.removals: list[float] = []  # when a lower minRunners takes a runner away
        self._closings: list[float] = []  # when a lower maxRunners takes a slot away
        enough = len(self._orders) + sum(limits.spare for _, limits in schedule.changes)
        spare, slots = schedule.first.spare, int(min(schedule.first.slots, enough))
        self._free = [-inf] * slots  # a heap of the times from which slots are free
        for time, limits in schedule.changes:
            more_spare, more_slots = limits.spare - spare, int(min(limits.slots, enough)) - slots
            self._orders = sorted(self._orders + [time] * more_spare)
            self.removals += [time] * -more_spare
            self._free += [time] * more_slots
            self._closings += [time] * -more_slots
            spare, slots = spare + more_spare, slots + more_slots

    def next_ready(self) -> float:
        """Takes the runner that is ready first, and says when it is. With no slot at all, that is never."""
        orders, free, jobless, number = self._orders, self._free, self._jobless, self._next_order
        while free and number < len(orders):
            created = orders[number] if orders[number] > free[0] else free[0]
            if jobless and created >= jobless[0]:
                break
            heappop(free)
            if self._closings and created >= self._closings[0]:
                del self._closings[0]
                continue
            ready = created + self._start_ups[number % len(self._start_ups)]
            heappush(jobless, ready)
            self._idle_since.append(ready)
            number += 1
        self._next_order = number
        return heappop(jobless) if jobless else inf

    def use(self, since: float, slot_free: float) -> None:
        """Ends the idle time of the runner that was taken."""
        self._idle_until.append(since)
        heappush(self._free, slot_free)

    def pass_on(self, ready: float) -> None:
        """The runner that was taken is left for the next job, so one order fewer is carried out."""
        if ready < inf:
            heappush(self._jobless, ready)
        self._next_order += 1

    def remove_spares(self, now: float) -> None:
        while self.removals and self.removals[0] <= now:
            time, ready = self.removals.pop(0), self.next_ready()
            if ready < inf:
                self.use(max(time, ready), max(time, ready))

    def idle_seconds(self, since: float, until: float) -> float:
        """After the last job."""
        self.remove_spares(until)
        while self.next_ready() < inf:
            pass
        return _seconds_after(self._idle_since, since, until) - _seconds_after(self._idle_until, since, until)


def _seconds_after(times: list[float], since: float, until: float) -> float:
    """The sum, over the times, of how much of the stretch comes after each."""
    times.sort()
    first, last = bisect_left(times, since), bisect_left(times, until)
    return first * (until - since) + (last - first) * until - sum(times[first:last])
