"""SQL that reads a table's Parquet files."""

from datetime import date, datetime

from forensics.analysis.engine import Engine
from forensics.store.location import Store
from forensics.store.schema import SCHEMAS, TABLES, Table

_SQL_TYPES = {
    "string": "VARCHAR",
    "list<item: string>": "VARCHAR[]",
    "int32": "INTEGER",
    "int64": "BIGINT",
    "bool": "BOOLEAN",
    "timestamp[us]": "TIMESTAMP",
}


class Scans:
    """Lists the store once, so that every scan sees the same files."""

    def __init__(self, engine: Engine, store: Store, cluster: str | None) -> None:
        self._files = {table: store.files(table) for table in TABLES}
        self._paths = {table: store.duckdb_paths(engine.connection, files) for table, files in self._files.items()}
        # GitHub's answers, and files imported without a name, belong to every cluster.
        self._in_cluster = f"coalesce(cluster = {literal(cluster)}, true)" if cluster else "true"
        self.size = sum(file.size for files in self._files.values() for file in files)

    def last_day(self, table: Table) -> datetime | None:
        day = max((file.day for file in self._files[table] if file.day), default=None)
        return datetime.combine(day, datetime.min.time()) if day else None

    def of(self, table: Table, since: datetime | None = None, until: datetime | None = None) -> str:
        """The rows of those days, and those that have no time. It ends in a WHERE clause."""
        first, last = since.date() if since else date.min, until.date() if until else date.max
        files = zip(self._files[table], self._paths[table], strict=True)
        paths = ", ".join(literal(path) for file, path in files if not file.day or first <= file.day <= last)
        nulls = ", ".join(f'NULL::{_SQL_TYPES[str(field.type)]} AS "{field.name}"' for field in SCHEMAS[table])
        origin = f"read_parquet([{paths}], hive_partitioning = false)" if paths else f"(SELECT {nulls} LIMIT 0)"
        return f"FROM {origin} WHERE {self._in_cluster}"


def literal(value: str | int | datetime | None) -> str:
    if isinstance(value, datetime):
        return f"TIMESTAMP '{value.isoformat()}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''").replace("\0", "") + "'"
    return "NULL" if value is None else str(value)
