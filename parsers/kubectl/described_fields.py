"""The `Key: value` lines of `kubectl describe`, as a flat list."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.rows.leftovers import is_complaint

_FIELD = re.compile(r"(\s*)([A-Za-z0-9][\w./-]*(?: [\w/()-]+){0,5}):(?:(\s+)(.*))?$")
_SECTIONS = re.compile(
    "Name|Namespace|Priority.*|Runtime Class Name|Service Account|Node.*|Start Time|Labels|Annotations|Status|Reason"
    "|Message|.*Profile|IPs?|Controlled By|.*Containers|Readiness Gates|Conditions|Volumes|QoS Class|Tolerations|Events"
    "|Topology.*|Termination Grace Period|Nominated.*|Resources|API Version|Kind|Metadata|Spec|Roles|CreationTimestamp"
    "|Taints|Unschedulable|Lease|Addresses|Capacity|Allocat.*|System Info|PodCIDRs?|ProviderID|Non-terminated Pods"
    "|StorageClass|Volume|Finalizers|Access Modes|VolumeMode|Used By|Selector|Replicas|.*Strategy.*|MinReadySeconds"
    "|Pods Status(?:es)?|.*Number of Nodes.*|Parallelism|Complet.*|Suspend|Backoff Limit|Duration|Schedule"
    "|Pod Template|.*ReplicaSets?|Type|Container ID|Image.*|.*Ports?|Command|Args|(?:Last )?State|Exit Code|Signal"
    "|Started|Finished|Ready|Restart Count|Limits|Requests|Liveness|Readiness|Startup|Environment.*|Mounts"
)
# What a paste that lost its indentation has between its fields: labels, mounts, conditions, `...`.
_UNINDENTED_DETAIL = re.compile(r"[^\s`]*[=/.:][^\s`]*$|/\S+ from |\w+\s+(?:True|False|Unknown|Status)\s*$|[\w./-]+: ")
_RECORD = re.compile(RECORD_START)
_ONCE_AN_OBJECT = ("Namespace", "API Version", "Spec", "Status", "Containers", "Init Containers", "Conditions")
_LONGEST_MESSAGE = 40
_LONGEST_TEXT = 400


@dataclass
class Field:
    indent: int
    key: str
    value: str
    value_column: int
    index: int = 0  # of its line in the page
    more: list[str] = field(default_factory=list)  # the lines below that are no fields of their own

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.value, *self.more) if line and line != "<none>"]


def read_fields(lines: list[str], start: int) -> tuple[list[Field], int]:
    """Reads to the end of one object, or to its `Events:` line, and returns the index of the next line."""
    fields: list[Field] = []
    seen: set[str] = set()
    margin, end, indented = _indent(lines[start]), start, False
    for index in range(start, len(lines)):
        line = lines[index].rstrip()
        if not line:
            continue
        found = _FIELD.match(line)
        inside = _indent(line) > margin
        if "```" in line or _RECORD.match(line) or (fields and not inside and _names_next(lines, index, indented)):
            break
        if "API Version" in seen and _is_raw_text(lines, index, fields[-1], margin):
            fields[-1].more.append(line.strip())
            end = index + 1
            continue
        if found and not inside and found[2] in _ONCE_AN_OBJECT:
            if found[2] in seen:
                break
            seen.add(found[2])
        if fields and _continues_value(line, fields[-1]):
            fields[-1].more.append(line.strip())
        elif found and (inside or not fields or _SECTIONS.fullmatch(found[2]) or _is_container(lines, index)):
            fields.append(Field(len(found[1]), found[2], found[4] or "", found.start(4) if found[4] else 0, index))
        elif fields and (inside or _is_detail(lines, index, fields[-1], indented)):
            fields[-1].more.append(line.strip())
        else:
            break
        end, indented = index + 1, indented or inside
        if fields[-1].key == "Events" and not inside:
            break
    return fields, end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _names_next(lines: list[str], index: int, indented: bool) -> bool:
    """Where indentation is lost, a volume's `Name:` looks like the start of the next object."""
    following = "".join(lines[index + 1 : index + 2]).lstrip()
    return lines[index].lstrip().startswith("Name:") and (indented or following.startswith(("Namespace:", "Roles:")))


def _continues_value(line: str, above: Field) -> bool:
    return bool(above.value) and _indent(line) >= above.value_column and above.key not in ("State", "Last State")


def _is_raw_text(lines: list[str], index: int, above: Field, margin: int) -> bool:
    """A custom resource's strings are printed as they are, so their later lines start at the margin."""

    def is_field(line: str) -> bool:
        found = _FIELD.match(line.rstrip())
        if not found or not found[2][0].isupper() or _indent(line) > above.indent:
            return False
        return _indent(line) > margin or found[2] in ("Spec", "Status", "Events")

    if not above.value or above.indent <= margin or is_field(lines[index]):
        return False
    if _indent(lines[index]) > margin and not above.more:
        return False
    return any(map(is_field, takewhile(lambda line: "```" not in line, lines[index : index + _LONGEST_TEXT])))


def _is_container(lines: list[str], index: int) -> bool:
    following = lines[index + 1].strip() if index + 1 < len(lines) else ""
    return following.startswith(("Container ID:", "Image:"))


def _is_detail(lines: list[str], index: int, above: Field, indented: bool) -> bool:
    """A container's last words are printed as they are, from the margin, and its exit code follows them."""
    if above.key == "Message" and any("Exit Code:" in line for line in lines[index : index + _LONGEST_MESSAGE]):
        return True
    content = lines[index].strip()
    if is_complaint(content):
        return False
    return content == "..." or (not indented and bool(lines[index - 1].strip() and _UNINDENTED_DETAIL.match(content)))
