"""Reads every file behind the given paths, and says what became of each."""

import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

import polars as pl

from forensics.importer import archives
from forensics.importer.archives import DAMAGE, ArchiveRefusal, Budget
from forensics.importer.loader import Loader
from forensics.importer.results import FileResult
from forensics.importer.sources import Source, find_sources
from forensics.importer.stored import PARQUET_MARK, read_stored_rows, table_at
from forensics.intake import Intake
from forensics.parsers.base.layout import identity_of
from forensics.parsers.base.limits import Refusal
from forensics.parsers.base.paging import Pager
from forensics.parsers.batch import Piece
from forensics.parsers.blocks import BLOCK_FORMATS
from forensics.progress import working
from forensics.store.schema import Table


@dataclass(frozen=True)
class _StoredRows:
    table: Table
    rows: pl.DataFrame


_Content = Iterator[tuple[Piece | _StoredRows, FileResult]]


def import_paths(paths: list[str], intake: Intake, *, as_format: str | None = None) -> list[FileResult]:
    sources = find_sources(paths)
    size = None if "-" in paths else sum(source.size for source in sources)
    with working("Importing", total=size) as work, closing(Loader(intake, as_format)) as loader:
        reader = _Reader(work.advance)
        # The reader only yields, so that a failure of the store is never taken for a damaged file.
        for content, result in (item for source in sources for item in reader.read_given(source)):
            if isinstance(content, Piece):
                loader.add_page(content, result)
            else:
                loader.add_rows(content.table, content.rows)
        loader.finish()
    for result in reader.results:
        if as_format in BLOCK_FORMATS and result.lines and result.lines == result.rows["logs"] and not result.shapes:
            result.problems.append(f"it holds no {as_format}, and is stored as log lines; leave out --as")
    return reader.results


class _Reader:
    def __init__(self, advance: Callable[[int], None]) -> None:
        self.results: list[FileResult] = []
        self._advance = advance

    def read_given(self, source: Source) -> _Content:
        budget = Budget(source.size, self._advance)
        return self._read(source, budget, budget.spend_packed, depth=0)

    def _read(self, source: Source, budget: Budget, spend: Callable[[int], None], depth: int) -> _Content:
        result, listed = FileResult(source.name), len(self.results)
        try:
            with source.open() as opened:
                stream = archives.decompressed(archives.metered(opened, spend, budget), budget)
                yield from self._read_stream(source, stream, budget, result, depth)
        except Refusal as refusal:
            if isinstance(refusal, ArchiveRefusal) and depth:
                raise
            result.problems.append(str(refusal))
        except DAMAGE as error:
            if isinstance(error, OSError) and error.strerror:
                result.problems.append(f"{error.strerror}; check the file and its permissions")
            else:
                budget.damage.append(str(error))
        if budget.damage:
            cause = " ".join(budget.damage[0].split())
            result.problems = [f"it is damaged or cut short ({cause}); what came before is kept, so copy it again"]
            budget.damage.clear()
        if result.problem or len(self.results) == listed:  # an archive that is whole is listed by its members
            self.results.append(result)

    def _read_stream(
        self, source: Source, stream: io.BufferedReader, budget: Budget, result: FileResult, depth: int
    ) -> _Content:
        if (members := archives.members_of(source, stream, budget)) is not None:
            if depth >= archives.MAX_DEPTH:
                raise archives.too_nested()
            for member, unpacks in members:
                yield from self._read(member, budget, budget.spend_unpacked if unpacks else lambda _: None, depth + 1)
        elif stream.peek(4).startswith(PARQUET_MARK) and (table := table_at(source.path)):
            yield from _stored_rows(table, stream, budget, result)
        else:
            yield from _pages(source, stream, result)


def _stored_rows(table: Table, stream: io.BufferedReader, budget: Budget, result: FileResult) -> _Content:
    result.shapes.add("stored rows")
    for rows in read_stored_rows(table, stream):
        budget.spend_unpacked(int(rows.estimated_size()) // 10)  # columns pack ten times tighter than text
        result.rows[table] += len(rows)
        if "time" in rows.columns:
            result.saw(*rows.select(first=pl.min("time"), last=pl.max("time")).row(0))
        yield _StoredRows(table, rows), result


def _pages(source: Source, stream: io.BufferedReader, result: FileResult) -> _Content:
    identity, capture = identity_of(source.path), ""
    pager = Pager(stream)
    try:
        for page in pager.pages():
            capture = capture or _capture(source.name, source.size, identity, page.text)
            yield Piece(capture, identity, page), result
            if result.is_binary:
                return
    finally:
        result.lines = pager.lines_read
        result.problems += pager.problems


def _capture(*parts: object) -> str:
    """The same for the same file, so that importing it again doubles nothing."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(f"{part}\0".encode())
    return f"file-{digest.hexdigest()[:16]}"
