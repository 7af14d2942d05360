"""Log lines to typed rows. The format is found line by line, since plain lines mix into any stream."""

import polars as pl

from forensics.parsers.base.stamps import STAMP, TIME, parse_stamps, zone_offset
from forensics.parsers.formats import golang, json_log, other_programs, runner, slog, zap
from forensics.parsers.formats.line_format import TEXT, LineFormat

STACK_FRAME = f"{golang.STACK_FRAME}|{runner.STACK_FRAME}"

# The first to match wins. The commonest come first, as each leaves fewer rows for the next.
FORMATS = (
    zap.TABBED,
    LineFormat("continuation", STACK_FRAME, lambda rows: rows.select("row")),
    *json_log.AS_WRITTEN,
    *slog.FORMATS,
    zap.SPACED,
    *runner.FORMATS,
    *golang.FORMATS,
    *json_log.REARRANGED,
    *zap.CUT,
    *other_programs.FORMATS,
)

_JSON_START = f"{json_log.ZAP_AS_WRITTEN}|{json_log.SLOG_AS_WRITTEN}"
RECORD_START = "|".join((zap.DATED_START, _JSON_START, slog.DATED_START, runner.DATED_START, golang.DATED_START))
STREAM = ("capture", "namespace", "pod", "container")

_BODY = r'[ \t]*(?:["{}<\]]|\[[ \t]*$)|[ \t]+panic: '
_BEHIND_PREFIX = rf'^[^"{{\n]*?[ \t|]((?:{RECORD_START}|{zap.UNDATED_START})(?s:.*))'
_RUN_ID = r'workflowRunId\\*"?[ \t]*[:=][ \t]*\\*"?([1-9][0-9]{0,18})'
_FIELDS = dict.fromkeys(("format", "stamp", "level", "logger", "message"), pl.String)
_LEVELS = {
    "DEBUG": ("DEBUG", "VERB", "TRACE", "LEVEL", "DEBU", "TRAC"),
    "INFO": ("INFO", "I"),
    "WARN": ("WARN", "WARNING", "W"),
    "ERROR": ("ERROR", "ERR", "ERRO", "CRIT", "E"),
    "FATAL": ("FATAL", "PANIC", "DPANIC", "FATA", "PANI", "F"),
}
_LEVEL_OF = {spelling: level for level, spellings in _LEVELS.items() for spelling in spellings}
_FORMAT = pl.col("format")


def parse_lines(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds logged_at, format, level, logger, message and run_id to rows of capture, text and time, and fills time."""
    fields = _read_fields(frame.select(TEXT.cast(pl.String)))
    rows = frame.with_columns(
        TEXT.cast(pl.String),
        pl.col("time").cast(TIME),
        *fields.select("format", "stamp", "logger", "message"),
        level=_standard_levels(fields["level"]),
        logged_at=parse_stamps(fields["stamp"]),
        run_id=TEXT.cast(pl.String).str.extract(_RUN_ID).cast(pl.Int64, strict=False),
    )
    streams = streams_in(rows)
    rows = _mark_bodies(_complete_go_times(rows, streams), streams)
    rows = rows.with_columns(within(streams, pl.col("logged_at").forward_fill()))
    return rows.with_columns(time=pl.coalesce("time", "logged_at")).drop("stamp")


def streams_in(rows: pl.DataFrame) -> list[str]:
    """The columns that tell this frame's streams apart."""
    present = [name for name in STREAM if name in rows.columns and rows[name].null_count() < len(rows)]
    return [name for name in present if not rows[name].eq_missing(rows[name][0]).all()]


def within(streams: list[str], expression: pl.Expr) -> pl.Expr:
    return expression.over(streams) if streams else expression


def _read_fields(texts: pl.DataFrame) -> pl.DataFrame:
    rows = texts.with_row_index("row")
    parts, rest = _read_formats(rows)
    if not rest.is_empty():
        # An unknown viewer's columns, or a cut or masked time, stay in the text but don't hide the record behind them.
        behind = rest.with_columns(TEXT.str.extract(_BEHIND_PREFIX))
        more, _ = _read_formats(behind.drop_nulls())
        parts += more
        rest = rest.join(pl.concat(part.select("row") for part in more), "row", "anti") if more else rest
    columns = pl.DataFrame(schema={"row": rows["row"].dtype, **_FIELDS})
    return pl.concat([columns, *parts, rest.select("row")], how="diagonal").sort("row")


def _read_formats(rows: pl.DataFrame) -> tuple[list[pl.DataFrame], pl.DataFrame]:
    """The fields of each format's rows, and the rows that are left."""
    parts = []
    for line_format in FORMATS:
        if rows.is_empty():
            break
        matches = rows["text"].str.contains(f"^(?:{line_format.start})").fill_null(False)
        if matches.any():
            parts.append(line_format.read(rows.filter(matches)).with_columns(format=pl.lit(line_format.name)))
            rows = rows.filter(~matches)
    return parts, rows


def _standard_levels(levels: pl.Series) -> pl.Series:
    written = levels.drop_nulls().unique()
    names = written.str.extract("^([A-Za-z]+)").str.to_uppercase()
    standard = {old: _LEVEL_OF.get(name) for old, name in zip(written, names, strict=True)}
    if all(old == new for old, new in standard.items()):
        return levels
    return levels.replace_strict(standard, default=None, return_dtype=pl.String)


def _complete_go_times(rows: pl.DataFrame, streams: list[str]) -> pl.DataFrame:
    """Go's plain lines state no zone and klog's no year: both come from their neighbours."""
    partial = _FORMAT.is_in(["go", "klog"])
    if not rows.select(partial.any()).item():
        return rows

    def nearest(values: pl.Expr) -> pl.Expr:
        return within(streams, values.forward_fill().backward_fill())

    stated = pl.col("logged_at")
    if (rows["format"] == "klog").any():
        known = nearest(pl.coalesce("time", pl.when(_FORMAT != "klog").then(stated)))
        months_apart = known.dt.month().cast(pl.Int32) - stated.dt.month()
        year = known.dt.year() + (months_apart > 6).cast(pl.Int32) - (months_apart < -6).cast(pl.Int32)
        dated = (year.cast(pl.String) + pl.col("stamp").str.slice(4)).str.to_datetime(
            "%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False
        )
        rows = rows.with_columns(logged_at=pl.when(_FORMAT == "klog").then(dated).otherwise(stated))
    if rows.select((~partial & ~pl.col("stamp").str.ends_with("Z")).any()).item():
        offset = nearest(
            pl.when(~partial & pl.col("stamp").str.contains(f"^{STAMP}")).then(zone_offset(pl.col("stamp")))
        )
        rows = rows.with_columns(
            logged_at=pl.when(partial & offset.is_not_null()).then(stated - offset).otherwise(stated)
        )
    return rows


def _mark_bodies(rows: pl.DataFrame, streams: list[str]) -> pl.DataFrame:
    plain = rows["format"].is_null().arg_true()
    if plain.is_empty():
        return rows
    texts = rows["text"].gather(plain)
    bodies = plain.filter(texts.str.contains(f"^(?:{_BODY})"))
    if bodies.is_empty():
        return rows
    body = pl.row_index().is_in(bodies.implode())
    under_record = within(streams, pl.when(~pl.col("body")).then(_FORMAT.is_not_null()).forward_fill())
    continued = pl.when(pl.col("body") & under_record).then(pl.lit("continuation"))
    return rows.with_columns(body=body).with_columns(format=pl.coalesce(_FORMAT, continued)).drop("body")
