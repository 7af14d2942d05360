"""Tells a binary file by what parsing made of it, so that a log with some damage in it still loads."""

import polars as pl

from forensics.parsers.batch import Piece

_UNPRINTABLE = r"[[\p{C}\x{FFFD}]--[\s\x1b]]"
_GARBLED_SHARE = 1 / 8  # of the characters
_STRAY_CHARACTERS = 3


def garbled_captures(logs: pl.DataFrame, pieces: list[Piece]) -> list[str]:
    """The files whose first page gave no record, much that is unprintable, and more such lines than known ones."""
    unproven = [one.capture for one in pieces if one.page.first_line == 1 and not one.records.shapes]
    if not unproven:
        return []
    is_known = pl.col("format").is_not_null()
    unprintable = pl.when(~is_known).then("text").str.count_matches(_UNPRINTABLE)
    counts = (
        logs.select("capture", "format", "text")
        .filter(pl.col("capture").is_in(unproven))
        .with_columns(unprintable=unprintable, size=pl.col("text").str.len_chars())
        .group_by("capture")
        .agg(pl.sum("unprintable", "size"), garbled=(pl.col("unprintable") > 0).sum(), known=is_known.sum())
    )
    return counts.filter(
        pl.col("unprintable") > pl.max_horizontal(pl.col("size") * _GARBLED_SHARE, _STRAY_CHARACTERS),
        pl.col("garbled") > pl.col("known"),
    )["capture"].to_list()
