"""Takes off what kubectl, the container runtime, k9s and log viewers put in front of a line.

Rows have `text`, and gain what the wrapper knew: time, local_time (of unknown zone), namespace, pod and container.
"""

import polars as pl

from forensics.parsers.base.stamps import HTTP_DATE, LOCAL_STAMP, STAMP, TIME, ZONED_STAMP, parse_stamps
from forensics.parsers.formats.line_format import TEXT
from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.formats.runner import JOB_STAMP

NAME = r"[a-z0-9][a-z0-9.-]*"
ARC_CONTAINER = "(?:runner|listener|manager|dind|docker|init-dind-externals|job)"

_CRI = rf"^{ZONED_STAMP} std(?:out|err) [PF](?: |$)"
_LABELS = r'\{(?:[A-Za-z0-9_]+="[^"]*",? ?)*\}'
_GOOGLE_SUMMARY = (
    rf"(?:DEFAULT|DEBUG|INFO|WARNING|ERROR) (?P<time>{ZONED_STAMP})"
    rf"(?: \[resource\.labels\.containerName: (?P<container>{NAME})\])?(?: |$)"
)
_JOB_AND_STEP = r"[^\t]+\t[^\t]+\t\x{feff}?"
_OWN_STAMP = TEXT.str.contains(f"^(?:{RECORD_START})")


def peel(rows: pl.DataFrame, shape: str | None, prefix: str, when: pl.Expr | None = None) -> pl.DataFrame:
    """Cuts the prefix from the rows that start with it, and moves its named groups to their columns."""
    chosen = rows["text"].str.contains(f"^(?:{prefix})").arg_true()
    if when is not None and not chosen.is_empty():
        chosen = chosen.filter(rows.select(when).to_series().gather(chosen))
    if chosen.is_empty():
        return rows
    texts = rows["text"].gather(chosen)
    groups = texts.str.extract_groups(f"^(?P<prefix>{prefix})").struct.unnest()
    found = groups.select(
        *(parse_stamps(column) if rows.schema[column.name] == TIME else column for column in groups.drop("prefix")),
        text=pl.lit(texts).str.slice(pl.col("prefix").str.len_chars()),
        shape=pl.lit(shape, pl.String),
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
    rows = rows.with_row_index("row").with_columns(continues=continues).with_columns(start=start)
    joined = TEXT.str.join("").over("start")
    return rows.with_columns(joined).filter(~pl.col("continues")).drop("row", "continues", "start")


def peel_viewers(rows: pl.DataFrame) -> pl.DataFrame:
    rows = peel(rows, None, r"[ \t]+", TEXT.str.contains(rf"^[ \t]+(?:{RECORD_START}|{STAMP}|\[pod/|Application )"))
    rows = peel(rows, "Grafana", rf"[0-9]{{13}}\t(?P<time>{ZONED_STAMP})\t")
    rows = peel(rows, "Grafana", rf"(?P<local_time>{LOCAL_STAMP})(?:\t|$)", ~_OWN_STAMP)
    rows = peel(rows, "Google Cloud", _GOOGLE_SUMMARY)
    rows = peel(rows, "GitHub's page", rf"(?P<time>{HTTP_DATE})(?:[ \t]|$)")
    rows = peel(rows, "kubectl", rf"\[pod/(?P<pod>{NAME})/(?P<container>{NAME})\](?: |$)")
    rows = peel(rows, "gh", _JOB_AND_STEP, TEXT.str.contains(f"^{_JOB_AND_STEP}{JOB_STAMP}"))
    return _peel_logcli(rows)


def _peel_logcli(rows: pl.DataFrame) -> pl.DataFrame:
    labels = rows["text"].str.extract(rf"^{ZONED_STAMP} ({_LABELS})")
    if labels.null_count() == len(rows):
        return rows
    rows = rows.with_columns(pl.coalesce(value, value.meta.output_name()) for value in label_values(pl.lit(labels)))
    return peel(rows, "Loki", rf"(?P<time>{ZONED_STAMP}) {_LABELS}(?: +|$)")


def label_values(labels: pl.Expr) -> list[pl.Expr]:
    """From Loki's `{pod="x"}` or Grafana's `{"pod":"x"}`."""
    pattern = r'[{{, ]"?(?:k8s_|kubernetes_)?{}(?:_name)?"?[=:] ?"([^"]+)"'
    return [labels.str.extract(pattern.format(name)).alias(name) for name in ("namespace", "pod", "container")]


def peel_stamps(rows: pl.DataFrame) -> pl.DataFrame:
    """`kubectl logs --timestamps`, and the time column of any viewer."""
    if not rows["text"].str.contains(f"^{STAMP}").any():
        return rows
    before_record = TEXT.str.contains(rf"^{STAMP}[ \t]+(?:{RECORD_START})")
    # A job's log has seven decimals on every line. Old kubelets drop trailing zeros, and so have seven on a few.
    from_kubelet = TEXT.str.contains(r"^[0-9-]{10}T[0-9:]{8}\.[0-9]{9}").any().over("capture")
    job_log = TEXT.str.contains(f"^{JOB_STAMP}") & ~before_record & ~from_kubelet
    rows = peel(rows, "timestamps", rf"(?P<time>{ZONED_STAMP})(?:[ \t]|$)", ~_OWN_STAMP & ~job_log)
    return peel(rows, "timestamps", rf"(?P<local_time>{LOCAL_STAMP})[ \t]+", before_record & ~_OWN_STAMP)
