"""Builds a report's zip. Its pages are written from its own rows, so they show nothing that the rows leave out."""

import io
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from forensics.analysis.case import Case, open_case
from forensics.errors import ForensicsError
from forensics.explanation import Explanation, map_text
from forensics.question import Question
from forensics.redaction.frames import RowRedactor
from forensics.redaction.output import for_output
from forensics.render.html import to_html
from forensics.render.markdown import to_markdown
from forensics.report.anonymize import Anonymizer, anonymizer_for
from forensics.report.issue import to_issue
from forensics.report.manifest import replay_command, to_manifest
from forensics.report.store_slice import Slice, Tables, read_slice
from forensics.report.text_files import log_files, object_files
from forensics.store.location import Store
from forensics.store.writer import Writer

ATTACHMENT_LIMIT = 25_000_000
_COMMENT_LINES = 2_000
_PAGE_LINES = 100_000


@dataclass(frozen=True)
class ReportOptions:
    file_name: str
    redact: Sequence[str] = ()
    anonymize: bool = False
    whole_controller_log: bool = False
    most_bytes: int = ATTACHMENT_LIMIT


@dataclass(frozen=True)
class Bundle:
    content: bytes
    explanation: Explanation
    warnings: list[str]
    key: dict[str, str] | None


def build_bundle(case: Case, options: ReportOptions) -> Bundle:
    """Leaves out more and more rows until the zip fits."""
    builder = _Builder(case, options)
    count, margin = builder.rows.trimmable, 0.9
    while len((bundle := builder.build(count)).content) > options.most_bytes:
        if not count:
            raise ForensicsError("the cited lines alone are too large for a report; name a run, --scale-set or --since")
        count = int(count * margin * options.most_bytes / len(bundle.content))
        margin *= margin  # the rows that remain may be the large ones
    return bundle


class _Builder:
    def __init__(self, case: Case, options: ReportOptions) -> None:
        self._options = options
        self._original = case.explain()
        self._anonymizer = anonymizer_for(case) if options.anonymize else None
        self._clean = _cleaner(options.redact, self._anonymizer)
        self._question = _cleaned_question(case.question, self._clean, self._anonymizer)
        rows = read_slice(case, self._original, whole_controller_log=options.whole_controller_log)
        rows = rows.map(RowRedactor(options.redact))
        self.rows: Slice = rows.map(self._anonymizer.rows) if self._anonymizer else rows

    def build(self, count: int) -> Bundle:
        tables = self.rows.keeping(count)
        trimmed = self.rows.trimmed(tables)
        with tempfile.TemporaryDirectory(prefix="forensics-report-") as folder:
            with open_case(_stored(tables, folder), self._question) as replayed:
                explanation, warnings = self._explanation(replayed, trimmed)
                pages = self._pages(replayed, explanation, tables)
            parquet = {f"store/{path.relative_to(folder).as_posix()}": path for path in Path(folder).rglob("*.parquet")}
            manifest = to_manifest(
                explanation,
                tables,
                replay=replay_command(self._question, self._options.file_name),
                anonymized=self._options.anonymize,
                whole_controller_log=self._options.whole_controller_log,
                trimmed=trimmed,
                warnings=warnings,
                files=[*pages, *sorted(parquet)],
            )
            content = _zipped({"manifest.json": manifest, **pages}, parquet)
        return Bundle(content, explanation, warnings, self._anonymizer.key() if self._anonymizer else None)

    def _explanation(self, replayed: Case, trimmed: dict[str, int]) -> tuple[Explanation, list[str]]:
        explanation, warnings = map_text(replayed.explain(), self._clean), []
        if trimmed:
            counts = ", ".join(f"{count:,} rows of {table}" for table, count in trimmed.items())
            warnings.append(f"To fit the size limit, this report leaves out {counts}. Every cited line is kept.")
        if _outline(explanation) != _outline(self._original):
            explanation = map_text(replace(self._original, elsewhere=[], unclaimed_errors=[]), self._clean)
            warnings.append(
                "The rows in this report do not give all of its findings again; its pages use the full data."
            )
        return replace(explanation, notes=[*explanation.notes, *warnings]), warnings

    def _pages(self, replayed: Case, explanation: Explanation, tables: Tables) -> dict[str, str]:
        files = {**log_files(tables["logs"]), **object_files(tables["objects"], tables["events"])}
        replay = replay_command(self._question, self._options.file_name)
        return {
            "issue.md": to_issue(explanation, tables["objects"], list(files), replay),
            "report.md": to_markdown(explanation, replayed.story(every_line=False, limit=_COMMENT_LINES)),
            "report.html": to_html(explanation, replayed.story(every_line=True, limit=_PAGE_LINES)),
            **files,
        }


def _cleaner(patterns: Sequence[str], anonymizer: Anonymizer | None) -> Callable[[str], str]:
    redact = for_output(patterns)
    return (lambda text: anonymizer.text(redact(text))) if anonymizer else redact


def _cleaned_question(question: Question, clean: Callable[[str], str], anonymizer: Anonymizer | None) -> Question:
    cluster = question.cluster and anonymizer.name(question.cluster) if anonymizer else question.cluster
    return map_text(replace(question, cluster=cluster, notes=tuple(map(clean, question.notes))), clean)


def _outline(explanation: Explanation) -> list[tuple[str, ...]]:
    """What must survive trimming and stand-ins."""
    return [(explanation.verdict,), *sorted((one.cause, one.confidence, one.state) for one in explanation.findings)]


def _stored(tables: Tables, folder: str) -> Store:
    store = Store.at(folder)
    writer = Writer(store)
    try:
        for table, rows in tables.items():
            writer.add(table, rows.to_arrow())
    finally:
        writer.close()
    return store


def _zipped(texts: dict[str, str], files: dict[str, Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, text.encode(errors="backslashreplace"))
        for name, path in sorted(files.items()):
            archive.write(path, name)
    return content.getvalue()
