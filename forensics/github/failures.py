"""A failed job's log and annotations."""

from collections.abc import Container, Sequence
from functools import partial

import polars as pl

from forensics.github.asking import Found, Request, Topic, source_of, sourced
from forensics.github.client import Client
from forensics.github.excerpt import excerpt
from forensics.parsers.base.stamps import TIME, parse_stamps
from forensics.parsers.base.values import text_of
from forensics.parsers.formats.runner import JOB_LEVEL, JOB_STAMP
from forensics.parsers.rows.job_lines import tie_to
from forensics.parsers.rows.records import Row

_LOGS = Topic("a job's log", "Actions: read, or the repo scope")
_ANNOTATIONS = Topic("a job's annotations", "Checks: read, or the repo scope")
_LEVELS = {"error": "ERROR", "warning": "WARN", "debug": "DEBUG"}
_MOST_ANNOTATION_LINES = 500


def ended_badly(job: Row) -> bool:
    """On a runner. A re-run's copy of an earlier job ended before it was created, and has nothing of its own."""
    return bool(
        job["conclusion"] in ("failure", "timed_out", "cancelled")
        and job["runner"]
        and job["completed_at"]
        and (job["created_at"] or job["completed_at"]) <= job["completed_at"]
    )


def failure_requests(jobs: Sequence[Row], stored: Container[str], redact: Sequence[str]) -> list[Request]:
    """Annotations come first: they are small, and all that a lost runner leaves."""
    return [
        *(
            Request(_ANNOTATIONS, partial(_annotations, job))
            for job in jobs
            if source_of(job, "annotations") not in stored
        ),
        *(Request(_LOGS, partial(_log, job, redact)) for job in jobs if source_of(job, "log") not in stored),
    ]


def _annotations(job: Row, client: Client) -> Found:
    annotations = client.first_page(f"repos/{job['repository']}/check-runs/{job['job_id']}/annotations")
    messages = [text_of(one.get("message")) or "" for one in annotations if one.get("annotation_level") == "failure"]
    shared = {**tie_to(job), "format": "job-log", "level": "ERROR", "time": job["completed_at"]}
    lines = [shared | {"text": text} for message in messages for text in message.splitlines()]
    return Found(sourced(job, "annotations", lines[:_MOST_ANNOTATION_LINES]))


def _log(job: Row, redact: Sequence[str], client: Client) -> Found:
    kept, total = excerpt(client.download(f"repos/{job['repository']}/actions/jobs/{job['job_id']}/logs"), redact)
    lines = [{**tie_to(job), "format": "job-log", **line} for line in _dated(kept, job).to_dicts()]
    note = "A long job log was cut to its start, its end and the lines before its errors."
    return Found(sourced(job, "log", _with_cuts_marked(lines)), note if len(kept) < total else None)


def _dated(lines: pl.DataFrame, job: Row) -> pl.DataFrame:
    """The stamps are the runner's. Where its clock is off, `time` stays within the job as GitHub timed it."""
    stamps = parse_stamps(lines["text"].str.extract(f"^({JOB_STAMP})")).forward_fill().backward_fill()
    first = pl.lit(job["created_at"] or job["started_at"] or job["completed_at"], TIME)
    last = pl.lit(job["completed_at"], TIME)
    return lines.with_columns(logged_at=stamps).with_columns(
        time=pl.col("logged_at").fill_null(last).clip(first, last),
        level=pl.col("text").str.extract(JOB_LEVEL).replace(_LEVELS),
    )


def _with_cuts_marked(lines: list[Row]) -> list[Row]:
    marked, expected = [], 1
    for line in lines:
        if missing := line["line"] - expected:
            marked.append(line | {"line": expected, "level": None, "text": f"[forensics left out {missing:,} lines]"})
        marked.append(line)
        expected = line["line"] + 1
    return marked
