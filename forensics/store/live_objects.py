"""Finds the old rows that pruning must keep: the only copy of each live object."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

import pyarrow as pa

from forensics.errors import ForensicsError
from forensics.queries import read_query
from forensics.store.layout import FileName
from forensics.store.location import Store, StoredFile


@dataclass(frozen=True)
class OnlyCopies:
    rows: pa.Table
    files: frozenset[FileName | None]  # those that hold them
    are_all: bool  # the old files hold nothing else


NONE_KEPT = OnlyCopies(pa.table({}), frozenset(), are_all=True)


def only_copies(store: Store, old: list[StoredFile], everything: list[StoredFile], now: datetime) -> OnlyCopies:
    if not old:
        return NONE_KEPT
    import duckdb

    from forensics.store.connection import confined

    try:
        # It runs inside a collector, so it keeps to one thread and little memory.
        with (
            _spill_folder() as spill,
            confined(store.places(everything), {"memory_limit": "200MB", "threads": 1, "temp_directory": spill}) as db,
        ):
            paths = {"everything": store.duckdb_paths(db, everything), "expired": store.duckdb_paths(db, old)}
            rows = db.sql(read_query("only_copies", "retention"), params={**paths, "now": now}).to_arrow_table()
            counting = "SELECT count(*) FROM read_parquet(?, hive_partitioning = false)"
            ((old_rows,),) = db.execute(counting, [paths["expired"]]).fetchall()
    except duckdb.Error as error:
        reason = " ".join(str(error).split())[:300]
        raise ForensicsError(f"cannot read the store's objects, so nothing was pruned: {reason}; try again") from error
    files = frozenset(map(FileName.parse, rows["filename"].unique().to_pylist()))
    return OnlyCopies(rows.drop_columns("filename"), files, are_all=old_rows == len(rows))


@contextmanager
def _spill_folder() -> Iterator[str]:
    """No folder, if the disk is too full for one: most stores need none."""
    try:
        folder = tempfile.mkdtemp(prefix="forensics-")
    except OSError:
        folder = ""
    try:
        yield folder
    finally:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
