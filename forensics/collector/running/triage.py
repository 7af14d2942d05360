"""Which runners a quick look should read, and where they die too fast for one."""

import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta

from forensics.collector.cluster.api import Json
from forensics.collector.cluster.containers import container_runs, container_statuses, phase
from forensics.collector.cluster.resources import label, scale_set_of
from forensics.times import now, parse_time

_IDLE_SAMPLE = 3
_RECENT = timedelta(minutes=3)  # a whole round of ARC's back-off
_SHORT_LIFE = timedelta(seconds=30)


def telling_pods(pods: list[Json], runners: list[Json], job_pods: list[Json]) -> list[Json]:
    """The unhealthy ones, and each scale set's newest few without a job: such a runner may be unable to connect."""
    jobless = {_name(runner) for runner in runners if not _has_job(runner)}
    sampled: Counter[str | None] = Counter()
    chosen = []
    for pod in sorted(pods, key=lambda pod: pod["metadata"].get("creationTimestamp", ""), reverse=True):
        if _is_unhealthy(pod):
            chosen.append(pod)
        elif _name(pod) in jobless and sampled[scale_set_of(pod)] < _IDLE_SAMPLE:
            sampled[scale_set_of(pod)] += 1
            chosen.append(pod)
    names = set(map(_name, pods))
    theirs = [pod for pod in job_pods if (pod["metadata"]["namespace"], label(pod, "runner-pod")) in names]
    return chosen + list(filter(_is_unhealthy, theirs))


def dying_scale_sets(pods: list[Json], runners: list[Json], events: list[Json], scale_sets: list[Json]) -> set[str]:
    """Those whose pods keep failing or vanishing, with no dead pod left to read."""
    failing = {scale_set_of(runner) for runner in runners if _is_being_retried(runner)}
    vanished = _short_lived(events, {pod["metadata"]["uid"] for pod in pods})
    for scale_set in scale_sets:
        namespace, name = _name(scale_set)
        theirs = re.compile(rf"{re.escape(name)}(-\w{{5}})?-runner-?\w{{5}}")
        if sum(where == namespace and bool(theirs.fullmatch(pod)) for where, pod in vanished) > 1:
            failing.add(f"{namespace}/{name}")
    readable = {scale_set_of(pod) for pod in pods if phase(pod) == "Failed" and _has_run(pod)}
    return {name for name in failing - readable if name}


def _short_lived(events: list[Json], present: set[str]) -> list[tuple[str, str]]:
    """Pods that are gone: either they started moments ago, or their name was used again lately."""
    started: defaultdict[tuple[str, str], dict[str, datetime]] = defaultdict(dict)
    for event in events:
        about, stamp = event.get("involvedObject") or {}, event["metadata"].get("creationTimestamp")
        if event.get("reason") == "Started" and stamp and now() - parse_time(stamp) < _RECENT:
            started[about.get("namespace", ""), about.get("name", "")][about.get("uid", "")] = parse_time(stamp)
    return [
        name
        for name, starts in started.items()
        for uid, moment in starts.items()
        if uid not in present and (len(starts) > 1 or now() - moment < _SHORT_LIFE)
    ]


def _is_being_retried(runner: Json) -> bool:
    status = runner.get("status") or {}
    if _has_job(runner) or status.get("phase") == "Failed":
        return False
    # Before 0.12 a failure has no time, and its pod is replaced at once: the events tell of that.
    failures = [stamp for stamp in (status.get("failures") or {}).values() if isinstance(stamp, str)]
    return any(now() - parse_time(stamp) < _RECENT / 2 for stamp in failures)


def _is_unhealthy(pod: Json) -> bool:
    if phase(pod) != "Running" or pod["metadata"].get("deletionTimestamp"):
        return True
    restarted = any(status.get("restartCount") for status in container_statuses(pod))
    return restarted or not all(status.get("ready") for status in pod["status"].get("containerStatuses") or [])


def _has_run(pod: Json) -> bool:
    return any(run.started for run in container_runs(pod).values())


def _has_job(runner: Json) -> bool:
    status = runner.get("status") or {}
    return bool(status.get("workflowRunId") or status.get("jobId") or status.get("jobRequestId"))


def _name(obj: Json) -> tuple[str, str]:
    return obj["metadata"]["namespace"], obj["metadata"]["name"]
