"""A DuckDB connection that builds the library's relations when SQL first names them."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from forensics.analysis.sql.builder import Builder, Recipe, Step
from forensics.analysis.sql.known_references import names_used_by_ours
from forensics.analysis.sql.library import definitions
from forensics.analysis.sql.literals import literal
from forensics.analysis.sql.references import names_used
from forensics.analysis.sql.workers import WORKERS, Connection, workers
from forensics.queries import read_query
from forensics.store.connection import confined

MEGABYTES = 500  # beyond it, DuckDB spills to disk

_BATCH_ROWS = 2048
_AS_PARQUET = "FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false"

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
Row = dict[str, Any]
Parameters = Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    @classmethod
    def of(cls, cursor: duckdb.DuckDBPyConnection) -> "Result":
        return cls([column[0] for column in cursor.description], cursor.fetchall())

    def dicts(self) -> list[Row]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Rows:
    """A result that is read a batch at a time, once."""

    def __init__(self, cursor: Connection) -> None:
        self.columns: list[str] = [column[0] for column in cursor.description]
        self._cursor = cursor
        self._first_batch = cursor.fetchmany(_BATCH_ROWS)

    @property
    def first(self) -> Row | None:
        return dict(zip(self.columns, self._first_batch[0], strict=True)) if self._first_batch else None

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        batch = self._first_batch
        while batch:
            yield from batch
            batch = self._cursor.fetchmany(_BATCH_ROWS)

    def dicts(self) -> Iterator[Row]:
        return (dict(zip(self.columns, row, strict=True)) for row in self)


class Engine:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self._builder = Builder(connection, self._look_up)

    def give(self, **recipes: Recipe) -> None:
        """Supplies the relations that the library reads and does not define, or replaces its own."""
        self._builder.give(recipes)

    def forget(self, *names: str) -> None:
        self._builder.forget(names)

    def build(self, *names: str) -> None:
        self._builder.build(names)

    def execute(self, sql: str, parameters: Parameters | None = None) -> duckdb.DuckDBPyConnection:
        self.build(*names_used(self.connection, sql))
        return self.connection.execute(sql, dict(parameters or {}))

    def query(self, sql: str, parameters: Parameters | None = None) -> Result:
        return Result.of(self.execute(sql, parameters))

    def rows(self, sql: str) -> list[Row]:
        return self.query(sql).dicts()

    def ask_all(self, *names: str) -> list[list[Row]]:
        """The rows of several files in queries/questions, which are asked at the same time."""
        queries = list(map(read_query, names))
        self.build(*(name for sql in queries for name in names_used_by_ours(self.connection, sql)))
        return self.in_parallel(lambda sql, cursor: Result.of(cursor.execute(sql)).dicts(), queries)

    def in_parallel(self, run: Callable[[_Item, Connection], _Value], items: Iterable[_Item]) -> list[_Value]:
        with workers(self.connection) as submit:
            futures = [submit(partial(run, item)) for item in items]
            return [future.result() for future in futures]

    @contextmanager
    def many_small_steps(self) -> Iterator[None]:
        """Steps that run side by side are quicker when each keeps to its share of the cores."""
        self.connection.execute(f"SET GLOBAL threads = {max(1, (os.cpu_count() or 1) // WORKERS)}")
        try:
            yield
        finally:
            self.connection.execute("RESET GLOBAL threads")

    def save(self, folder: Path, *relations: str) -> None:
        """Writes each relation as a Parquet file of its name."""
        self.build(*relations)
        statements = (f"COPY {name} TO {literal(str(folder / name))} ({_AS_PARQUET})" for name in relations)
        self.in_parallel(lambda statement, cursor: cursor.execute(statement), statements)

    def _look_up(self, name: str) -> Step | None:
        definition = definitions().get(name)
        return definition.step(self.connection) if definition else None


def view(sql: str) -> Recipe:
    return lambda name: Step(name, "VIEW", lambda cursor: cursor.execute(f"CREATE VIEW {name} AS {sql}"))


def table(sql: str) -> Recipe:
    return lambda name: Step(name, "TABLE", lambda cursor: cursor.execute(f"CREATE TABLE {name} AS {sql}"))


Connect = Callable[[], AbstractContextManager[Engine]]


@contextmanager
def connect(megabytes: int = MEGABYTES, places: Iterable[str] = (), globs: Iterable[str] = ()) -> Iterator[Engine]:
    """Its SQL can reach no file outside the folders `places`."""
    with (
        tempfile.TemporaryDirectory(prefix="forensics-") as spill,
        confined(places, {"temp_directory": spill, "memory_limit": f"{megabytes}MB"}, globs) as connection,
    ):
        yield Engine(connection)
