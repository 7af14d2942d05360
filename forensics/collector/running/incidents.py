"""Prints each incident as it opens and as it clears. The diagnosis runs in a child process."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

from forensics.children import in_child
from forensics.collector.notices import Notices
from forensics.errors import ForensicsError
from forensics.times import format_time, now

_WINDOW = timedelta(minutes=10)  # what began earlier and still lasts is found too
_REST_FACTOR = 30  # so that diagnosis takes about a thirtieth of a core, however much there is to read
_LONGEST_REST = 300


@dataclass(frozen=True)
class Incident:
    cause: str
    scale_set: str | None
    confidence: str
    summary: str

    @property
    def subject(self) -> str:
        return f"{self.cause} in {self.scale_set}" if self.scale_set else self.cause


class Incidents:
    def __init__(self, store_address: str, cluster: str, notices: Notices, rules: Sequence[Path] = ()) -> None:
        self.open: dict[str, Incident] = {}
        self._diagnosis = partial(_diagnose_here, store_address, cluster, rules)
        self._notices = notices

    async def keep_watch(self, least_rest: float) -> None:
        await asyncio.sleep(least_rest / 3)
        while True:
            try:
                found, cost = await self._diagnose()
                self.update(found)
            except (ForensicsError, OSError) as error:
                self._notices.warn_once("incidents", f"cannot check for incidents, but recording goes on: {error}")
                cost = 1
            await asyncio.sleep(max(least_rest, min(cost * _REST_FACTOR, _LONGEST_REST)))

    def update(self, found: list[Incident]) -> None:
        before, self.open = self.open, {incident.subject: incident for incident in reversed(found)}
        stamp = format_time(now().replace(microsecond=0))
        for subject in sorted(before.keys() - self.open.keys()):
            self._notices.result(f"{stamp} CLEARED {subject}")
        for subject, incident in reversed(self.open.items()):
            if subject not in before:
                self._notices.result(f"{stamp} OPEN {subject} ({incident.confidence}): {incident.summary}")

    async def _diagnose(self) -> tuple[list[Incident], float]:
        incidents, skipped_rules, cpu_seconds = await in_child(self._diagnosis)
        for note in skipped_rules:
            which_rule = note.partition(": ")[0]  # the error after it may quote a different row each time
            self._notices.warn_once(which_rule, note)
        return incidents, cpu_seconds


def _diagnose_here(store_address: str, cluster: str, rules: Sequence[Path]) -> tuple[list[Incident], list[str], float]:
    from forensics.analysis.watch import current_incidents
    from forensics.store.location import Store

    skipped: list[str] = []
    findings = current_incidents(
        Store.at(store_address), cluster=cluster, since=now() - _WINDOW, rules=rules, on_skipped=skipped.append
    )
    incidents = [
        Incident(found.cause, found.scale_set, found.confidence, found.summary)
        for found in findings
        if found.state != "recovered" and found.confidence != "possible"
    ]
    return incidents, skipped, time.process_time()
