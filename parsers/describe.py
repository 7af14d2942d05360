"""`kubectl describe`, whole or in part, to an object and its events."""

import re

from forensics.parsers import event_lines
from forensics.parsers.decoding import Page
from forensics.parsers.described_fields import Field, read_fields
from forensics.parsers.described_pod import described_node, described_pod
from forensics.parsers.described_resource import described_metadata, described_resource
from forensics.parsers.kubernetes import guess_kind
from forensics.parsers.records import Records
from forensics.parsers.stamps import parse_stamp
from forensics.parsers.tables import read_events
from forensics.parsers.values import Document, dig

START = (
    r"[ \t]*(?:(?:Name|Namespace|API Version):[ \t]+[^ \t]+"
    r"|(?:Containers|Init Containers|Conditions|Events|Status|Spec|[a-z0-9-]+):"
    r"|Status:[ \t]+(?:Pending|Running|Succeeded|Failed|Terminating.*)"
    r"|Reason:[ \t]+[A-Za-z]+|(?:Last )?State:[ \t]+(?:Waiting|Running|Terminated))[ \t]*$"
)

_POD_KEYS = {"Node", "Containers", "Init Containers", "State", "Last State", "Start Time", "QoS Class", "Image"}
_PARTS = ("Spec", "Status")
_CONTAINER_KEYS = ("Container ID", "Image")


def read(page: Page, start: int, records: Records) -> int:
    if page.lines[start].lstrip()[0].islower() and not _opens_container(page.lines, start):
        return start
    fields, end = read_fields(page.lines, start)
    if page.lines[end : end + 2] == ["Data", "===="] or page.lines[end : end + 3] == ["", "Data", "===="]:
        records.left_out.append("Secret or ConfigMap")
        return _end_of_data(page.lines, end)
    if [field.key for field in fields[:2]] == ["Reason", "Exit Code"]:
        fields.insert(0, Field(0, "State", "Terminated", 0))
    obj = _object(fields)
    has_events = bool(fields) and fields[-1].key == "Events" and end < len(page.lines)
    if obj is None and not (has_events and len(fields) == 1):
        return start
    events, end = read_events(page, end) if has_events else ([], end)
    if obj is None and not events:
        return start
    if obj:
        records.add_object(obj, page.first_line + start)
    subject = {key: dig(obj, "metadata", key) for key in ("namespace", "name")}
    event_lines.assign_subject(events, {**subject, "kind": dig(obj, "kind"), "object_uid": dig(obj, "metadata", "uid")})
    event_lines.anchor_ages(events, parse_stamp(dig(obj, "status", "startTime")))
    records.events += events
    records.shapes.add("kubectl describe")
    return end


def _opens_container(lines: list[str], start: int) -> bool:
    return start + 1 < len(lines) and lines[start + 1].strip().startswith(tuple(f"{key}:" for key in _CONTAINER_KEYS))


def _object(fields: list[Field]) -> Document | None:
    values = {field.key: field.value for field in reversed(fields)}
    metadata = described_metadata(fields)
    if "Kind" in values or "API Version" in values or ("Node" not in values and "" in map(values.get, _PARTS)):
        obj = described_resource(fields)
        kind = obj.get("kind") or guess_kind(obj)
        return {**obj, "kind": kind} if isinstance(kind, str) else None
    if "Roles" in values or "Unschedulable" in values:
        return {"kind": "Node", "metadata": metadata, **described_node(fields)}
    if "StorageClass" in values and "Access Modes" in values:
        return {"kind": "PersistentVolumeClaim", "metadata": metadata, "status": {"phase": values.get("Status")}}
    pod = described_pod(fields)
    if "Pod Template" in values:
        deployment = {"kind": "Deployment", "metadata": metadata, "spec": {"template": {"spec": pod["spec"]}}}
        return deployment if "StrategyType" in values else None
    is_pod = _POD_KEYS & values.keys() or ("Reason" in values and pod["status"].get("phase"))
    if is_pod or guess_kind({"status": {"conditions": pod["status"].get("conditions")}}):
        return {"kind": "Pod", "metadata": metadata, **pod} if pod["status"] or pod["spec"] else None
    return None


def _end_of_data(lines: list[str], start: int) -> int:
    for index in range(start, len(lines)):
        if re.match(r"Name:\s|Events:|```", lines[index]):
            return index
    return len(lines)
