"""Builds a report's zip. Its pages are written from its own rows, so they show nothing that the rows leave out."""

import json
import shutil
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from forensics.analysis.case import open_case
from forensics.errors import ForensicsError
from forensics.explanation import Explanation, map_text
from forensics.question import Question
from forensics.redaction.output import for_output
from forensics.render.html import to_html
from forensics.render.markdown import to_markdown
from forensics.report.anonymize import Anonymizer
from forensics.report.gathering import Gathered
from forensics.report.issue import to_issue
from forensics.report.leaks import refuse_leaks
from forensics.report.manifest import replay_command, to_manifest
from forensics.report.remaining import Remaining, remaining_words
from forensics.report.scratch import Scratch, using_temporary_files
from forensics.report.store_slice import clean_slice
from forensics.report.text_files import write_log_files, write_object_files, write_text
from forensics.report.trimming import Slice, Tables, keeping
from forensics.store.location import Store
from forensics.store.schema import TABLES
from forensics.store.writer import Writer
from forensics.story import StoryLine

ATTACHMENT_LIMIT = 25_000_000
_COMMENT_LINES = 2_000
PAGE_LINES = 20_000  # the page is built in memory, at about 3 kB a line


@dataclass(frozen=True)
class ReportOptions:
    file_name: str
    redact: Sequence[str] = ()
    most_bytes: int = ATTACHMENT_LIMIT


@dataclass(frozen=True)
class Bundle:
    path: Path  # in the scratch space
    size: int
    explanation: Explanation
    warnings: list[str]
    key: dict[str, str] | None
    remaining: Remaining | None = None  # of an anonymized report


@using_temporary_files()
def build_bundle(gathered: Gathered, options: ReportOptions, scratch: Scratch) -> Bundle:
    """It opens a case of its own, so close the gathered one first."""
    bundle = _fitting_bundle(gathered, options, scratch)
    if bundle.key is None:
        return bundle
    refuse_leaks(bundle.path, bundle.key)
    return replace(bundle, remaining=remaining_words(bundle.path, bundle.key))


def _fitting_bundle(gathered: Gathered, options: ReportOptions, scratch: Scratch) -> Bundle:
    """Leaves out more and more rows until the zip fits."""
    builder = _Builder(gathered, options, scratch)
    count, margin = builder.rows.count_trimmable(), 0.9
    while (bundle := builder.build(count)).size > options.most_bytes:
        if not count:
            raise ForensicsError("the cited lines alone are too large for a report; name a run, --scale-set or --since")
        count = int(count * margin * options.most_bytes / bundle.size)
        margin *= margin  # the rows that remain may be the large ones
    return bundle


