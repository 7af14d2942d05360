"""Redacts batches of rows. The sieve picks the few values that may hold a secret, and Python rewrites those."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from forensics.redaction.blocks import Stream
from forensics.redaction.objects import BodyRedactor
from forensics.redaction.output import for_output, redact_custom
from forensics.redaction.sieve import suspects

# The program itself sets these, and queries depend on their values.
_VOCABULARY = frozenset({"capture", "change", "format", "kind", "level"})
_STREAM_COLUMNS = ("capture", "pod", "container")
_MOST_OPEN_STREAMS = 10_000
_MOST_REMEMBERED = 1000

_Key = tuple[str | None, ...]


class RowRedactor:
    """Remembers each stream's open blocks, so give it a capture's log rows in order."""

    def __init__(self, extra_patterns: Sequence[str] = ()) -> None:
        self._extra = [re.compile(pattern, re.MULTILINE) for pattern in extra_patterns]
        self._text = for_output(extra_patterns)
        self._body = BodyRedactor(self._text)
        self._streams: dict[_Key, Stream] = {}
        self._clean_values: set[str] = set()  # of the last batch's short columns

    def __call__(self, rows: pl.DataFrame) -> pl.DataFrame:
        texts = [name for name, kind in rows.schema.items() if kind == pl.String and name not in _VOCABULARY]
        changed = self._short_columns(rows, [name for name in texts if name not in ("text", "body")])
        if "text" in texts:
            message = next((column for column in changed if column.name == "message"), None)
            changed.append(self._lines(rows if message is None else _with_messages(rows, message)))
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
        if len(values) <= _MOST_REMEMBERED and self._clean_values.issuperset(values):
            return []
        picked = values.filter(self._suspect(values))
        changes = {value: shown for value in picked if (shown := self._text(value)) != value}
        self._clean_values = set(values.head(_MOST_REMEMBERED)) - set(changes)
        return [rows[name].replace(changes) for name in names] if changes else []

    def _suspect(self, texts: pl.Series) -> pl.Series:
        suspect = suspects(texts)
        # Polars would read some of a team's patterns differently from Python, and so miss secrets.
        for pattern in self._extra:
            suspect |= pl.Series([bool(text and pattern.search(text)) for text in texts.to_list()], dtype=pl.Boolean)
        return suspect

    def _lines(self, rows: pl.DataFrame) -> pl.Series:
        suspect = self._suspect(rows["text"])
        if not self._streams and not suspect.any():
            return rows["text"]
        texts, changes = rows["text"], {}
        for key, places, picked in self._by_stream(rows, suspect):
            for place in self._to_read(key, places, picked):
                if (text := texts[place]) is not None and (shown := self._rewrite(key, text)) != text:
                    changes[place] = shown
        return texts.clone().scatter(list(changes), list(changes.values())) if changes else texts

    def _by_stream(self, rows: pl.DataFrame, suspect: pl.Series) -> Iterator[tuple[_Key, pl.Series, list[int]]]:
        """Each stream that needs reading: its key, the places of its rows, and which among those are suspects."""
        keys = (
            pl.col(name) if name in rows.columns else pl.lit(None, pl.String).alias(name) for name in _STREAM_COLUMNS
        )
        grouped = rows.select(*keys, suspect=suspect).with_row_index("place").group_by(_STREAM_COLUMNS)
        streams = grouped.agg("place", picked=pl.col("suspect").arg_true())
        for index, (*key, picked) in enumerate(streams.drop("place").iter_rows()):
            if picked or tuple(key) in self._streams:
                yield tuple(key), streams["place"][index], picked

    def _to_read(self, key: _Key, places: pl.Series, picked: list[int]) -> Iterator[int]:
        """The suspects, and the rows after one for as long as it leaves a block open."""
        index = 0
        for suspect in (*picked, len(places)):
            while index < suspect and key in self._streams:
                yield places[index]
                index += 1
            if suspect < len(places):
                yield places[suspect]
            index = suspect + 1

    def _rewrite(self, key: _Key, text: str) -> str:
        stream = self._streams.pop(key, None) or Stream()
        rewritten = redact_custom(stream.rewrite(text), self._extra)
        if stream.in_block:
            self._streams[key] = stream
            # A pod that dies inside a block never closes it.
            if len(self._streams) > _MOST_OPEN_STREAMS:
                del self._streams[next(iter(self._streams))]
        return rewritten


def _with_messages(rows: pl.DataFrame, shown: pl.Series) -> pl.DataFrame:
    """Some rules know a secret only at the start of a line, which a record's message is when it stands alone."""
    places = (rows["message"] != shown).arg_true()
    changes = zip(rows["text"].gather(places), rows["message"].gather(places), shown.gather(places), strict=True)
    texts = pl.Series([text and text.replace(old, new) for text, old, new in changes], dtype=pl.String)
    return rows.with_columns(rows["text"].clone().scatter(places, texts))
