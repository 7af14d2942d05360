"""A review's parts, put together."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from forensics.explanation import FixStep, State, as_json
from forensics.review.capacity import Capacity
from forensics.review.costs import Costs, LostTime, UncountedFault
from forensics.review.risks import Risks
from forensics.review.window import Window

SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Improvement:
    """One change, and the time that it would have given back."""

    cause: str | None  # None for a change of limits
    scale_sets: list[str]
    title: str
    summary: str
    seconds: float  # of waiting, and of work that was killed
    failed_jobs: int
    fix: list[FixStep]
    if_it_returns: list[FixStep]
    incidents: int = 0  # the summary and the fix are those of one of them, on the first scale set
    state: State | None = None
    started_at: datetime | None = None

    def mends(self, row: LostTime) -> bool:
        is_there = row.scale_set in self.scale_sets or not self.scale_sets
        return is_there and (row.cause == self.cause if self.cause else row.fix == self.fix)


@dataclass(frozen=True)
class Review:
    window: Window | None  # None where the data has no time, as a values file has none
    window_before: Window | None  # as long as the window, unless the data begins within it
    changes: list[Improvement]
    costs: Costs
    uncounted_faults: list[UncountedFault]
    capacity: list[Capacity]
    risks: Risks
    notes: list[str]

    @property
    def has_jobs(self) -> bool:
        return bool(self.costs.totals.jobs or self.costs.lost_time)

    def to_json(self) -> dict[str, Any]:
        parts = {
            "window": self.window,
            "window_before": self.window_before,
            "changes": self.changes,
            **vars(self.costs),
            "uncounted_faults": self.uncounted_faults,
            "slot_seconds": self.window and round(self.window.slot.total_seconds()),
            "capacity": self.capacity,
            "risks": self.risks.found,
            "examined": self.risks.examined,
            "notes": [*self.notes, *self.risks.notes],
        }
        return {"schema": SCHEMA_VERSION, **{key: as_json(part) for key, part in parts.items()}}
