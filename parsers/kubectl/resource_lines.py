"""Rows of `kubectl get` for ARC's kinds and for nodes."""

import re
from collections.abc import Callable

from forensics.parsers.base.values import Document
from forensics.parsers.kubectl.event_lines import AGE
from forensics.parsers.kubectl.pod_lines import NAMES

_GAP = r"(?:[ \t]+|$)"
_RUNNER_NAMES = (
    r"[ \t]*(?:(?P<namespace>[a-z0-9<][^ \t/]*)[ \t]+)?(?:[a-z.]+/)?(?P<name>[^ \t/]+-runner-?[a-z0-9]{5})[ \t]+"
)
_URL = r"https?://[^ \t]+|<[^>]+>|\[[^\]]+\]|\*+|[a-z.]+\.[a-z]+/[^ \t]*"
_PHASE = "Pending|Running|Succeeded|Failed|Outdated"
RUNNER_ROW = rf"{_RUNNER_NAMES}(?:(?:{_URL}){_GAP}|(?:[^ \t]+[ \t]+)?[0-9]+[ \t]+(?:{_PHASE}){_GAP})"

# A runner's empty cells and free text leave only their content to tell them apart once spaces are lost.
_RUNNER = re.compile(
    rf"{_RUNNER_NAMES}(?:(?P<url>{_URL}|[^0-9\s]\S*){_GAP})?"
    rf"(?:(?P<runnerId>[0-9]{{1,18}}){_GAP})?(?:(?P<phase>{_PHASE}){_GAP})?"
    rf"(?:(?P<jobRepositoryName>[^\s/]+/[^\s/]+){_GAP})?(?:(?P<jobWorkflowRef>\S+/\S+@\S+){_GAP})?"
    rf"(?:(?P<workflowRunId>[0-9]{{1,18}}){_GAP})?(?P<rest>.*)"
)
_JOB_ID = re.compile(r"(?:^|\s)([0-9a-f]{8}-[0-9a-f-]{27})(?=\s|$)")
_COUNTS = {
    "PENDING RUNNERS": "status.pendingEphemeralRunners",
    "RUNNING RUNNERS": "status.runningEphemeralRunners",
    "FAILED RUNNERS": "status.failedEphemeralRunners",
    "PHASE": "status.phase",
}
_FIELDS = {
    "AutoscalingRunnerSet": {
        "MINIMUM RUNNERS": "spec.minRunners",
        "MAXIMUM RUNNERS": "spec.maxRunners",
        "CURRENT RUNNERS": "status.currentRunners",
        "STATE": "status.state",
        **_COUNTS,
    },
    "EphemeralRunnerSet": {"DESIREDREPLICAS": "spec.replicas", "CURRENTREPLICAS": "status.currentReplicas", **_COUNTS},
    "AutoscalingListener": {
        "GITHUB CONFIGURE URL": "spec.githubConfigUrl",
        "AUTOSCALINGRUNNERSET NAMESPACE": "spec.autoscalingRunnerSetNamespace",
        "AUTOSCALINGRUNNERSET NAME": "spec.autoscalingRunnerSetName",
    },
}
_NODE = re.compile(
    rf"{NAMES}(?P<status>(?:Not)?Ready|Unknown)(?P<cordoned>,SchedulingDisabled)?\s+\S+\s+(?P<age>{AGE})\s+v"
)
_NODE_READY = {"Ready": "True", "NotReady": "False", "Unknown": "Unknown"}


def read_runner(line: str) -> Document | None:
    row = re.match(RUNNER_ROW, line) and _RUNNER.match(line)
    if not row:
        return None
    status: Document = {key: row[key] for key in ("phase", "jobRepositoryName", "jobWorkflowRef")}
    status |= {key: row[key] and int(row[key]) for key in ("runnerId", "workflowRunId")}
    rest, _, age = " ".join(["", *re.split(r"\t", row["rest"])]).rstrip().rpartition(" ")
    if not re.fullmatch(AGE, age):
        rest, age = row["rest"], ""
    if job_id := _JOB_ID.search(rest):
        status["jobId"], rest = job_id[1], rest.replace(job_id[1], " ")
    texts = re.split(r"\s\s+", rest.strip(), maxsplit=1)
    if row["jobRepositoryName"] and (len(texts) > 1 or row["phase"] != "Failed"):
        status["jobDisplayName"] = texts.pop(0)
    status["message"] = " ".join(texts)
    return {
        "kind": "EphemeralRunner",
        "metadata": {"name": row["name"], "namespace": row["namespace"]},
        "spec": {"githubConfigUrl": row["url"]},
        "status": {key: value for key, value in status.items() if value} | {"printed": {"age": age or None}},
    }


def read_node(line: str) -> Document | None:
    row = _NODE.match(line)
    if not row:
        return None
    ready = {"type": "Ready", "status": _NODE_READY[row["status"]]}
    return {
        "kind": "Node",
        "metadata": {"name": row["name"]},
        "spec": {"unschedulable": True} if row["cordoned"] else {},
        "status": {"conditions": [ready], "printed": {"status": row["status"], "age": row["age"]}},
    }


def reader_for(header: str) -> Callable[[str], Document | None] | None:
    """Reads the rows of a scale set's, runner set's or listener's table by where the header puts its columns."""
    kind = next((kind for kind, fields in _FIELDS.items() if next(iter(fields)) in header), None)
    columns = [(found[0].rstrip("↑↓"), found.start()) for found in re.finditer(r"\S+(?: \S+)*", header)]
    names, starts = [name for name, _ in columns], [start for _, start in columns]
    if kind is None or "NAME" not in names:
        return None

    def read(line: str) -> Document | None:
        aligned = all(line[start - 1 : start] in ("", " ") for start in starts if start) and "\t" not in header
        by_place = [line[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]
        cells = by_place if aligned else line.split("\t") if "\t" in line else line.split()
        complete = aligned or "\t" in line or len(cells) == len(names)
        return _object(kind, dict(zip(names, cells, strict=False))) if complete else None

    return read


def _object(kind: str, cells: dict[str, str]) -> Document | None:
    name = cells.get("NAME", "").rpartition("/")[2]
    if not re.fullmatch(r"[a-z0-9<]\S*", name) or any(" " in cell for cell in cells.values()):
        return None
    obj: Document = {
        "kind": kind,
        "metadata": {"name": name, "namespace": cells.get("NAMESPACE")},
        "spec": {},
        "status": {},
    }
    for column, path in _FIELDS[kind].items():
        if (cell := cells.get(column)) and cell != "<none>":
            part, _, key = path.partition(".")
            obj[part][key] = int(cell) if re.fullmatch("[0-9]{1,18}", cell) else cell
    return obj
