"""What every module of line formats provides."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

TEXT = pl.col("text")
QUOTED = r'"(?:[^"\\]|\\.)*"'


@dataclass(frozen=True)
class LineFormat:
    """`read` takes the rows whose `text` starts with `start`, and adds any of stamp, level, logger and message."""

    name: str
    start: str
    read: Callable[[pl.DataFrame], pl.DataFrame]


def unescaped(strings: pl.Series) -> pl.Series:
    """Resolves the backslashes in the insides of JSON or Go strings."""
    escaped = strings.str.contains("\\", literal=True).arg_true()
    if escaped.is_empty():
        return strings
    written = strings.gather(escaped)
    return strings.scatter(escaped, ('"' + written + '"').str.json_path_match("$").fill_null(written))
