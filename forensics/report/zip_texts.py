"""Everything that can be read out of a finished zip, a batch at a time."""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

import polars as pl
import pyarrow.parquet as pq

from forensics.report.scratch import BATCH_ROWS

_BATCH_CHARACTERS = 4 * 1024 * 1024
_MARKDOWN_ESCAPE = re.compile(r"\\([_*\[\]()<>#|~&!.@+-])")


class Texts(NamedTuple):
    member: str
    column: str | None  # of a Parquet file
    values: pl.Series


def texts_in(path: Path, folder: str = "") -> Iterator[Texts]:
    with zipfile.ZipFile(path) as archive:
        for member in (name for name in archive.namelist() if name.startswith(folder)):
            yield Texts(member, None, pl.Series([member]))
            with archive.open(member) as file:
                yield from _columns(member, file) if member.endswith(".parquet") else _lines(member, file)


def values_of(column: pl.Series) -> pl.Series:
    """The distinct texts in a column of any type."""
    values = column.explode() if column.dtype == pl.List else column
    return values.drop_nulls().unique(maintain_order=True) if values.dtype == pl.String else pl.Series(dtype=pl.String)


def _columns(member: str, file: IO[bytes]) -> Iterator[Texts]:
    for batch in pq.ParquetFile(io.BytesIO(file.read())).iter_batches(BATCH_ROWS, use_threads=False):
        yield from (Texts(member, column.name, values_of(column)) for column in pl.DataFrame(batch))


def _lines(member: str, file: IO[bytes]) -> Iterator[Texts]:
    reader = io.TextIOWrapper(file, "utf-8")
    while lines := reader.readlines(_BATCH_CHARACTERS):
        if member.endswith((".md", ".html")):
            lines = [html.unescape(_MARKDOWN_ESCAPE.sub(r"\1", line)) for line in lines]
        yield Texts(member, None, pl.Series(lines, dtype=pl.String))
