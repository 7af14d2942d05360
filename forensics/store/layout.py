"""File names: TABLE/day=D/WRITER-FIRST-LAST.parquet holds that writer's flushes FIRST to LAST of that day."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

FORMAT_FILE = "FORMAT"
CACHE_FOLDER = "cache"
UNFINISHED_SUFFIX = ".tmp"

_PATH = re.compile(
    r"(?:.*/)?(?P<table>[a-z]+)/day=(?P<day>unknown|\d{4}-\d\d-\d\d)/(?P<writer>\w+)-(?P<first>\d+)-(?P<last>\d+)\.parquet"
)


@dataclass(frozen=True)
class FileName:
    table: str
    day: date | None
    writer: str
    first: int
    last: int

    @classmethod
    def parse(cls, path: str) -> Self | None:
        match = _PATH.fullmatch(path)
        if not match:
            return None
        try:
            day = None if match["day"] == "unknown" else date.fromisoformat(match["day"])
        except ValueError:
            return None
        return cls(match["table"], day, match["writer"], int(match["first"]), int(match["last"]))

    def __str__(self) -> str:
        return f"{self.table}/day={self.day or 'unknown'}/{self.writer}-{self.first:06d}-{self.last:06d}.parquet"


def uncovered(names: Iterable[FileName]) -> list[FileName]:
    """Leaves out each file whose numbers lie within those of a sealed file."""
    reached: dict[tuple[str, date | None, str], int] = {}
    live = []
    for name in sorted(names, key=lambda name: (name.day or date.min, name.writer, name.first, -name.last)):
        series = (name.table, name.day, name.writer)
        if name.last > reached.get(series, -1):
            reached[series] = name.last
            live.append(name)
    return live
