"""Kubernetes objects and events to rows."""

import re
from datetime import datetime
from typing import Any

import polars as pl

from forensics.parsers.base.stamps import TIME, parse_stamp
from forensics.parsers.base.values import Document, compact, dig, number_of, text_of
from forensics.parsers.rows.origin import ORIGIN_COLUMNS

ARC_KINDS = ("AutoscalingRunnerSet", "AutoscalingListener", "EphemeralRunnerSet", "EphemeralRunner")
_LEGACY_KINDS = ("Runner", "RunnerDeployment", "RunnerReplicaSet", "RunnerSet", "HorizontalRunnerAutoscaler")
# Any other kind is left out: Secrets and ConfigMaps above all, but a Helm release or a SealedSecret is no safer.
STORED_KINDS = (
    *ARC_KINDS,
    *_LEGACY_KINDS,
    *("Pod", "Node", "Deployment", "PersistentVolumeClaim", "ResourceQuota", "LimitRange"),
)
HELM_VALUES = "HelmValues"  # no kind of Kubernetes: see structured/helm_values.py

OBJECT_COLUMNS = pl.Schema(
    {
        **ORIGIN_COLUMNS,
        "time": TIME,
        **dict.fromkeys(("change", "kind", "namespace", "name", "uid", "resource_version", "scale_set"), pl.String),
        "run_id": pl.Int64,
        "body": pl.String,
    }
)
EVENT_COLUMNS = pl.Schema(
    {
        **ORIGIN_COLUMNS,
        "time": TIME,
        "first_time": TIME,
        **dict.fromkeys(("age", "uid", "resource_version", "namespace", "kind", "name", "object_uid"), pl.String),
        **dict.fromkeys(("container", "type", "reason", "message"), pl.String),
        "count": pl.Int64,
        "reporter": pl.String,
    }
)


def object_row(obj: Document, change: str, time: datetime | None) -> dict[str, Any]:
    metadata = obj.get("metadata")
    if isinstance(metadata, dict) and "managedFields" in metadata:
        obj = {**obj, "metadata": {key: value for key, value in metadata.items() if key != "managedFields"}}
    return {
        "time": time,
        "change": change,
        "kind": text_of(obj.get("kind")),
        "namespace": text_of(dig(metadata, "namespace")),
        "name": text_of(dig(metadata, "name")),
        "uid": text_of(dig(metadata, "uid")),
        "resource_version": text_of(dig(metadata, "resourceVersion")),
        "scale_set": _scale_set(obj),
        "run_id": number_of(dig(obj, "status", "workflowRunId")),
        "body": compact(obj),
    }


def _scale_set(obj: Document) -> str | None:
    labels, spec = dig(obj, "metadata", "labels"), obj.get("spec")
    own_namespace = dig(obj, "metadata", "namespace")
    if obj.get("kind") == "AutoscalingRunnerSet":
        namespace, name = own_namespace, dig(obj, "metadata", "name")
    else:
        namespace = dig(labels, "actions.github.com/scale-set-namespace") or dig(spec, "autoscalingRunnerSetNamespace")
        name = dig(labels, "actions.github.com/scale-set-name") or dig(spec, "autoscalingRunnerSetName")
    return f"{text_of(namespace)}/{text_of(name)}" if text_of(namespace) and text_of(name) else None


def event_row(obj: Document, time: datetime | None) -> dict[str, Any]:
    """Takes core/v1 and events.k8s.io/v1. `time` counts only where the event states none."""
    subject = obj.get("involvedObject") or obj.get("regarding")
    created = dig(obj, "metadata", "creationTimestamp")
    latest = dig(obj, "series", "lastObservedTime") or _either(obj, "lastTimestamp") or obj.get("eventTime") or created
    first = _either(obj, "firstTimestamp") or obj.get("eventTime") or created
    container = re.search(r"\{([^{}]+)\}", text_of(dig(subject, "fieldPath")) or "")
    reporter = obj.get("reportingComponent") or obj.get("reportingController")
    return {
        "time": parse_stamp(latest) or time,
        "first_time": parse_stamp(first) or time,
        "age": None,
        "uid": text_of(dig(obj, "metadata", "uid")),
        "resource_version": text_of(dig(obj, "metadata", "resourceVersion")),
        "namespace": text_of(dig(subject, "namespace") or dig(obj, "metadata", "namespace")),
        "kind": text_of(dig(subject, "kind")),
        "name": text_of(dig(subject, "name")),
        "object_uid": text_of(dig(subject, "uid")),
        "container": container[1] if container else None,
        "type": text_of(obj.get("type")),
        "reason": text_of(obj.get("reason")),
        "message": text_of(obj.get("message") or obj.get("note")),
        "count": number_of(dig(obj, "series", "count") or _either(obj, "count")) or 1,
        "reporter": text_of(reporter or dig(_either(obj, "source"), "component")),
    }


