"""Wires a cluster's watches and logs to a store."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any

from forensics.collector.cluster.api import Api, Json, connect
from forensics.collector.cluster.resources import ARC_GROUP, RESOURCES, Resource
from forensics.collector.following.logs import Logs
from forensics.collector.notices import Notices
from forensics.collector.recording.batch import Revision
from forensics.collector.recording.resume import Stored, load_stored
from forensics.collector.recording.sink import Sink
from forensics.collector.settings import Pace, Target
from forensics.collector.watching.relevance import Relevance
from forensics.collector.watching.scopes import find_scopes
from forensics.collector.watching.watches import Watches
from forensics.errors import ForensicsError
from forensics.intake import Intake
from forensics.store.location import Store
from forensics.threads import in_background


@dataclass(frozen=True)
class Assignment:
    store: Store
    target: Target
    cluster: str | None = None
    redact: Sequence[str] = ()
    pace: Pace = field(default_factory=Pace)

    @property
    def namespaces(self) -> list[str]:
        return list(dict.fromkeys(self.target.namespaces or ()))


class Recorder:
    def __init__(
        self, api: Api, sink: Sink, stored: Stored, assignment: Assignment, notices: Notices, tasks: asyncio.TaskGroup
    ) -> None:
        self.context = api.login.access.context
        self.cluster = assignment.cluster or self.context
        where = f" in {', '.join(assignment.namespaces)}" if assignment.namespaces else ""
        self.nothing_found = f"found none of ARC's pods or objects{where} in context {self.context}"
        self.sink = sink
        self.watches = Watches(api, sink, notices, assignment.pace, self._see)
        self.logs = Logs(api, sink, stored, notices, assignment.pace, tasks)
        self.events: list[Json] | None = None  # set it to a list to be given a copy of each
        self._relevance = Relevance(sink, assignment.namespaces)
        self._notices = notices
        self._named = assignment.namespaces
        self._tasks = tasks
        self._chores: list[asyncio.Task[None]] = []

    def objects(self, *resources: Resource) -> list[Json]:
        return [
            obj
            for watch in self.watches.all
            if watch.listed and watch.resource in resources
            for obj in watch.objects.values()
        ]

    @property
    def sees_arc(self) -> bool:
        return any(watch.listed and watch.objects for watch in self.watches.all if watch.resource.is_arc)

    def require_arc(self) -> None:
        if not self.sees_arc:
            if trouble := self.watches.arc_unlisted:
                raise ForensicsError(f"cannot list ARC's objects in context {self.context}: {trouble}; try again")
            raise ForensicsError(f"{self.nothing_found}; check --context and -n")
        self.warn_of_missing_parts()

    def warn_of_missing_parts(self) -> None:
        arc = self.objects(*(resource for resource in RESOURCES if resource.is_arc))
        if empty := sorted(set(self._named) - {obj["metadata"]["namespace"] for obj in arc}):
            self._notices.warn_once("empty", f"found nothing of ARC's in namespace {', '.join(empty)}; check -n")
        if self.watches.kinds_missing:
            self._notices.warn_once("kinds", f"the cluster does not have ARC's kinds ({ARC_GROUP}), only its pods")

    def spawn(self, chore: Coroutine[Any, Any, None]) -> None:
        """Runs it until recording ends. Its failure ends the recording."""
        self._chores.append(self._tasks.create_task(chore))

    async def end_chores(self) -> None:
        await _cancel(self._chores)

    async def close(self) -> None:
        await self.end_chores()
        await _cancel(list(self.logs.reading.values()))
        self.watches.close()
        self.sink.close()

    def _see(self, seen: Revision) -> None:
        if seen.obj["kind"] == "Pod":
            self.logs.see(seen.obj, deleted=seen.change == "DELETED")
        elif seen.obj["kind"] == "Event" and self.events is not None:
            self.events.append(seen.obj)
        self._relevance.add(seen)


@asynccontextmanager
async def recording(assignment: Assignment, notices: Notices) -> AsyncIterator[Recorder]:
    """A recorder that has listed nothing yet. On leaving, all that it read is stored."""
    async with connect(assignment.target, notices, assignment.pace) as api:
        cluster = assignment.cluster or api.login.access.context
        scopes = await find_scopes(api, assignment.namespaces, notices)
        stored = await _resume(assignment.store, cluster, notices)
        with _first_error(), Intake(assignment.store, cluster=cluster, redact=assignment.redact) as intake:
            async with asyncio.TaskGroup() as tasks:
                recorder = Recorder(api, Sink(intake), stored, assignment, notices, tasks)
                recorder.watches.create(scopes, stored)
                tasks.create_task(recorder.sink.run(assignment.pace.flush))
                recorder.spawn(api.login.keep_fresh())
                yield recorder
                await recorder.close()


async def _resume(store: Store, cluster: str, notices: Notices) -> Stored:
    try:
        return await in_background(lambda: load_stored(store, cluster))
    except ForensicsError as error:
        notices.warn_once("resume", f"{error} (so every log is read from its start)")
        return Stored()


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    if tasks:
        await asyncio.wait(tasks)


@contextmanager
def _first_error() -> Iterator[None]:
    """A task's failure, without the group that asyncio wraps it in."""
    try:
        yield
    except ExceptionGroup as errors:
        if isinstance(errors.exceptions[0], ForensicsError):
            raise errors.exceptions[0] from None
        raise
