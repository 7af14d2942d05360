"""Appends rows to a store."""

import uuid
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from forensics.store.location import Store
from forensics.store.schema import TABLES, Table, conform


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._pending: dict[Table, list[pa.Table]] = {table: [] for table in TABLES}

    def add(self, table: Table, rows: pa.Table) -> None:
        self._pending[table].append(conform(table, rows))

    def flush(self) -> None:
        """Makes every added row durable and visible, coverage last."""
        for table, batches in self._pending.items():
            if batches:
                folder = Path(self._store.root, table, "day=unknown")
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / f"{uuid.uuid4().hex}.tmp"
                pq.write_table(pa.concat_tables(batches), path, compression="zstd")
                path.rename(path.with_suffix(".parquet"))
                batches.clear()

    def close(self) -> None:
        self.flush()
