"""Lists one kind of object, then follows its changes. Whatever it may have missed becomes a gap."""

import os
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from forensics.collector.cluster.api import Api, ApiError, Json, parse_json
from forensics.collector.cluster.resources import EVENTS, Resource
from forensics.collector.recording.batch import Revision
from forensics.collector.recording.ledger import Ledger
from forensics.collector.recording.sink import Sink
from forensics.collector.settings import Pace
from forensics.times import now

_PAGE = 500
# Events get no bookmarks, so a quiet watch of them expires as a matter of routine. A prompt relist misses none.
_PROMPT = timedelta(seconds=5)
_GAP_ROW_SECONDS = 300


class Watch:
    def __init__(
        self,
        api: Api,
        resource: Resource,
        namespace: str | None,
        sink: Sink,
        pace: Pace,
        on: Callable[[Revision], None],
    ) -> None:
        self.resource = resource
        self.namespace = namespace
        self.source = f"{namespace}/{resource.name}" if namespace else resource.name
        self.opened_at = 0.0  # when the server last accepted a watch
        self.objects: dict[str, Json] = {}  # by UID
        self._api = api
        self._pace = pace
        self._on = on
        self._capture = f"{os.urandom(8).hex()}/{resource.name}"
        source = {"capture": self._capture, "source": self.source, "namespace": namespace}
        self._ledger = Ledger(
            sink, {**source, "kind": resource.plural}, pace.checkpoint, is_stored=not resource.is_optional
        )
        self._selector = {"labelSelector": resource.selector} if resource.selector else {}
        self._line = 0
        self._version: str | None = None
        self._listed_at = 0.0
        self._missed: str | None = None  # why a gap is open
        self._gap_written_at = float("-inf")

    @property
    def proved_until(self) -> datetime | None:
        return self._ledger.proved_until

    @property
    def listed(self) -> bool:
        return self._version is not None

    def resume(self, objects: list[Json], until: datetime | None) -> None:
        """Starts from what an earlier collector knew, so that the first list shows what has gone since."""
        mine = (one for one in objects if self.namespace in (None, one["metadata"].get("namespace")))
        self.objects = {one["metadata"]["uid"]: one for one in mine}
        if until:
            self._ledger.start(min(until, now()))
            self._missed = "no collector was running"

    async def sync(self) -> None:
        """Lists, unless the watch can go on from where it is."""
        if self._version is not None:
            return
        listed, version, listed_at = await self._list()
        routine = self.resource == EVENTS and listed_at - (self.proved_until or listed_at) < _PROMPT
        if self._missed and not routine:
            self._ledger.write_gap(listed_at, self._missed)
        # Deletions first: a name may have passed to a new UID.
        for uid in self.objects.keys() - listed.keys():
            self._see("DELETED", self.objects[uid])
        for uid, obj in listed.items():
            if self.resource != EVENTS or _version(self.objects.get(uid)) != _version(obj):
                self._see("LISTED", obj)
        self._version, self._missed = version, None
        self._listed_at = time.monotonic()
        self._prove(listed_at)

    async def follow(self, seconds: int, on_open: Callable[[], None]) -> None:
        """One watch request."""
        if not self._version:
            return
        query: dict[str, Any] = {"watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": seconds}
        query |= {"resourceVersion": self._version, **self._selector}
        opened, rest = time.monotonic(), b""
        try:
            path = self.resource.path(self.namespace)
            async with self._api.stream(path, query, silence=seconds + self._pace.answer) as response:
                self.opened_at = time.monotonic()
                on_open()
                async for chunk in response.content.iter_any():
                    *lines, rest = (rest + chunk).split(b"\n")
                    for line in filter(None, lines):
                        self._take(parse_json(line))
                    if lines:
                        self._prove(now())
        except ApiError as error:
            # A version that is "too large" comes from a server that was restored, or lags behind its peers.
            if error.status != 410 and "Too large resource version" not in str(error):
                raise
            self._version = None
            self._missed = "the watch expired: changes between these times were not seen, only their outcome"
        else:
            if not rest and time.monotonic() - opened >= 0.9 * seconds:
                self._prove(now())
        self._snapshot_if_due()

    def fail(self, error: ApiError) -> None:
        """A passing fault is no gap yet, since the watch may go on from its version."""
        self._missed = f"{self.resource.plural} could not be watched: {error}"
        if not self._ledger.proved_until:
            self._ledger.start(now())
        if not error.passing and now() - (self.proved_until or now()) > timedelta(seconds=self._pace.look_again):
            self._version = None  # it may be allowed to list, if not to watch
        if not self._version and time.monotonic() - self._gap_written_at > _GAP_ROW_SECONDS:
            self._ledger.write_gap(now(), self._missed)
            self._gap_written_at = time.monotonic()

    def close(self) -> None:
        self._ledger.write()
        if self._missed:
            self._ledger.write_gap(now(), self._missed)

    async def _list(self) -> tuple[dict[str, Json], str, datetime]:
        """An expired page token fails the whole list: pages of two versions would not add up."""
        listed: dict[str, Json] = {}
        query: dict[str, Any] = {"limit": _PAGE, **self._selector}
        listed_at = now()
        while True:
            page = await self._api.get_page(self.resource.path(self.namespace), query)
            listed |= {one["metadata"]["uid"]: one for one in page.get("items") or []}
            query["continue"] = page["metadata"].get("continue")
            if not query["continue"]:
                return listed, page["metadata"]["resourceVersion"], listed_at

    def _take(self, event: Json) -> None:
        obj = event.get("object") or {}
        if event.get("type") not in ("ADDED", "MODIFIED", "DELETED", "BOOKMARK"):
            retry_after = (obj.get("details") or {}).get("retryAfterSeconds") or 0
            raise ApiError(obj.get("code"), obj.get("message") or "the watch failed", retry_after)
        if event["type"] != "BOOKMARK":
            self._see(event["type"], obj)
        self._version = _version(obj)

    def _see(self, change: str, obj: Json) -> None:
        obj |= {"apiVersion": self.resource.api_version, "kind": self.resource.kind}  # a list's items lack them
        metadata = obj["metadata"]
        metadata.pop("managedFields", None)
        if change == "DELETED":
            self.objects.pop(metadata["uid"], None)
        else:
            # A cluster's events are many, and are never needed again.
            slim = {"metadata": {key: metadata[key] for key in ("uid", "resourceVersion")}}
            self.objects[metadata["uid"]] = slim if self.resource == EVENTS else obj
        if change != "DELETED" or self.resource != EVENTS:  # an event's deletion is only its expiry
            self._line += 1
            self._on(Revision(self._capture, self._line, change, now(), obj))

    def _prove(self, moment: datetime) -> None:
        self._missed = None
        self._ledger.prove(moment)
        if self._ledger.due:
            self._ledger.write()

    def _snapshot_if_due(self) -> None:
        """So that pruning never removes the only copy of an object that does not change."""
        due = time.monotonic() - self._listed_at >= self._pace.snapshot
        if due and self._version and not self._missed and self.resource != EVENTS:
            self._listed_at = time.monotonic()
            for obj in list(self.objects.values()):
                self._see("LISTED", obj)


def _version(obj: Json | None) -> str | None:
    return obj["metadata"].get("resourceVersion") if obj else None
