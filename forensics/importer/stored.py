"""Rows that are already in the store's format, as in a report."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from typing import IO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from forensics.errors import ForensicsError
from forensics.parsers.base.limits import MIB, Refusal
from forensics.store.schema import TABLES, Table, check_file_format, conform

PARQUET_MARK = b"PAR1"

_LAYOUT = re.compile(r"(?:^|[/!])([a-z]+)/day=[^/]+/[^/]+\.parquet$")


def table_at(path: str) -> Table | None:
    found = _LAYOUT.search(path)
    return next((table for table in TABLES if found and found[1] == table), None)


def without_report_pages(names: list[str]) -> list[str]:
    """A report holds its rows as Parquet, and a store nothing else of use. Their other files only repeat them."""
    stored = [name for name in names if table_at(name)]
    roots = tuple(name.rpartition(mark)[0] for name in names for mark in ("manifest.json", "FORMAT") if _is(name, mark))
    roots = tuple(root for root in roots if any(name.startswith(root) for name in stored))
    return [name for name in names if not name.startswith(roots) or table_at(name)]


def _is(name: str, base_name: str) -> bool:
    return name.rpartition("/")[2] == base_name


def read_stored_rows(table: Table, stream: IO[bytes]) -> Iterator[pl.DataFrame]:
    with tempfile.SpooledTemporaryFile(64 * MIB) as seekable:
        shutil.copyfileobj(stream, seekable)
        parquet = pq.ParquetFile(seekable)
        try:
            check_file_format(parquet.metadata.metadata, "it")
        except ForensicsError as error:
            raise Refusal(str(error)) from None
        for batch in parquet.iter_batches(batch_size=16384):
            yield pl.DataFrame(conform(table, pa.Table.from_batches([batch])))
