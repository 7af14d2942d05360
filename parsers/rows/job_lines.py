"""What GitHub says about one job, beyond its row in `jobs`. It is stored as log lines whose logger names the job."""

import json
from datetime import datetime
from typing import Any

import polars as pl

from forensics.parsers.base.stamps import TIME
from forensics.parsers.base.values import Document, dig, storable, text_of
from forensics.parsers.rows.origin import ORIGIN_COLUMNS
from forensics.parsers.rows.records import Row

JOB_LINE_COLUMNS = pl.Schema(
    {
        **ORIGIN_COLUMNS,
        **dict.fromkeys(("time", "logged_at"), TIME),
        **dict.fromkeys(("format", "level", "logger"), pl.String),
        "run_id": pl.Int64,
        "text": pl.String,
    }
)
ANSWER_FORMAT = "github"  # fields of an API answer, as JSON


def tie_to(job: Row) -> dict[str, Any]:
    """The columns that make a line this job's."""
    return {"logger": f"job/{job['job_id']}", "run_id": job["run_id"]}


def answer_line(job: Row, fields: Document, time: datetime | None) -> Row:
    text = storable(json.dumps(fields, ensure_ascii=False))
    return {**tie_to(job), "format": ANSWER_FORMAT, "time": time, "text": text}


def unfinished_step(job: Row, step: object) -> Row | None:
    """The line for a step that is still in progress, though its job has ended."""
    if dig(step, "status") != "in_progress" or job["status"] != "completed" or not job["job_id"]:
        return None
    fields = {
        "step": {"name": text_of(dig(step, "name")), "status": "in_progress"},
        "job": {"id": job["job_id"], "status": "completed", "conclusion": job["conclusion"]},
    }
    return answer_line(job, fields, job["completed_at"] or job["started_at"] or job["created_at"])
