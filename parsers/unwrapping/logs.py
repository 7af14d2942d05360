"""Physical lines and export entries to rows of the logs table: unwrapped, mended, in time order, and parsed."""

from typing import Any

import polars as pl

from forensics.parsers.base.stamps import TIME
from forensics.parsers.formats.line_format import TEXT
from forensics.parsers.formats.lines import STACK_FRAME, parse_lines, streams_in, within
from forensics.parsers.unwrapping import headings, stern, wrappers

IDENTITY_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("namespace", "pod", "pod_uid", "container"), pl.String),
    "restart": pl.Int32,
}
WRAPPED_COLUMNS = pl.Schema(
    {
        **IDENTITY_COLUMNS,
        "capture": pl.String,
        "line": pl.Int64,
        "text": pl.String,
        "time": TIME,
        "local_time": TIME,
        "bare": pl.Boolean,
        "pipe": pl.String,
        "partial": pl.Boolean,
        "nth": pl.Int32,
        "shape": pl.String,  # the wrapper's name
    }
)


def unwrap(rows: pl.DataFrame, stern_certain: bool = False) -> pl.DataFrame:
    """Takes and returns WRAPPED_COLUMNS."""
    odd = rows.with_row_index("row").filter(~pl.col("bare"))
    odd = odd.filter(~TEXT.str.contains(f"^(?:{STACK_FRAME})"))
    if not odd.is_empty():
        odd = wrappers.peel_runtime(odd)
        from_runtime, rest = odd.filter(pl.col("pipe").is_not_null()), odd.filter(pl.col("pipe").is_null())
        if not rest.is_empty():
            rest = wrappers.peel_stamps(stern.peel_names(wrappers.peel_viewers(rest), stern_certain))
            odd = pl.concat([from_runtime, rest]).sort("row")
        rows = wrappers.overwrite(rows, odd["row"], odd.drop("row", "capture", "line", "bare"))
        if rest.select(headings.ANY_HEADING.any()).item():
            rows = headings.apply_headings(rows)
    return wrappers.join_partials(rows)


def parse_unwrapped(rows: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """`earlier` holds records from above these rows, as context only."""
    rows = _oldest_first(rows)
    parsed = parse_lines(pl.concat([earlier, rows])).slice(len(earlier))
    if rows["local_time"].null_count() == len(rows):
        return parsed
    return parsed.with_columns(time=pl.coalesce(pl.lit(rows["time"]), _local_to_utc(), "time"))


def _oldest_first(rows: pl.DataFrame) -> pl.DataFrame:
    """Reverses each newest-first export and sorts any other, so that a stack trace follows its record again."""
    stamp = pl.coalesce("time", "local_time")
    if rows.select(stamp.drop_nulls().diff().min() >= pl.duration(seconds=0)).item() is not False:
        return rows
    step = within(streams_in(rows), stamp.diff()).dt.total_microseconds().sign()
    newest_first = pl.col("step").sum().over("capture") < 0
    # The lines of one entry stay in their order.
    entry = (pl.col("nth") == 0).fill_null(pl.col("line").diff() != 0).fill_null(True).cum_sum().cast(pl.Int64)
    order = pl.when(newest_first).then(-entry).otherwise(entry)
    exported = (pl.col("nth").is_not_null() & stamp.is_not_null()).all().over("capture")
    keys = {"file": pl.col("capture").rle_id(), "moment": pl.when(exported).then(stamp), "order": order}
    return rows.with_columns(step=step).with_columns(**keys).sort(*keys, maintain_order=True).drop("step", *keys)


def _local_to_utc() -> pl.Expr:
    """A viewer shows its user's zone. Records that state their own time reveal it; with none, it stays unknown."""
    dated = pl.col("format").is_not_null() & (pl.col("format") != "continuation")
    ahead = pl.when(dated).then(pl.col("local_time") - pl.col("logged_at")).dt.total_seconds().median().over("capture")
    return pl.col("local_time") - pl.duration(minutes=((ahead / 900).round() * 15).cast(pl.Int64))
