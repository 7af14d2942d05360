"""Finds the documents and tables among a page's lines. What they leave is log lines."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import polars as pl

from forensics.parsers.base.limits import Refusal
from forensics.parsers.base.page import Page
from forensics.parsers.kubectl import describe, tables
from forensics.parsers.platforms import csv_export
from forensics.parsers.rows.records import Records
from forensics.parsers.rows.value_tails import without_value_tails
from forensics.parsers.structured import json_text, yaml_text

_MOST_REFUSALS = 10


class BlockFormat(NamedTuple):
    """`read` takes the index of a line that matches `start`, and returns the index after what it understood."""

    start: str
    read: Callable[[Page, int, Records], int]


BLOCK_FORMATS = {
    "json": BlockFormat(json_text.START, json_text.read),
    "yaml": BlockFormat(yaml_text.START, yaml_text.read),
    "describe": BlockFormat(describe.START, describe.read),
    "table": BlockFormat(tables.START, tables.read),
    "csv": BlockFormat(csv_export.START, csv_export.read),
}


def find_starts(lines: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """The rows at which a block may start, each with the names of the formats to try."""
    starts = {name: f"^(?:{BLOCK_FORMATS[name].start})" for name in names}
    text = pl.col("text")
    rows = lines.filter(text.str.contains("|".join(starts.values()))) if starts else lines.clear()
    if rows.is_empty():
        return rows.with_columns(formats=pl.lit([], pl.List(pl.String)))
    tried = [pl.when(text.str.contains(start)).then(pl.lit(name)) for name, start in starts.items()]
    return rows.with_columns(formats=pl.concat_list(tried).list.drop_nulls())


def read_blocks(page: Page, starts: Iterable[tuple[int, list[str]]], records: Records) -> list[range]:
    """Takes (line number, formats to try), and returns the numbers of the lines that were used."""
    used: list[range] = []
    page = without_value_tails(page)
    end = 0
    for line, names in starts:
        start = line - page.first_line
        for name in names:
            if start >= end and (end := max(end, _read(name, page, start, records))) > start:
                used.append(range(line, page.first_line + end))
    return used


def _read(name: str, page: Page, start: int, records: Records) -> int:
    """A refused block stays log lines. Each of its inner lines may start another, so a page gets only a few tries."""
    try:
        return BLOCK_FORMATS[name].read(page, start, records) if len(records.refusals) < _MOST_REFUSALS else start
    except Refusal as refusal:
        records.refusals.append(f"{refusal} at line {page.first_line + start:,}, and is stored as plain lines")
        return start
