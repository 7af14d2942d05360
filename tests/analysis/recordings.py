"""Recordings of real ARC as rows, and ways to store the same evidence differently."""

import re
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import polars as pl

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.question import Question
from forensics.store.location import Store
from forensics.store.schema import TABLES
from forensics.store.writer import Writer

FOLDER = Path(__file__).parent / "recorded"
STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?=Z)")


def load(folder):
    store = Store.at(str(folder))
    paths = {table: [file.path for file in store.files(table)] for table in TABLES}
    return {table: pl.read_parquet(some, hive_partitioning=False) for table, some in paths.items() if some}


def start_of(rows):
    return rows["logs"]["time"].min().replace(microsecond=0)


def retimed(rows, start, slower=1):
    """The same rows, beginning at `start`. A recording that is played slower spans hours."""
    origin = start_of(rows)

    def in_body(found):
        moment = datetime.fromisoformat(found[0])
        return (start + (moment - origin) * slower).isoformat() if moment.year > 2000 else found[0]

    moved = {
        table: rows[table].with_columns(
            ((pl.col(name) - origin) * slower + start).alias(name)
            for name, kind in frame.schema.items()
            if kind == pl.Datetime
        )
        for table, frame in rows.items()
    }
    bodies = [STAMP.sub(in_body, body) for body in rows["objects"]["body"]]
    return moved | {"objects": moved["objects"].with_columns(body=pl.Series(bodies))}


def write(folder, *batches):
    """Each batch is one writer's."""
    store = Store.at(str(folder))
    for rows in batches:
        writer = Writer(store)
        for table, frame in rows.items():
            writer.add(table, frame.to_arrow())
        writer.close()
    return store


def dealt(rows, random, hands):
    """The rows shuffled, and dealt into several batches."""
    shuffled = {
        table: frame.sample(fraction=1, shuffle=True, seed=random.randrange(2**31)) for table, frame in rows.items()
    }
    return [{table: frame.gather_every(hands, hand) for table, frame in shuffled.items()} for hand in range(hands)]


def answers(store, runs=()):
    """All that the commands say about a store."""
    said = {view: query(store, f"FROM {view} ORDER BY ALL").rows for view in ("incidents", "job_waits", "wait_spans")}
    for run_id in (None, *runs):
        with open_case(store, Question(run_id=run_id)) as case:
            said[run_id] = asdict(case.explain())
    return said
