"""Where the waiting went."""

from dataclasses import dataclass, field
from datetime import datetime

from forensics.explanation import INTERNAL, FixStep, State


@dataclass(frozen=True)
class Totals:
    jobs: int = 0
    waited_seconds: float = 0  # for a runner, so without the time at GitHub's gates
    lost_seconds: float = 0  # the part of that which has a cause
    gate_seconds: float = 0
    failed_jobs: int = 0  # killed by a fault, or given up while one held them
    lower_bounds: int = 0  # jobs that may have waited longer than is known


@dataclass(frozen=True)
class Cost:
    seconds: float = 0
    jobs: int = 0
    failed_jobs: int = 0


@dataclass(frozen=True)
class LostTime:
    """What one cause cost one scale set. The words, the state and the fix are those of one of its incidents."""

    cause: str
    scale_set: str | None
    seconds: float
    jobs: int
    failed_jobs: int
    wasted_seconds: float  # that the jobs which it killed had run for
    at_least: bool
    before: Cost | None  # None where there is no period before
    incidents: int
    title: str
    summary: str
    state: State
    run_id: int | None
    repository: str | None
    fix: list[FixStep]
    if_it_returns: list[FixStep]  # what mended an incident that is over
    started_at: datetime | None = None
    # One fault, such as the controller's, for all scale sets.
    is_shared: bool = field(default=False, metadata=INTERNAL)


@dataclass(frozen=True)
class UncountedFault:
    """One that held up no job in the data. It will, if it still holds, and may have where jobs are missing."""

    cause: str
    scale_set: str | None
    still_holds: bool


@dataclass(frozen=True)
class Ceased:
    """What cost something in the period before, and nothing since."""

    cause: str
    scale_set: str | None
    before: Cost


@dataclass(frozen=True)
class OtherWaiting:
    scale_set: str | None
    stage: str
    seconds: float


@dataclass(frozen=True)
class StageTime:
    stage: str
    seconds: float


@dataclass(frozen=True)
class Waits:
    """The waits of the jobs that were queued in one slot of the window."""

    time: datetime
    jobs: int
    median_seconds: float
    p95_seconds: float
    stages: list[StageTime]


@dataclass(frozen=True)
class Costs:
    totals: Totals
    before: Totals | None
    lost_time: list[LostTime]
    ceased: list[Ceased]
    other_waiting: list[OtherWaiting]
    waits: list[Waits]
