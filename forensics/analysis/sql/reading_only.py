"""Admits a user's or a rule's SQL only if it reads. DuckDB's settings say where it may go, not what it may do."""

import json
import re
from typing import Any

import duckdb

from forensics.analysis.sql.library import definitions
from forensics.analysis.sql.references import parse_tree
from forensics.analysis.sql.workers import Connection
from forensics.errors import ForensicsError

# A WITH may also hold a COPY, an INSERT or a DELETE.
_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
# Others read any kind of file, write logs and profiles, or run SQL that is given as text.
_READING_FUNCTIONS = re.compile(
    r"range|generate_series|unnest|repeat|repeat_row|json_each|json_tree|histogram|histogram_values|summary"
    r"|query_table|read_parquet|parquet_\w+|pg_timezone_names|icu_calendar_names|test_all_types"
    r"|duckdb_(?:columns|constraints|databases|extensions|functions|keywords|memory|schemas|settings|tables|types|views)"
    r"|pragma_(?:show|table_info|version|platform)"
)
_NOT_A_SELECT = "the SQL must be a single SELECT; neither the store nor any file can be changed through SQL"


def only_reading(connection: Connection, sql: str) -> str:
    """The one statement in `sql`, without its semicolon. It is a SELECT, or an EXPLAIN of one."""
    statements = connection.extract_statements(sql)
    if len(statements) != 1 or statements[0].type not in (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN):
        raise ForensicsError(_NOT_A_SELECT)
    if json.loads(parse_tree(connection, sql), object_hook=_checked)["error"]:
        raise ForensicsError(_NOT_A_SELECT)
    encoded = sql.encode()  # token positions count bytes
    ends = (start for start, _ in duckdb.tokenize(sql) if encoded[start : start + 1] == b";")
    return encoded[: next(ends, None)].decode()


def _checked(node: dict[str, Any]) -> dict[str, Any]:
    kind = str(node.get("type"))
    if kind.endswith("_NODE") and kind not in _READING_NODES:
        raise ForensicsError(_NOT_A_SELECT)
    if kind == "TABLE_FUNCTION":
        name = node["function"]["function_name"].lower()
        if not _READING_FUNCTIONS.fullmatch(name) and name not in definitions():
            raise ForensicsError(f"the SQL may not call {name}; it sees only the store, by the views in docs/sql.md")
    return node


def require_columns(connection: duckdb.DuckDBPyConnection, query: str, required: tuple[str, ...]) -> None:
    returned = {row[0].lower() for row in connection.execute(f"DESCRIBE FROM (\n{query}\n)").fetchall()}
    if missing := [name for name in required if name not in returned]:
        raise ForensicsError(f"it must return the column{'s' * (len(missing) > 1)} {', '.join(missing)}")
