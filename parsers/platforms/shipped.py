"""Docker's and Fluent Bit's usual record, opened by column: these files are as large as a node's logs.

Any other envelope, and any record that is odd in some way, is left to `exports`.
"""

import polars as pl

from forensics.parsers.base.stamps import parse_stamps
from forensics.parsers.formats.line_format import TEXT
from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.platforms.exports import DOCKER_PIECE
from forensics.parsers.unwrapping.wrappers import overwrite

_START = r'^\{(?:"[a-z_]+": ?(?:"[^"]*"|[0-9.]+), ?)*"log": ?"'
_NAMES = {"namespace_name": "namespace", "pod_name": "pod", "pod_id": "pod_uid", "container_name": "container"}
_RECORD = pl.Struct(
    {
        **dict.fromkeys(("log", "time", "stream", "_p", "logtag"), pl.String),
        "kubernetes": pl.Struct(dict.fromkeys(_NAMES, pl.String)),
    }
)


def open_records(rows: pl.DataFrame) -> pl.DataFrame:
    chosen = (
        rows.with_row_index("row").filter(~pl.col("bare")).filter(TEXT.str.contains(_START), TEXT.str.ends_with("}"))
    )
    if chosen.is_empty():
        return rows
    try:
        records = chosen.select("row", TEXT.str.json_decode(_RECORD).struct.unnest()).unnest("kubernetes")
    except pl.exceptions.PolarsError:
        return rows
    log = pl.col("log")
    text = log.str.strip_suffix("\n").str.strip_suffix("\r")
    cut = pl.col("pod_name").is_null() & ~log.str.ends_with("\n") & (log.str.len_chars() >= DOCKER_PIECE)
    found = records.filter(pl.col("time").str.ends_with("Z"), ~text.str.contains("\n", literal=True)).select(
        "row",
        *(pl.col(key).alias(column) for key, column in _NAMES.items()),
        text=text,
        time=pl.col("time").map_batches(parse_stamps, rows.schema["time"]),
        partial=cut | pl.coalesce("_p", "logtag").eq_missing("P"),
        bare=text.str.contains(f"^(?:{RECORD_START})"),
        shape=pl.lit("JSON export"),
    )
    return rows if found.is_empty() else overwrite(rows, found["row"], found.drop("row"))
