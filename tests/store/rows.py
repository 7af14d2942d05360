"""Rows to write, and a reader that hides nothing, so that a doubled row shows."""

import time
from datetime import datetime, timedelta

import duckdb
import pyarrow as pa

from forensics.store.writer import Writer

NOON = datetime(2026, 3, 2, 12)


def lines(numbers, at=NOON, **columns):
    rows = [{"line": n, "text": f"line {n}", "time": at and at + timedelta(milliseconds=n), **columns} for n in numbers]
    return pa.Table.from_pylist(rows)


def write(store, **tables):
    writer = Writer(store)
    for table, rows in tables.items():
        writer.add(table, pa.Table.from_pylist(rows) if isinstance(rows, list) else rows)
    writer.close()


def read(store, table="logs", column="line", **days):
    if not (files := store.files(table, **days)):
        return []
    with duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}) as db:
        query = f"SELECT {column} FROM read_parquet(?, hive_partitioning = false) ORDER BY 1"
        return [row[0] for row in db.execute(query, [store.duckdb_paths(db, files)]).fetchall()]


def eventually(check, seconds=30):
    deadline = time.monotonic() + seconds
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)
