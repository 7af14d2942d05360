"""ARC and GitHub played second by second, as the listener and the runner set's controller are written.

It shares no code and no method with the replay, so tests can hold one against the other.
"""

from dataclasses import dataclass, field
from itertools import cycle
from math import inf

POLL = 50


@dataclass
class Runner:
    number: int
    created: int
    ready: int
    job: "Job | None" = None
    gone: float = inf


@dataclass
class Job:
    queued: int
    duration: int
    cancelled: float = inf
    started: int | None = None
    ended: float = inf
    runner: int | None = None

    @property
    def wait(self):
        return (self.ended if self.started is None else self.started) - self.queued


@dataclass
class Played:
    jobs: list[Job]
    runners: list[Runner] = field(default_factory=list)
    decisions: list[tuple[int, int, int, int | None]] = field(default_factory=list)  # time, assigned, min, max
    idle_seconds: int = 0
    busy_seconds: int = 0

    @property
    def waits(self):
        return [job.wait for job in self.jobs]


def play(arrivals, limits, start_ups, until, since=0, notice=2, handover=1, outage=(0, 0)):
    """`arrivals` has the arguments of each Job, and `limits` maps a time to the minRunners and maxRunners from then on.

    The listener hears of a job's arrival or end after `notice`. In the `outage`, the controller creates no runner.
    """
    played, start_ups = Played([Job(*one) for one in arrivals]), cycle(start_ups)
    coming, assigned, alive = played.jobs[::-1], [], []
    least, most = limits[min(limits)]
    last_news = since
    for now in range(since, until):
        least, most = limits.get(now, (least, most))
        before = list(map(id, assigned))
        while coming and coming[-1].queued + notice <= now:
            assigned.append(coming.pop())
        for job in assigned:
            if job.started is None and job.cancelled < now:
                job.ended = job.cancelled
            if job.ended + notice <= now and job.runner is not None:
                played.runners[job.runner].gone = now
        assigned = [job for job in assigned if job.ended + notice > now]
        alive = [runner for runner in alive if runner.gone > now]
        is_quiet = now - last_news >= POLL
        if before != list(map(id, assigned)) or is_quiet or now in limits:
            played.decisions.append((now, len(assigned), least, most))
            last_news = now
        wanted = min(least + len(assigned), inf if most is None else most)
        while len(alive) < wanted and not outage[0] <= now < outage[1]:
            alive.append(Runner(len(played.runners), now, now + next(start_ups)))
            played.runners.append(alive[-1])
        if is_quiet and not assigned:
            for runner in alive[wanted:]:
                runner.gone = now
            alive = alive[:wanted]
        waiting = (job for job in assigned if job.started is None and job.ended == inf)
        ready = sorted((one for one in alive if not one.job and one.ready + handover <= now), key=lambda one: one.ready)
        for runner, job in zip(ready, waiting, strict=False):
            runner.job, job.started, job.ended = job, now, min(now + job.duration, job.cancelled)
            job.runner = runner.number
        played.idle_seconds += sum(not one.job and one.ready <= now for one in alive)
        played.busy_seconds += sum(bool(one.job) and now < one.job.ended for one in alive)
    return played
