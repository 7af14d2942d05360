"""The names of imported files, which every row cites as its source."""

import re
from collections.abc import Collection, Iterable

import polars as pl

from forensics.parsers.base.layout import without_layout
from forensics.report.patterns import any_of
from forensics.report.stand_ins import StandIns, canonical
from forensics.report.vocabulary import is_fixed, is_wording

_EXTENSIONS = "log|txt|jsonl?|ndjson|ya?ml|csv|tsv|md|out"
_PLAIN_WORD = re.compile(
    rf"{_EXTENSIONS}|gz|tgz|zst|bz2|xz|zip|tar|stdin|var|watch|describe|previous|diag|utc|(?:log|pod|event|node|job|container)s?"
)
_EXTENSION = re.compile(rf"\.(?:{_EXTENSIONS})$")
_ADDRESS_OR_ACCOUNT = re.compile(r"(?<![0-9])(?:[0-9]{1,3}(?:[._-][0-9]{1,3}){3}|[0-9]{12})(?![0-9])|::|:[0-9]+:")


class InputFiles:
    def __init__(self) -> None:
        self._sources: set[str] = set()
        self._objects: set[str] = set()

    def add_rows(self, rows: pl.DataFrame) -> None:
        if "capture" in rows.columns:
            self._sources.update(
                rows.filter(pl.col("capture").str.starts_with("file-"))["source"].drop_nulls().unique()
            )
        for column in {"pod", "name"}.intersection(rows.columns):
            self._objects.update(rows[column].drop_nulls().unique())

    def telling(self, names: Collection[str]) -> list[str]:
        """A file that has just a pod's or a scale set's name is left to the stand-in of that."""
        chosen = set(map(without_layout, self._sources)) - self._objects
        return [one for one in chosen if canonical(one) not in names and not _is_plain(one)]


class FileNames:
    def __init__(self, stand_ins: StandIns, sources: Iterable[str]) -> None:
        self._stand_ins = stand_ins
        self._sources = set(sources)
        self._pattern = re.compile(rf"(?<![\w.-]){any_of(self._sources, re.escape)}(?![\w-]|\.\w)")

    def replace_in(self, text: str) -> str:
        return self._pattern.sub(lambda match: self._stand_in(match[0]), text) if self._sources else text

    def _stand_in(self, source: str) -> str:
        extension = "".join(_EXTENSION.findall(source))
        return self._stand_ins.of(source, "file", lambda number: f"file-{number}{extension}", exact=True)


def _is_plain(source: str) -> bool:
    """Such as `controller.log` or `var/log/pods`."""
    words = re.findall(r"[^\W\d_]+", source.lower())
    has_plain_words = all(is_fixed(word) or _PLAIN_WORD.fullmatch(word) for word in words)
    return is_wording(source.lower()) or (has_plain_words and not _ADDRESS_OR_ACCOUNT.search(source))
