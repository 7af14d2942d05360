"""Redacts batches of rows. Polars picks the few values that may hold a secret, and Python rewrites those."""

import re
from collections.abc import Sequence

import polars as pl

from forensics.redaction.blocks import OPENERS, Stream
from forensics.redaction.objects import BodyRedactor
from forensics.redaction.output import for_output, redact_custom
from forensics.redaction.rules import RULES, redact_inline

_ANY_RULE = "|".join(f"(?:{pattern})" for pattern in (*(rule.pattern for rule in RULES), *OPENERS))
# Upper bounds keep Python linear, but make the automaton too large for polars' fast engine.
_SUSPECT = re.sub(r"\{(\d+),\d+\}", r"{\1,}", _ANY_RULE)
# The program itself sets these, and queries depend on their values.
_VOCABULARY = frozenset({"capture", "change", "format", "kind", "level"})
_STREAM_COLUMNS = ("capture", "pod", "container")
_MOST_OPEN_STREAMS = 10_000


class RowRedactor:
    """Remembers each stream's open blocks, so give it a capture's log rows in order."""

    def __init__(self, extra_patterns: Sequence[str] = ()) -> None:
        self._extra = [re.compile(pattern, re.MULTILINE) for pattern in extra_patterns]
        self._text = for_output(extra_patterns)
        self._body = BodyRedactor(self._text)
        self._streams: dict[tuple[str | None, ...], Stream] = {}

    def __call__(self, rows: pl.DataFrame) -> pl.DataFrame:
        texts = [name for name, kind in rows.schema.items() if kind == pl.String and name not in _VOCABULARY]
        changed = self._short_columns(rows, [name for name in texts if name not in ("text", "body")])
        if "text" in texts:
            changed.append(self._lines(rows))
        if "body" in texts:
            changed.append(pl.Series("body", [body and self._body(body) for body in rows["body"]], pl.String))
        if rows.schema.get("labels") == pl.List(pl.String):
            labels = [one and [label and self._text(label) for label in one] for one in rows["labels"].to_list()]
            changed.append(pl.Series("labels", labels, pl.List(pl.String)))
        return rows.with_columns(changed)

    def _short_columns(self, rows: pl.DataFrame, names: list[str]) -> list[pl.Series]:
        """These repeat a few values, so each distinct one is looked at once."""
        if not names:
            return []
        values = pl.concat([rows[name].unique() for name in names]).drop_nulls()
        suspects = values.filter(self._suspect(values))
        changes = {value: shown for value in suspects if (shown := self._text(value)) != value}
        return [rows[name].replace(changes) for name in names] if changes else []

    def _suspect(self, texts: pl.Series) -> pl.Series:
        suspect = texts.str.contains(_SUSPECT).fill_null(False)
        # Polars would read some of a team's patterns differently from Python, and so miss secrets.
        for pattern in self._extra:
            suspect |= pl.Series([bool(text and pattern.search(text)) for text in texts.to_list()], dtype=pl.Boolean)
        return suspect

    def _lines(self, rows: pl.DataFrame) -> pl.Series:
        suspect = self._suspect(rows["text"])
        if not self._streams and not suspect.any():
            return rows["text"]
        keys = [rows[name] for name in _STREAM_COLUMNS if name in rows.columns]
        places, shown = [], []
        for place, is_suspect, text, *key in self._rows_to_read(rows, suspect, keys).iter_rows():
            stream = self._streams.get(tuple(key))
            if text is not None and (stream or is_suspect):
                rewritten = self._follow(tuple(key), stream or Stream(), text)
                if is_suspect:
                    rewritten = redact_custom(redact_inline(rewritten), self._extra)
                if rewritten != text:
                    places.append(place)
                    shown.append(rewritten)
        return rows["text"].clone().scatter(places, shown) if places else rows["text"]

    def _rows_to_read(self, rows: pl.DataFrame, suspect: pl.Series, keys: list[pl.Series]) -> pl.DataFrame:
        """The suspects, and all rows of the captures in which a block is open or may open."""
        frame = pl.DataFrame([suspect.alias("suspect"), rows["text"], *keys]).with_row_index()
        if "capture" not in rows.columns:
            return frame
        suspects = frame.filter(suspect)
        opening = suspects.filter(suspects["text"].str.contains("|".join(OPENERS)))["capture"].unique()
        captures = [*opening, *(key[0] for key in self._streams)]
        return frame.filter(suspect | rows["capture"].is_in(captures, nulls_equal=True)) if captures else suspects

    def _follow(self, key: tuple[str | None, ...], stream: Stream, text: str) -> str:
        rewritten = stream.rewrite(text)
        self._streams.pop(key, None)
        if stream.in_block:
            self._streams[key] = stream
            # A pod that dies inside a block never closes it.
            if len(self._streams) > _MOST_OPEN_STREAMS:
                del self._streams[next(iter(self._streams))]
        return rewritten
