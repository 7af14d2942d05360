"""A DuckDB connection that builds the library's relations when SQL first names them."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import duckdb

from forensics.analysis.catalogue import Catalogue, Cause, skipped_rule
from forensics.analysis.library import QUERIES, definitions, names_in, read_query
from forensics.errors import ForensicsError

Row = dict[str, Any]
Parameters = Mapping[str, Any]

_RULE_FIELDS = (
    "id",
    "stage",
    "lasts_seconds",
    "grace_seconds",
    "cleared_by",
    "cleared_on",
    "leads_to",
    "overrides",
    "is_fallback",
    "strikes_jobs",
)


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def dicts(self) -> list[Row]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Engine:
    def __init__(self, connection: duckdb.DuckDBPyConnection, catalogue: Catalogue) -> None:
        self.connection = connection
        self.catalogue = catalogue
        self.skipped_rules = list(catalogue.skipped)
        self._built: set[str] = set()

    def execute(self, sql: str, parameters: Parameters | None = None) -> duckdb.DuckDBPyConnection:
        self._build_what_is_named(sql)
        return self.connection.execute(sql, dict(parameters or {}))

    def query(self, sql: str, parameters: Parameters | None = None) -> Result:
        cursor = self.execute(sql, parameters)
        return Result([column[0] for column in cursor.description], cursor.fetchall())

    def rows(self, sql: str, **parameters: Any) -> list[Row]:
        return self.query(sql, parameters).dicts()

    def ask(self, name: str, **parameters: Any) -> list[Row]:
        """The rows of a file in queries/questions."""
        return self.rows(read_query(name), **parameters)

    def _build_what_is_named(self, sql: str) -> None:
        for name in names_in(sql):
            definition = definitions().get(name)
            if definition and definition.name not in self._built:
                self._built.add(definition.name)
                self.execute(definition.statement)
                if definition.name == "sightings":
                    self._run_causes()

    def _run_causes(self) -> None:
        rules = [{field: getattr(cause, field) for field in _RULE_FIELDS} for cause in self.catalogue.causes]
        self.connection.execute(read_query("cause_rules"), {"rules": json.dumps(rules)})
        columns = [row[0] for row in self.connection.execute("DESCRIBE sightings").fetchall()]
        for cause in self.catalogue.causes:
            try:
                self._run_cause(cause, columns)
            except (duckdb.Error, ForensicsError) as error:
                if cause.path.is_relative_to(QUERIES):
                    raise
                self.skipped_rules.append(skipped_rule(cause.path, error))

    def _run_cause(self, cause: Cause, columns: list[str]) -> None:
        known = ", ".join(f"'{column}'" for column in columns if column != "cause")
        self.execute(
            f"INSERT INTO sightings BY NAME SELECT $cause AS cause, confidence, "
            f"COLUMNS(lambda name: name IN ({known}) AND name != 'confidence') FROM (\n{only_select(cause.sql)}\n)",
            {"cause": cause.id},
        )


def only_select(sql: str) -> str:
    """The one statement in `sql`, without its semicolon, if it only reads."""
    statements = duckdb.extract_statements(sql)
    if len(statements) != 1 or statements[0].type not in (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN):
        raise ForensicsError("the SQL must be a single SELECT; the store cannot be changed through SQL")
    tokens = duckdb.tokenize(sql)
    encoded = sql.encode()  # token positions count bytes
    last = tokens[-1][0]
    return encoded[:last].decode() if encoded[last : last + 1] == b";" else sql


def timestamp_literal(moment: datetime) -> str:
    return f"TIMESTAMP '{moment.isoformat()}'"


@contextmanager
def connect(catalogue: Catalogue) -> Iterator[Engine]:
    with tempfile.TemporaryDirectory(prefix="forensics-") as spill:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": spill,
            "memory_limit": "2GB",
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
            yield Engine(connection, catalogue)
