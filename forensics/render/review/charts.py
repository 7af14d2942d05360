"""The geometry of a review's charts. Each is drawn in a box of 1000 by 100 that the page stretches."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from forensics.explanation import STAGES
from forensics.render.review.words import limit
from forensics.render.wording import NO_MAXIMUM, counted
from forensics.review.capacity import Usage
from forensics.review.costs import Waits
from forensics.review.window import Window
from forensics.times import format_seconds

_WIDTH, _HEIGHT = 1000, 100
_BAR_SHARE = 0.88  # of its slot
_ROUND_SECONDS = (2, 10, 20, 30, 60, 120, 240, 600, 1200, 1800, 3600, 7200, 14400, 21600, 43200, 86400)
_WAIT_LEVELS = (0, 10, 60, 600, 3600, 21600, 86400)  # drawn evenly apart, so that no long wait flattens the rest
_FARTHEST_LIMIT = 5  # times the most runners; a limit beyond that would flatten them


@dataclass(frozen=True)
class Shape:
    name: str
    style: str  # the CSS classes, which hold its colour
    path: str


@dataclass(frozen=True)
class Tip:
    x: float
    width: float
    text: str


@dataclass(frozen=True)
class Chart:
    title: str
    shapes: list[Shape]
    tips: list[Tip]
    ticks: list[str]  # from the top down, evenly apart
    times: list[str]  # the left, the middle and the right

    @property
    def grid(self) -> str:
        steps = len(self.ticks) - 1
        return "".join(f"M0 {_HEIGHT * step / steps:.1f}H{_WIDTH}" for step in range(steps + 1))


class _Box:
    def __init__(self, window: Window, times: Sequence[datetime], levels: Sequence[float]) -> None:
        """`levels` are the values at the grid's lines, from 0 up."""
        self._slot, self._levels = window.slot, levels
        self._since = min([window.since, *times])
        self._until = max([window.until, *(time + window.slot for time in times)])
        self._width = _WIDTH * (self._slot / (self._until - self._since))
        self._times = times
        self._x = {time: _WIDTH * ((time - self._since) / (self._until - self._since)) for time in times}

    def chart(self, title: str, shapes: Iterable[Shape], tips: Iterable[str], tick: Callable[[float], str]) -> Chart:
        moments = (self._since, self._since + (self._until - self._since) / 2, self._until)
        return Chart(
            title,
            [shape for shape in shapes if shape.path],
            [
                Tip(round(self._x[time], 1), round(self._width, 1), f"{time:%Y-%m-%d %H:%M}: {tip}")
                for time, tip in zip(self._times, tips, strict=True)
            ],
            [tick(level) if level else "0" for level in reversed(self._levels)],
            [f"{moment:%b %d %H:%M}" for moment in moments],
        )

    def stacked(self, layers: dict[str, list[float]]) -> list[Shape]:
        shapes, floors = [], [0.0] * len(self._times)
        for name, values in layers.items():
            bars = (
                self._bar(time, floor, floor + value)
                for time, floor, value in zip(self._times, floors, values, strict=True)
                if value > 0
            )
            shapes.append(Shape(name, f"bars {name}", "".join(bars)))
            floors = [floor + value for floor, value in zip(floors, values, strict=True)]
        return shapes

    def line(self, name: str, style: str, values: Sequence[float | None]) -> Shape:
        """A level for each slot. It breaks where a slot has no value."""
        steps, reached = [], None
        for time, value in zip(self._times, values, strict=True):
            if value is not None and value <= self._levels[-1]:
                start = "V" if time == reached else f"M{self._x[time]:.1f} "
                steps.append(f"{start}{self._y(value):.2f}H{self._x[time] + self._width:.1f}")
                reached = time + self._slot
        return Shape(name, f"line {style}", "".join(steps))

    def _bar(self, time: datetime, low: float, high: float) -> str:
        width = self._width * _BAR_SHARE
        return f"M{self._x[time]:.1f} {self._y(low):.2f}h{width:.1f}V{self._y(high):.2f}h{-width:.1f}z"

    def _y(self, value: float) -> float:
        levels = self._levels
        above = bisect_left(levels, value, 1, len(levels) - 1)
        steps = above - (levels[above] - value) / (levels[above] - levels[above - 1])
        return _HEIGHT * (1 - steps / (len(levels) - 1))


def waits_over_time(window: Window, waits: list[Waits]) -> Chart:
    longest = max(1, *(one.p95_seconds for one in waits))
    levels = [*_WAIT_LEVELS, _round_time(longest)]
    levels = levels[: bisect_left(_WAIT_LEVELS, longest) + 1]
    box = _Box(window, [one.time for one in waits], levels)
    shapes = [
        box.line("95th percentile", "high", [one.p95_seconds for one in waits]),
        box.line("median", "middle", [one.median_seconds for one in waits]),
    ]
    tips = (
        f"{counted(one.jobs, 'job')}, median {format_seconds(one.median_seconds)}, "
        f"95th {format_seconds(one.p95_seconds)}"
        for one in waits
    )
    return box.chart("A job's wait, by when it was queued", shapes, tips, _round_duration)


def waits_by_stage(window: Window, waits: list[Waits]) -> Chart:
    slots = [{part.stage: part.seconds for part in one.stages if part.stage != "github-gate"} for one in waits]
    top = _round_time(max(sum(slot.values()) for slot in slots))
    box = _Box(window, [one.time for one in waits], (0, top / 2, top))
    stages = dict.fromkeys([*STAGES, *(stage for slot in slots for stage in slot)])
    shapes = box.stacked({stage: [slot.get(stage, 0) for slot in slots] for stage in stages})
    tips = (", ".join(f"{stage} {format_seconds(slot[stage])}" for stage in stages if stage in slot) for slot in slots)
    title = f"Waiting by stage, summed over the jobs queued in each {_round_duration(window.slot.total_seconds())}"
    return box.chart(title, shapes, tips, _round_duration)


def runners(window: Window, usage: list[Usage]) -> Chart:
    most = max(1, *(max(one.busy + one.idle, one.min_runners or 0) for one in usage))
    maxima = [None if one.max_runners == NO_MAXIMUM else one.max_runners for one in usage]
    top = 2 * math.ceil(max([most, *(one for one in maxima if one and one <= most * _FARTHEST_LIMIT)]) * 1.05 / 2)
    box = _Box(window, [one.time for one in usage], (0, top / 2, top))
    shapes = [
        *box.stacked({"busy": [one.busy for one in usage], "idle": [one.idle for one in usage]}),
        box.line("maxRunners", "high", maxima),
        box.line("minRunners", "low", [one.min_runners or None for one in usage]),
    ]
    tips = (
        f"{one.busy:.1f} busy, {one.idle:.1f} idle"
        + f", min {one.min_runners}, max {limit(one.max_runners)}" * (one.min_runners is not None)
        for one in usage
    )
    above = max(filter(None, maxima), default=0)
    title = "Runners on average, without those starting" + f" (maxRunners is {above:,}, above the chart)" * (
        above > top
    )
    return box.chart(title, shapes, tips, "{:,.0f}".format)


def _round_time(seconds: float) -> float:
    two_days = 2 * _ROUND_SECONDS[-1]
    return next((one for one in _ROUND_SECONDS if one >= seconds), math.ceil(seconds / two_days) * two_days)


def _round_duration(seconds: float) -> str:
    return re.sub(" 0[smh]$", "", format_seconds(seconds))
