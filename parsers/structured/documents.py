"""Tells what a decoded JSON or YAML document holds, by its keys."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from http import HTTPStatus

from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document, compact, dig, list_of, text_of
from forensics.parsers.platforms import otlp
from forensics.parsers.platforms.exports import entries_of, is_record
from forensics.parsers.rows import github
from forensics.parsers.rows.job_lines import unfinished_step
from forensics.parsers.rows.kubernetes import STORED_KINDS, guess_kind, with_status_around
from forensics.parsers.rows.records import Entry, Records
from forensics.parsers.structured.helm_values import find_values
from forensics.parsers.structured.places import Node, places_in

_CHANGES = ("ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR")
_EXPORT_LISTS = ("events", "entries", "results", "data", "logs", "tables", "responses")
# The keys of a table's column names and of its rows: Azure, Elasticsearch's ES|QL, Splunk, OpenSearch's PPL.
_TABLES = (("columns", "rows"), ("columns", "values"), ("fields", "rows"), ("schema", "datarows"))
_OBJECT_PARTS = ("apiVersion", "metadata", "spec", "status", "data", "stringData", "involvedObject", "regarding")
_MESSAGE_KEYS = ("message", "error", "errorMessage", "failureMessage")
_COPIED_SPECS = ("source", "sources", "comparedTo", "values", "spec")  # Argo CD repeats Helm's values in its status
_RELEASE_KINDS = ("Application", "ApplicationSet", "HelmRelease", "HelmChart", "Kustomization")
_SETTINGS_KINDS = ("AutoscalingRunnerSet", "Deployment", "ResourceQuota")
_PARTIAL_ANSWER = "the search timed out or a shard failed, so lines may be missing; run it again"


@dataclass
class DocumentReader:
    records: Records
    syntax: str

    def read(self, node: Node, kind: str | None = None) -> bool:
        """Adds what the document holds. False, with nothing added, if it is none of the known shapes."""
        value = node.value
        if isinstance(value, list):
            return self._read_fields(node) or self._read_status_list(node) or self._read_all(node.items(), kind)
        if not isinstance(value, dict):
            return False
        return self._read_kubernetes(node, kind) or self._read_jobs(node) or self._read_export(node)

    def read_items(self, items: Iterable[Node], list_kind: str) -> None:
        """Takes some of the items of a Kubernetes List."""
        for item in items:
            if not self.read(item, list_kind.removesuffix("List") or None):
                self._keep_unknown(item.value, item.line)

    def _read_all(self, nodes: Iterator[Node], kind: str | None = None) -> bool:
        outcomes = [(node, self.read(node, kind)) for node in nodes]
        if not any(known for _, known in outcomes):
            return False
        for node in (node for node, known in outcomes if not known):
            self._keep_unknown(node.value, node.line)
        return True

    def _keep_unknown(self, value: object, line: int) -> None:
        """An odd item among known ones is a log line, unless it may be a Secret that was cut from its kind."""
        if any(isinstance(dig(value, part), dict) for part in ("data", "stringData")):
            self.records.left_out.append("unknown item")
        else:
            self.records.entries.append(Entry(line, compact(value)))

    def _read_kubernetes(self, node: Node, listed_kind: str | None) -> bool:
        value: Document = node.value
        change, time = "LISTED", None
        if value.get("type") in _CHANGES and isinstance(value.get("object"), dict):
            change, time, value = value["type"], parse_stamp(value.get("time")), value["object"]
            if change in ("BOOKMARK", "ERROR"):
                return change == "BOOKMARK" or bool(value.get("code") == HTTPStatus.GONE)  # every watch expires
        elif is_record(value) and "metadata" not in value:
            return False
        elif isinstance(value.get("items"), list) and ("kind" in value or "apiVersion" in value or len(value) == 1):
            kind = str(value.get("kind", "")).removesuffix("List") or None
            return self._read_all(node.items("items"), kind) or not value["items"]
        if dig(value, "jsonPayload", "involvedObject"):
            value = value["jsonPayload"]
        value = with_status_around(value)
        kind = value.get("kind") or listed_kind or guess_kind(value)
        if not isinstance(kind, str) or kind == "Status" or not any(part in value for part in _OBJECT_PARTS):
            return False  # a Status is the API's error, and belongs to the log
        if kind in _SETTINGS_KINDS and self.syntax == "YAML" and _is_manifest(node.value):
            value = {**value, "places": list(places_in(node, ""))}
        self.records.add_object({**value, "kind": kind}, node.line, change, time)
        if kind in _RELEASE_KINDS and change == "LISTED":
            for values, line in find_values(node):
                self.records.add_values(values, line)
        # A typed list is a dump of the whole cluster, where most objects have nothing to do with ARC.
        if kind not in STORED_KINDS and not listed_kind:
            self._keep_status(node if change == "LISTED" else dict(node.members())["object"], kind)
        self.records.shapes.add(f"Kubernetes {self.syntax}")
        return True

    def _keep_status(self, node: Node, kind: str) -> None:
        names = (text_of(dig(node.value, "metadata", key)) for key in ("namespace", "name"))
        if status := dict(node.members()).get("status"):
            self.records.entries += _messages(status, f"{text_of(kind)} {'/'.join(filter(None, names))}".strip())

    def _read_status_list(self, node: Node) -> bool:
        """A pod's conditions or container statuses, cut from their key."""
        for key, sign in (("conditions", "lastTransitionTime"), ("containerStatuses", "restartCount")):
            pod = {"status": {key: node.value}}
            if node.value and all(dig(item, sign) is not None for item in node.value) and guess_kind(pod):
                self.records.add_object({"kind": "Pod", **pod}, node.line)
                self.records.shapes.add(f"Kubernetes {self.syntax}")
                return True
        return False

    def _read_jobs(self, node: Node) -> bool:
        run: Document = node.value
        found = False
        for item in node.items("jobs") if isinstance(run.get("jobs"), list) else [node]:
            job = item.value
            if isinstance(job, dict) and (github.is_api_job(job) or github.is_cli_job(job)):
                row = github.job_row(job if github.is_api_job(job) else github.from_cli(job, run))
                self.records.jobs.append({**row, "line": item.line})
                for step in _items(item, "steps"):
                    if line := unfinished_step(row, step.value):
                        self.records.job_lines.append({**line, "line": step.line})
                found = True
        if found:
            self.records.shapes.add("GitHub jobs")
        return found or run.get("jobs") == []

    def _read_export(self, node: Node) -> bool:
        value: Document = node.value
        if isinstance(dig(value, "data", "result"), list):
            return self._read_all(node.items("data", "result"))
        if isinstance(value.get("stream"), dict) and isinstance(value.get("values"), list):
            return self._read_rows(node.items("values"), ["tsNs", "line"], {"stream": value["stream"]})
        for names, rows in _TABLES:
            if isinstance(value.get(names), list) and isinstance(value.get(rows), list):
                return self._read_rows(node.items(rows), [str(dig(name, "name") or name) for name in value[names]], {})
        if isinstance(value.get("resourceLogs"), list):
            return self._read_otlp(node)
        if self._read_search(node) or self._add_envelope(value, node.line):
            return True
        return any(self._read_all(node.items(key)) for key in _EXPORT_LISTS if list_of(value.get(key)))

    def _read_search(self, node: Node) -> bool:
        """An answer of Elasticsearch or OpenSearch, one of its hits, or a result of Splunk."""
        value: Document = node.value
        if isinstance(dig(value, "hits", "hits"), list):
            if (value.get("timed_out") or dig(value, "_shards", "failed")) and not self.records.refusals:
                self.records.refusals.append(_PARTIAL_ANSWER)
            return self._read_all(node.items("hits", "hits"))
        keys = ("fields", "_source") if value.keys() & {"_index", "_id", "_source"} else ("result",)
        parts = [value[key] for key in keys if isinstance(value.get(key), dict)]
        # Each of `fields` is a list, and Splunk lists a field that it found twice.
        envelope = {
            key: one[0] if list_of(one) and key != "tags" else one for part in parts for key, one in part.items()
        }
        return self._add_envelope(envelope, node.line)

    def _read_otlp(self, node: Node) -> bool:
        added = [
            self._add_envelope(otlp.envelope_of(record.value, dig(logs.value, "resource")), record.line)
            for logs in node.items("resourceLogs")
            for scope in _items(logs, "scopeLogs")
            for record in _items(scope, "logRecords")
        ]
        return any(added)

    def _read_rows(self, rows: Iterator[Node], names: list[str], shared: Document) -> bool:
        envelopes = [({**shared, **dict(zip(names, list_of(row.value), strict=False))}, row.line) for row in rows]
        unknown = [(envelope, line) for envelope, line in envelopes if not self._add_envelope(envelope, line)]
        if len(unknown) == len(envelopes):
            return False
        for envelope, line in unknown:
            self._keep_unknown(envelope, line)
        return True

    def _read_fields(self, node: Node) -> bool:
        """The AWS CLI gives a row as a list of {field, value}."""
        cells = node.value
        if not cells or not all(isinstance(dig(cell, "field"), str) for cell in cells):
            return False
        return self._add_envelope({cell["field"]: cell.get("value") for cell in cells}, node.line)

    def _add_envelope(self, envelope: Document, line: int) -> bool:
        entries = entries_of(envelope, line)
        if entries:
            self.records.entries += entries
            self.records.shapes.add(f"{self.syntax} export")
        return bool(entries)


def _is_manifest(obj: Document) -> bool:
    """It was written or rendered to be applied, and does not come from a cluster."""
    return "apiVersion" in obj and "status" not in obj and not dig(obj, "metadata", "uid")


def _messages(status: Node, subject: str) -> Iterator[Entry]:
    """What the status of an object that is not stored has to say."""
    value = status.value
    if isinstance(value, list):
        for item in status.items():
            yield from _messages(item, subject)
    elif isinstance(value, dict):
        for key, child in status.members():
            if key in _MESSAGE_KEYS and isinstance(child.value, str) and child.value:
                words = (subject, text_of(value.get("reason")), text_of(child.value))
                time = parse_stamp(value.get("lastTransitionTime"))
                yield Entry(child.line, ": ".join(filter(None, words)).strip(), time)
            elif key not in _COPIED_SPECS:
                yield from _messages(child, subject)


def _items(node: Node, key: str) -> Iterator[Node]:
    return node.items(key) if list_of(dig(node.value, key)) else iter(())
