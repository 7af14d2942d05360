"""Keeps every watch going, and tells the user once about each thing in their way."""

import asyncio
import time
from collections.abc import Callable

from forensics.collector.cluster.api import Api, ApiError
from forensics.collector.notices import Notices
from forensics.collector.recording.batch import Revision
from forensics.collector.recording.resume import Stored
from forensics.collector.recording.sink import Sink
from forensics.collector.settings import Pace
from forensics.collector.watching.scopes import Scopes
from forensics.collector.watching.watch import Watch

_LIST_TRIES = 3


class Watches:
    def __init__(self, api: Api, sink: Sink, notices: Notices, pace: Pace, on: Callable[[Revision], None]) -> None:
        self.all: list[Watch] = []
        self.kinds_missing = False
        self.arc_unlisted: ApiError | None = None  # why some of ARC's objects may have gone unseen
        self._api = api
        self._sink = sink
        self._notices = notices
        self._pace = pace
        self._on = on
        self._cut_off: set[Watch] = set()

    def create(self, scopes: Scopes, stored: Stored) -> None:
        for resource, namespaces in scopes.items():
            for namespace in namespaces:
                watch = Watch(self._api, resource, namespace, self._sink, self._pace, self._on)
                watch.resume(stored.objects.get(resource.name, []), stored.watched_until.get(watch.source))
                self.all.append(watch)
        stored.objects.clear()

    async def list_once(self) -> None:
        """ARC's own objects first: they decide which events and nodes are kept."""
        for is_arc in (True, False):
            await asyncio.gather(*(self._list(watch) for watch in self.all if watch.resource.is_arc == is_arc))

    async def follow(self) -> None:
        await asyncio.gather(*map(self._keep, self.all))

    async def catch_up(self) -> None:
        """A last short watch takes what is on its way, and proves the time since each one's last change."""
        await asyncio.gather(*(self._turn(watch, seconds=1) for watch in self.all if watch.listed))

    def close(self) -> None:
        for watch in self.all:
            watch.close()

    async def _list(self, watch: Watch) -> None:
        began = time.monotonic()
        for _ in range(_LIST_TRIES):
            error = await self._turn(watch, seconds=None)
            if not error or not (error.passing or error.status == 410):
                return
            if error.status is None and time.monotonic() - began > self._pace.answer:
                break  # one long silence is enough for someone who waits
            await asyncio.sleep(max(error.retry_after, self._pace.retry(0)))
        if watch.resource.is_arc:
            self.arc_unlisted = error

    async def _keep(self, watch: Watch) -> None:
        well_at = time.monotonic()
        while True:
            began = time.monotonic()
            error = await self._turn(watch, self._pace.watch)
            if watch.opened_at > began and time.monotonic() - began > 1:
                well_at = time.monotonic()
            # A server that has just restarted refuses everyone for a moment, until it has loaded its rules and kinds.
            waited = time.monotonic() - well_at
            refused = error and error.status in (403, 404) and waited > self._pace.look_again
            pause = self._pace.look_again if refused else self._pace.retry(waited)
            await asyncio.sleep(max(began + pause - time.monotonic(), error.retry_after if error else 0))

    async def _turn(self, watch: Watch, seconds: int | None) -> ApiError | None:
        try:
            await watch.sync()
            if seconds:
                await watch.follow(seconds, lambda: self._reconnected(watch))
        except ApiError as error:
            self._failed(watch, error)
            return error
        return None

    def _failed(self, watch: Watch, error: ApiError) -> None:
        resource = watch.resource
        if error.status == 404 and resource.group and not watch.objects:
            self.kinds_missing = True
            return
        watch.fail(error)
        if resource.is_optional:
            return
        if error.status == 403 and watch not in self._cut_off:
            verbs = "get, list and watch" if resource.kind == "Pod" else "list and watch"
            where = f"in namespace {watch.namespace}" if watch.namespace else "in a ClusterRole"
            rule = f"{verbs} on {resource.rbac_name} {where}"
            self._notices.warn_once(resource.plural, f"not allowed to watch {resource.plural}; grant {rule}")
        elif error.passing and error.status != 429 and watch.opened_at:
            self._cut_off.add(watch)
            self._notices.warn_once("connection", f"lost the API server: {error}; trying again")
        elif error.passing and error.status != 429 and not self._cut_off:
            self._notices.warn_once(resource.plural, f"cannot list {resource.plural}: {error}")

    def _reconnected(self, watch: Watch) -> None:
        self._cut_off.discard(watch)
        if not self._cut_off:
            self._notices.resolve("connection", "The API server answers again.")
