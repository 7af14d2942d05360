"""How many of a scale set's jobs a replay can speak for."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from forensics.reviewing.capacity.history import History


@dataclass(frozen=True)
class Coverage:
    replayed: int  # the jobs that were replayed and count
    started: int  # those of them that got a runner
    lower_bounds: int  # those of them that GitHub did not date
    represented: float  # the jobs of the window that they stand for
    left_out: Counter[str]  # the jobs that were read and do not count, by their standing

    @classmethod
    def of(cls, history: History) -> Self:
        counted = [(stretch, job) for stretch, jobs in history.stretches for job in jobs if job.standing == "counts"]
        standings = Counter(job.standing for _, jobs in history.stretches for job in jobs)
        return cls(
            replayed=len(counted),
            started=sum(job.has_started for _, job in counted),
            lower_bounds=sum(job.at_least for _, job in counted),
            represented=sum(stretch.weight for stretch, _ in counted),
            left_out=Counter({name: count for name, count in standings.items() if name != "counts"}),
        )
