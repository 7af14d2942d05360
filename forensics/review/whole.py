"""A review's parts, put together."""

from dataclasses import dataclass
from typing import Any

from forensics.explanation import FixStep, as_json
from forensics.review.capacity import Capacity
from forensics.review.costs import Costs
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


@dataclass(frozen=True)
class Review:
    window: Window | None  # None where the data has no time, as a values file has none
    window_before: Window | None
    changes: list[Improvement]
    costs: Costs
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
            "slot_seconds": self.window and round(self.window.slot.total_seconds()),
            "capacity": self.capacity,
            "risks": self.risks.found,
            "examined": self.risks.examined,
            "notes": [*self.notes, *self.risks.notes],
        }
        return {"schema": SCHEMA_VERSION, **{key: as_json(part) for key, part in parts.items()}}
