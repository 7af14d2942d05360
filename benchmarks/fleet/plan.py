"""What the generator and the driver agree on. It imports little, since a child's peak memory starts at its parent's."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

SAMPLES = Path(__file__).parents[2] / "sample_logs"
HEALTHY_SETS = 40
END = datetime(2026, 3, 1, 11, 50)  # of every fleet: its last hour is still open
PLANTED = 8  # runs of each verdict, in each of the two hours
POLLS_WRITER = "polls"  # begins the name of each file that is added to the open hour

Hour = Literal["closed", "open"]


@dataclass(frozen=True)
class Planted:
    """A run whose verdict is known: a cause's id, or "healthy"."""

    run: int
    verdict: str
    hour: Hour


@dataclass(frozen=True)
class Fleet:
    """A generated fleet. Its runs.json is written last, so a folder that has one is whole."""

    folder: Path
    lines: int
    jobs: int
    planted: list[Planted]

    @classmethod
    def read(cls, folder: Path) -> "Fleet":
        facts = json.loads((folder / "runs.json").read_text())
        return cls(folder, facts["lines"], facts["jobs"], [Planted(**run) for run in facts["planted"]])

    def write(self) -> None:
        facts = {"lines": self.lines, "jobs": self.jobs, "planted": [asdict(run) for run in self.planted]}
        (self.folder / "runs.json").write_text(json.dumps(facts, indent=1))

    @property
    def store(self) -> Path:
        return self.folder / "store"

    def runs(self, hour: Hour) -> dict[str, list[Planted]]:
        """The runs planted in that hour, by verdict."""
        runs: dict[str, list[Planted]] = {}
        for run in self.planted:
            if run.hour == hour:
                runs.setdefault(run.verdict, []).append(run)
        return runs
