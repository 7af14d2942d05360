"""Searches for the names that were replaced, with no regard to what they seem to be where they stand."""

import re
import shlex
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import polars as pl

from forensics.errors import ForensicsError
from forensics.report.patterns import NOBODYS, PUBLIC_PREFIX, WORD_START, any_of
from forensics.report.stand_ins import canonical
from forensics.report.vocabulary import is_known_word, is_within_wording, is_wording
from forensics.report.zip_texts import texts_in, values_of

UNREAD_COLUMNS = frozenset({"change", "format", "level"})  # only this program's own words

# The stand-ins of IP addresses, GUIDs and accounts. Any other name without letters may be a date or a version too.
_OF_ADDRESS_OR_ID = re.compile(r"[0-9]+[.:-].+|[0-9]{12}")
# Names of these kinds are also looked for inside longer words, if they have this many characters.
_JOINED_FROM = {"org": 4, **dict.fromkeys(("set", "ns", "repo", "cluster", "group", "cloud", "user"), 5)}
_IN_PUBLIC_NAME = re.compile(rf"{PUBLIC_PREFIX}[\w.-]*\Z")
_LONGEST_WORD = 60
_SOURCE_FILES = (".py", ".sql", ".j2", ".js", ".css")
_PAGE_WRITERS = (
    "render",
    "queries/views",
    "explanation.py",
    "report/issue.py",
    "report/manifest.py",
    "report/text_files.py",
    "report/bundle.py",
)


def is_ordinary(name: str, stand_in: str) -> bool:
    """Such a name cannot be told from ARC's own words by searching."""
    return is_wording(canonical(name)) and not _OF_ADDRESS_OR_ID.fullmatch(stand_in)


class ReplacedNames:
    def __init__(self, key: dict[str, str]) -> None:
        self._stand_ins = {
            canonical(name): stand_in
            for stand_in, name in key.items()
            if name not in key and not is_ordinary(name, stand_in)
        }
        joined = [name for name, stand_in in self._stand_ins.items() if _shows_inside_words(name, stand_in)]
        self._pattern = re.compile(
            rf"{WORD_START}(?:{NOBODYS}|(?P<name>(?i:{any_of(self._stand_ins)}))(?![A-Za-z0-9])"
            rf"|{any_of(key, re.escape)}(?![A-Za-z0-9]))|(?P<joined>(?i:{any_of(joined)}))"
        )
        # The part of each that has only one spelling
        self._hints = [max(re.split(r"[^a-z0-9.-]", name), key=len) for name in self._stand_ins]

    def found_in(self, texts: pl.Series) -> Iterator[tuple[str, str]]:
        """Each name, and the whole word that it is or is part of."""
        for text in self._hinted(texts):
            for match in self._pattern.finditer(text):
                if name := self._name(match):
                    yield name, _word_around(match) if match["joined"] else name

    def replace_in_rows(self, rows: pl.DataFrame) -> pl.DataFrame:
        for column in (one for one in rows if one.name not in UNREAD_COLUMNS):
            changes = {text: self.replace_in(text) for text in self._hinted(values_of(column))}
            if changes := {text: shown for text, shown in changes.items() if shown != text}:
                is_list = column.dtype == pl.List
                rows = rows.with_columns(
                    column.list.eval(pl.element().replace(changes)) if is_list else column.replace(changes)
                )
        return rows

    def replace_in(self, text: str) -> str:
        return self._pattern.sub(self._replace, text)

    def _hinted(self, texts: pl.Series) -> pl.Series:
        if not self._hints:
            return texts.clear()
        return texts.filter(texts.str.to_lowercase().str.replace_all("_", "-").str.contains_any(self._hints))

    def _name(self, match: re.Match[str]) -> str | None:
        name = canonical(match["name"] or match["joined"] or "")
        if name not in self._stand_ins:
            return None
        # A team may have a repository called `hostname`, but also a label `node-role.kubernetes.io/zebra`.
        in_public_name = _IN_PUBLIC_NAME.search(match.string, max(0, match.start() - 100), match.start())
        return None if in_public_name and all(map(is_known_word, name.split("-"))) else name

    def _replace(self, match: re.Match[str]) -> str:
        if (name := self._name(match)) is None:
            return match[0]
        if match["name"]:
            return match["lead"] + self._stand_ins[name]
        text, (start, end) = match.string, match.span()
        before, after = ("-" if beside.isalnum() else "" for beside in (text[start - 1 : start], text[end : end + 1]))
        return before + self._stand_ins[name] + after


def find_leaks(path: Path, key: dict[str, str]) -> dict[str, str]:
    """Each replaced name that the zip still holds, and the first member that does."""
    names, leaks = ReplacedNames(key), dict[str, str]()
    for member, column, values in texts_in(path):
        for name, word in () if column in UNREAD_COLUMNS else names.found_in(values):
            # The pages add words of their own, such as CSS's. The rows that they quote are searched in store/.
            if column or not _is_page_word(word):
                leaks.setdefault(name, member)
    return leaks


def refuse_leaks(path: Path, key: dict[str, str]) -> None:
    for name, member in find_leaks(path, key).items():
        pattern = shlex.quote(f"(?i){name.replace('-', '.') if re.fullmatch('[a-z0-9.-]+', name) else re.escape(name)}")
        raise ForensicsError(
            f"wrote no report, since its {member} would still hold the name {name!r}; remove it with --redact {pattern}"
        )


def _shows_inside_words(name: str, stand_in: str) -> bool:
    """As `zebra` does in `ZebraProd`, and `contain` does not in `container`."""
    shortest = _JOINED_FROM.get(stand_in.partition("-")[0])
    return shortest is not None and len(name) >= shortest and name[-1].isalpha() and not is_within_wording(name)


def _word_around(match: re.Match[str]) -> str:
    text, (start, end) = match.string, match.span()
    before = re.split("[^A-Za-z]", text[max(0, start - _LONGEST_WORD) : start])[-1]
    return before + match[0] + re.split("[^A-Za-z]", text[end : end + _LONGEST_WORD])[0]


@lru_cache(4096)
def _is_page_word(word: str) -> bool:
    return re.search(rf"(?<![a-z]){re.escape(canonical(word))}(?![a-z])", _page_sources()) is not None


@cache
def _page_sources() -> str:
    roots = (Path(str(files("forensics"))) / one for one in _PAGE_WRITERS)
    paths = (path for root in roots for path in (root, *root.rglob("*")) if path.suffix in _SOURCE_FILES)
    sources = re.sub(r"\\[nt]", " ", " ".join(path.read_text("utf-8") for path in paths))
    return canonical(sources) + " store day undated parquet"
