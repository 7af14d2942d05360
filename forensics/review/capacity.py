"""What other limits would have done for one scale set."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from forensics.explanation import INTERNAL

Outcome = Literal["change", "keep", "no-room", "unsure"]


@dataclass(frozen=True)
class Trial:
    """The waits and the idle time under one pair of limits."""

    min_runners: int | None
    max_runners: int | None
    median_seconds: float
    p95_seconds: float
    waited_seconds: float  # by all the window's jobs
    idle_runner_hours: float | None


@dataclass(frozen=True)
class Recommendation:
    trial: Trial
    saved_seconds: float  # of waiting in the window; negative where it saves idle runners instead
    values: str  # YAML for the scale set's Helm values
    change: str  # the same, in a sentence
    effect: str
    caution: str | None  # what to check or do first
    adds_slots: bool = field(metadata=INTERNAL)


@dataclass(frozen=True)
class Usage:
    """The mean number of runners in one slot of the window, and the limits then."""

    time: datetime
    busy: float
    idle: float
    min_runners: int | None
    max_runners: int | None


@dataclass(frozen=True)
class Capacity:
    scale_set: str
    jobs: int
    summary: str  # what to set and what that gains, or why nothing is recommended
    outcome: Outcome = "unsure"  # "no-room" means that the nodes or a quota are the limit
    real: Trial | None = None  # as measured, without the time lost to faults
    replayed: Trial | None = None  # the real settings, replayed
    error: float | None = None  # how far the replay is from the real waits: 0.2 is a fifth
    trials: list[Trial] = field(default_factory=list)
    recommendation: Recommendation | None = None
    usage: list[Usage] = field(default_factory=list)
    replayed_jobs: int = 0  # fewer than `jobs` where some are left out, or stretches of time stand for the window
