"""One quick look at a cluster, for someone who has never run `collect`."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from forensics.collector.cluster.api import Json
from forensics.collector.cluster.resources import (
    CONTROL_PODS,
    EPHEMERAL_RUNNERS,
    JOB_PODS,
    RUNNER_PODS,
    SCALE_SETS,
    scale_set_of,
)
from forensics.collector.notices import Notices
from forensics.collector.running.recorder import Assignment, Recorder, recording
from forensics.collector.running.triage import dying_scale_sets, telling_pods
from forensics.collector.settings import Target
from forensics.store.location import Store
from forensics.threads import in_background

READ_SECONDS = 8
FOLLOW_SECONDS = 90  # ARC waits at most 80 s before it replaces a failed pod
_LISTENER_LINES = 200_000  # shared among the listeners
_LEAST_LISTENER_LINES = 5_000


class Snapshot(NamedTuple):
    context: str
    notes: list[str]


def snapshot(
    store: Store,
    kube: Target,
    *,
    cluster: str | None,
    redact: Sequence[str] | None,
    choose_scale_sets: Callable[[], list[str]],
) -> Snapshot:
    """Stores the objects and events, then the logs that bear on the chosen scale sets (none: all)."""
    return asyncio.run(_snapshot(Assignment(store, kube, cluster, redact or ()), choose_scale_sets))


async def _snapshot(assignment: Assignment, choose_scale_sets: Callable[[], list[str]]) -> Snapshot:
    notices, notes = Notices(assignment.redact), []
    async with recording(assignment, notices) as recorder:
        notices.say(f"Looking at context {recorder.context}")
        recorder.logs.wanted = lambda pod: False
        events = recorder.events = []
        await recorder.watches.list_once()
        recorder.require_arc()
        recorder.spawn(recorder.watches.follow())
        await recorder.sink.flushed()
        chosen = set(await in_background(choose_scale_sets))

        def in_subject(obj: Json) -> bool:
            return not chosen or scale_set_of(obj) in (None, *chosen)

        pods = list(filter(in_subject, recorder.objects(RUNNER_PODS)))
        runners = list(filter(in_subject, recorder.objects(EPHEMERAL_RUNNERS)))
        dying = dying_scale_sets(pods, runners, events, recorder.objects(SCALE_SETS))
        dying &= chosen or dying
        telling = telling_pods(pods, runners, recorder.objects(JOB_PODS))
        _read_logs(recorder, telling, list(filter(in_subject, recorder.objects(CONTROL_PODS))))
        if dying:
            notes.append(await _catch_dying(recorder, dying, notices))
        if not await _finish_reading(recorder):
            notes.append(f"Some logs were not read within {READ_SECONDS} s; `forensics collect --once` waits for all.")
    return Snapshot(
        recorder.context, [f"Looked at kube context {recorder.context}.", *notes, *notices.warnings.values()]
    )


def _read_logs(recorder: Recorder, pods: list[Json], control_pods: list[Json]) -> None:
    listeners = list(filter(scale_set_of, control_pods))
    tail = max(_LISTENER_LINES // max(len(listeners), 1), _LEAST_LISTENER_LINES)
    for pod in control_pods + pods:
        recorder.logs.read(pod, tail=tail if pod in listeners else None)


async def _catch_dying(recorder: Recorder, scale_sets: set[str], notices: Notices) -> str:
    """Follows their runners until one of each has been read to its end."""
    names, waiting = ", ".join(sorted(scale_sets)), set(scale_sets)
    caught = asyncio.Event()

    def note_end(pod: Json) -> None:
        waiting.discard(scale_set_of(pod) or "")
        if not waiting:
            caught.set()

    notices.say(f"Runners of {names} die faster than a snapshot can catch; following them for up to {FOLLOW_SECONDS} s")
    old = {pod["metadata"]["uid"] for pod in recorder.objects(RUNNER_PODS)}
    recorder.logs.wanted = lambda pod: scale_set_of(pod) in waiting and pod["metadata"]["uid"] not in old
    recorder.logs.on_ended = note_end
    with suppress(TimeoutError):
        await asyncio.wait_for(caught.wait(), FOLLOW_SECONDS)
    missed = f" No runner of {', '.join(sorted(waiting))} died in {FOLLOW_SECONDS} s." if waiting else ""
    return f"Runners of {names} were dying faster than a snapshot can catch, so they were followed.{missed}"


async def _finish_reading(recorder: Recorder) -> bool:
    recorder.logs.wanted = lambda pod: False
    recorder.logs.stop()
    with suppress(TimeoutError):
        await asyncio.wait_for(recorder.logs.wait(), READ_SECONDS)
    return not recorder.logs.reading
