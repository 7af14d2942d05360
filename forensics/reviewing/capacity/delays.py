"""Measures the delays of ARC and GitHub, and puts them together with the real jobs as a load to replay."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import inf
from statistics import median

from forensics.reviewing.capacity.history import RealJob
from forensics.reviewing.capacity.limits import Schedule
from forensics.reviewing.capacity.replay import Job, Load
from forensics.reviewing.capacity.sampling import Stretch

_LONGEST_QUEUE_SECONDS = 24 * 3600  # after which GitHub gives a job up
_LONGEST_RUN_SECONDS = 5 * 24 * 3600
_ROUNDING_SECONDS = 1  # GitHub's times are cut to whole seconds, so a short delay can come out negative
# A longer reaction is a hold-up that the model does not know. It is not learnt, and so shows in the error.
_LONGEST_REACTION_SECONDS = 60
_LONGEST_START_UP_SECONDS = 900


@dataclass
class Delays:
    """In seconds, each list in the order of time."""

    start_ups: list[float] = field(default_factory=list)  # runner created -> connected
    notices: list[float] = field(default_factory=list)  # job arrives -> runner created, with a slot free
    turnovers: list[float] = field(default_factory=list)  # job ends -> runner created, with no other slot free
    handovers: list[float] = field(default_factory=list)  # runner connected -> start of a job that was waiting
    offers: list[float] = field(default_factory=list)  # job arrives -> its start, with a runner standing ready


def measure_delays(stretches: Sequence[tuple[Stretch, list[RealJob]]], schedule: Schedule) -> Delays:
    delays = Delays()
    for _, jobs in stretches:
        served = [job for job in jobs if job.has_started and job.runner_created is not None]
        by_runner = sorted(served, key=lambda job: job.runner_created or 0)
        _measure_runners(by_runner, delays)
        _measure_reactions(served, by_runner, schedule, delays)
    return delays


def _measure_runners(jobs: list[RealJob], delays: Delays) -> None:
    for job in jobs:
        if job.standing != "counts" or job.runner_ready is None or job.runner_created is None:
            continue
        if 0 <= job.runner_ready - job.runner_created <= _LONGEST_START_UP_SECONDS:
            delays.start_ups.append(job.runner_ready - job.runner_created)
        if job.runner_ready > job.arrived:
            _keep(delays.handovers, job.waited_until - job.runner_ready)
        else:
            _keep(delays.offers, job.waited_until - job.arrived)


def _measure_reactions(jobs: list[RealJob], by_runner: list[RealJob], schedule: Schedule, delays: Delays) -> None:
    """Runner number n needs job number n - minRunners to have arrived, and n - maxRunners jobs to have ended."""
    ends = sorted(job.ended for job in jobs if job.ended is not None)
    for number, job in enumerate(by_runner):
        created = job.runner_created or 0
        spare, slots = schedule.before(created) if schedule.changes else schedule.first
        if job.standing != "counts" or number < spare:
            continue
        ordered = jobs[number - spare].arrived
        freed = ends[number - slots] if slots and 0 <= number - slots < len(ends) else -inf
        if freed > ordered:
            _keep(delays.turnovers, created - freed)
        else:
            _keep(delays.notices, created - ordered)


def _keep(reactions: list[float], seconds: float) -> None:
    if -_ROUNDING_SECONDS <= seconds <= _LONGEST_REACTION_SECONDS:
        reactions.append(seconds)


def loads_of(stretches: Sequence[tuple[Stretch, list[RealJob]]], delays: Delays) -> list[Load]:
    """One for each stretch, with the jobs for which `takes_part` holds."""
    parts = [(stretch, [job for job in jobs if takes_part(job)]) for stretch, jobs in stretches]
    everyone = [job for _, jobs in parts for job in jobs]
    places = list(accumulate((job.standing == "counts" for job in everyone), initial=0))
    start_ups = _dealt(delays.start_ups, places)
    notices = _dealt(delays.notices or delays.turnovers, places)
    turnovers = _dealt(delays.turnovers or delays.notices, places)
    handovers = _dealt(delays.handovers or delays.offers, places)
    # Where no job ever found a runner ready, it is taken to wait for all but the start-up.
    offers = _dealt(delays.offers, places) if delays.offers else list(map(sum, zip(notices, handovers, strict=True)))
    durations = [job.ended - job.waited_until for job in everyone if job.has_started and job.ended is not None]
    usual = median(durations or [0])
    played = [_played(*each, usual) for each in zip(everyone, offers, handovers, turnovers, strict=True)]
    orders = [job.arrived + notice for job, notice in zip(everyone, notices, strict=True)]
    loads, first = [], 0
    for stretch, jobs in parts:
        own = slice(first, first + len(jobs))
        loads.append(Load(stretch.since, stretch.until, played[own], sorted(orders[own]), start_ups[own] or [0]))
        first = own.stop
    return loads


def takes_part(job: RealJob) -> bool:
    """A job that does not count matters only if it took a runner."""
    return job.has_started or job.standing == "counts"


def _played(job: RealJob, offer: float, handover: float, turnover: float, usual_duration: float) -> Job:
    """With a runner, a job that never got one would have run for the usual time, or until it was cancelled."""
    if not job.has_started:
        return Job(job.arrived, job.arrived + max(offer, 0), handover, usual_duration, turnover, job.waited_until)
    duration = usual_duration if job.ended is None else job.ended - job.waited_until
    gives_up = job.arrived + _LONGEST_QUEUE_SECONDS + _LONGEST_RUN_SECONDS
    return Job(job.arrived, job.arrived + max(offer, 0), handover, duration, turnover, gives_up)


def _dealt(delays: list[float], places: list[int]) -> list[float]:
    """Each job gets a delay that was measured just before its own, which keeps slow spells where they were.

    `places` says how many of the jobs before each one count, and last how many do in all.
    """
    delays, counted = delays or [0], places[-1]
    return [delays[place * len(delays) // counted - 1] for place in places[:-1]]
