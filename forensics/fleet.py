"""The fleet at one moment: what `serve` shows, measures and tells people of."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from forensics.explanation import Explanation, Finding

_LONGEST_SILENCE = timedelta(minutes=3)  # a collector vouches for its watches far more often
_LONGEST_QUEUE = timedelta(days=1)  # GitHub fails a job that has been queued for this long
_GATE = "waiting-on-github-gate"  # a cause of a wait, but nothing that is broken


@dataclass(frozen=True)
class WaitingJob:
    """A job that GitHub has let through, and that no runner has taken as far as the store knows."""

    run_id: int
    job_id: int
    host: str | None
    repository: str | None
    workflow: str | None
    name: str | None
    scale_set: str | None
    since: datetime  # when it was queued, or else when its gate opened
    stage: str
    cause: str | None  # the root of what holds it now, if that is confirmed or likely


@dataclass(frozen=True)
class Hold:
    """An incident, and the jobs that wait because of it, the longest first. No job is in two holds."""

    finding: Finding
    jobs: list[WaitingJob]
    since: datetime  # the earliest moment from which it has held one of them


@dataclass(frozen=True)
class ScaleSetState:
    name: str
    min_runners: int | None
    max_runners: int | None
    states: list[str]  # those of answers/chain_states.sql that hold now
    waiting: int
    running: int


@dataclass(frozen=True)
class StageWait:
    """How long recent jobs spent in one stage."""

    scale_set: str
    stage: str
    median_seconds: float
    p90_seconds: float


@dataclass(frozen=True)
class Fleet:
    looked_at: datetime
    watched_until: datetime | None  # the last moment at which a collector saw the cluster
    explanation: Explanation  # of the recent past, so with the incidents that have just recovered too
    holds: list[Hold]
    waiting: list[WaitingJob]  # the longest first
    scale_sets: list[ScaleSetState]
    stage_waits: list[StageWait]

    @property
    def is_current(self) -> bool:
        """Otherwise the cluster is not being recorded, and nothing can be said to have begun or ended."""
        return self.watched_until is not None and self.looked_at - self.watched_until <= _LONGEST_SILENCE

    @property
    def moment(self) -> datetime:
        """Up to when a job that was last known to wait is taken to have waited."""
        as_of = self.explanation.as_of
        return as_of if as_of and self.looked_at - as_of > _LONGEST_QUEUE else self.looked_at

    @property
    def open_incidents(self) -> list[Finding]:
        proven = (one for one in self.explanation.findings if one.confidence != "possible" and one.cause != _GATE)
        return [one for one in proven if one.state != "recovered"]
