"""Gathers pages into batches, parses them, and hands the rows and their coverage to the store."""

import re
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from typing import Any

import polars as pl

from forensics.importer.garbage import garbled_captures
from forensics.importer.results import FileResult
from forensics.intake import Intake
from forensics.parsers.base.page import PAGE_CHARACTERS
from forensics.parsers.base.stamps import TIME
from forensics.parsers.batch import BatchParser, Piece
from forensics.parsers.rows.github import JOB_COLUMNS
from forensics.parsers.rows.job_lines import JOB_LINE_COLUMNS
from forensics.parsers.rows.kubernetes import EVENT_COLUMNS, OBJECT_COLUMNS
from forensics.parsers.structured.unread_settings import why_unread
from forensics.parsers.unwrapping.logs import IDENTITY_COLUMNS
from forensics.store.schema import SCHEMAS, Table

_RECORD_TABLES: dict[Table, pl.Schema] = {"objects": OBJECT_COLUMNS, "events": EVENT_COLUMNS, "jobs": JOB_COLUMNS}
_STREAM = {"capture": pl.String, "source": pl.String, **IDENTITY_COLUMNS}
_MOST_UNWRITTEN = 4  # batches: enough for parsing to go on while the store writes a file
_SPANS = pl.Schema({**_STREAM, "since": TIME, "until": TIME})
_LOG_COLUMNS = [name for name in SCHEMAS["logs"].names if name != "cluster"]
_ANCHOR = re.compile(r"&(?<=[\s\[,]&)[\w-]+\s")  # with YAML's aliases, a short page may give a batch's worth of rows


class Loader:
    def __init__(self, intake: Intake, as_format: str | None) -> None:
        self._intake = intake
        self._parser = BatchParser(as_format)
        self._pending: dict[str, tuple[Piece, FileResult]] = {}
        self._pending_size = 0
        self._spans: list[tuple[Any, ...]] = []
        # Redacting and writing one batch overlaps with parsing the next.
        self._writing = ThreadPoolExecutor(1)
        self._unwritten: deque[Future[None]] = deque()

    def add_page(self, piece: Piece, result: FileResult) -> None:
        if piece.capture in self._pending:
            self._parse_pending()
        self._pending[piece.capture] = (piece, result)
        self._pending_size += len(piece.page.text)
        if self._pending_size >= PAGE_CHARACTERS or not piece.page.whole_file or _ANCHOR.search(piece.page.text):
            self._parse_pending()

    def add_rows(self, table: Table, rows: pl.DataFrame) -> None:
        self._unwritten.append(self._writing.submit(self._intake.add, table, rows))
        self._wait(until_left=_MOST_UNWRITTEN)

    def finish(self) -> None:
        self._parse_pending()
        spans = pl.DataFrame(self._spans, schema=_SPANS, orient="row")
        covered = spans.group_by(*_STREAM, maintain_order=True).agg(pl.min("since"), pl.max("until"))
        self.add_rows("coverage", covered.with_columns(kind=pl.lit("file"), gap=False))
        self._wait(until_left=0)

    def close(self) -> None:
        self._writing.shutdown(cancel_futures=True)

    def _wait(self, until_left: int) -> None:
        while len(self._unwritten) > until_left:
            self._unwritten.popleft().result()

    def _parse_pending(self) -> None:
        pending, self._pending, self._pending_size = self._pending, {}, 0
        if not pending:
            return
        pieces = [piece for piece, _ in pending.values()]
        logs = self._parser.parse(pieces)
        for capture in garbled_captures(logs, pieces):
            pending.pop(capture)[1].is_binary = True
            logs = logs.filter(pl.col("capture") != capture)
        results = {capture: result for capture, (_, result) in pending.items()}
        sources = {capture: result.source for capture, result in results.items()}
        logs = logs.with_columns(source=pl.col("capture").replace_strict(sources, return_dtype=pl.String))
        self.add_rows("logs", logs.select(_LOG_COLUMNS))
        self._count_logs(logs, results)
        for piece, result in pending.values():
            self._count_records(piece, result)
        for table, columns in _RECORD_TABLES.items():
            self._add_records(table, columns, table, pending.values())
        self._add_records("logs", JOB_LINE_COLUMNS, "job_lines", pending.values())

    def _add_records(
        self, table: Table, columns: pl.Schema, kind: str, pages: Iterable[tuple[Piece, FileResult]]
    ) -> None:
        rows = [
            {**row, "capture": piece.capture, "source": result.source}
            for piece, result in pages
            for row in getattr(piece.records, kind)
        ]
        if rows:
            self.add_rows(table, pl.DataFrame(rows, schema=columns))

    def _count_logs(self, logs: pl.DataFrame, results: dict[str, FileResult]) -> None:
        keys = [name for name in (*IDENTITY_COLUMNS, "shape", "format") if logs[name].null_count() < len(logs)]
        groups = logs.group_by("capture", *keys).agg(pl.len(), since=pl.min("time"), until=pl.max("time"))
        for group in groups.to_dicts():
            result = results[group["capture"]]
            result.rows["logs"] += group["len"]
            if group.get("format") not in (None, "continuation"):
                result.formats[group["format"]] += group["len"]
            if group.get("shape"):
                result.shapes.add(group["shape"])
            self._cover(group, result, group["since"], group["until"])
        for capture, count in _plain_lines(logs).iter_rows():
            results[capture].plain_lines += count

    def _count_records(self, piece: Piece, result: FileResult) -> None:
        records = piece.records
        result.refusal = result.refusal or next(iter(records.refusals), None)
        result.unread_settings = why_unread(result.source, piece.page, records)
        result.shapes |= records.shapes
        result.left_out.update(records.left_out)
        result.rows += {table: len(getattr(records, table)) for table in _RECORD_TABLES}
        result.saw(*(job[key] for job in records.jobs for key in ("created_at", "started_at", "completed_at")))
        if records.objects or records.events or records.jobs:
            times = [row["time"] for row in (*records.objects, *records.events) if row["time"]]
            self._cover({"capture": piece.capture}, result, min(times, default=None), max(times, default=None))

    def _cover(
        self, stream: dict[str, Any], result: FileResult, since: datetime | None, until: datetime | None
    ) -> None:
        result.saw(since, until)
        self._spans.append((stream["capture"], result.source, *map(stream.get, IDENTITY_COLUMNS), since, until))


def _plain_lines(logs: pl.DataFrame) -> pl.DataFrame:
    """For each capture, how many of its physical lines are neither blank nor in a known format."""
    text = pl.col("text")
    plain = logs.select("capture", text).filter(logs["format"].is_null()).filter(text.str.contains(r"[^ \t]"))
    return plain.group_by("capture").agg((text.str.count_matches("\n", literal=True) + 1).sum())
