"""The words in an anonymized report that may still be somebody's names, for its owner to look through."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from forensics.report.leaks import UNREAD_COLUMNS, is_ordinary
from forensics.report.patterns import NOBODYS
from forensics.report.vocabulary import is_known_word
from forensics.report.zip_texts import texts_in

MOST_SHOWN = 40

_LONGEST_SHOWN = 40  # characters
_WIDTH = 100
_MOST_KEPT = 100_000  # distinct words; beyond it, only those that may be names
# Not read: escapes, stack frames, encoded data, and the keys of JSON, which are some program's.
_NOISE = (
    rf"{NOBODYS}|\\+[nrt]|\\u[0-9a-f]{{4}}|\[[0-9;]+m|\S+\.go:[0-9]+|\S+\.\(\*\S+|(?m:^\s+at \S+\(.*)"
    r'|[A-Za-z0-9+/]{40,}=*|"[A-Za-z]+\\*":'
)
_WORD = r"\p{L}[\p{L}\p{N}]*(?:[._@-][\p{L}\p{N}]+)*"
_NAMED = r'(?i)(?:name|image|namespace|host|url|team|owner|project|app|secret)\\*"?[:=] ?\\*"?[^\s",]+|"labels":\{[^}]*'
_NAME_COLUMNS = frozenset({"source", "pod", "name", "container", "workflow", "runner", "labels", "namespace"})
_UNREAD = UNREAD_COLUMNS | {"capture", "message"}
_GENERATED = re.compile(r"[bcdfghjklmnpqrstvwxz0-9]+|[0-9a-f]+|.*[0-9].*[a-z].*[0-9].*", re.IGNORECASE)
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_SHORTEST_PIECE = 4


@dataclass(frozen=True)
class Remaining:
    words: list[str]  # the likeliest first
    ordinary_names: list[str]

    def lines(self) -> list[str]:
        shown = [word[:_LONGEST_SHOWN] for word in self.words[:MOST_SHOWN]]
        more = f", and {len(self.words) - len(shown):,} less likely ones" if len(self.words) > len(shown) else ""
        lines = ["Found no other word in the zip that looks like a name."]
        if shown:
            lines = ["These words remain in the zip, and may be names. Remove any with --redact REGEX:"]
            lines += _wrapped(", ".join(shown) + more)
        if self.ordinary_names:
            lines.append("These names are also ordinary words, and remain where they do not stand as names:")
            lines += _wrapped(", ".join(self.ordinary_names[:MOST_SHOWN]))
        return lines


def remaining_words(path: Path, key: dict[str, str]) -> Remaining:
    """Reads the zip's rows, of which its other files are written."""
    everywhere, named = set[str](), set[str]()
    for member, column, values in texts_in(path, "store/"):
        if column and (column not in _UNREAD or (column == "message" and member.startswith("store/events"))):
            _add_words(everywhere, values)
            _add_words(named, values if column in _NAME_COLUMNS else values.str.extract_all(_NAMED).explode())
    of_replaced = {piece for name in key.values() for piece in _unknown_pieces(name)}

    def likelihood(word: str) -> tuple[bool, bool, bool, int, str]:
        is_of_replaced = not of_replaced.isdisjoint(_unknown_pieces(word))
        return not is_of_replaced, word not in named, word.isalpha() and word.islower(), len(word), word

    candidates = (word for word in everywhere if any(_unknown_pieces(word)))
    present = {piece for word in everywhere for piece in (word.lower(), *re.split("[._@-]", word.lower()))}
    ordinary = sorted(name for stand_in, name in key.items() if is_ordinary(name, stand_in) and name.lower() in present)
    return Remaining(list(_one_for_each_piece(sorted(candidates, key=likelihood))), ordinary)


def _add_words(found: set[str], texts: pl.Series) -> None:
    words = texts.str.replace_all(_NOISE, " ").str.extract_all(_WORD).explode().drop_nulls().unique()
    found.update(word for word in words if len(found) < _MOST_KEPT or any(_unknown_pieces(word)))


def _unknown_pieces(word: str) -> Iterator[str]:
    for part in re.split(r"[\W_]", word):
        if not _GENERATED.fullmatch(part) and not is_known_word(part.lower()):
            pieces = (piece.lower() for piece in _PIECE.findall(part) if len(piece) >= _SHORTEST_PIECE)
            yield from (piece for piece in pieces if not is_known_word(piece))


def _one_for_each_piece(words: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for word in words:
        if not seen.issuperset(pieces := set(_unknown_pieces(word))):
            seen |= pieces
            yield word


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
