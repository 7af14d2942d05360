"""Values as SQL. Unlike parameters, they may stand in a view, and they let a scan skip row groups."""

import glob
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path


def literal(value: str | int | float | datetime | None) -> str:
    if isinstance(value, datetime):
        return f"TIMESTAMP '{value.isoformat()}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''").replace("\0", "") + "'"
    return "NULL" if value is None else str(value)


def literal_list(values: Iterable[str | int]) -> str:
    return f"[{', '.join(map(literal, values))}]"


def select_rows(rows: Sequence[Mapping[str, object]], types: Mapping[str, object]) -> str:
    """A query that gives these rows, with the columns that `types` names."""
    values = literal(json.dumps(rows, default=str, ensure_ascii=False).encode(errors="replace").decode())
    return f"SELECT unnest(from_json({values}, {literal(json.dumps([types]))}), max_depth := 2)"


def select_files(paths: Iterable[Path]) -> str:
    """A query that gives the rows of these local Parquet files."""
    return f"FROM read_parquet({literal_list(glob.escape(str(path)) for path in paths)}, hive_partitioning = false)"
