"""Tells a binary file by what parsing made of it, so that a log with some damage in it still loads."""

import polars as pl

from forensics.parsers.batch import Piece

_UNPRINTABLE = r"[[\p{C}\x{FFFD}]--[\s\x1b]]"
_GARBLED_SHARE = 1 / 8  # of the characters
_STRAY_CHARACTERS = 3
_FEW_LINES = 3
_SHORTEST_CLEAN_LINE = 8  # noise has shorter ones by chance


def garbled_captures(logs: pl.DataFrame, pieces: list[Piece]) -> list[str]:
    """The files whose first page gave no record, much that is unprintable, and hardly a line of a log."""
    unproven = [one.capture for one in pieces if one.page.first_line == 1 and not one.records.shapes]
    if not unproven:
        return []
    is_known, is_garbled = pl.col("format").is_not_null(), pl.col("unprintable") > 0
    rows = logs.select("capture", "line", "format", "text").filter(pl.col("capture").is_in(unproven))
    unknown_text = pl.when(~is_known).then("text").str.replace_all(r"\x00+", "\0")  # a hole is one fault, however long
    counts = (
        rows.with_columns(unknown_text=unknown_text)
        .with_columns(
            unprintable=pl.col("unknown_text").str.count_matches(_UNPRINTABLE),
            size=pl.coalesce("unknown_text", "text").str.len_chars(),
        )
        .group_by("capture")
        .agg(
            pl.sum("unprintable", "size"),
            garbled=is_garbled.sum(),
            known=is_known.sum(),
            clean=(~is_garbled & (pl.col("size") >= _SHORTEST_CLEAN_LINE)).sum(),
            opens_garbled=(is_garbled & (pl.col("line") <= _FEW_LINES)).any(),
        )
    )
    unprintable, garbled, known, clean = map(pl.col, ("unprintable", "garbled", "known", "clean"))
    size = pl.col("size")
    is_noisy = (unprintable > pl.max_horizontal(size * _GARBLED_SHARE, _STRAY_CHARACTERS)) | (unprintable == size)
    # A program or a PDF has clean lines too, but behind a binary header, and among many more that are not.
    is_plain_log = (clean > _FEW_LINES) & (~pl.col("opens_garbled") | (clean > garbled))
    return counts.filter(is_noisy, garbled > known, known <= _FEW_LINES, ~is_plain_log)["capture"].to_list()
