"""A store's files at one moment, and SQL that reads them."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path

from forensics.analysis.digests.losses import gaps_file
from forensics.analysis.sql.literals import literal, literal_list
from forensics.analysis.sql.workers import Connection
from forensics.errors import ForensicsError
from forensics.store.cache import key_of
from forensics.store.inspection import Damage, Inspector
from forensics.store.location import Store, StoredFile
from forensics.store.schema import SCHEMAS, TABLES, Table

_SQL_TYPES = {
    "string": "VARCHAR",
    "list<item: string>": "VARCHAR[]",
    "int32": "INTEGER",
    "int64": "BIGINT",
    "bool": "BOOLEAN",
    "timestamp[us]": "TIMESTAMP",
}
_ID_DIGITS = 15  # hexadecimal, to fit a BIGINT


class DamageFound(ForensicsError):
    """A file that was listed as sound is not. A new listing leaves it out."""

    def __init__(self, damage: Damage) -> None:
        super().__init__(f"the store's file {damage}; ask again for an answer from the rest")


class Files:
    """Lists the store once, so that every scan sees the same files. A file's id changes if the file does."""

    def __init__(self, store: Store, cluster: str | None, inspector: Inspector, scratch: Path) -> None:
        self._store, self._inspector = store, inspector
        self.cluster = cluster
        listed = [inspector.files(table) for table in TABLES]
        self.damaged = [one for _, damaged in listed for one in damaged]
        self._gaps = [gaps_file(store, self.damaged, scratch)] if self.damaged else []
        self.by_id = {_id_of(file): file for file in chain(*(files for files, _ in listed), self._gaps)}
        self.opened: set[StoredFile] = set()  # those that SQL was given
        self.key = key_of(sorted(self.by_id))
        # GitHub's answers, and files imported without a name, belong to every cluster.
        self.in_cluster = f"coalesce(cluster = {literal(cluster)}, true)" if cluster else "true"

    def of_days(self, table: Table, first: date = date.min, last: date = date.max) -> list[int]:
        """The ids of those days' files, and of those whose rows have no time."""
        return [
            number
            for number, file in self.by_id.items()
            if file.name.table == table and (not file.day or first <= file.day <= last)
        ]

    def rows(self, connection: Connection, table: Table, ids: Iterable[int]) -> str:
        """A query for the cluster's rows in those files. It ends in a WHERE clause."""
        return f"FROM {self._source(connection, table, list(ids))} WHERE {self.in_cluster}"

    def numbered_rows(self, connection: Connection, table: Table, ids: Sequence[int]) -> str:
        """A query for every cluster's rows, each with its file's id as `file`, and once more as a whole as `stored`."""
        file = f"{literal_list(ids)}[file_index::BIGINT + 1]" if ids else "NULL"
        return (
            f"SELECT *, {file}::BIGINT AS file, row(*COLUMNS(*)) AS stored FROM {self._source(connection, table, ids)}"
        )

    def _source(self, connection: Connection, table: Table, ids: Sequence[int]) -> str:
        files = [self.by_id[number] for number in ids]
        paths = self._store.duckdb_paths(connection, files)
        new = set(files).difference(self.opened, self._gaps)
        if damaged := self._inspector.check(new, fetch=partial(self._store.fetch_for, connection)):
            raise DamageFound(damaged[0])
        self.opened |= new
        if paths:
            return f"read_parquet({literal_list(paths)}, hive_partitioning = false)"
        nulls = ", ".join(f'NULL::{_SQL_TYPES[str(field.type)]} AS "{field.name}"' for field in SCHEMAS[table])
        return f"(SELECT {nulls} LIMIT 0)"


def _id_of(file: StoredFile) -> int:
    return int(key_of(str(file.name), file.size, file.modified)[:_ID_DIGITS], 16)
