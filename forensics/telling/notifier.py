"""Brings each destination up to date with the alerts, at its own pace."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path

from forensics.fleet import Fleet, Hold
from forensics.telling import messages
from forensics.telling.alerts import Alert, review
from forensics.telling.backoff import Backoff
from forensics.telling.destinations import Destination, SendFailed
from forensics.telling.memory import Memory
from forensics.telling.messages import Message
from forensics.telling.outlets import Errand, Outlets


@dataclass
class _Line:
    destination: Destination
    errand: Errand = field(default_factory=Errand)
    backoff: Backoff = field(default_factory=Backoff)


class Notifier:
    def __init__(self, urls: Sequence[str], cluster: str | None, state_folder: Path, outlets: Outlets) -> None:
        destinations = [Destination(url, position) for position, url in enumerate(urls, 1)]
        self._lines = list({one.id: _Line(one) for one in destinations}.values())
        self._cluster, self._outlets = cluster, outlets
        self._memory = Memory(state_folder / "messages.json", Alert, outlets.warn)
        self._lock = threading.Lock()  # over the alerts
        self._now = datetime.min
        known = {one.id for one in destinations}
        for alert in self._memory.records:
            alert.told = [one for one in alert.told if one in known]

    def tell(self, fleet: Fleet, overdue: list[Hold]) -> list[Errand]:
        """The errands that it began."""
        self._now = fleet.looked_at
        begun = []
        with self._lock:
            self._memory.records = review(self._memory.records, fleet, overdue)
            self._memory.save()
            for line in self._lines:
                if line.errand.is_done and line.backoff.allows(self._now) and (news := self._news(line, fleet)):
                    line.errand.begin(partial(self._send, line, news))
                    begun.append(line.errand)
        return begun

    def _news(self, line: _Line, fleet: Fleet) -> list[tuple[Alert, Message]]:
        news, link = [], self._outlets.link
        for alert in self._memory.records:
            if line.destination.id in alert.told:
                if alert.is_over:
                    news.append((alert, messages.ending(alert, fleet, self._cluster, link(alert.run_id, True))))
            elif not alert.is_ended and fleet.is_current and (holds := alert.holds_in(fleet)):
                address = link(messages.longest_waiting(holds).run_id, True)
                news.append((alert, messages.beginning(alert, holds, fleet.looked_at, self._cluster, address)))
        return news

    def _send(self, line: _Line, news: list[tuple[Alert, Message]]) -> None:
        destination, failure = line.destination, None
        for alert, message in news:
            try:
                destination.send(message)
            except SendFailed as error:
                failure = error
                self._outlets.count("notify", "failed")
                continue
            with self._lock:
                (alert.told.remove if message.is_end else alert.told.append)(destination.id)
                self._memory.save()
            self._outlets.count("notify", "sent")
        if failure is None:
            line.backoff.succeeded()
            return
        if not line.backoff.is_failing:
            self._outlets.warn(
                f"cannot send to {destination.name}: {failure}; it is tried again, so check the URL if this lasts"
            )
        line.backoff.failed(self._now)