class _Builder:
    def __init__(self, gathered: Gathered, options: ReportOptions, scratch: Scratch) -> None:
        self._gathered = gathered
        self._scratch = scratch
        self._folder = scratch.folder / "members"
        self._clean = _cleaner(options.redact, gathered.anonymizer)
        _cleaned_question(gathered.question, self._clean, gathered.anonymizer)  # its names get the first stand-ins
        self.rows: Slice = clean_slice(gathered, options.redact, scratch)
        self._question = _cleaned_question(gathered.question, self._clean, gathered.anonymizer)
        self._replay = replay_command(self._question, options.file_name)

    def build(self, count: int) -> Bundle:
        rows, anonymizer = keeping(self.rows, count, self._scratch), self._gathered.anonymizer
        self._folder.mkdir()
        store = _stored(rows.tables, self._folder / "store")
        explanation, warnings = self._write_verdicts(store, rows.trimmed)
        files = ["issue.md", "report.md", "report.html", *self._write_texts(explanation, rows.tables), *_files(store)]
        manifest = to_manifest(
            explanation,
            rows.tables,
            replay=self._replay,
            anonymized=anonymizer is not None,
            whole_controller_log=self._gathered.whole_controller_log,
            trimmed=rows.trimmed,
            warnings=warnings,
            files=files,
        )
        write_text(self._folder / "manifest.json", [manifest])
        path = _zipped(self._folder, ["manifest.json", *files])
        shutil.rmtree(self._folder)
        return Bundle(path, path.stat().st_size, explanation, warnings, anonymizer.key() if anonymizer else None)

    def _write_verdicts(self, store: Store, trimmed: dict[str, int]) -> tuple[Explanation, list[str]]:
        with open_case(store, self._question) as replayed:
            explanation, warnings = self._explanation(replayed.explain(), trimmed)
            telling = replayed.story(every_line=False, limit=_COMMENT_LINES)
            every_line = replayed.story(every_line=True, limit=PAGE_LINES)
        write_text(self._folder / "report.md", [to_markdown(explanation, telling)])
        write_text(self._folder / "report.html", [_page(explanation, every_line)])
        return explanation, warnings

    def _explanation(self, replayed: Explanation, trimmed: dict[str, int]) -> tuple[Explanation, list[str]]:
        original, explanation, warnings = self._gathered.explanation, map_text(replayed, self._clean), []
        if trimmed:
            counts = ", ".join(f"{count:,} rows of {table}" for table, count in trimmed.items())
            warnings.append(f"To fit the size limit, this report leaves out {counts}. Every cited line is kept.")
        if _outline(explanation) != _outline(original):
            explanation = map_text(replace(original, elsewhere=[], unclaimed_errors=[]), self._clean)
            warnings.append(
                "The rows in this report do not give all of its findings again; its pages use the full data."
            )
        return replace(explanation, notes=[*explanation.notes, *warnings]), warnings

    def _write_texts(self, explanation: Explanation, tables: Tables) -> list[str]:
        """Writes logs/, objects/ and the issue that lists them, and returns that list."""
        scratch, objects = self._scratch, tables["objects"]
        latest = scratch.select("last_revisions", objects=objects)
        files = write_log_files(tables["logs"], self._folder, scratch)
        files += write_object_files(objects, latest, tables["events"], self._folder, scratch)
        specs = scratch.select("last_scale_sets", objects=objects, last_revisions=latest)
        scale_sets = [json.loads(row["body"]) for row in specs.dicts()]
        write_text(self._folder / "issue.md", [to_issue(explanation, scale_sets, files, self._replay)])
        return files


def _cleaner(patterns: Sequence[str], anonymizer: Anonymizer | None) -> Callable[[str], str]:
    redact = for_output(patterns)
    return (lambda text: anonymizer.text(redact(text))) if anonymizer else redact


def _cleaned_question(question: Question, clean: Callable[[str], str], anonymizer: Anonymizer | None) -> Question:
    cluster = question.cluster and anonymizer.name(question.cluster) if anonymizer else question.cluster
    return map_text(replace(question, cluster=cluster, notes=tuple(map(clean, question.notes))), clean)


def _outline(explanation: Explanation) -> list[tuple[str, ...]]:
    """What must survive trimming and stand-ins."""
    return [(explanation.verdict,), *sorted((one.cause, one.confidence, one.state) for one in explanation.findings)]


def _page(explanation: Explanation, story: list[StoryLine]) -> str:
    if len(story) == PAGE_LINES:
        cut = f"This page's log is cut to {PAGE_LINES:,} lines, the cited ones first. The zip's logs/ has the rest."
        explanation = replace(explanation, notes=[*explanation.notes, cut])
    return to_html(explanation, story)


def _stored(tables: Tables, folder: Path) -> Store:
    store = Store.at(str(folder))
    writer = Writer(store)
    try:
        for table, rows in tables.items():
            for batch in rows.batches():
                writer.add(table, batch.to_arrow())
    finally:
        writer.close()
    pa.default_memory_pool().release_unused()  # or the writer's buffers stay beside the replay's
    return store


def _files(store: Store) -> list[str]:
    """The tables' files, and not what reading the store has left beside them."""
    return sorted(f"store/{file.name}" for table in TABLES for file in store.files(table))


def _zipped(folder: Path, names: list[str]) -> Path:
    path = folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.write(folder / name, name)
    return path
