"""Appends rows to a store. Writers never touch each other's files, so any number can share one."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from forensics.store.folder import Folder
from forensics.store.layout import FileName
from forensics.store.location import Store
from forensics.store.schema import DAY_COLUMN, TABLES, Table, conform
from forensics.store.sealing import FULL_BYTES, Sealer

_EPOCH = date(1970, 1, 1).toordinal()


class Writer:
    """Raises ForensicsError at once if the store is read-only or of a newer format."""

    def __init__(self, store: Store) -> None:
        self._folder = _open_folder(store)
        self._sealer = Sealer(self._folder)
        self._id = os.urandom(6).hex()
        self._numbers: Counter[tuple[Table, date | None]] = Counter()
        self._pending: dict[Table, dict[date | None, list[pa.Table]]] = {table: {} for table in TABLES}
        self._sizes: Counter[tuple[Table, date | None]] = Counter()
        self._lock = threading.Lock()
        self._closed = False

    def add(self, table: Table, rows: pa.Table) -> None:
        """Holds the rows until the next flush, or until there are enough for a full file."""
        with self._lock:
            for day, part in _by_day(conform(table, rows), DAY_COLUMN[table]):
                self._pending[table].setdefault(day, []).append(part)
                self._sizes[table, day] += part.nbytes
            while self._sizes.total() >= FULL_BYTES:
                largest_table, day = max(self._sizes, key=self._sizes.__getitem__)
                if largest_table == "coverage":
                    self._write_all()
                else:
                    self._write(largest_table, day)

    def flush(self) -> None:
        """Makes every added row durable and visible, coverage last. Rows that could not be written stay held."""
        with self._lock:
            self._write_all()
        self._folder.settle()

    @property
    def spooled_rows(self) -> int:
        return getattr(self._folder, "unsent_rows", 0)  # only a bucket's folder has any

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
            try:
                self._write_all()
            finally:
                self._sealer.close()
                self._folder.close()

    def _write_all(self) -> None:
        for table in TABLES:
            for day in list(self._pending[table]):
                self._write(table, day)

    def _write(self, table: Table, day: date | None) -> None:
        number = self._numbers[table, day] + 1
        name = FileName(table, day, self._id, number, number)
        self._folder.publish(table, name, [pa.concat_tables(self._pending[table][day])])
        self._numbers[table, day] = number
        del self._pending[table][day]
        size = self._sizes.pop((table, day))
        self._sealer.track(table, name, size, full=size >= FULL_BYTES // 2)


def _open_folder(store: Store) -> Folder:
    if store.remote:
        from forensics.store.spool import Spool

        return Spool(store)
    store.check_format()
    return Folder(Path(store.root))


def _by_day(rows: pa.Table, column: str) -> Iterator[tuple[date | None, pa.Table]]:
    days = rows[column].cast(pa.date32()).cast(pa.int32())
    distinct = pc.unique(days).to_pylist()
    for number in distinct:
        # A garbled stamp can lie outside the years that a folder's name can spell.
        day = date.fromordinal(_EPOCH + number) if number is not None and _is_date(_EPOCH + number) else None
        if len(distinct) == 1:
            yield day, rows
        else:
            yield day, rows.filter(pc.is_null(days) if number is None else pc.equal(days, number))


def _is_date(ordinal: int) -> bool:
    return date.min.toordinal() <= ordinal <= date.max.toordinal()
