"""zap's console text: time, level, logger, message and a JSON object, with tabs or, once pasted, spaces between."""

import polars as pl

from forensics.parsers.base.stamps import CLOCK, DATE, STAMP, ZONE
from forensics.parsers.formats.line_format import TEXT, LineFormat
from forensics.terms import expanded

_TIME = rf"(?:{STAMP}|1\.[0-9]+e\+09)"
_LEVEL = r"(?:INFO|ERROR|DEBUG|WARN|DPANIC|PANIC|FATAL|LEVEL\(-[0-9]+\))"
_KINDS = expanded("<controller-logger>")
# Where spaces replaced the tabs, only its name tells a logger from the message's first word.
_LOGGER = expanded("<logger>")
_RETURNED = expanded("<returned-error>")
_UNNAMED = expanded("^<logger-lookalike>")
_GAP = r"[ \t\n]+"
_SPACED = (
    rf"(?s)^(?:(?P<stamp>{_TIME}){_GAP})?(?:(?P<level>{_LEVEL})(?:{_GAP}|$))?"
    rf"(?:(?P<logger>{_LOGGER}){_GAP})?(?P<message>.*)"
)

# With seven or more decimals, a stamp before a space is the kubelet's or a job's, in front of someone else's text.
DATED_START = rf"(?:{_TIME}\t|{DATE}[T ]{CLOCK}(?:\.[0-9]{{1,6}})?{ZONE}? |1\.[0-9]+e\+09 )[ \t]*{_LEVEL}(?:[ \t\n]|$)"
_BEFORE_FIELDS = r'[^{\n]*[ \t]\{"[^"]+": '
UNDATED_START = rf"{_LEVEL}[ \t]+(?:{_LOGGER}[ \t]|{_RETURNED}|{_BEFORE_FIELDS})"
# With its level cut off, a record is known by its logger and its fields, if those are whole or hold the error.
_UNLEVELLED = rf'(?:{_TIME}[ \t]+)?(?:{_LOGGER}[ \t]|{_RETURNED})[^{{\n]*\{{(?s:".*\}}$|.*"error":)'
_GLUED = rf"({_TIME})({_LEVEL})({_KINDS})?"


def _read_tabbed(rows: pl.DataFrame) -> pl.DataFrame:
    texts = rows["text"]
    heads = texts.str.head(texts.str.find("\t{", literal=True).fill_null(texts.str.len_bytes()))
    stamp, level, first, second, _ = heads.str.splitn("\t", 5).struct.unnest()
    named = second.is_not_null()
    fields = pl.DataFrame({"row": rows["row"], "stamp": stamp, "level": level, "logger": first.set(~named, None)})
    fields = fields.with_columns(message=second.zip_with(named, first))
    reshaped = fields["message"].str.contains('\n| \\{"')  # wrapped by hand, or only some tabs survived
    return pl.concat([fields.filter(~reshaped), _read_spaced(rows.filter(reshaped))]) if reshaped.any() else fields


def _read_spaced(rows: pl.DataFrame) -> pl.DataFrame:
    head = TEXT.str.replace(r'(?s)[ \t\n]+\{[ \t\n]*(?:\\?".*)?$', "")
    parts = rows.select("row", head.str.extract_groups(_SPACED)).unnest("text")
    message = pl.col("message").str.strip_chars().str.replace_all(r"[ \t]*\n[ \t]*", " ")
    whole = pl.concat_str("logger", message, separator=" ")
    unnamed = whole.str.contains(_UNNAMED).fill_null(False)
    return parts.with_columns(
        logger=pl.when(~unnamed).then("logger"), message=pl.when(unnamed).then(whole).otherwise(message)
    )


def _read_glued(rows: pl.DataFrame) -> pl.DataFrame:
    """Some pages drop tabs altogether."""
    spaced = TEXT.str.replace(f"^{_GLUED}", "${1} ${2} ${3} ").str.replace('{"', ' {"', literal=True)
    return _read_spaced(rows.with_columns(spaced))


TABBED = LineFormat("zap", rf"{_TIME}\t{_LEVEL}\t[^{{]", _read_tabbed)
SPACED = LineFormat("zap", rf"{DATED_START}|{UNDATED_START}|{_LEVEL}\t", _read_spaced)
CUT = (LineFormat("zap", _UNLEVELLED, _read_spaced), LineFormat("zap", _GLUED, _read_glued))
