"""SQL over a store, for the commands that list or count."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import duckdb

from forensics.analysis.digests.files import DamageFound
from forensics.analysis.reading import open_reading
from forensics.analysis.sql.engine import Engine, Parameters, Result
from forensics.analysis.sql.failures import refusing_other_paths, without_excerpt
from forensics.analysis.sql.reading_only import only_reading
from forensics.errors import ForensicsError
from forensics.question import Question
from forensics.store.interruption import stop_if_interrupted
from forensics.store.location import Store

_MEGABYTES = 800  # a query over a month may hold every job's wait, and no digesting goes on beside it


@contextmanager
def streaming(
    store: Store,
    sql: str,
    parameters: Parameters | None = None,
    *,
    cluster: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    rules: Sequence[Path] = (),
    on_skipped: Callable[[str], object] = lambda note: None,
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A cursor on the result. With `since` or `until`, rows far outside them are left unread.

    `on_skipped` is given a note for each of the `rules` that could not be used, and for each damaged file.
    """
    question = Question(cluster=cluster, since=since, until=until, rules=tuple(rules))

    try:
        with open_reading(store, question, _MEGABYTES) as reading:
            statement = only_reading(reading.engine.connection, sql)
            cursor = reading.despite_changes(lambda: _execute(reading.engine, statement, parameters))
            for note in reading.notes:
                on_skipped(note)
            try:
                with refusing_other_paths(statement):  # a glob's later files are opened only as the rows are read
                    yield cursor
            except duckdb.Error as error:  # some rows are out by now, so it cannot start over
                stop_if_interrupted()
                if damaged := reading.damage_behind(error):
                    raise DamageFound(damaged[0]) from error
                raise
    except duckdb.Error as error:
        cause = without_excerpt(error)
        raise ForensicsError(
            f"the query failed: {cause} (the views are logs, events, objects, jobs, coverage and those in docs/sql.md)"
        ) from error


def _execute(engine: Engine, statement: str, parameters: Parameters | None) -> duckdb.DuckDBPyConnection:
    with refusing_other_paths(statement):
        return engine.execute(statement, parameters)


def query(
    store: Store,
    sql: str,
    parameters: Parameters | None = None,
    *,
    cluster: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    rules: Sequence[Path] = (),
    on_skipped: Callable[[str], object] = lambda note: None,
) -> Result:
    with streaming(
        store, sql, parameters, cluster=cluster, since=since, until=until, rules=rules, on_skipped=on_skipped
    ) as cursor:
        return Result.of(cursor)
