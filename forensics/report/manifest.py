"""manifest.json: what a report holds, what was taken out of it, and how to read it again."""

import json
import shlex
from collections import Counter
from typing import Any

from forensics import __version__
from forensics.explanation import Explanation
from forensics.question import Question
from forensics.redaction.markers import MARKER_PATTERN
from forensics.report.trimming import Tables
from forensics.store.schema import FORMAT_VERSION, Table
from forensics.times import format_time, now

# A log row's message repeats part of its text.
_COUNTED: dict[Table, list[str]] = {
    "logs": ["text"],
    "events": ["message"],
    "objects": ["body"],
    "jobs": ["name", "workflow", "branch", "failed_step", "url"],
    "coverage": ["reason"],
}


def to_manifest(explanation: Explanation, tables: Tables, **facts: Any) -> str:
    manifest = {
        "format_version": FORMAT_VERSION,
        "forensics_version": __version__,
        "created_at": format_time(now()),
        "subject": explanation.to_json()["subject"],
        "verdict": explanation.verdict,
        "rows": {table: rows.count for table, rows in tables.items()},
        "redactions": redaction_counts(tables),
        **facts,
    }
    return json.dumps(manifest, indent=2) + "\n"


def redaction_counts(tables: Tables) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for table, columns in _COUNTED.items():
        for texts in (column for batch in tables[table].batches(*columns) for column in batch):
            markers = texts.str.extract_all(MARKER_PATTERN).explode().drop_nulls()
            counts.update(marker.removeprefix("[redacted:").removesuffix("]") for marker in markers)
    return dict(sorted(counts.items()))


def replay_command(question: Question, file_name: str) -> str:
    """Asks the same question of the zip."""
    run = str(question.run_id) if question.run_id else None
    repository = question.repository and "/".join(filter(None, [question.host, question.repository]))
    if question.job_id and question.repository:
        job = f"actions/runs/{question.run_id}/job" if question.run_id else "runs"
        run = f"https://{question.host or 'github.com'}/{question.repository}/{job}/{question.job_id}"
    flags = {
        "--repo": repository,
        "--attempt": question.attempt,
        "--scale-set": question.scale_set,
        "--runner": question.runner,
        "--since": question.since and f"{question.since.isoformat()}Z",
        "--until": question.until and f"{question.until.isoformat()}Z",
        "--from": file_name,
    }
    words = [word for flag, value in flags.items() if value for word in (flag, str(value))]
    return shlex.join(["forensics", "explain", *([run] if run else []), *words, "--offline"])
