"""What `serve` hands each fleet to."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from forensics.fleet import Fleet
from forensics.telling.commits import Checker
from forensics.telling.holding import Stopwatch
from forensics.telling.notifier import Notifier
from forensics.telling.outlets import Link, Outlets
from forensics.telling.witness import Witness

_PATIENCE_SECONDS = 3.0  # what takes longer goes on by itself


@dataclass(frozen=True)
class Settings:
    notify: Sequence[str] = field(repr=False)
    checks: bool
    check_details: bool
    after: timedelta
    offline: bool
    cluster: str | None


class Teller:
    def __init__(self, settings: Settings, state_folder: Path, link: Link, warn: Callable[[str], None]) -> None:
        outlets = Outlets(link, warn)
        self.sends = outlets.sends
        self._stopwatch = Stopwatch(settings.after)
        self._witness = Witness() if settings.notify and not settings.offline else None
        self._warn, self._has_said_blind = warn, False
        self._channels: list[Notifier | Checker] = []
        if settings.notify:
            self._channels.append(Notifier(settings.notify, settings.cluster, state_folder, outlets))
        if settings.checks and settings.offline:
            warn("no check run is posted, since --offline keeps us from GitHub; drop it, or --github-checks")
        elif settings.checks:
            self._channels.append(Checker(settings.cluster, state_folder, outlets, with_details=settings.check_details))

    def tell(self, fleet: Fleet) -> None:
        """Call it from one thread, every few seconds. The fleet's time is its only clock."""
        self._mind_blindness(fleet)
        if self._witness:
            self._witness.hear(fleet, self._stopwatch.overdue(fleet))
            fleet = self._witness.corrected(fleet)
        overdue = self._stopwatch.overdue(fleet)
        errands = [errand for channel in self._channels for errand in channel.tell(fleet, overdue)]
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for errand in errands:
            errand.wait(max(0, deadline - time.monotonic()))

    def _mind_blindness(self, fleet: Fleet) -> None:
        if fleet.is_current:
            self._has_said_blind = False
        elif fleet.waiting and not self._has_said_blind:
            self._has_said_blind = True
            self._warn("jobs wait, but nobody is told while the cluster is not being recorded; run `forensics collect`")
