"""Puts a store's rows before the queries, as stored_logs, stored_events and so on."""

import re
import time
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

import duckdb

from forensics.analysis.engine import Engine
from forensics.analysis.library import read_query
from forensics.analysis.scans import Scans, literal
from forensics.analysis.window import LEAD_IN, LEAD_OUT, Window, load_window
from forensics.errors import ForensicsError
from forensics.question import Question
from forensics.store.location import Store
from forensics.store.schema import TABLES, Table

# A store this small is examined whole, which costs less than choosing.
SMALL_STORE_BYTES = 4_000_000

_TIME_OF: dict[Table, str] = {"logs": "time", "events": "time", "objects": "time", "jobs": "created_at"}
_RETRIES = 4

_Value = TypeVar("_Value")


def despite_compaction(read: Callable[[], _Value], retries: int = _RETRIES) -> _Value:
    """Runs `read`, and again if a listed file was sealed away under it."""
    try:
        return read()
    except duckdb.Error as error:
        # A bucket's failure arrives as a Python traceback inside DuckDB's message.
        from_bucket = re.search(r"(?:FileNotFoundError|OSError)\b.*", str(error))
        if not from_bucket and not isinstance(error, duckdb.IOException):
            raise
        if not retries:
            cause = from_bucket[0] if from_bucket else str(error).splitlines()[0]
            raise ForensicsError(f"cannot read the store: {cause}; check that it is reachable and whole") from error
    time.sleep(0.1)
    return despite_compaction(read, retries - 1)


def attach(engine: Engine, store: Store, question: Question) -> None:
    """Leaves the rows in their files, and shows those around the question's times."""
    scans = Scans(engine, store, question.cluster)
    since = question.since and question.since - LEAD_IN
    until = question.until and question.until + LEAD_OUT
    for table in TABLES:
        rows = f"{scans.of(table, since)} AND {_between(table, since, until)}"
        engine.execute(f"CREATE OR REPLACE VIEW stored_{table} AS {rows}")
    state_question(engine, question)


def load(engine: Engine, store: Store, question: Question) -> Window | None:
    """Reads what the question needs into memory. Returns the window, or None if that was everything."""
    scans = Scans(engine, store, question.cluster)
    state_question(engine, question)
    if scans.size > SMALL_STORE_BYTES:
        return load_window(engine, scans, question)
    for table in TABLES:
        engine.execute(f"CREATE OR REPLACE TABLE stored_{table} AS {scans.of(table)}")
    return None


def state_question(engine: Engine, question: Question) -> None:
    names = ("run_id", "job_id", "attempt", "repository", "scale_set", "runner", "since", "until", "names_run")
    engine.execute(read_query("asked"), {name: getattr(question, name) for name in names})


def _between(table: Table, since: datetime | None, until: datetime | None) -> str:
    column = _TIME_OF.get(table)
    bounds = [f"{column} {test} {literal(at)}" for test, at in ((">=", since), ("<=", until)) if at]
    return f"({column} IS NULL OR {' AND '.join(bounds)})" if column and bounds else "true"
