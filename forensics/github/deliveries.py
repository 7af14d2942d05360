"""`workflow_job` webhook deliveries as rows. They come in any order and any number of times, so a row depends on its
payload alone. Only a `queued` one also keeps the time of its arrival: nothing else says when a gate opened."""

import hashlib
import hmac
import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from urllib.parse import unquote_to_bytes

import polars as pl

from forensics.github.asking import as_frame, source_of_run, unfinished_steps
from forensics.parsers.base.values import Document, dig, text_of
from forensics.parsers.rows.github import JOB_COLUMNS, job_row
from forensics.store.schema import Table

_FORM = "application/x-www-form-urlencoded"
_LONGEST_ROW = 100_000  # characters; GitHub's own rows have about a thousand, and all of them must be redacted
_STEPS = "unfinished_steps"


def is_signed(body: bytes, signature: str | None, secret: str) -> bool:
    """`signature` is the header X-Hub-Signature-256. With an empty secret, nothing is signed."""
    digest = hmac.new(secret.encode(errors="surrogateescape"), body, hashlib.sha256).hexdigest()
    given = (signature or "").encode(errors="replace")
    return bool(secret) and hmac.compare_digest(given, f"sha256={digest}".encode())


def row_of(body: bytes, content_type: str, received_at: datetime, delivery_id: str | None = None) -> dict[str, Any]:
    """A row for `frames_of`. Raises ValueError, with one line for the sender, if the body is no such delivery.

    `delivery_id` is the header X-GitHub-Delivery, which a redelivery keeps. Without it, the body must show a repeat.
    """
    payload = _payload(body, content_type)
    job = payload.get("workflow_job")
    if not isinstance(job, dict):
        raise ValueError("the body has no workflow_job; send only the event 'Workflow jobs'")
    row = job_row(job)
    if not (row["job_id"] and row["run_id"] and row["status"]):
        raise ValueError("the workflow_job lacks a valid id, run_id or status")
    row["status"] = _status(payload.get("action"), row)
    row["repository"] = row["repository"] or text_of(dig(payload, "repository", "full_name"))
    row |= {"source": source_of_run(row), "line": 1}
    steps = unfinished_steps(row, job)
    content = json.dumps(row, default=str)
    if len(content) + sum(len(step["text"]) + len(step["source"]) for step in steps) > _LONGEST_ROW:
        raise ValueError("the workflow_job's names, labels or steps are far longer than GitHub allows")
    # tables/is_delivery.sql and tables/gate_answers.sql read these two prefixes.
    kind = "delivery-deployment" if isinstance(payload.get("deployment"), dict) else "delivery"
    row |= {"capture": f"{kind}-{_digest(content)}", _STEPS: steps}
    if row["status"] == "queued":
        event = _digest(delivery_id or body.decode(errors="replace"))
        row |= {"capture": f"{row['capture']}/{event}", "time": received_at}
    return row


def frames_of(rows: Iterable[dict[str, Any]]) -> dict[Table, pl.DataFrame]:
    """What to give `Intake.add`, for rows from `row_of`."""
    jobs = list(rows)
    return {
        "jobs": pl.DataFrame({name: [job[name] for job in jobs] for name in JOB_COLUMNS}, schema=JOB_COLUMNS),
        "logs": as_frame([step for job in jobs for step in job[_STEPS]]),
    }


def _payload(body: bytes, content_type: str) -> Document:
    # curl calls any body a form, unless it is told otherwise.
    if content_type.partition(";")[0].strip().lower() == _FORM and not body.lstrip().startswith(b"{"):
        field = next((one for one in body.split(b"&") if one.startswith(b"payload=")), b"")
        body = unquote_to_bytes(field.removeprefix(b"payload=").replace(b"+", b" "))
    try:
        payload = json.loads(body.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise ValueError("the body is neither a JSON object nor a form with one in 'payload'")
    return payload


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _status(action: object, row: dict[str, Any]) -> str:
    """GitHub reads the job some moments after the event, from a copy that may be behind it."""
    if action == "completed" and row["completed_at"]:
        return "completed"
    if action in ("waiting", "in_progress") and row["status"] == "queued":
        return str(action)
    return str(row["status"])
