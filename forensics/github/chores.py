"""What all the questions that a poller asks again and again have in common."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from forensics.github.listing import AskForPage
from forensics.parsers.base.values import Document
from forensics.parsers.rows.records import Row


@dataclass(frozen=True)
class Intervals:
    """Seconds between two askings, while the budget allows."""

    active: float = 10  # a repository with recent runs, and a run with a job that waits
    running: float = 20  # a run whose jobs all have runners; its next job may queue at any time
    quiet: float = 30
    rare: float = 300  # an owner's repositories, and unfinished runs behind the newest hundred
    retry: float = 5  # doubled after each failure, up to a minute


@dataclass(frozen=True)
class Means:
    host: str
    intervals: Intervals
    page: AskForPage
    get: Callable[[str], Document]
    keep: Callable[[list[Row], list[Row]], object]  # rows of jobs, and of logs


class Chore(ABC):
    def __init__(self, means: Means, name: str) -> None:
        self.name = name
        self.means = means
        self.done_at: float | None = None
        self.created_at = self.tried_at = time.monotonic()
        self.is_due = True  # however short a time ago it was tried
        self.failures = 0

    @property
    @abstractmethod
    def interval(self) -> float: ...

    @property
    @abstractmethod
    def is_urgent(self) -> bool:
        """Whether it may show a job that waits now, as opposed to filling in the past."""

    @abstractmethod
    def do(self) -> None: ...
