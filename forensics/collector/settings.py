"""What to collect, and how patient to be."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


class Target(Protocol):
    """Which cluster, and which of its runners."""

    @property
    def kubeconfig(self) -> Path | None: ...
    @property
    def context(self) -> str | None: ...
    @property
    def namespaces(self) -> Sequence[str] | None: ...


@dataclass(frozen=True)
class Pace:
    """Times, in seconds."""

    flush: float = 1  # with a read's pause, under the 2 s that a killed collector may lose
    checkpoint: float = 15  # between a source's coverage rows
    watch: int = 30  # a watch that ends on time proves that it was live, where nothing happens
    answer: float = 15  # for a connection, or the head of a response that should be quick
    listing: float = 70  # for a list's next part, while the server lives: it gives up by itself after 60 s
    doubt: float = 5  # then a list that has not come leads to asking whether the server lives
    silence: float = 60  # then a log is read afresh: well under any load balancer's idle limit
    look_again: float = 10  # for a right or a kind that was missing
    snapshot: float = 3600
    incidents: float = 10
    refused: float = 60  # the longest pause before a refused log is asked for again
    credentials: float = 60  # between reads of their files; a plugin is rerun about this long before they expire
    renewal: float = 2  # the shortest pause between renewals of refused credentials
    plugin: float = 120  # time for a login in a browser
    farewell: float = 2  # for last reads, leaving time to flush within 5 s of a signal

    @staticmethod
    def retry(waited: float) -> float:
        """Quick at first, since pods vanish and logs rotate, then easy on a cluster that stays in trouble."""
        return min(max(waited / 10, 0.25), 5)
