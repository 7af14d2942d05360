"""How rows are laid out in a file, so that a query can skip most row groups by their statistics."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from forensics.store.schema import DAY_COLUMN, FORMAT_KEY, FORMAT_VERSION, SCHEMAS, Table

_GROUP_ROWS: dict[Table, int] = {"logs": 80_000, "events": 20_000, "objects": 4_000, "jobs": 20_000, "coverage": 50_000}
_GROUP_BYTES = 32 << 20
_WORTH_ARRANGING = 2_000  # fewer rows are read faster whole than in several groups
_NOTABLE_LEVELS = ["WARN", "ERROR", "FATAL"]
_BULKY_KINDS = ["Pod", "EphemeralRunner", "EphemeralRunnerSet"]
_FREE_TEXT = {"text", "body", "url"}


def write(sink: BinaryIO, table: Table, batches: Iterable[pa.Table]) -> None:
    """Streams batches into one file, holding about one row group of each lane in memory."""
    schema = SCHEMAS[table]
    rising = [field.name for field in schema if field.name == "line" or pa.types.is_timestamp(field.type)]
    with pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=[name for name in schema.names if name not in {*rising, *_FREE_TEXT}],
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        write_statistics=[name for name in schema.names if name not in {"message", *_FREE_TEXT}],
        max_rows_per_page=_GROUP_ROWS[table],
        store_schema=False,
    ) as writer:
        writer.add_key_value_metadata({FORMAT_KEY: str(FORMAT_VERSION)})
        for group in _row_groups(table, batches):
            writer.write_table(group)


def read(path: str) -> Iterator[pa.Table]:
    """One local file's rows, a row group at a time."""
    with pq.ParquetFile(path) as file:
        for index in range(file.num_row_groups):
            yield file.read_row_group(index, use_threads=False)


def _row_groups(table: Table, batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    held: list[pa.Table] = []
    rows = size = 0
    rare: list[pa.Table] = []
    for batch in batches:
        held.append(batch)
        rows, size = rows + len(batch), size + batch.nbytes
        if rows < _GROUP_ROWS[table] and size < _GROUP_BYTES:
            continue
        yield from _cut(table, _set_aside(table, held, rare))
        held, rows, size = [], 0, 0
        if sum(map(len, rare)) >= _GROUP_ROWS[table] or sum(part.nbytes for part in rare) >= _GROUP_BYTES:
            yield from _cut(table, pa.concat_tables(rare))
            rare = []
    if held:
        is_tiny_file = rows < _WORTH_ARRANGING and size < _GROUP_BYTES // 32 and not rare
        yield from [pa.concat_tables(held)] if is_tiny_file else _cut(table, _set_aside(table, held, rare))
    if rare:
        yield from _cut(table, pa.concat_tables(rare))


def _set_aside(table: Table, batches: list[pa.Table], rare: list[pa.Table]) -> pa.Table:
    """Moves to `rare` the rows that queries look for over many days, and returns the rest."""
    rows = pa.concat_tables(batches)
    if table == "logs":
        is_rare = pc.or_(pc.is_in(rows["level"], pa.array(_NOTABLE_LEVELS)), pc.is_valid(rows["run_id"]))
    elif table == "objects":
        is_rare = pc.invert(pc.is_in(rows["kind"], pa.array(_BULKY_KINDS)))
    else:
        return rows
    if not pc.any(is_rare).as_py():
        return rows
    rare.append(rows.filter(is_rare))
    return rows.filter(pc.invert(is_rare))


def _cut(table: Table, rows: pa.Table) -> Iterator[pa.Table]:
    """Equal row groups in time order."""
    if not len(rows):
        return
    times = rows[DAY_COLUMN[table]]
    if pc.any(pc.less(times[1:], times[:-1])).as_py():
        rows = rows.take(pc.sort_indices(times))
    groups = max(1, round(len(rows) / _GROUP_ROWS[table]))
    length = -(-len(rows) // groups)
    for start in range(0, len(rows), length):
        yield rows.slice(start, length)
