"""Parses many pages as one frame, since each column expression has a fixed cost that a small file can't repay."""

from dataclasses import dataclass, field

import polars as pl

from forensics.parsers.base.layout import Identity
from forensics.parsers.base.page import Page
from forensics.parsers.blocks import BLOCK_FORMATS, find_starts, read_blocks
from forensics.parsers.formats.lines import RECORD_START, STREAM
from forensics.parsers.platforms import shipped
from forensics.parsers.rows.records import Entry, Records
from forensics.parsers.structured import values_file
from forensics.parsers.unwrapping import pastes
from forensics.parsers.unwrapping.logs import IDENTITY_COLUMNS, WRAPPED_COLUMNS, parse_unwrapped, unwrap

_ENTRY_COLUMNS = {name: WRAPPED_COLUMNS[name] for name in Entry._fields}
_STATED = pl.col("format").is_not_null() & (pl.col("format") != "continuation")
_CARRIED_FROM = 2000  # last lines of a page


@dataclass
class Piece:
    """A page of one capture. Parsing fills in `records`."""

    capture: str
    identity: Identity
    page: Page
    records: Records = field(default_factory=Records)


class BatchParser:
    def __init__(self, as_format: str | None = None) -> None:
        self._as_format = as_format
        self._block_formats = [name for name in BLOCK_FORMATS if as_format in (None, name)]
        # Each stream's last record, from which the next page's stack traces and undated lines take their time.
        self._carried = pl.DataFrame(schema=WRAPPED_COLUMNS)

    def parse(self, pieces: list[Piece]) -> pl.DataFrame:
        """The log rows of pieces from different captures. Objects, events and jobs go to each piece's records."""
        if self._as_format != "text":
            for piece in pieces:
                piece.page = pastes.without_frames(piece.page)
        rows = _widened(_physical_lines(pieces))
        rows = self._without_blocks(shipped.open_records(rows) if "json" in self._block_formats else rows, pieces)
        if self._as_format != "text":
            rows = pastes.mend(unwrap(_with_entries(rows, pieces), self._as_format == "stern"), _small(pieces))
        return self._parse_in_context(_with_identities(rows, pieces), pieces)

    def _without_blocks(self, lines: pl.DataFrame, pieces: list[Piece]) -> pl.DataFrame:
        starts = find_starts(
            lines.filter(~pl.col("bare"), pl.col("shape").is_null()), self._block_formats
        ).partition_by("capture", as_dict=True)
        used: list[range] = []
        offset = 0
        for piece in pieces:
            shift = offset - piece.page.first_line
            offset += piece.page.line_count
            spans = values_file.read(piece.page, piece.records) if "yaml" in self._block_formats else []
            if (piece.capture,) in starts:
                own = starts[piece.capture,].select("line", "formats").rows()
                left = [start for start in own if not any(start[0] in span for span in spans)] if spans else own
                spans += read_blocks(piece.page, left, piece.records)
            used += [range(span.start + shift, span.stop + shift) for span in spans]
        if not used:
            return lines
        spans_used = pl.DataFrame({"start": [span.start for span in used], "stop": [span.stop for span in used]})
        indexes = spans_used.select(pl.int_ranges("start", "stop").explode()).to_series()
        return lines.filter(~pl.int_range(pl.len()).is_in(indexes.implode()))

    def _parse_in_context(self, rows: pl.DataFrame, pieces: list[Piece]) -> pl.DataFrame:
        carried = self._carried.filter(pl.col("capture").is_in([p.capture for p in pieces if p.page.first_line > 1]))
        parsed = parse_unwrapped(rows, carried)
        if not pieces[-1].page.whole_file:
            recent = parsed.tail(_CARRIED_FROM).filter(_STATED).select(WRAPPED_COLUMNS.names())
            self._carried = recent.unique(STREAM, keep="last", maintain_order=True)
        return parsed


def _physical_lines(pieces: list[Piece]) -> pl.DataFrame:
    """`bare` marks the records with nothing in front: most of a large file, and no other pattern need see them."""
    texts = pl.concat([piece.page.column for piece in pieces]).alias("text")
    pages = pl.DataFrame(
        [(p.capture, p.page.first_line, p.page.line_count) for p in pieces], ["capture", "first", "count"], orient="row"
    )
    places = pages.select("capture", line=pl.int_ranges("first", pl.col("first") + pl.col("count"))).explode("line")
    return places.with_columns(texts, bare=texts.str.contains(f"^(?:{RECORD_START})"))


def _widened(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(
        pl.col(name) if name in rows.columns else pl.lit(False if name == "partial" else None, dtype).alias(name)
        for name, dtype in WRAPPED_COLUMNS.items()
    )


def _with_entries(rows: pl.DataFrame, pieces: list[Piece]) -> pl.DataFrame:
    entries = [(piece.capture, *entry) for piece in pieces for entry in piece.records.entries]
    if not entries:
        return rows
    opened = _widened(pl.DataFrame(entries, schema={"capture": pl.String, **_ENTRY_COLUMNS}, orient="row"))
    opened = opened.with_columns(bare=pl.col("text").str.contains(f"^(?:{RECORD_START})"))
    return pl.concat([rows, opened]).sort("capture", "line", maintain_order=True)


def _with_identities(rows: pl.DataFrame, pieces: list[Piece]) -> pl.DataFrame:
    """The path speaks for the rows whose wrapper named no other pod."""
    known = [{**piece.identity, "capture": piece.capture} for piece in pieces if piece.identity]
    if not known:
        return rows
    by_path = pl.DataFrame(known, schema={"capture": pl.String, **IDENTITY_COLUMNS})
    rows = rows.join(by_path, on="capture", how="left", suffix="_by_path", maintain_order="left")
    agrees = pl.col("pod").is_null() | (pl.col("pod") == pl.col("pod_by_path"))
    filled = (pl.coalesce(name, pl.when(agrees).then(f"{name}_by_path")) for name in IDENTITY_COLUMNS)
    return rows.with_columns(filled).select(WRAPPED_COLUMNS.names())


def _small(pieces: list[Piece]) -> list[str]:
    return [piece.capture for piece in pieces if piece.page.whole_file]
