"""Reads a pod's status for the runs of its containers, and for how each run's log is reached."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from forensics.collector.cluster.api import Json
from forensics.times import parse_time

_STATUS_LISTS = ("initContainerStatuses", "containerStatuses", "ephemeralContainerStatuses")
_ABOUT_TO_START = ("ContainerCreating", "PodInitializing")


class RunKey(NamedTuple):
    pod_uid: str
    container: str
    restart: int


@dataclass(frozen=True)
class ContainerRun:
    key: RunKey
    started: bool = False
    ended: bool = False
    imminent: bool = False  # not seen to start, but the kubelet may know better than the API server
    previous: bool = False  # its log is served with `previous=true`
    started_at: datetime | None = None
    ended_at: datetime | None = None


def container_runs(pod: Json) -> dict[RunKey, ContainerRun]:
    """The runs whose logs the kubelet can serve, or soon may."""
    return {run.key: run for status in container_statuses(pod) for run in _runs(pod, status)}


def container_statuses(pod: Json) -> list[Json]:
    return [status for name in _STATUS_LISTS for status in (pod.get("status") or {}).get(name) or []]


def phase(pod: Json) -> str | None:
    value: str | None = (pod.get("status") or {}).get("phase")
    return value


def _runs(pod: Json, status: Json) -> Iterator[ContainerRun]:
    key = RunKey(pod["metadata"]["uid"], status["name"], status.get("restartCount", 0))
    state = status.get("state") or {}
    before = (status.get("lastState") or {}).get("terminated")
    if "running" in state:
        yield ContainerRun(key, started=True, started_at=_time(state["running"].get("startedAt")))
    elif "terminated" in state:
        yield _ended(key, state["terminated"], previous=False)
    elif before:  # in back-off, the count has not risen yet
        yield _ended(key, before, previous=False)
        return
    else:
        reason = (state.get("waiting") or {}).get("reason")
        yield ContainerRun(key, imminent=reason in _ABOUT_TO_START and phase(pod) in ("Pending", "Running"))
    if before and key.restart:
        yield _ended(key._replace(restart=key.restart - 1), before, previous=True)


def _ended(key: RunKey, state: Json, *, previous: bool) -> ContainerRun:
    started_at = _time(state.get("startedAt"))
    started = bool(started_at)
    return ContainerRun(key, started, True, False, previous, started_at, _time(state.get("finishedAt")))


def _time(text: str | None) -> datetime | None:
    """A command that could not start is said to have started in 1970."""
    return parse_time(text) if text and not text.startswith("1970") else None
