"""Where the evidence may come from."""

from collections.abc import Sequence
from dataclasses import dataclass

from forensics.collector.settings import Target


@dataclass(frozen=True)
class Look:
    """A look at a cluster, before answering."""

    target: Target
    was_asked: bool = True  # or else it is taken because there is nothing else to read


@dataclass(frozen=True)
class Sources:
    store: str  # its address
    paths: Sequence[str] = ()  # read instead of the store
    redact: Sequence[str] = ()  # patterns to remove from whatever is gathered, beside the built-in ones
    offline: bool = False  # GitHub is not asked
    keeps_answers: bool = True  # or else what GitHub says serves this question alone
    lists_jobs: bool = False  # GitHub is asked for the recent jobs of a repository that is named
    look: Look | None = None
