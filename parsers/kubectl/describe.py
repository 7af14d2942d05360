"""`kubectl describe`, whole or in part, to an object and its events."""

import re
from itertools import pairwise

from forensics.parsers.base.page import Page
from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document, dig
from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.kubectl import described_quota, event_lines
from forensics.parsers.kubectl.described_fields import Field, read_fields
from forensics.parsers.kubectl.described_pod import described_node, described_pod
from forensics.parsers.kubectl.described_resource import described_metadata, described_resource
from forensics.parsers.kubectl.tables import read_events
from forensics.parsers.rows.kubernetes import STORED_KINDS, guess_kind
from forensics.parsers.rows.leftovers import open_lines, untaken
from forensics.parsers.rows.records import Entry, Records

START = (
    r"[ \t]*(?:(?:Name|Namespace|API Version):[ \t]+[^ \t]+"
    r"|(?:Containers|Init Containers|Conditions|Events|Status|Spec|[a-z0-9-]+):"
    r"|Status:[ \t]+(?:Pending|Running|Succeeded|Failed|Terminating.*)"
    r"|Reason:[ \t]+[A-Za-z]+|(?:Last )?State:[ \t]+(?:Waiting|Running|Terminated))[ \t]*$"
)

_POD_KEYS = {"Node", "Containers", "Init Containers", "State", "Last State", "Start Time", "QoS Class", "Image"}
_PARTS = ("Spec", "Status")
_WORKLOADS = {
    "StrategyType": "Deployment",
    "Schedule": "CronJob",
    "Parallelism": "Job",
    "Node-Selector": "DaemonSet",
    "Update Strategy": "StatefulSet",
}
_SECRET_SIZE = re.compile(r"\S+:\s+[0-9]+ bytes\s*$")
_CONTAINER_KEYS = ("Container ID", "Image")


def read(page: Page, start: int, records: Records) -> int:
    if page.lines[start].lstrip()[0].islower() and not _opens_container(page.lines, start):
        return start
    if (end := described_quota.read(page, start, records)) > start:
        return end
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
    fields_end = end
    events, end = read_events(page, end) if has_events else ([], end)
    if obj is None and not events:
        return start
    if obj:
        records.add_object(obj, page.first_line + start)
        records.entries += _passed_over(page, fields, range(start, fields_end), obj)
    subject = {key: dig(obj, "metadata", key) for key in ("namespace", "name")}
    event_lines.assign_subject(events, {**subject, "kind": dig(obj, "kind"), "object_uid": dig(obj, "metadata", "uid")})
    event_lines.anchor_ages(events, parse_stamp(dig(obj, "status", "startTime")))
    records.events += events
    records.shapes.add("kubectl describe")
    return end


def _passed_over(page: Page, fields: list[Field], span: range, obj: Document) -> list[Entry]:
    """Of a kind that is not stored, every message stays."""
    stored = obj["kind"] in STORED_KINDS
    allowed = set(open_lines(page.lines, span.start, span.stop, with_spec=stored))
    messages: list[Entry] = []
    for field, following in pairwise([*fields, Field(0, "", "", 0, span.stop)]):
        is_message = field.key == "Message" and not stored and field.index in allowed and bool(field.lines)
        if is_message:
            messages.append(Entry(page.first_line + field.index, "\n".join(field.lines)))
        if is_message or field.index not in allowed:
            allowed -= set(range(field.index, following.index))  # a value's later lines need not be indented
    labels = [field.key for field in fields]
    return messages + untaken(page, sorted(allowed), [obj if stored else None, labels])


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
    pod = described_pod(fields)
    conditions = {key: value for key, value in pod["status"].items() if key == "conditions"}
    if "StorageClass" in values and "Access Modes" in values:
        status = {"phase": values.get("Status"), **conditions}
        return {"kind": "PersistentVolumeClaim", "metadata": metadata, "status": status}
    if "Pod Template" in values:
        kind = next((kind for key, kind in _WORKLOADS.items() if key in values), "ReplicaSet")
        return {"kind": kind, "metadata": metadata, "spec": {"template": {"spec": pod["spec"]}}, "status": conditions}
    is_pod = _POD_KEYS & values.keys() or ("Reason" in values and pod["status"].get("phase"))
    if values.get("Status") in ("True", "False"):  # one condition of some other kind
        return None
    if is_pod or guess_kind({"status": {"conditions": pod["status"].get("conditions")}}):
        return {"kind": "Pod", "metadata": metadata, **pod} if pod["status"] or pod["spec"] else None
    return None


def _end_of_data(lines: list[str], start: int) -> int:
    """A Secret's rows give only sizes, and end with the last. A ConfigMap's can be any text."""
    for index in range(start + 1, len(lines)):
        after_sizes = _SECRET_SIZE.match(lines[index - 1]) and not _SECRET_SIZE.match(lines[index])
        if after_sizes or re.match(rf"Name:\s|Events:|```|{RECORD_START}", lines[index]):
            return index
    return len(lines)
