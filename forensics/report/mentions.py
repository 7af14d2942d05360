"""The controller's GitHub client logs a scale set's name, namespace or URL, but not which object it works for."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from forensics.report.scratch import Rows, Scratch


class Mentions:
    def __init__(self, scale_sets: Sequence[tuple[Any, ...]]) -> None:
        """Takes the rows of queries/report/scale_set_words.sql."""
        self._ours = {word for is_ours, *words in scale_sets if is_ours for word in words if word}
        self._all = {word for _, *words in scale_sets for word in words if word}

    def without_others(self, logs: Rows, scratch: Scratch) -> Rows:
        """Drops the controller's routine lines that mention what the report is not about."""
        ours = self._ours | {word for batch in logs.batches("namespace") for word in batch["namespace"].unique()}
        ours |= {word.partition("/")[0] for word in ours if word}
        theirs = self._all - ours
        mentions = [mention for word in theirs for mention in (f'"{word}"', f"={word}&", f'/{word}"', f"s/{word}/")]
        if not mentions:
            return logs
        is_unplaced = (pl.col("component") == "controller") & pl.col("owner").is_null() & pl.col("is_routine")
        return scratch.map(logs, lambda batch: batch.remove(is_unplaced & pl.col("text").str.contains_any(mentions)))
