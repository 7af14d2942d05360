"""The columns that say where a row was read."""

from typing import Any

import polars as pl

ORIGIN_COLUMNS: dict[str, Any] = {"capture": pl.String, "source": pl.String, "line": pl.Int64}
