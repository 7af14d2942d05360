"""Lines that say whose the lines below them are, or when those were written."""

import polars as pl

from forensics.parsers.formats.line_format import TEXT
from forensics.parsers.unwrapping.wrappers import ARC_CONTAINER, NAME, label_values

_POD = rf"(?P<namespace>{NAME})/(?P<pod>{NAME})"
_DUMP_MARK = rf"^==== (?:START logs for container (?P<container>{NAME}) of pod {_POD}|END logs for container .*) ===="
_K9S_TITLE = rf"^[ ─┌]*Logs\({_POD}(?::(?P<container>{NAME}))?\)"
_COMMON_LABELS = r"^Common labels: \{"
_LONE_CONTAINER = f"^{ARC_CONTAINER}$"
_NAMES = ("namespace", "pod", "container")

_LONE_STAMP = (TEXT == "") & pl.col("local_time").is_not_null()

ANY_HEADING = TEXT.str.contains(rf"^==== |^[ ─┌]*Logs\(|{_COMMON_LABELS}|{_LONE_CONTAINER}") | _LONE_STAMP


def apply_headings(rows: pl.DataFrame) -> pl.DataFrame:
    for shape, heading, names in (
        ("cluster-info dump", _DUMP_MARK, TEXT.str.extract_groups(_DUMP_MARK)),
        ("k9s", _K9S_TITLE, TEXT.str.extract_groups(_K9S_TITLE)),
        ("Grafana", _COMMON_LABELS, pl.struct(label_values(TEXT))),
    ):
        if rows["text"].str.contains(heading).any():
            rows = _name_the_lines_below(rows, shape, TEXT.str.contains(heading), names)
    rows = _move_down(rows, _LONE_STAMP, "local_time", pl.col("local_time"))
    return _move_down(rows, TEXT.str.contains(_LONE_CONTAINER), "container", TEXT)


def _name_the_lines_below(rows: pl.DataFrame, shape: str, is_heading: pl.Expr, names: pl.Expr) -> pl.DataFrame:
    rows = rows.with_columns(heading=pl.when(is_heading).then(names), is_heading=is_heading)
    rows = rows.with_columns(pl.col("heading").forward_fill().over("capture"))
    below = pl.col("heading").is_not_null() & ~pl.col("is_heading")
    return rows.with_columns(
        *(pl.coalesce(name, pl.when(below).then(pl.col("heading").struct.field(name))) for name in _NAMES),
        shape=pl.when(below).then(pl.lit(shape)).otherwise("shape"),
    ).drop("heading", "is_heading")


def _move_down(rows: pl.DataFrame, lone: pl.Expr, column: str, value: pl.Expr) -> pl.DataFrame:
    """Copied from a browser, a viewer's column lands on a line of its own, above every log line."""
    is_lone = lone & pl.col("time").is_null()
    throughout = (is_lone.mean() > 0.25).over("capture") & (pl.len() > 1).over("capture")
    rows = rows.with_columns(lone=is_lone & throughout)
    if rows["lone"].any():
        rows = rows.with_columns(above=pl.when("lone").then(value))
        moved = pl.coalesce(column, pl.col("above").shift().over("capture"))
        rows = rows.with_columns(moved).filter(~pl.col("lone")).drop("above")
    return rows.drop("lone")
