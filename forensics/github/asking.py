"""What the questions that follow a run's job list have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

import polars as pl

from forensics.github.client import Client
from forensics.parsers.base.values import Document, list_of
from forensics.parsers.rows.job_lines import JOB_LINE_COLUMNS, unfinished_step
from forensics.parsers.rows.records import Row

_STEPS_LAG = timedelta(seconds=30)  # GitHub may report a job's end before that of its last steps


@dataclass(frozen=True)
class Found:
    lines: list[Row] = field(default_factory=list)
    note: str | None = None


@dataclass(frozen=True)
class Topic:
    name: str  # completes "GitHub did not give …"
    permission: str


@dataclass(frozen=True)
class Request:
    topic: Topic
    send: Callable[[Client], Found]


def source_of_run(job: Row) -> str:
    return "/".join(filter(None, (job["host"], job["repository"], f"actions/runs/{job['run_id']}")))


def source_of(job: Row, part: str) -> str:
    return f"{job['source']}/job/{job['job_id']}/{part}"


def sourced(job: Row, part: str, lines: Sequence[Row]) -> list[Row]:
    """The capture is the same each time, so that readers show an answer once however often it was stored."""
    origin = {"capture": f"github-{job['job_id']}-{part}", "source": source_of(job, part)}
    return [{"line": number, **line, **origin} for number, line in enumerate(lines, start=1)]


def unfinished_steps(row: Row, job: Document) -> list[Row]:
    lines = (unfinished_step(row, step) for step in list_of(job.get("steps")))
    return sourced(row, "steps", [line | {"line": number} for number, line in enumerate(lines, start=1) if line])


def has_just_ended(row: Row) -> bool:
    return bool(row["completed_at"] and abs(row["time"] - row["completed_at"]) < _STEPS_LAG)


def as_frame(lines: Sequence[Row]) -> pl.DataFrame:
    return pl.DataFrame(lines, schema=JOB_LINE_COLUMNS)
