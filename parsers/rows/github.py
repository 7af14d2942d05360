"""GitHub's jobs to rows: from the REST API, or as `gh run view --json` renames them."""

import re
from typing import Any

import polars as pl

from forensics.parsers.base.stamps import TIME, parse_stamp
from forensics.parsers.base.values import Document, dig, list_of, number_of, text_of
from forensics.parsers.rows.origin import ORIGIN_COLUMNS

JOB_COLUMNS = pl.Schema(
    {
        **ORIGIN_COLUMNS,
        "time": TIME,
        "host": pl.String,
        "repository": pl.String,
        "run_id": pl.Int64,
        "attempt": pl.Int32,
        "job_id": pl.Int64,
        **dict.fromkeys(("name", "workflow", "branch", "status", "conclusion"), pl.String),
        **dict.fromkeys(("created_at", "started_at", "completed_at"), TIME),
        "labels": pl.List(pl.String),
        **dict.fromkeys(("runner", "runner_group", "failed_step", "url"), pl.String),
    }
)

_JOB_URL = re.compile(r"https?://(?P<host>[^/]+)/(?P<repository>[^/]+/[^/]+)/(?:actions/runs/(?P<run>[0-9]+))?")
_RUN_API_URL = re.compile(r"https?://(?:api\.)?(?P<host>[^/]+)(?:/api/v3)?/repos/(?P<repository>[^/]+/[^/]+)/(?P<run>)")


def job_row(job: Document) -> dict[str, Any]:
    url = text_of(job.get("html_url"))
    place = _JOB_URL.match(url or "") or _RUN_API_URL.match(text_of(job.get("run_url")) or "")
    failed = (step for step in list_of(job.get("steps")) if dig(step, "conclusion") in ("failure", "timed_out"))
    return {
        "time": None,
        "host": place["host"] if place else None,
        "repository": place["repository"] if place else None,
        "run_id": number_of(job.get("run_id") or (place and place["run"])),
        "attempt": number_of(job.get("run_attempt"), bits=32),
        "job_id": number_of(job.get("id")),
        "name": text_of(job.get("name")),
        "workflow": text_of(job.get("workflow_name")),
        "branch": text_of(job.get("head_branch")),
        "status": text_of(job.get("status")),
        "conclusion": text_of(job.get("conclusion")),
        "created_at": parse_stamp(job.get("created_at")),
        "started_at": parse_stamp(job.get("started_at")),
        "completed_at": parse_stamp(job.get("completed_at")),
        "labels": [label for label in map(text_of, list_of(job.get("labels"))) if label],
        "runner": text_of(job.get("runner_name")),
        "runner_group": text_of(job.get("runner_group_name")),
        "failed_step": text_of(dig(next(failed, None), "name")),
        "url": url,
    }


def is_api_job(value: Document) -> bool:
    return "id" in value and "run_id" in value and "status" in value


def is_cli_job(value: Document) -> bool:
    return "databaseId" in value and "steps" in value


def from_cli(job: Document, run: Document) -> Document:
    """`gh` gives a job no labels, runner or creation time. The attempt's start is the earliest it can have queued."""
    return {
        **job,
        "id": job.get("databaseId"),
        "html_url": job.get("url") or run.get("url"),
        "run_id": run.get("databaseId"),
        "run_attempt": run.get("attempt"),
        "workflow_name": run.get("workflowName"),
        "head_branch": run.get("headBranch"),
        "created_at": _queued_at(job, run),
        "started_at": job.get("startedAt"),
        "completed_at": job.get("completedAt"),
    }


def _queued_at(job: Document, run: Document) -> object:
    """A job that `needs` another queues when that one ends, so the latest end before its start is the safe guess."""
    started = parse_stamp(job.get("startedAt"))
    if job.get("status") == "queued" and started:
        return job.get("startedAt")
    ends = [parse_stamp(dig(other, "completedAt")) for other in list_of(run.get("jobs")) if other is not job]
    known = [parse_stamp(run.get("startedAt") or run.get("createdAt")), *ends]
    earlier = [moment for moment in known if moment and (not started or moment <= started)]
    return max(earlier).isoformat() if earlier else job.get("startedAt")
