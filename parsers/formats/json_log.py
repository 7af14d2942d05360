"""zap's and slog's JSON records.

Patterns read them, not a decoder: a record may be cut short, and where ARC writes `message` twice the first counts.
"""

import polars as pl

from forensics.parsers.formats.line_format import TEXT, LineFormat, unescaped

_INSIDE = r'(?:[^"\\]|\\.)*'
_BLANK = r"[ \t\n]*"
ZAP_AS_WRITTEN = r'\{"severity":"[a-zA-Z()0-9-]+","ts":"[^"]+",(?:"logger":"[^"]*",)?"message":"'
SLOG_AS_WRITTEN = r'\{"time":"[^"]+","level":"[A-Z+0-9-]+",(?:"source":\{[^}]*\},)?"msg":"'


def _value(keys: str) -> pl.Expr:
    return TEXT.str.extract(rf'"(?:{keys})"{_BLANK}:{_BLANK}"({_INSIDE})')


def _having(first: str, second: str) -> str:
    one, other = (rf'"(?:{keys})"{_BLANK}:' for keys in (first, second))
    return rf"\{{(?s:.*{one}.*{other}|.*{other}.*{one})"


def _with_message(fields: pl.DataFrame) -> pl.DataFrame:
    return fields.with_columns(message=unescaped(fields["message"]))


def _read_zap_as_written(rows: pl.DataFrame) -> pl.DataFrame:
    head = r'^\{"severity":"(?P<level>[^"]+)","ts":"(?P<stamp>[^"]+)","(?:logger":"(?P<logger>[^"]*)",")?'
    head += rf'message":"(?P<message>{_INSIDE})'
    return _with_message(rows.select("row", TEXT.str.extract_groups(head)).unnest("text"))


def _read_zap(rows: pl.DataFrame) -> pl.DataFrame:
    stamp = TEXT.str.extract(rf'"(?:ts|time|timestamp)"{_BLANK}:{_BLANK}"?([0-9][^",}}\n]*)')
    level, logger, message = _value("severity|level"), _value("logger"), _value("message|msg")
    return _with_message(rows.select("row", stamp=stamp, level=level, logger=logger, message=message))


def _read_slog(rows: pl.DataFrame) -> pl.DataFrame:
    stamp, level, logger, message = map(_value, ("time", "level", "component", "msg"))
    return _with_message(rows.select("row", stamp=stamp, level=level, logger=logger, message=message))


AS_WRITTEN = (
    LineFormat("zap-json", ZAP_AS_WRITTEN, _read_zap_as_written),
    LineFormat("slog-json", SLOG_AS_WRITTEN, _read_slog),
)
REARRANGED = (
    LineFormat("zap-json", _having("severity|ts", "message|msg"), _read_zap),
    LineFormat("slog-json", _having("level", "msg"), _read_slog),
)
