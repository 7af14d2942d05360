"""stern's and k9s's prefixes, `[NAMESPACE ]POD CONTAINER ` and `CONTAINER `.

They look like any other words, so a prefix counts only where its file shows it in front of a record, announces it, or
it names one of ARC's pods.
"""

import polars as pl

from forensics.parsers.base.stamps import CLOCK, ZONED_STAMP
from forensics.parsers.formats.line_format import TEXT
from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.unwrapping.wrappers import ARC_CONTAINER, NAME, overwrite
from forensics.terms import expanded

_POD = r"[a-z0-9][a-z0-9.]*-[a-z0-9.-]*[a-z0-9]"
_ARC_POD = expanded("<arc-pod>")
_SHORT_STAMP = rf"[01][0-9]-[0-3][0-9] {CLOCK} "
_PROOF = rf"(?:{_SHORT_STAMP})? *(?:{RECORD_START}|{ZONED_STAMP}(?: |$))"
_NOTICE = rf"^[+-] (?:(?P<namespace>{NAME}) )?(?P<pod>{NAME}) › (?P<container>{NAME})$"

_WITH_NAMESPACE = rf"(?P<namespace>{NAME}) (?P<pod>{_POD}) (?P<container>{NAME})"
_WITH_POD = rf"(?:(?P<namespace>{NAME})/)?(?P<pod>{_POD})[ :](?P<container>{NAME})"
_POD_ALONE = rf"(?P<pod>{_ARC_POD})"
_CONTAINER_ALONE = rf"(?P<container>{ARC_CONTAINER})"
_ANY_PREFIX = rf"^(?:{NAME}[ /])?{_POD}[ :]|^{ARC_CONTAINER}(?: |$)"


def peel_names(rows: pl.DataFrame, certain: bool) -> pl.DataFrame:
    if not rows["text"].str.contains(_ANY_PREFIX).any():
        return rows
    announced = rows.select("capture", TEXT.str.extract_groups(_NOTICE)).unnest("text").drop_nulls("pod")
    for prefix in (_WITH_NAMESPACE, _WITH_POD, _POD_ALONE, _CONTAINER_ALONE):
        rows = _peel_proven(rows, prefix, announced, certain and prefix == _WITH_POD)
    return rows


def _peel_proven(rows: pl.DataFrame, prefix: str, announced: pl.DataFrame, certain: bool) -> pl.DataFrame:
    candidates = rows.with_row_index("index").filter(TEXT.str.contains(f"^{prefix}(?: |$)"), pl.col("shape").is_null())
    if candidates.is_empty():
        return rows
    names = TEXT.str.extract_groups(f"^(?P<prefix>{prefix}(?: |$))").struct.unnest()
    found = candidates.select("index", "capture", "text", names).with_columns(
        TEXT.str.slice(pl.col("prefix").str.len_chars())
    )
    keys = [name for name in ("pod", "container") if name in found.columns]
    proof = TEXT.str.contains(f"^{_PROOF}") | certain
    if keys == ["pod", "container"]:
        proof |= pl.col("pod").str.contains(f"^{_ARC_POD}$") & pl.col("container").str.contains(f"^{ARC_CONTAINER}$")
        proof |= pl.struct("capture", *keys).is_in(announced.select(pl.struct("capture", *keys)).to_series().implode())
    found = found.filter(proof.any().over("capture", *keys))
    shape = pl.lit("stern" if len(keys) == 2 else "k9s")
    text = TEXT.str.replace(f"^{_SHORT_STAMP}", "")
    return overwrite(rows, found["index"], found.drop("index", "capture", "prefix").with_columns(text, shape=shape))
