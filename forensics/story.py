"""The merged timeline that `timeline`, the Markdown report and the HTML page show."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Lane = Literal["job", "controller", "listener", "runner", "job-pod", "cluster", "unknown"]


@dataclass(frozen=True, slots=True)
class StoryLine:
    """A log line, an event, an object's change or a job's step. (source, line) matches the evidence that cites it."""

    time: datetime | None
    lane: Lane
    scale_set: str | None
    pod: str | None
    pod_uid: str | None
    level: str | None
    signal: str | None  # the named fact that the line states, if any
    source: str
    line: int | None
    text: str
    brief: str  # the text without its time, level and context keys
    count: int  # above 1 where repeats were folded
    last_time: datetime | None
