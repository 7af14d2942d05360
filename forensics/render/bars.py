"""A wait as a bar of characters. Each stage has its own fill, so the bar reads without colour."""

from dataclasses import dataclass
from datetime import timedelta

from forensics.times import format_duration

BLOCK_FILLS = "█░▒▓#=+~:."
ASCII_FILLS = "#=-+~:*%o."


@dataclass(frozen=True)
class Segment:
    stage: str
    length: timedelta
    fill: str
    cells: int

    @property
    def duration(self) -> str:
        seconds = self.length.total_seconds()
        return f"{seconds:.1g}s" if seconds < 0.95 else format_duration(self.length)


def segments(stages: dict[str, timedelta], width: int, fills: str = BLOCK_FILLS) -> list[Segment]:
    """Shares `width` cells by time, at least one to each stage. The longest stage gets the heaviest fill."""
    if not stages:
        return []
    total = sum(stages.values(), timedelta())
    by_length = sorted(stages, key=lambda stage: -stages[stage])
    cells = {stage: 1 + int(max(0, width - len(stages)) * (length / total)) for stage, length in stages.items()}
    cells[by_length[0]] += max(0, width - sum(cells.values()))
    return [
        Segment(stage, length, fills[by_length.index(stage) % len(fills)], cells[stage])
        for stage, length in stages.items()
    ]