def _either(event: Document, key: str) -> Any:
    return event.get(key) or event.get(f"deprecated{key[0].upper()}{key[1:]}")


def kind_from_name(name: str) -> str:
    """`pod`, `pods` or `ephemeralrunner.actions.github.com`, as kubectl prints kinds, to the kind itself."""
    singular = name.partition(".")[0].lower()
    known = (kind for kind in STORED_KINDS if singular in (kind.lower(), f"{kind.lower()}s"))
    return next(known, name[:1].upper() + name[1:].partition(".")[0])


def with_status_around(fragment: Document) -> Document:
    """Puts the inside of a `status`, or of one container's status, back in its place."""
    if any(key in fragment for key in ("kind", "metadata", "spec", "status", "level", "severity")):
        return fragment
    if "exitCode" in fragment and "reason" in fragment:
        fragment = {"terminated": fragment}
    if fragment.keys() in ({"terminated"}, {"waiting"}):
        fragment = {"state": fragment}
    states = [fragment.get("state"), fragment.get("lastState")]
    if any(dig(state, name) is not None for state in states for name in ("waiting", "running", "terminated")):
        return {"status": {"containerStatuses": [fragment]}}
    signs = ("phase", "conditions", "containerStatuses", "initContainerStatuses", "failures", "currentRunners")
    return {"status": fragment} if any(key in fragment for key in (*signs, "currentReplicas")) else fragment


def guess_kind(obj: Document) -> str | None:
    """For a fragment that was cut from its `kind`."""
    status, spec = (set(part) if isinstance(part := obj.get(key), dict) else set() for key in ("status", "spec"))
    if "reason" in obj and ("involvedObject" in obj or "regarding" in obj):
        return "Event"
    signs = {
        "Pod": status & {"containerStatuses", "initContainerStatuses", "qosClass", "podIP", "hostIP", "startTime"}
        or spec & {"nodeName", "containers"},
        "Node": status & {"nodeInfo", "allocatable"},
        "AutoscalingListener": spec & {"autoscalingRunnerSetName", "ephemeralRunnerSetName"},
        "EphemeralRunnerSet": status & {"currentReplicas", "appliedActionableRevision", "finishedRunnerCleanupPatchID"}
        or spec & {"ephemeralRunnerSpec", "patchID", "actionableRevision"},
        "EphemeralRunner": status & {"runnerId", "runnerName", "failures", "jobRequestId", "runnerJITConfig"}
        or status & {"workflowRunId", "jobRepositoryName"}
        or spec & {"runnerScaleSetId"}
        or dig(obj, "status", "reason") in ("TooManyPodFailures", "InvalidPod", "Outdated"),
        "AutoscalingRunnerSet": status & {"currentRunners", "pendingEphemeralRunners"}
        or spec >= {"githubConfigUrl", "template"}
        or _has_scale_set_status(status, dig(obj, "status", "phase")),
    }
    kind = next((kind for kind, sign in signs.items() if sign), None)
    return kind or ("Pod" if _has_pod_status(obj.get("status")) else None)


def _has_scale_set_status(keys: set[str], phase: object) -> bool:
    """From ARC 0.15 it has no counts. A pod's status has these two keys as well, but never alone."""
    if keys == {"phase", "observedGeneration"}:
        return phase in ("Pending", "Running", "Outdated")
    return keys == {"phase"} and phase == "Outdated"


def _has_pod_status(status: object) -> bool:
    conditions = dig(status, "conditions")
    types = [dig(condition, "type") for condition in conditions] if isinstance(conditions, list) else []
    return dig(status, "phase") in ("Pending", "Running", "Failed", "Succeeded") or any(
        name in types for name in ("PodScheduled", "ContainersReady", "DisruptionTarget", "Initialized")
    )
