"""Puts a store's rows before the queries, as stored_logs, stored_events and so on."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

import duckdb

from forensics.analysis.engine import Engine, timestamp_literal
from forensics.analysis.library import read_query
from forensics.errors import ForensicsError
from forensics.question import Question
from forensics.store.location import Store, StoredFile
from forensics.store.schema import SCHEMAS, TABLES, Table

# The collector stores every live object hourly, so this much before a window holds its starting state.
LEAD_IN = timedelta(minutes=65)
LEAD_OUT = timedelta(minutes=5)
PAST = timedelta(days=7)
# A store this small is examined whole, which costs less than choosing.
SMALL_STORE_BYTES = 4_000_000

_TIME_OF: dict[Table, str] = {"logs": "time", "events": "time", "objects": "time", "jobs": "created_at"}
_TRIES = 5

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Window:
    """The time that is examined in full. Of the week before it, only faults are read."""

    since: datetime
    until: datetime


def despite_compaction(read: Callable[[], _Value]) -> _Value:
    """Runs `read`, and again if a listed file was sealed away under it."""
    for tries_left in reversed(range(_TRIES)):
        try:
            return read()
        except duckdb.Error as error:
            if not isinstance(error, duckdb.IOException) and "FileNotFoundError" not in str(error):
                raise
            if not tries_left:
                cause = str(error).splitlines()[0]
                raise ForensicsError(f"cannot read the store: {cause}; check that its files are whole") from error
            time.sleep(0.1)
    raise AssertionError("unreachable")


def attach(engine: Engine, store: Store, question: Question) -> None:
    """Leaves the rows in their files, and reads those between the question's times."""
    earliest = question.since - LEAD_IN if question.since else None
    for table in TABLES:
        files = store.files(table, earliest and earliest.date(), None)
        wanted = _between(table, earliest, question.until and question.until + LEAD_OUT)
        engine.execute(
            f"CREATE OR REPLACE VIEW stored_{table} AS {_scan(engine, store, table, files, question)} AND {wanted}"
        )
    _state_question(engine, question, store_end=None)


def load(engine: Engine, store: Store, question: Question) -> Window | None:
    """Reads what the question needs into memory. Returns the window, or None if that was everything."""
    listed = {table: store.files(table) for table in TABLES}
    if sum(file.size for files in listed.values() for file in files) <= SMALL_STORE_BYTES:
        for table, files in listed.items():
            engine.execute(f"CREATE OR REPLACE TABLE stored_{table} AS {_scan(engine, store, table, files, question)}")
        _state_question(engine, question, store_end=None)
        return None

    def show(table: Table, name: str, since: datetime | None, until: datetime | None = None) -> None:
        first, last = (since or datetime.min).date(), (until or datetime.max).date()
        files = [file for file in listed[table] if not file.day or first <= file.day <= last]
        engine.execute(f"CREATE OR REPLACE VIEW {name} AS {_scan(engine, store, table, files, question)}")

    for table in ("logs", "objects", "jobs"):
        show(table, f"all_{table}", None)
        last_day = max((file.day for file in listed[table] if file.day), default=None)
        show(table, f"last_{table}", last_day and datetime.combine(last_day, datetime.min.time()))
    store_end = engine.ask("store_end")[0]["store_end"]
    window = _choose_window(engine, question, store_end or datetime.fromisoformat("2000-01-01"))
    for table in TABLES:
        show(table, f"near_{table}", window.since, window.until)
        show(table, f"past_{table}", window.since - PAST, window.since)
    show("objects", "later_objects", window.since - PAST)
    _state_question(engine, question, store_end)
    bounds = {"$since": window.since, "$until": window.until, "$past": window.since - PAST}
    sql = read_query("load_window")
    # Literals, unlike parameters, let the reader skip row groups.
    for name, moment in bounds.items():
        sql = sql.replace(name, timestamp_literal(moment))
    engine.execute(sql.replace("$run_id", str(question.run_id or 0)).replace("$job_id", str(question.job_id or 0)))
    return window


def _choose_window(engine: Engine, question: Question, store_end: datetime) -> Window:
    since, until = question.since, question.until
    if question.names_run or question.runner:
        named = {"run_id": question.run_id, "job_id": question.job_id, "attempt": question.attempt}
        found = engine.ask("find_run_in_jobs", **named)[0] if question.names_run else {}
        if not found.get("since"):
            found = engine.ask("find_run_in_cluster", run_id=question.run_id, runner=question.runner)[0]
        since, until = since or found["since"], until or found["until"]
    until = until or max(store_end, since or store_end)
    return Window(min(since or until, until) - LEAD_IN, until + LEAD_OUT)


def _scan(engine: Engine, store: Store, table: Table, files: list[StoredFile], question: Question) -> str:
    if files:
        paths = ", ".join(map(_string_literal, store.duckdb_paths(engine.connection, files)))
        origin = f"read_parquet([{paths}], hive_partitioning = false)"
    else:
        origin = f"no_{table}"
        engine.connection.register(origin, SCHEMAS[table].empty_table())
    # GitHub's answers, and files imported without a name, belong to every cluster.
    in_cluster = f"coalesce(cluster = {_string_literal(question.cluster)}, true)" if question.cluster else "true"
    return f"FROM {origin} WHERE {in_cluster}"


def _between(table: Table, since: datetime | None, until: datetime | None) -> str:
    column = _TIME_OF.get(table)
    bounds = [f"{column} {test} {timestamp_literal(at)}" for test, at in ((">=", since), ("<=", until)) if at]
    return f"({column} IS NULL OR {' AND '.join(bounds)})" if column and bounds else "true"


def _state_question(engine: Engine, question: Question, store_end: datetime | None) -> None:
    names = ("run_id", "job_id", "attempt", "repository", "scale_set", "runner", "since", "until", "names_run")
    engine.execute(read_query("asked"), {name: getattr(question, name) for name in names} | {"store_end": store_end})
    engine.execute("CREATE OR REPLACE TABLE distant_starts (scale_set VARCHAR, time TIMESTAMP)")


def _string_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
