"""How rows are laid out in a file, so that a query can skip most row groups by their statistics."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from forensics.store.checksum import SummingSink
from forensics.store.schema import DAY_COLUMN, FORMAT_KEY, FORMAT_VERSION, SCHEMAS, Table

_GROUP_ROWS: dict[Table, int] = {"logs": 50_000, "events": 20_000, "objects": 3_000, "jobs": 20_000, "coverage": 50_000}
_GROUP_BYTES = 24 << 20
_NOTABLE_LEVELS = ["WARN", "ERROR", "FATAL"]
_BULKY_KINDS = ["Pod", "EphemeralRunner", "EphemeralRunnerSet"]
_FREE_TEXT = {"text", "body", "url"}


def write(sink: BinaryIO, table: Table, batches: Iterable[pa.Table]) -> None:
    """Streams batches into one file, holding about one row group of each lane in memory."""
    schema = SCHEMAS[table]
    rising = [field.name for field in schema if field.name == "line" or pa.types.is_timestamp(field.type)]
    summing = SummingSink(sink)
    with pq.ParquetWriter(
        summing,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=[name for name in schema.names if name not in {*rising, *_FREE_TEXT}],
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        write_statistics=[name for name in schema.names if name not in {"message", *_FREE_TEXT}],
        max_rows_per_page=2 * _GROUP_ROWS[table],
        store_schema=False,
    ) as writer:
        writer.add_key_value_metadata({FORMAT_KEY: str(FORMAT_VERSION)})
        for group in _row_groups(table, batches):
            writer.write_table(group)
            del group  # or it stays in memory while the next one is gathered
        writer.add_key_value_metadata(summing.begin_footer())
    summing.finish()


def bounds(footer: pq.FileMetaData, column: str) -> list[datetime]:
    """The least and greatest value of each row group."""
    index = footer.schema.names.index(column)
    groups = [footer.row_group(group).column(index).statistics for group in range(footer.num_row_groups)]
    return [bound for group in groups if group and group.has_min_max for bound in (group.min, group.max)]


def read(path: str) -> Iterator[pa.Table]:
    """One local file's rows, a row group at a time."""
    with pq.ParquetFile(path) as file:
        for index in range(file.num_row_groups):
            yield file.read_row_group(index, use_threads=False)


class _Lane:
    """Rows on their way to becoming row groups."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._parts: list[pa.Table] = []
        self._rows = self._size = 0

    def add(self, rows: pa.Table) -> Iterator[pa.Table]:
        self._parts.append(rows)
        self._rows += len(rows)
        self._size += rows.nbytes
        if self._rows >= _GROUP_ROWS[self._table] or self._size >= _GROUP_BYTES:
            yield from self.drain()

    def drain(self) -> Iterator[pa.Table]:
        """Equal row groups in time order."""
        if not self._rows:
            return
        rows = pa.concat_tables(self._parts)
        self._parts, self._rows, self._size = [], 0, 0
        times = rows[DAY_COLUMN[self._table]]
        if pc.any(pc.less(times[1:], times[:-1])).as_py():
            rows = rows.take(pc.sort_indices(times))
        groups = max(1, len(rows) // _GROUP_ROWS[self._table])
        length = -(-len(rows) // groups)
        for start in range(0, len(rows), length):
            yield rows.slice(start, length)


def _row_groups(table: Table, batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    common, rare = _Lane(table), _Lane(table)
    for rows in batches:
        is_rare = _is_rare(table, rows)
        if is_rare is not None and pc.any(is_rare).as_py():
            yield from rare.add(rows.filter(is_rare))
            rows = rows.filter(pc.invert(is_rare))
        yield from common.add(rows)
    yield from common.drain()
    yield from rare.drain()


def _is_rare(table: Table, rows: pa.Table) -> pa.ChunkedArray | None:
    """The rows that queries look for over many days."""
    if table == "logs":
        return pc.or_(pc.is_in(rows["level"], pa.array(_NOTABLE_LEVELS)), pc.is_valid(rows["run_id"]))
    if table == "objects":
        return pc.invert(pc.is_in(rows["kind"], pa.array(_BULKY_KINDS)))
    return None
