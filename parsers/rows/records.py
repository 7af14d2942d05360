"""What the readers of documents, tables and exports hand back."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from forensics.parsers.base.values import Document
from forensics.parsers.rows.kubernetes import HELM_VALUES, STORED_KINDS, event_row, object_row

Row = dict[str, Any]


class Entry(NamedTuple):
    """A log line that came out of an envelope. `local_time` is a stamp of unknown zone."""

    line: int
    text: str
    time: datetime | None = None
    local_time: datetime | None = None
    namespace: str | None = None
    pod: str | None = None
    pod_uid: str | None = None
    container: str | None = None
    partial: bool = False
    nth: int | None = None  # among the lines of its envelope


@dataclass
class Records:
    entries: list[Entry] = field(default_factory=list)
    objects: list[Row] = field(default_factory=list)
    events: list[Row] = field(default_factory=list)
    jobs: list[Row] = field(default_factory=list)
    job_lines: list[Row] = field(default_factory=list)
    shapes: set[str] = field(default_factory=set)
    left_out: list[str] = field(default_factory=list)  # the kind of each object that is never stored
    refusals: list[str] = field(default_factory=list)

    def add_object(self, obj: Document, line: int, change: str = "LISTED", time: datetime | None = None) -> None:
        if obj["kind"] == "Event":
            self.events.append({**event_row(obj, time), "line": line})
        elif obj["kind"] in STORED_KINDS:
            self.objects.append({**object_row(obj, change, time), "line": line})
        else:
            self.left_out.append(obj["kind"])

    def add_values(self, values: Document, line: int) -> None:
        self.objects.append({**object_row({"kind": HELM_VALUES, **values}, "LISTED", None), "line": line})
        self.shapes.add("Helm values")
