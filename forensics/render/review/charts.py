"""The geometry of a review's charts. Each is drawn in a box of 1000 by 100 that the page stretches."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from forensics.explanation import STAGES
from forensics.render.review.words import duration, limit
from forensics.render.wording import NO_MAXIMUM, counted
from forensics.review.capacity import Usage
from forensics.review.costs import Waits
from forensics.review.window import Window

_WIDTH, _HEIGHT = 1000, 100
_BAR_SHARE = 0.88  # of its slot
_ROUND_SECONDS = (2, 10, 20, 30, 60, 120, 240, 600, 1200, 1800, 3600, 7200, 14400, 21600, 43200, 86400)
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
    ticks: list[str]  # the top, the middle and the bottom
    times: list[str]  # the left, the middle and the right


class _Box:
    def __init__(self, window: Window, times: Sequence[datetime], top: float) -> None:
        self._slot, self._top = window.slot, top
        self._since = min([window.since, *times])
        self._until = max([window.until, *(time + window.slot for time in times)])
        self._width = _WIDTH * (self._slot / (self._until - self._since))
        self._times = times

    def chart(self, title: str, shapes: Iterable[Shape], tips: Iterable[str], ticks: list[str]) -> Chart:
        moments = (self._since, self._since + (self._until - self._since) / 2, self._until)
        return Chart(
            title,
            [shape for shape in shapes if shape.path],
            [
                Tip(round(self._x(time), 1), round(self._width, 1), f"{time:%Y-%m-%d %H:%M}: {tip}")
                for time, tip in zip(self._times, tips, strict=True)
            ],
            ticks,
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
            if value is not None and value <= self._top:
                start = "V" if time == reached else f"M{self._x(time):.1f} "
                steps.append(f"{start}{self._y(value):.2f}H{self._x(time) + self._width:.1f}")
                reached = time + self._slot
        return Shape(name, f"line {style}", "".join(steps))

    def _bar(self, time: datetime, low: float, high: float) -> str:
        width = self._width * _BAR_SHARE
        return f"M{self._x(time):.1f} {self._y(low):.2f}h{width:.1f}V{self._y(high):.2f}h{-width:.1f}z"

    def _x(self, time: datetime) -> float:
        return _WIDTH * ((time - self._since) / (self._until - self._since))

    def _y(self, value: float) -> float:
        return _HEIGHT * (1 - value / self._top)


def waits_over_time(window: Window, waits: list[Waits]) -> Chart:
    top = _round_time(max(one.p95_seconds for one in waits))
    box = _Box(window, [one.time for one in waits], top)
    shapes = [
        box.line("95th percentile", "high", [one.p95_seconds for one in waits]),
        box.line("median", "middle", [one.median_seconds for one in waits]),
    ]
    tips = (
        f"{counted(one.jobs, 'job')}, median {duration(one.median_seconds)}, 95th {duration(one.p95_seconds)}"
        for one in waits
    )
    return box.chart("A job's wait, by when it was queued", shapes, tips, _time_ticks(top))


def waits_by_stage(window: Window, waits: list[Waits]) -> Chart:
    slots = [{part.stage: part.seconds for part in one.stages if part.stage != "github-gate"} for one in waits]
    top = _round_time(max(sum(slot.values()) for slot in slots))
    box = _Box(window, [one.time for one in waits], top)
    stages = dict.fromkeys([*STAGES, *(stage for slot in slots for stage in slot)])
    shapes = box.stacked({stage: [slot.get(stage, 0) for slot in slots] for stage in stages})
    tips = (", ".join(f"{stage} {duration(slot[stage])}" for stage in stages if stage in slot) for slot in slots)
    title = f"All jobs' waiting, by stage, in each {_round_duration(window.slot.total_seconds())}"
    return box.chart(title, shapes, tips, _time_ticks(top))


def runners(window: Window, usage: list[Usage]) -> Chart:
    most = max(1, *(max(one.busy + one.idle, one.min_runners or 0) for one in usage))
    maxima = [None if one.max_runners == NO_MAXIMUM else one.max_runners for one in usage]
    top = 2 * math.ceil(max([most, *(one for one in maxima if one and one <= most * _FARTHEST_LIMIT)]) * 1.05 / 2)
    box = _Box(window, [one.time for one in usage], top)
    shapes = [
        *box.stacked({"busy": [one.busy for one in usage], "idle": [one.idle for one in usage]}),
        box.line("maxRunners", "high", maxima),
        box.line("minRunners", "low", [one.min_runners or None for one in usage]),
    ]
    tips = (
        f"{one.busy:.1f} busy, {one.idle:.1f} idle, min {one.min_runners or 0}, max {limit(one.max_runners)}"
        for one in usage
    )
    above = max(filter(None, maxima), default=0)
    title = "Runners, on average" + f" (maxRunners is {above:,}, above the chart)" * (above > top)
    return box.chart(title, shapes, tips, [f"{top:,}", f"{top // 2:,}", "0"])


def _round_time(seconds: float) -> float:
    two_days = 2 * _ROUND_SECONDS[-1]
    return next((one for one in _ROUND_SECONDS if one >= seconds), math.ceil(seconds / two_days) * two_days)


def _time_ticks(top: float) -> list[str]:
    return [_round_duration(top), _round_duration(top / 2), "0"]


def _round_duration(seconds: float) -> str:
    return re.sub(" 0[smh]$", "", duration(seconds))
