"""Which runs the store has as unfinished and which as finished, so that polling asks only for what is missing."""

from collections import defaultdict
from datetime import datetime

import polars as pl
import pyarrow.dataset as ds

from forensics.collector.recording.resume import read_rows
from forensics.github.following import Known
from forensics.github.poller import KnownByRepository
from forensics.store.location import Store

_FINISHED_DAYS = 2  # the newest that have jobs
_RUN = ["host", "repository", "run_id"]
_COLUMNS = [*_RUN, "attempt", "job_id", "status", "conclusion", "runner", "time", "capture"]


def load_known(store: Store, most_days: int) -> KnownByRepository:
    """Of the newest days that have jobs, one at a time. Raises ForensicsError if the store can't be read."""
    known: KnownByRepository = defaultdict(Known)
    days = sorted({file.day for file in store.files("jobs") if file.day}, reverse=True)
    for age, day in enumerate(days[:most_days]):
        midnight = datetime.combine(day, datetime.min.time())
        rows = read_rows(store, "jobs", midnight, ds.field("run_id").is_valid(), _COLUMNS, last_day=day)
        rows = _marked(rows.drop_nulls(_RUN).with_columns(pl.col("host", "repository").str.to_lowercase()))
        _add_unfinished(known, rows.filter("is_unfinished"))
        _add_newest(known, rows.filter(pl.col("capture").str.starts_with("poll-")))
        if age < _FINISHED_DAYS:
            _add_finished(known, rows.filter(~pl.col("is_unfinished"), "is_answer"))
    return dict(known)


def _marked(rows: pl.DataFrame) -> pl.DataFrame:
    has_ended = pl.col("status").eq_missing("completed").any().over(*_RUN, "attempt", "job_id")
    is_replaced = pl.col("job_id").is_null() & pl.col("job_id").is_not_null().any().over(*_RUN, "attempt")
    # Deliveries do not show that a run has no other jobs, and a file does not say when it was true.
    is_answer = pl.col("time").is_not_null() & ~pl.col("capture").fill_null("").str.starts_with("delivery-")
    rows = rows.with_columns(is_open=~has_ended & ~is_replaced, is_answer=is_answer)
    return rows.with_columns(is_unfinished=pl.col("is_open").any().over(_RUN))


def _add_unfinished(known: KnownByRepository, rows: pl.DataFrame) -> None:
    for row in rows.sort("time").iter_rows(named=True):
        jobs = known[row["host"], row["repository"]].unfinished.setdefault(row["run_id"], {})
        if row["is_answer"]:
            jobs[row["attempt"], row["job_id"]] = row["status"], row["conclusion"], row["runner"]


def _add_newest(known: KnownByRepository, rows: pl.DataFrame) -> None:
    for host, repository, run_id in rows.group_by("host", "repository").agg(pl.max("run_id")).iter_rows():
        known[host, repository].newest_polled = max(known[host, repository].newest_polled or 0, run_id)


def _add_finished(known: KnownByRepository, rows: pl.DataFrame) -> None:
    ended = rows.filter(status="completed").group_by(_RUN).agg(pl.max("attempt").fill_null(1), pl.max("time"))
    for host, repository, run_id, attempt, said_at in ended.iter_rows():
        known[host, repository].finished.setdefault(run_id, (attempt, said_at))
