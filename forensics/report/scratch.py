"""Rows in temporary files, and SQL from such files to another, so that only one batch is ever in Python's hands."""

import glob
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from forensics.analysis.sql.engine import Engine, Parameters
from forensics.errors import ForensicsError
from forensics.queries import read_query
from forensics.store.interruption import interruptible

BATCH_ROWS = 8192
# Beyond its limit DuckDB spills to disk. It cannot spill the rows in hand, so only huge lines need the later limits.
MEMORY_LIMITS = ("300MB", "1GB", "4GB")
_SETTINGS = {
    "threads": 1,  # each would need buffers of its own within the limit
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}


@dataclass(frozen=True)
class Rows:
    """Parquet files, whose rows each have a `row_id` that rises in the order in which they were first kept."""

    paths: tuple[Path, ...] = ()
    count: int = 0

    def __add__(self, other: "Rows") -> "Rows":
        return Rows(self.paths + other.paths, self.count + other.count)

    @property
    def schema(self) -> pl.Schema:
        return pl.DataFrame(pq.read_schema(self.paths[0]).empty_table()).schema

    def batches(self, *columns: str) -> Iterator[pl.DataFrame]:
        """With no columns named, all of them."""
        for path in self.paths:
            with pq.ParquetFile(path) as file:
                for group in range(file.num_row_groups):
                    yield pl.DataFrame(file.read_row_group(group, list(columns) or None, use_threads=False))

    def dicts(self) -> Iterator[dict[str, Any]]:
        for batch in self.batches():
            yield from batch.iter_rows(named=True)


class Scratch:
    def __init__(self, folder: Path, batch_rows: int) -> None:
        self.folder = folder
        self.batch_rows = batch_rows
        self._files = 0
        self._rows = 0

    def keep(self, result: duckdb.DuckDBPyRelation) -> Rows:
        reader = result.to_arrow_reader(self.batch_rows)
        return self._write_numbered(reader.schema, (pa.Table.from_batches([batch]) for batch in reader))

    def keep_table(self, rows: pa.Table) -> Rows:
        return self._write_numbered(rows.schema, [rows])

    def select(self, query: str, parameters: Parameters | None = None, **relations: Rows) -> Rows:
        """Runs a file of queries/report, which reads the relations by the names given here."""
        for limit in MEMORY_LIMITS:
            with suppress(duckdb.OutOfMemoryException), self._connection(limit, relations) as connection:
                return self.keep(connection.sql(read_query(query, "report"), params=parameters))
        raise ForensicsError("these lines are too long for a report; name a run, --scale-set or --since")

    def map(self, rows: Rows, change: Callable[[pl.DataFrame], pl.DataFrame]) -> Rows:
        """Changes or removes rows, a batch at a time and in order. The columns stay."""
        schema = pq.read_schema(rows.paths[0])
        return self._write(schema, (change(batch).to_arrow().cast(schema) for batch in rows.batches()))

    @contextmanager
    def _connection(self, limit: str, relations: dict[str, Rows]) -> Iterator[duckdb.DuckDBPyConnection]:
        settings: dict[str, Any] = {**_SETTINGS, "memory_limit": limit, "temp_directory": str(self.folder / "spill")}
        with interruptible(duckdb.connect(config=settings)) as connection:
            connection.execute("SET enable_progress_bar = false")
            for name, rows in relations.items():
                paths = [glob.escape(str(path)) for path in rows.paths]
                connection.read_parquet(paths, union_by_name=True, hive_partitioning=False).create_view(name)
            yield connection

    def _write_numbered(self, schema: pa.Schema, batches: Iterable[pa.Table]) -> Rows:
        if "row_id" in schema.names:
            return self._write(schema, batches)
        return self._write(schema.append(pa.field("row_id", pa.int64())), map(self._numbered, batches))

    def _numbered(self, batch: pa.Table) -> pa.Table:
        first, self._rows = self._rows, self._rows + len(batch)
        return batch.append_column("row_id", pa.arange(first, self._rows))

    def _write(self, schema: pa.Schema, batches: Iterable[pa.Table]) -> Rows:
        self._files += 1
        path, count = self.folder / f"{self._files}.parquet", 0
        with pq.ParquetWriter(path, schema, compression="zstd", compression_level=1, write_statistics=False) as writer:
            for batch in filter(len, batches):
                writer.write_table(batch)
                count += len(batch)
        return Rows((path,), count)


def relation(part: Engine, sql: str, parameters: Parameters | None = None) -> duckdb.DuckDBPyRelation:
    """A query on a part of a case, whose rows can be read in column batches."""
    part.query(f"FROM (\n{sql}\n) LIMIT 0", parameters)  # builds the relations that it names
    return part.connection.sql(sql, params=parameters)


@contextmanager
def scratch_space(batch_rows: int = BATCH_ROWS) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="forensics-report-") as folder:
        yield Scratch(Path(folder), batch_rows)


@contextmanager
def using_temporary_files() -> Iterator[None]:
    """Turns a full disk into one line for the user."""
    try:
        yield
    except (OSError, duckdb.IOException) as error:
        reason = str(error).splitlines()[0]
        raise ForensicsError(
            f"cannot build the report in {tempfile.gettempdir()}: {reason}; free some space there, or set TMPDIR"
        ) from error
