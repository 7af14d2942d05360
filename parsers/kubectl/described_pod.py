"""A described pod's or node's spec and status. Fields are read by their order, which outlives lost indentation."""

import re
from itertools import dropwhile, pairwise, takewhile

from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document
from forensics.parsers.kubectl.described_fields import Field

_LISTS = {
    "Containers": ("containers", "containerStatuses"),
    "Init Containers": ("initContainers", "initContainerStatuses"),
}
_AFTER_CONTAINERS = ("Conditions", "Volumes", "QoS Class", "Readiness Gates", "Events")
_STATES = {"State": "state", "Last State": "lastState"}
_STATE_FIELDS = {"Reason": "reason", "Message": "message", "Exit Code": "exitCode", "Signal": "signal"}
_STATE_TIMES = {"Started": "startedAt", "Finished": "finishedAt"}
_CONDITION = re.compile(r"(\S+)\s+(True|False|Unknown)\b(.*)")
_DATE = re.compile(r"[A-Z][a-z]{2}, [0-9]{2} [A-Z][a-z]{2} [0-9]{4} [0-9:]{8} [+-][0-9]{4}")


def described_pod(fields: list[Field]) -> Document:
    openers = (*_LISTS, *_STATES, "Container ID", "Image")
    top = {field.key: field for field in takewhile(lambda field: field.key not in openers, fields)}
    words = {key: "\n".join(field.lines) for key, field in top.items()}
    phase = words.get("Status", "")
    status: Document = {
        "phase": None if phase.startswith("Terminating") else phase,
        "reason": words.get("Reason"),
        "message": words.get("Message"),
        "startTime": _time(words.get("Start Time")),
        "conditions": _conditions(fields),
        "printed": {"status": "Terminating"} if phase.startswith("Terminating") else None,
    }
    spec: Document = {
        "nodeName": words.get("Node", "").partition("/")[0],
        "serviceAccountName": words.get("Service Account"),
    }
    for section, name, own in _containers(fields):
        specs, statuses = _LISTS[section]
        spec.setdefault(specs, []).append(_present({"name": name, **_container_spec(own)}))
        if state := _container_status(own):
            status.setdefault(statuses, []).append(_present({"name": name}) | state)
    return {"spec": _present(spec), "status": _present(status)}


def described_node(fields: list[Field]) -> Document:
    values = {field.key: field.lines for field in fields}
    taints = [re.split("[=:]", taint) for taint in values.get("Taints", [])]
    spec = {
        "unschedulable": values.get("Unschedulable") == ["true"],
        "taints": [{"key": parts[0], "effect": parts[-1]} for parts in taints],
    }
    return {"spec": _present(spec), "status": _present({"conditions": _conditions(fields)})}


def _containers(fields: list[Field]) -> list[tuple[str, str | None, list[Field]]]:
    found: list[tuple[str, str | None, list[Field]]] = []
    section = "Containers"
    for field, following in pairwise([*fields, Field(0, "", "", 0)]):
        if field.key in _AFTER_CONTAINERS and found:
            break
        if field.key in _LISTS:
            section = field.key
        elif not field.lines and field.key[0].islower() and following.key in ("Container ID", "Image", "State"):
            found.append((section, field.key, []))
        elif found:
            found[-1][2].append(field)
        elif field.key in _STATES:
            found.append((section, None, [field]))
    return found


def _container_spec(fields: list[Field]) -> Document:
    """The values of the environment are never taken."""
    values = {field.key: field.lines for field in fields}
    return {
        "image": next(iter(values.get("Image", [])), None),
        "command": values.get("Command"),
        "args": values.get("Args"),
        "resources": _present({key.lower(): dict(_under(key, fields)) for key in ("Limits", "Requests")}),
        "env": [{"name": name} for name, _ in _under("Environment", fields)],
    }


def _under(key: str, fields: list[Field]) -> list[tuple[str, str]]:
    rest = list(dropwhile(lambda field: field.key != key, fields))
    if not rest:
        return []
    nested = [(field.key, field.value) for field in takewhile(lambda field: field.indent > rest[0].indent, rest[1:])]
    unindented = [line.partition(":") for line in rest[0].more]
    return nested or [(name, value.strip()) for name, colon, value in unindented if colon]


def _container_status(fields: list[Field]) -> Document:
    status: Document = {}
    state: Document = {}
    for field in fields:
        value = "\n".join(field.lines) if field.key == "Message" else field.value
        number = int(value) if re.fullmatch("-?[0-9]{1,9}", value) else value
        if field.key in _STATES:
            state = {}
            status[_STATES[field.key]] = {field.value.lower(): state}
        elif field.key in _STATE_FIELDS:
            state[_STATE_FIELDS[field.key]] = number if field.key in ("Exit Code", "Signal") else value
        elif field.key in _STATE_TIMES:
            state[_STATE_TIMES[field.key]] = _time(field.value)
        elif field.key == "Ready":
            status["ready"] = field.value == "True"
        elif field.key == "Restart Count":
            status["restartCount"] = number
    return status


def _conditions(fields: list[Field]) -> list[Document]:
    conditions = []
    for line in (line for field in fields if field.key == "Conditions" for line in field.more):
        if row := _CONDITION.match(line):
            changed = _DATE.findall(row[3])[-1:]
            reason, _, message = _DATE.sub("", row[3]).strip().partition(" ")
            details = {
                "lastTransitionTime": changed and _time(changed[0]),
                "reason": reason,
                "message": message.strip(),
            }
            conditions.append({"type": row[1], "status": row[2], **_present(details)})
    return conditions


def _time(written: str | None) -> str | None:
    moment = parse_stamp(written)
    return f"{moment.isoformat()}Z" if moment else None


def _present(fields: Document) -> Document:
    return {key: value for key, value in fields.items() if value}
