"""Adds a collector's next flush to a fleet's open hour: a poll of each live listener, and coverage up to it."""

import argparse
import os
from datetime import timedelta
from pathlib import Path

import polars as pl

from benchmarks.fleet.plan import END, POLLS_WRITER
from benchmarks.fleet.recording import Rows
from forensics.store.folder import Folder
from forensics.store.layout import FileName
from forensics.store.schema import Table, conform

_STEP = timedelta(seconds=15)
_STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"


def append(store: Path, number: int) -> None:
    """Flush 1 follows the fleet's end, flush 2 follows that, and so on."""
    now = END + number * _STEP
    polled = now - timedelta(seconds=1)
    polls = (
        _last_day(store, "logs")
        .filter(pl.col("time").is_between(END - timedelta(minutes=2), END), message="Getting next message")
        .sort("time")
        .unique("capture", keep="last", maintain_order=True)
        .with_columns(
            time=polled,
            logged_at=polled,
            line=pl.col("line") + number * 10**9,
            text=pl.col("text").str.replace(_STAMP, polled.isoformat()),
        )
    )
    coverage = _last_day(store, "coverage").filter(until=END).with_columns(since=now - _STEP, until=now)
    rows: Rows = {"logs": polls.collect(), "coverage": coverage.collect()}
    # A new name each time, so that no cache from an earlier benchmark can know the file.
    writer = f"{POLLS_WRITER}{os.urandom(4).hex()}"
    for table, frame in rows.items():
        Folder(store).publish(table, FileName(table, END.date(), writer, 1, 1), [conform(table, frame.to_arrow())])


def _last_day(store: Path, table: Table) -> pl.LazyFrame:
    return pl.scan_parquet(store / table / f"day={END.date()}" / "*.parquet", hive_partitioning=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet.polls", description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("number", type=int)
    options = parser.parse_args()
    append(options.store, options.number)
