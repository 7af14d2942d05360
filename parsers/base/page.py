"""A run of whole lines, small enough to parse at once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

PAGE_CHARACTERS = 8 * 1024 * 1024

_SMALL = 100_000


@dataclass
class Aliases:
    """What the YAML in one file shares from page to page."""

    expanded: int = 0  # values
    list_anchors: dict[str, Any] = field(default_factory=dict)  # of the List that is being read in parts


@dataclass
class Page:
    """`text` has LF between its lines and none after the last."""

    text: str
    first_line: int = 1
    whole_file: bool = True
    list_kind: str | None = None  # if it holds some items of a large List, written as a List of their own
    aliases: Aliases = field(default_factory=Aliases)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def column(self) -> pl.Series:
        if len(self.text) < _SMALL:
            return pl.Series("text", self.lines, pl.String)
        return pl.Series("text", [self.text]).str.split("\n").explode()

    @property
    def line_count(self) -> int:
        return len(self.column)
