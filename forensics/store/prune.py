"""Retention: removes the files whose rows are all older than a cutoff."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from forensics.errors import ForensicsError
from forensics.queries import read_query
from forensics.store.cache import forget_before
from forensics.store.layout import UNFINISHED_SUFFIX, FileName, uncovered
from forensics.store.location import Store, StoredFile
from forensics.store.schema import DAY_COLUMN, TABLES, Table
from forensics.store.writer import Writer
from forensics.times import now

_ABANDONED = timedelta(hours=1)


@dataclass(frozen=True)
class Pruned:
    cutoff: datetime
    files: int
    size: int
    kept_objects: int  # older than the cutoff, but the only copy of a live object


def prune(store: Store, older_than: timedelta) -> Pruned:
    """Safe beside readers and writers, and to interrupt: what must stay is written anew before anything goes."""
    cutoff = now() - older_than
    store.check_format()
    with store.explaining("prune"):
        expired = {table: _expired(store, table, cutoff) for table in TABLES}
        only_copies = _only_copies(store, expired["objects"])
        if _row_count(store, expired["objects"], stop_after=len(only_copies)) == len(only_copies):
            expired["objects"] = []  # nothing but what an earlier run kept
        replaced = []
        if any(expired.values()):
            replaced = _carry_over(store, expired, only_copies, cutoff)
            forget_before(store, cutoff)  # first, since a second try would find nothing to prune and leave the cache
        # Coverage goes first, so that it never vouches for rows that are gone.
        sizes = _remove(store, "coverage", expired.pop("coverage") + replaced)
        sizes += [size for table, files in expired.items() for size in _remove(store, table, files)]
        if sizes:  # again, since a reader may have filled it meanwhile
            forget_before(store, cutoff)
    return Pruned(cutoff, len(sizes), sum(sizes), len(only_copies))


def _expired(store: Store, table: Table, cutoff: datetime) -> list[StoredFile]:
    written = {info.path: info.mtime for info in store.listing(table)}

    def is_expired(file: StoredFile) -> bool:
        if file.day is None:
            return file.path in written and bool(written[file.path] < cutoff.replace(tzinfo=UTC))
        if file.day < cutoff.date():
            return True
        return max(_bounds(store, file, DAY_COLUMN[table]), default=cutoff) < cutoff

    return [file for file in store.files(table, until=cutoff.date()) if is_expired(file)]


def _bounds(store: Store, file: StoredFile, column: str) -> list[datetime]:
    """The least and greatest value of each row group, from the file's footer."""
    try:
        footer = pq.read_metadata(file.path, filesystem=store.filesystem)
    except FileNotFoundError:
        return []
    index = footer.schema.names.index(column)
    groups = [footer.row_group(group).column(index).statistics for group in range(footer.num_row_groups)]
    return [bound for group in groups if group and group.has_min_max for bound in (group.min, group.max)]


def _row_count(store: Store, files: list[StoredFile], stop_after: int) -> int:
    count = 0
    for file in files:
        count += pq.read_metadata(file.path, filesystem=store.filesystem).num_rows
        if count > stop_after:
            break
    return count


def _only_copies(store: Store, expired: list[StoredFile]) -> pa.Table:
    if not expired:
        return pa.table({})
    import duckdb

    # It runs inside a collector, so it keeps to one thread and little memory.
    with (
        TemporaryDirectory(prefix="forensics-") as spill,
        duckdb.connect(config={"memory_limit": "200MB", "threads": 1, "temp_directory": spill}) as connection,
    ):
        paths = {
            "everything": store.duckdb_paths(connection, store.files("objects")),
            "expired": store.duckdb_paths(connection, expired),
        }
        try:
            return connection.sql(read_query("only_copies", "retention"), params=paths).to_arrow_table()
        except duckdb.Error as error:
            reason = " ".join(str(error).split())[:300]
            raise ForensicsError(
                f"cannot read the store's objects, so nothing was pruned: {reason}; try again"
            ) from error


def _carry_over(
    store: Store, expired: dict[Table, list[StoredFile]], only_copies: pa.Table, cutoff: datetime
) -> list[StoredFile]:
    """Rewrites the live objects, and the intervals that begin before the cutoff. Returns the latter's files."""
    straddling = [
        file
        for file in store.files("coverage", since=cutoff.date())
        if file not in expired["coverage"] and min(_bounds(store, file, "since"), default=cutoff) < cutoff
    ]
    writer = Writer(store)
    try:
        if expired["objects"]:
            writer.add("objects", only_copies)
        for file in straddling:
            with store.filesystem.open_input_file(file.path) as source:
                writer.add("coverage", _clipped(pq.ParquetFile(source).read(), cutoff))
    finally:
        writer.close()
    return straddling


def _clipped(coverage: pa.Table, cutoff: datetime) -> pa.Table:
    coverage = coverage.filter(pc.fill_null(pc.greater_equal(coverage["until"], cutoff), True))
    since = pc.max_element_wise(coverage["since"], pa.scalar(cutoff, coverage["since"].type), skip_nulls=False)
    return coverage.set_column(coverage.column_names.index("since"), "since", since)


def _remove(store: Store, table: Table, files: list[StoredFile]) -> list[int]:
    """Deletes the files and what crashed writers left behind, and returns their sizes."""
    listing = store.listing(table)
    named = {name: info for info in listing if (name := FileName.parse(info.path))}
    covered = named.keys() - uncovered(named)
    days = {file.day for file in files}
    stale = datetime.now(UTC) - _ABANDONED
    # Covered files go before those that cover them, or they would come back to life.
    doomed = [named[name] for name in covered if name.day in days or named[name].mtime < stale]
    doomed += [info for info in listing if _is_unfinished(info.base_name) and info.mtime < stale]
    doomed += [named[file.name] for file in files if file.name in named and file.name not in covered]
    for info in doomed:
        with suppress(FileNotFoundError):
            store.filesystem.delete_file(info.path)
    if not store.remote:
        for folder in {Path(file.path).parent for file in files if file.day and file.day < now().date()}:
            with suppress(OSError):
                folder.rmdir()
    return [info.size for info in doomed]


def _is_unfinished(name: str) -> bool:
    return name.startswith(".") and ".parquet." in name and name.endswith(UNFINISHED_SUFFIX)
