"""slog's logfmt, which the listener writes from 0.14. Docker's logrus lines have the same shape."""

import polars as pl

from forensics.parsers.formats.line_format import TEXT, LineFormat, unescaped

_HEAD = r'^(?:time="?(?P<stamp>[^ "]+)"?[ \n]+)?level=(?P<level>[A-Za-z]+)'


def _value(key: str) -> pl.Expr:
    written = TEXT.str.extract(rf'[ \n]{key}=(?:"(?:[^"\\]|\\.)*|[^ \n"]*)', 0).str.slice(len(key) + 2)
    return written.str.strip_prefix('"')


def _read(rows: pl.DataFrame) -> pl.DataFrame:
    fields = rows.select("row", TEXT.str.extract_groups(_HEAD), logger=_value("component"), message=_value("msg"))
    return fields.unnest("text").with_columns(message=unescaped(fields["message"]))


DATED_START = r'time="?20[0-9]{2}-[^ ]+[ \n]+level=[A-Za-z]'
FORMATS = (LineFormat("slog", rf"{DATED_START}|level=[A-Za-z]+ (?:source|msg)=", _read),)
