"""Where an earlier collector of this cluster stopped, as its stored rows tell."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds

from forensics.collector.cluster.api import Json
from forensics.collector.cluster.containers import RunKey
from forensics.collector.recording.ledger import COMPLETE
from forensics.errors import ForensicsError
from forensics.store.inspection import sound_files
from forensics.store.location import Store
from forensics.store.schema import DAY_COLUMN, SCHEMAS, Table
from forensics.times import now

# Every live object is stored hourly. A log that ended longer ago than this is read again, and views hide the repeats.
_OBJECTS_WITHIN = timedelta(minutes=70)
_LOGS_WITHIN = timedelta(hours=24)
_BELIEVED_AHEAD = timedelta(hours=1)  # a later date is a wrong clock's, and no place to resume from
_RETRIES = 4


@dataclass(frozen=True)
class StoredLog:
    until: datetime
    line: int
    last_line_at: datetime | None
    complete: bool


@dataclass
class Stored:
    watched_until: dict[str, datetime] = field(default_factory=dict)  # by coverage source
    objects: dict[str, list[Json]] = field(default_factory=dict)  # the live ones, by the resource's name
    logs: dict[RunKey, StoredLog] = field(default_factory=dict)


def load_stored(store: Store, cluster: str) -> Stored:
    """Raises ForensicsError if the store can't be read."""
    of_cluster = ds.field("cluster") == cluster
    watches = of_cluster & ~ds.field("kind").isin(["logs", "file"])
    days = sorted({file.day for file in store.files("coverage") if file.day}, reverse=True)
    for day in days:
        midnight = datetime.combine(day, datetime.min.time())
        watched = read_rows(store, "coverage", midnight, watches, ["source", "until"])
        if len(watched):
            break
    else:
        return Stored()
    watched_until: dict[str, datetime] = dict(watched.group_by("source").agg(pl.max("until")).iter_rows())
    end = max(watched_until.values())
    objects = _live_objects(store, of_cluster, end - _OBJECTS_WITHIN)
    pods = [one["metadata"]["uid"] for found in objects.values() for one in found if one.get("kind") == "Pod"]
    logs = _logs(store, of_cluster & ds.field("pod_uid").isin(pods), end - _LOGS_WITHIN) if pods else {}
    return Stored(watched_until, objects, logs)


def _logs(store: Store, of_pods: ds.Expression, since: datetime) -> dict[RunKey, StoredLog]:
    wanted = of_pods & (ds.field("kind") == "logs") & ~ds.field("gap")
    rows = read_rows(store, "coverage", since, wanted, [*RunKey._fields, "line", "until", "reason"])
    ends = rows.group_by(*RunKey._fields).agg(
        pl.max("until"),
        pl.max("line").fill_null(0),
        last_line_at=pl.col("until").filter(pl.col("line").is_not_null()).max(),
        complete=pl.col("reason").eq_missing(COMPLETE).any(),
    )
    return {RunKey(*row[:3]): StoredLog(*row[3:]) for row in ends.iter_rows()}


def _live_objects(store: Store, of_cluster: ds.Expression, since: datetime) -> dict[str, list[Json]]:
    """Bodies are read last, and for the live objects only: an hour of a fleet's revisions is large."""
    collected = of_cluster & ds.field("uid").is_valid()
    seen = read_rows(store, "objects", since, collected, ["uid", "change"])
    live = seen.filter(~pl.col("change").eq_missing("DELETED").any().over("uid"))["uid"].unique()
    if live.is_empty():
        return {}
    wanted = collected & ds.field("uid").isin(live.to_list())
    rows = read_rows(store, "objects", since, wanted, ["uid", "time", "line", "capture", "body"])
    objects: dict[str, list[Json]] = {}
    for capture, body in rows.sort("time", "line").unique("uid", keep="last").select("capture", "body").iter_rows():
        objects.setdefault(capture.rpartition("/")[2], []).append(json.loads(body))
    return objects


def read_rows(
    store: Store, table: Table, since: datetime, wanted: ds.Expression, columns: list[str], last_day: date = date.max
) -> pl.DataFrame:
    wanted &= (ds.field(DAY_COLUMN[table]) >= since) & (ds.field(DAY_COLUMN[table]) <= now() + _BELIEVED_AHEAD)

    def scan() -> pl.DataFrame:
        paths = [file.path for file in sound_files(store, table, since.date()) if (file.day or date.min) <= last_day]
        dataset = ds.dataset(paths, SCHEMAS[table], "parquet", store.filesystem)
        try:
            return pl.DataFrame(dataset.to_table(columns, wanted, use_threads=store.remote))
        except pa.ArrowInvalid as error:
            raise ForensicsError(f"a file in {store.address}/{table} is damaged; run `forensics status`") from error

    with store.explaining("read"):
        for _ in range(_RETRIES):
            with suppress(FileNotFoundError):  # another collector sealed it meanwhile
                return scan()
        return scan()
