"""SQL over a store, for the commands that list or count."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

import duckdb

from forensics.analysis.catalogue import load_causes
from forensics.analysis.engine import Parameters, Result, connect
from forensics.analysis.library import only_select
from forensics.analysis.loading import attach, despite_compaction
from forensics.errors import ForensicsError
from forensics.question import Question
from forensics.store.location import Store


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

    `on_skipped` is given a note for each of the `rules` that could not be used.
    """
    question = Question(cluster=cluster, since=since, until=until, rules=tuple(rules))

    def start() -> duckdb.DuckDBPyConnection:
        engine = stack.enter_context(connect(load_causes(rules)))
        attach(engine, store, question)
        cursor = engine.execute(only_select(sql), parameters)
        for note in sorted(engine.builder.skipped_rules):
            on_skipped(note)
        return cursor

    try:
        with ExitStack() as stack:
            yield despite_compaction(start)
    except duckdb.Error as error:
        cause = " ".join(str(error).split("\nLINE ")[0].split())
        raise ForensicsError(
            f"the query failed: {cause} (the views are logs, events, objects, jobs, coverage and those in docs/sql.md)"
        ) from error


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
