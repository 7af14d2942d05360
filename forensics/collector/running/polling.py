"""Polls GitHub beside the recording. It has threads of its own, and no trouble of its can end the recording."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from forensics.collector.notices import Notices
from forensics.collector.recording.known_jobs import load_known
from forensics.collector.recording.sink import Sink
from forensics.errors import ForensicsError
from forensics.github.app import app_for
from forensics.github.budget import Budget
from forensics.github.chores import Intervals
from forensics.github.poller import KnownByRepository, Poller
from forensics.github.scopes import Scope
from forensics.parsers.rows.records import Row
from forensics.store.location import Store
from forensics.threads import in_background

_LONGEST_RUN_DAYS = 35  # GitHub's limit, with the time at gates
_RECENT_DAYS = 2


@dataclass(frozen=True)
class Polled:
    scopes: Sequence[Scope]
    share: float
    intervals: Intervals = field(default_factory=Intervals)


class Polling:
    def __init__(self, polled: Polled, store: Store, sink: Sink, notices: Notices, *, once: bool) -> None:
        self._store, self._sink, self._notices, self._once = store, sink, notices, once
        self._intervals = polled.intervals
        self._loop = asyncio.get_running_loop()
        self._pollers = [
            Poller(scopes, Budget(polled.share, is_paced=not once), polled.intervals, self, once=once)
            for scopes in _by_rate_limit(polled.scopes)
        ]
        self.done = asyncio.Event()

    @property
    def results(self) -> Counter[str]:
        results: Counter[str] = Counter()
        for poller in self._pollers:
            results.update(poller.budget.results)
        return results

    @property
    def lag(self) -> float:
        return time.monotonic() - min(poller.current_at for poller in self._pollers)

    async def run(self) -> None:
        try:
            chores = [self._poll(poller) for poller in self._pollers]
            await asyncio.gather(*chores, *([] if self._once else [self._keep_up_with_store()]))
        finally:
            for poller in self._pollers:
                poller.stop.set()
            self.done.set()

    def keep(self, jobs: list[Row], lines: list[Row]) -> None:
        self._on_loop(partial(self._sink.add_jobs, jobs, lines))

    def warn(self, topic: str, text: str) -> None:
        self._on_loop(partial(self._notices.warn_once, topic, text))

    def resolve(self, topic: str, text: str) -> None:
        self._on_loop(partial(self._notices.resolve, topic, text))

    def _on_loop(self, call: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the loop has closed while a request was on its way
            self._loop.call_soon_threadsafe(lambda: None if self.done.is_set() else call())

    async def _poll(self, poller: Poller) -> None:
        while True:
            try:
                await in_background(partial(poller.run, await self._known(_LONGEST_RUN_DAYS)))
                return
            except Exception as error:
                self._notices.warn_once("polling", f"cannot poll GitHub, but recording goes on: {error}")
            if self._once:
                return
            await asyncio.sleep(self._intervals.quiet)

    async def _keep_up_with_store(self) -> None:
        while True:
            await asyncio.sleep(self._intervals.rare)
            known = await self._known(_RECENT_DAYS)
            for poller in self._pollers:
                poller.from_store = known

    async def _known(self, most_days: int) -> KnownByRepository:
        try:
            known = await in_background(lambda: load_known(self._store, most_days))
        except (ForensicsError, OSError) as error:
            self._notices.warn_once("known jobs", f"{error} (so polling cannot tell which jobs it lacks)")
            return {}
        self._notices.resolve("known jobs", "Polling can read the store's jobs again.")
        return known


def _by_rate_limit(scopes: Sequence[Scope]) -> list[list[Scope]]:
    """A token has one limit on its host, and an App one for each owner."""
    groups = defaultdict(list)
    for scope in dict.fromkeys(scopes):
        app = app_for(scope.host)
        groups[scope.host, scope.owner.lower() if app and not app.installation_id else None].append(scope)
    return list(groups.values())
