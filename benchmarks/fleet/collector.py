"""Turns replayed rows into what a collector would have stored, an hour at a time."""

from datetime import datetime, timedelta

import polars as pl

from benchmarks.fleet.plan import END
from benchmarks.fleet.recording import REPLAYED, Rows

_WATCHES = (
    *("pods", "events", "nodes"),
    *("autoscalingrunnersets", "autoscalinglisteners", "ephemeralrunnersets", "ephemeralrunners"),
)
_STREAM = ["capture", "source", "namespace", "pod", "pod_uid", "container", "restart"]
_NAME = pl.concat_str("kind", "namespace", "name", separator="/", ignore_nulls=True)
_ORIGINS = {
    "logs": {
        "source": pl.concat_str("namespace", "pod", "container", separator="/"),
        "capture": pl.concat_str("pod_uid", "container"),
    },
    "events": {"source": _NAME, "capture": pl.lit("events")},
    "objects": {"source": _NAME, "capture": pl.col("kind")},
    "jobs": {"source": pl.col("url"), "capture": pl.col("run_id").cast(pl.String)},
}


class Collector:
    """Takes consecutive times. It writes coverage once every `checkpoint`."""

    def __init__(self, checkpoint: timedelta) -> None:
        self._checkpoint = checkpoint
        self._later: Rows = {}
        self._live_objects: pl.DataFrame | None = None
        self._live_streams: pl.DataFrame | None = None
        self._line = 0

    def collect(self, parts: list[Rows], since: datetime, until: datetime) -> Rows:
        """The rows of this time, after a snapshot. Those of a later time wait for their turn."""
        parts = [self._later, *parts]
        if self._live_objects is not None:
            parts.insert(0, {"objects": self._live_objects.with_columns(time=since, change=pl.lit("LISTED"))})
        rows: Rows = {}
        later: Rows = {}
        for table in REPLAYED:
            frame = pl.concat((part[table] for part in parts if table in part), how="diagonal")
            time = pl.col("created_at" if table == "jobs" else "time")
            rows[table] = frame.filter(time < until).sort(time, maintain_order=True)
            later[table] = frame.filter(time >= until)
        self._later = later
        latest = rows["objects"].unique("uid", keep="last", maintain_order=True)
        self._live_objects = latest.remove(pl.col("change") == "DELETED")
        rows["jobs"] = _as_answered(rows["jobs"])
        for table in REPLAYED:
            rows[table] = rows[table].with_columns(**_ORIGINS[table], line=pl.int_range(pl.len()) + self._line)
        self._line += max(map(len, rows.values()))
        rows["coverage"] = self._coverage(rows["logs"], self._live_objects["uid"], since, until)
        return {table: frame.with_columns(cluster=pl.lit("fleet")) for table, frame in rows.items()}

    def _coverage(self, logs: pl.DataFrame, live_uids: pl.Series, since: datetime, until: datetime) -> pl.DataFrame:
        """A log is covered from its first line for as long as its pod lives, and then to its last line."""
        seen = logs.select(*_STREAM, "time")
        if self._live_streams is not None:
            seen = pl.concat([self._live_streams.with_columns(time=since), seen])
        is_live = pl.col("pod_uid").is_in(live_uids.implode())
        streams = seen.group_by(_STREAM, maintain_order=True).agg(since=pl.min("time"), until=pl.max("time"))
        self._live_streams = streams.filter(is_live).select(_STREAM)
        streams = streams.with_columns(kind=pl.lit("logs"))
        ended = streams.remove(is_live).with_columns(reason=pl.lit("complete"))
        watches = pl.DataFrame({"kind": _WATCHES, "source": _WATCHES, "since": since, "until": until})
        lasting = pl.concat([streams.filter(is_live), watches], how="diagonal")
        checkpoints = (
            lasting.with_columns(since=pl.datetime_ranges("since", until, self._checkpoint, closed="left"))
            .explode("since")
            .with_columns(until=pl.min_horizontal(pl.col("since") + self._checkpoint, until))
        )
        return pl.concat([ended, checkpoints], how="diagonal").with_columns(gap=False).sort("until")


def _as_answered(jobs: pl.DataFrame) -> pl.DataFrame:
    """GitHub's answer once each job was over, or at the fleet's end."""
    is_over = pl.col("completed_at") <= END
    has_started = pl.col("runner").is_not_null() & (pl.col("started_at") <= END)
    return jobs.with_columns(
        pl.when(is_over).then(pl.col("conclusion", "completed_at", "failed_step")).name.keep(),
        pl.when(has_started).then(pl.col("runner", "runner_group")).name.keep(),
        time=pl.min_horizontal("completed_at", END),
        started_at=pl.when(has_started).then("started_at").otherwise("created_at"),
        status=pl.when(is_over)
        .then("status")
        .when(has_started)
        .then(pl.lit("in_progress"))
        .otherwise(pl.lit("queued")),
    )
