"""The one way into a store: every row is redacted here before it is written."""

from collections.abc import Sequence
from types import TracebackType
from typing import Self

import polars as pl

from forensics.redaction.frames import RowRedactor
from forensics.store.location import Store
from forensics.store.schema import Table
from forensics.store.writer import Writer


class Intake:
    def __init__(self, store: Store, *, cluster: str | None = None, redact: Sequence[str] = ()) -> None:
        self._writer = Writer(store)
        self._cluster = cluster
        self._redact = RowRedactor(redact)

    def add(self, table: Table, rows: pl.DataFrame) -> None:
        """Takes any subset of the table's columns, with each capture's rows in order."""
        if rows.is_empty():
            return
        if "cluster" not in rows.columns:
            rows = rows.with_columns(cluster=pl.lit(self._cluster, pl.String))
        self._writer.add(table, self._redact(rows).to_arrow())

    def flush(self) -> None:
        self._writer.flush()

    @property
    def spooled_rows(self) -> int:
        """The rows that are safe on local disk and wait for the bucket. Any thread may ask."""
        return self._writer.spooled_rows

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._writer.close()
