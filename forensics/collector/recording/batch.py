"""What was read since the last flush, and how it becomes rows."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import polars as pl

from forensics.collector.cluster.api import Json
from forensics.parsers.formats.lines import parse_lines
from forensics.parsers.rows.github import JOB_COLUMNS
from forensics.parsers.rows.job_lines import JOB_LINE_COLUMNS
from forensics.parsers.rows.kubernetes import EVENT_COLUMNS, OBJECT_COLUMNS, event_row, object_row
from forensics.parsers.rows.records import Row
from forensics.store.schema import SCHEMAS, Table

_CAPTURE_COLUMNS = {
    **dict.fromkeys(("capture", "source", "namespace", "pod", "pod_uid", "container"), pl.String),
    "restart": pl.Int32,
}
_COVERAGE_COLUMNS = pl.DataFrame(SCHEMAS["coverage"].empty_table()).drop("cluster").schema


@dataclass(eq=False)
class LogCapture:
    """One reader's lines from one run of one container, over however many connections it takes."""

    columns: dict[str, Any]
    lines: int = 0
    logged_at: datetime | None = None  # the last time that its text stated, for a next batch that starts without one


@dataclass
class Lines:
    first: int
    count: int = 0
    blocks: list[bytes] = field(default_factory=list)  # whole lines, each with the kubelet's stamp


@dataclass(frozen=True)
class Revision:
    capture: str
    line: int
    change: str
    seen_at: datetime
    obj: Json


@dataclass
class Batch:
    logs: dict[LogCapture, Lines] = field(default_factory=dict)
    revisions: list[Revision] = field(default_factory=list)
    coverage: list[dict[str, Any]] = field(default_factory=list)
    jobs: list[Row] = field(default_factory=list)
    job_lines: list[Row] = field(default_factory=list)
    size: int = 0

    def frames(self) -> dict[Table, pl.DataFrame]:
        """Coverage comes last, as it must be stored."""
        events = [one for one in self.revisions if one.obj["kind"] == "Event"]
        objects = [one for one in self.revisions if one.obj["kind"] != "Event"]
        frames: dict[Table, pl.DataFrame] = {}
        if self.logs:
            frames["logs"] = _log_rows(self.logs)
        if events:
            rows = [event_row(one.obj, one.seen_at) | _origin(one) for one in events]
            frames["events"] = pl.DataFrame(rows, EVENT_COLUMNS)
        if objects:
            rows = [object_row(one.obj, one.change, one.seen_at) | _origin(one) for one in objects]
            frames["objects"] = pl.DataFrame(rows, OBJECT_COLUMNS)
        if self.coverage:
            frames["coverage"] = pl.DataFrame(self.coverage, _COVERAGE_COLUMNS)
        return frames

    def github_frames(self) -> dict[Table, pl.DataFrame]:
        """They are no one cluster's rows, since any cluster may serve a job."""
        if not (self.jobs or self.job_lines):
            return {}
        no_cluster = pl.lit(None, pl.String).alias("cluster")
        return {
            "jobs": pl.DataFrame(self.jobs, JOB_COLUMNS).with_columns(no_cluster),
            "logs": pl.DataFrame(self.job_lines, JOB_LINE_COLUMNS).with_columns(no_cluster),
        }


def _origin(revision: Revision) -> dict[str, Any]:
    metadata = revision.obj["metadata"]
    source = "/".join(filter(None, (revision.obj["kind"], metadata.get("namespace"), metadata["name"])))
    return {"capture": revision.capture, "source": source, "line": revision.line}


def _log_rows(logs: dict[LogCapture, Lines]) -> pl.DataFrame:
    """All streams are parsed as one frame: the cost of a call is paid once a flush, not once a stream."""
    streams = pl.DataFrame([capture.columns for capture in logs], _CAPTURE_COLUMNS).with_columns(
        pl.Series("carried", [capture.logged_at for capture in logs], pl.Datetime("us")),
        pl.Series("first", [lines.first for lines in logs.values()], pl.Int64),
        pl.Series("end", [lines.first + lines.count for lines in logs.values()], pl.Int64),
    )
    numbered = streams.with_columns(line=pl.int_ranges("first", "end")).drop("first", "end").explode("line")
    text = b"".join(block for lines in logs.values() for block in lines.blocks)[:-1].decode(errors="replace")
    rows = parse_lines(numbered.hstack(_unstamped(pl.Series([text]).str.split("\n").explode())))
    rows = rows.with_columns(pl.col("logged_at").fill_null(pl.col("carried"))).drop("carried")
    latest = dict(rows.group_by("capture").agg(pl.col("logged_at").last()).iter_rows())
    for capture in logs:
        capture.logged_at = latest[capture.columns["capture"]]
    return rows


def _unstamped(raw: pl.Series) -> pl.DataFrame:
    """A kubelet in UTC, as nearly all are, writes a stamp that polars has a quick parser for."""
    stamp, rest = raw.str.splitn(" ", 2).struct.unnest().get_columns()
    time = stamp.str.to_datetime("%Y-%m-%dT%H:%M:%S.%9fZ", time_unit="us", strict=False, cache=False)
    if time.has_nulls():
        time = stamp.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f%#z", time_unit="us", strict=False)
        rest = rest.fill_null("").zip_with(time.is_not_null(), raw)
    text = rest.str.strip_suffix("\r").str.strip_prefix("\ufeff")
    return pl.DataFrame({"time": time.dt.replace_time_zone(None), "text": text})
