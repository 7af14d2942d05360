"""Takes off what kubectl, the container runtime, k9s and log viewers put in front of a line.

Rows have `text`, and gain what the wrapper knew: time, local_time (of unknown zone), namespace, pod and container.
"""

import polars as pl

from forensics.parsers.line_format import TEXT
from forensics.parsers.lines import RECORD_START
from forensics.parsers.runner import JOB_STAMP
from forensics.parsers.stamps import LOCAL_STAMP, TIME, ZONED_STAMP, parse_stamps

NAME = r"[a-z0-9][a-z0-9.-]*"

_CRI = rf"^{ZONED_STAMP} std(?:out|err) [PF](?: |$)"
_DUMP_MARK = rf"^==== (?P<mark>START|END) logs for container (?P<container>{NAME}) of pod (?P<namespace>{NAME})/(?P<pod>{NAME}) ===="
_K9S_TITLE = rf"(?P<mark>Logs)\((?P<namespace>{NAME})/(?P<pod>{NAME})(?::(?P<container>{NAME}))?\)"
_SHAPE = pl.col("shape")


def peel(rows: pl.DataFrame, shape: str, prefix: str, when: pl.Expr | None = None) -> pl.DataFrame:
    """Cuts the prefix from the rows that start with it, and moves its named groups to their columns."""
    matches = TEXT.str.contains(f"^(?:{prefix})")
    chosen = rows.select(matches if when is None else matches & when).to_series().arg_true()
    if chosen.is_empty():
        return rows
    texts = rows["text"].gather(chosen)
    groups = texts.str.extract_groups(f"^(?P<prefix>{prefix})").struct.unnest()
    found = groups.select(
        *(parse_stamps(column) if rows.schema[column.name] == TIME else column for column in groups.drop("prefix")),
        text=pl.lit(texts).str.slice(pl.col("prefix").str.len_chars()),
        shape=pl.lit(shape),
    )
    return overwrite(rows, chosen, found)


def overwrite(rows: pl.DataFrame, chosen: pl.Series, found: pl.DataFrame) -> pl.DataFrame:
    """Sets the chosen rows' columns to the values that were found, where there is one."""
    if len(chosen) == len(rows):
        return rows.with_columns(column.fill_null(rows[column.name]) for column in found)
    old = rows.select(found.columns)
    return rows.with_columns(
        old[column.name].scatter(chosen, column.fill_null(old[column.name].gather(chosen))) for column in found
    )


def peel_runtime(rows: pl.DataFrame) -> pl.DataFrame:
    """CRI: `TIME stdout|stderr P|F TEXT`."""
    chosen = rows["text"].str.contains(_CRI).arg_true()
    if chosen.is_empty():
        return rows
    parts = rows["text"].gather(chosen).str.splitn(" ", 4).struct.rename_fields(["time", "pipe", "tag", "text"])
    found = parts.struct.unnest().select(
        "pipe",
        TEXT.fill_null("").str.strip_suffix("\r"),
        time=parse_stamps(parts.struct.field("time")),
        partial=pl.col("tag") == "P",
        shape=pl.lit("CRI"),
    )
    return overwrite(rows, chosen, found)


def join_partials(rows: pl.DataFrame) -> pl.DataFrame:
    """A runtime splits a long line into pieces, between which the other pipe's lines can land."""
    if not rows["partial"].any():
        return rows
    pipe = ["capture", "pod", "container", "pipe"]
    continues = pl.col("partial").shift(fill_value=False).over(pipe)
    start = pl.when(~pl.col("continues")).then("row").forward_fill().over(pipe)
    rows = rows.with_columns(continues=continues).with_columns(start=start)
    joined = TEXT.str.join("").over("start")
    return rows.with_columns(joined).filter(~pl.col("continues")).drop("continues", "start")


def peel_viewers(rows: pl.DataFrame) -> pl.DataFrame:
    rows = peel(rows, "Grafana", rf"[0-9]{{13}}\t(?P<time>{ZONED_STAMP})\t")
    rows = peel(rows, "Grafana", rf"(?P<local_time>{LOCAL_STAMP})\t", ~TEXT.str.contains(f"^(?:{RECORD_START})"))
    rows = peel(rows, "Loki", rf'(?P<time>{ZONED_STAMP}) \{{(?:[A-Za-z0-9_]+="[^"]*",? ?)*\}} +', None)
    rows = peel(rows, "kubectl", rf"\[(?:pod/)(?P<pod>{NAME})/(?P<container>{NAME})\](?: |$)")
    return peel(
        rows, "gh", r"[^\t]+\t[^\t]+\t\x{feff}?", TEXT.str.contains(rf"^[^\t]+\t[^\t]+\t\x{{feff}}?{JOB_STAMP}")
    )


def peel_stamps(rows: pl.DataFrame) -> pl.DataFrame:
    """`kubectl logs --timestamps`, and the time column of any viewer."""
    own = TEXT.str.contains(f"^(?:{RECORD_START})")
    before_record = TEXT.str.contains(rf"^[^ \t]+(?: [0-9][^ \t]+)?[ \t]+(?:{RECORD_START})")
    # A job's log has seven decimals on every line. Old kubelets drop trailing zeros, and so have seven on a few.
    job_log = TEXT.str.contains(f"^{JOB_STAMP}") & ~before_record
    job_log &= ~TEXT.str.contains(r"^[0-9-]{10}T[0-9:]{8}\.[0-9]{9}").any().over("capture")
    stamped = rf"(?P<time>{ZONED_STAMP})(?:[ \t]|$)"
    nine_decimals = TEXT.str.contains(r"^[0-9-]{10}T[0-9:]{8}\.[0-9]{9}[^ \t]+ ")
    rows = peel(rows, "timestamps", stamped, (~own | nine_decimals) & ~job_log)
    return peel(rows, "timestamps", rf"(?P<local_time>{LOCAL_STAMP})[ \t]+", before_record & ~own)


def apply_headings(rows: pl.DataFrame) -> pl.DataFrame:
    """`cluster-info dump` and k9s name the container once, above its lines."""
    for shape, heading in (("cluster-info dump", _DUMP_MARK), ("k9s", f"^[ ─┌]*{_K9S_TITLE}")):
        if rows["text"].str.contains(heading).any():
            rows = _apply_heading(rows, shape, heading)
    return rows


def _apply_heading(rows: pl.DataFrame, shape: str, heading: str) -> pl.DataFrame:
    found = TEXT.str.extract_groups(heading)
    is_heading = found.struct.field("mark").is_not_null()
    rows = rows.with_columns(heading=pl.when(is_heading).then(found), is_heading=is_heading)
    above = pl.col("heading").forward_fill().over("capture").struct
    under = (above.field("mark") != "END") & ~pl.col("is_heading")
    return rows.with_columns(
        *(pl.coalesce(name, pl.when(under).then(above.field(name))) for name in ("namespace", "pod", "container")),
        shape=pl.when(under).then(pl.lit(shape)).otherwise(_SHAPE),
    ).drop("heading", "is_heading")
