"""A row of `kubectl get pods` to a pod, with its STATUS put back where kubectl took it from."""

import re

from forensics.parsers.base.values import Document
from forensics.parsers.kubectl.event_lines import AGE
from forensics.terms import expanded

NAMES = r"[ \t]*(?:(?P<namespace>[a-z0-9<][^ \t/]*)[ \t]+)?(?:[a-z.]+/)?(?P<name>[a-z0-9<*][^ \t/]*)[ \t]+"
ROW = (
    rf"{NAMES}(?:[●Ⓕ][ \t]+)?(?P<ready>[0-9]{{1,3}})/(?P<total>[0-9]{{1,3}})Δ?[ \t]+"
    r"(?P<status>[A-Z][A-Za-z0-9:/.-]+)Δ?(?:[ \t]+(?P<restarts>[0-9]{1,9})(?:[ \tΔ]|$)|[ \t]*$)"
)

_ROW = re.compile(rf"{ROW}\s*(?:\({AGE} ago\))?(?P<rest>.*)")
_NODE = re.compile(r"(?:^|\s)(?:[0-9.]{7,15}|[0-9a-f:]*::[0-9a-f:]*|<none>|n/a)\s+([a-z0-9]\S+)")
_PHASES = ("Pending", "Running", "Succeeded", "Failed", "Unknown")
_POD_REASONS = re.compile(
    "Evicted|OutOf.*|NodeLost|NodeShutdown|Shutdown|Terminated|NodeAffinity|Preempting|DeadlineExceeded|.*AdmissionError"
)
_ENDINGS = ("Completed", "Error", "OOMKilled", "StartError", "ContainerCannotRun", "ContainerStatusUnknown")
_SOLE_CONTAINERS = {
    expanded("<runner-ending>"): "runner",
    expanded("<listener-pod>"): "listener",
    expanded("<job-pod-ending>"): "job",
    "-controller-": "manager",
}


def read_pod(line: str) -> Document | None:
    row = _ROW.match(line)
    if not row:
        return None
    status = _status(row["status"], int(row["ready"]), int(row["total"]), int(row["restarts"] or 0))
    if row["total"] == "1":
        names = [name for ending, name in _SOLE_CONTAINERS.items() if re.search(ending, row["name"])]
        for container in status.get("containerStatuses", []) if names else []:
            container["name"] = names[0]
    age = next((word for word in row["rest"].split() if re.fullmatch(AGE, word)), None)
    node = _NODE.search(row["rest"])
    return {
        "kind": "Pod",
        "metadata": {"name": row["name"], "namespace": row["namespace"]},
        "spec": {"nodeName": node[1]} if node else {},
        "status": {
            **status,
            "printed": {"status": row["status"], "ready": f"{row['ready']}/{row['total']}", "age": age},
        },
    }


def _status(word: str, ready: int, total: int, restarts: int) -> Document:
    def containers(state: Document) -> list[Document]:
        return [{"ready": ready == total, "restartCount": restarts, "state": state}]

    if word.startswith("Init:"):
        state = {"running": {}} if "/" in word else _state(word.removeprefix("Init:"))
        failed = "terminated" in state and not restarts
        return {"phase": "Failed" if failed else "Pending", "initContainerStatuses": containers(state)}
    if word in ("Running", "NotReady"):
        return {"phase": "Running", "containerStatuses": containers({"running": {}})}
    if word in _PHASES:
        return {"phase": word}
    if word == "Terminating":
        return {}
    if word == "SchedulingGated":
        return {"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "False", "reason": word}]}
    if _POD_REASONS.fullmatch(word):
        return {"phase": "Failed", "reason": word}
    state = _state(word)
    ended = "Succeeded" if word == "Completed" else "Failed"
    phase = "Running" if restarts or word == "CrashLoopBackOff" else "Pending"
    if "terminated" in state:
        phase = "Running" if ready or restarts else ended
    return {"phase": phase, "containerStatuses": containers(state)}


def _state(word: str) -> Document:
    if ending := re.fullmatch("(ExitCode|Signal):([0-9]{1,3})", word):
        return {"terminated": {"exitCode" if ending[1] == "ExitCode" else "signal": int(ending[2])}}
    if word == "Completed":
        return {"terminated": {"reason": word, "exitCode": 0}}
    return {"terminated" if word in _ENDINGS else "waiting": {"reason": word}}
