"""A DuckDB connection that builds the library's relations when SQL first names them."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb

from forensics.analysis.builder import Builder
from forensics.analysis.catalogue import Catalogue
from forensics.analysis.library import read_query

MEMORY_LIMIT = "2GB"  # beyond it, DuckDB spills to disk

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


class Engine:
    def __init__(self, connection: duckdb.DuckDBPyConnection, catalogue: Catalogue) -> None:
        self.connection = connection
        self.catalogue = catalogue
        self.builder = Builder(connection, catalogue)

    def execute(self, sql: str, parameters: Parameters | None = None) -> duckdb.DuckDBPyConnection:
        self.builder.build_for(sql)
        return self.connection.execute(sql, dict(parameters or {}))

    def query(self, sql: str, parameters: Parameters | None = None) -> Result:
        return Result.of(self.execute(sql, parameters))

    def rows(self, sql: str) -> list[Row]:
        return self.query(sql).dicts()

    def ask(self, name: str) -> list[Row]:
        """The rows of a file in queries/questions."""
        return self.rows(read_query(name))


@contextmanager
def connect(catalogue: Catalogue, memory_limit: str = MEMORY_LIMIT) -> Iterator[Engine]:
    with tempfile.TemporaryDirectory(prefix="forensics-") as spill:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": spill,
            "memory_limit": memory_limit,
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute(
                "SET enable_progress_bar = false; SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = true"
            )
            yield Engine(connection, catalogue)
