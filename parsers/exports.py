"""The envelopes that log stores, shippers, Docker and stern put around a line, as JSON objects or as CSV rows."""

import json
import re
from functools import lru_cache
from typing import Any

from forensics.parsers.records import Entry
from forensics.parsers.stamps import parse_stamp
from forensics.parsers.values import Document, list_of, storable, text_of

DOCKER_PIECE = 4096  # the fewest characters that 16 KiB can hold

# Keys are compared without case or punctuation, best first.
_TEXT_KEYS = ("log", "line", "textpayload", "logmessage", "logentry", "jsonpayload", "content", "message", "body")
_TIME_KEYS = ("tsns", "timegeneratedutc", "timegenerated", "time", "timestamp", "date", "timegeneratedlocaltime")
_IDENTITY_KEYS = {
    "namespace": ("namespace", "namespacename", "podnamespace", "kubenamespace", "k8snamespacename"),
    "pod": ("pod", "podname", "kubepodname", "k8spodname"),
    "pod_uid": ("podid", "poduid", "k8spoduid"),
    "container": ("container", "containername", "kubecontainername", "k8scontainername"),
}
_IDENTITY_COLUMNS = {key: column for column, keys in _IDENTITY_KEYS.items() for key in keys}
_LABEL_KEYS = ("kubernetes", "labels", "fields", "stream", "attributes")
_SHIPPER_KEYS = ("kubernetes", "stream", "_p", "logtag", "date", "@timestamp")
_UTC_KEYS = ("@timestamp", "timegenerated [utc]", "timegenerated")
_PREFIXES = re.compile("^(?:resourcelabels|kubernetes|labels)(?=.)")


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    return _PREFIXES.sub("", re.sub("[^a-z0-9]", "", key.lower()))


def is_export_header(names: list[str]) -> bool:
    keys = set(map(plain_key, names))
    return len(names) > 1 and not keys.isdisjoint(_TEXT_KEYS) and not keys.isdisjoint(_TIME_KEYS)


def entries_of(envelope: Document, line: int) -> list[Entry]:
    """One entry for each line of the text inside; none if this is no envelope."""
    entry = _open(envelope, line)
    if entry is None:
        return []
    text = storable(entry.text).removesuffix("\n")
    return [entry._replace(text=part.removesuffix("\r")) for part in text.split("\n")]


def _open(envelope: Document, line: int, depth: int = 0) -> Entry | None:
    names = {plain_key(key): key for key in envelope}
    time_key = next((names[key] for key in _TIME_KEYS if key in names and envelope[names[key]]), None)
    content = _content(envelope, names, dated=time_key is not None)
    if content is None:
        return None
    entry = Entry(line, "", **_identity(envelope), partial=_is_partial(envelope))
    if time_key is not None:
        stamp = envelope[time_key]
        moment = parse_stamp(stamp)
        entry = entry._replace(time=moment) if _has_zone(time_key, stamp) else entry._replace(local_time=moment)
    inner = _decoded(content)
    opened = _open(inner, line, depth + 1) if inner and depth < 3 and not is_record(inner) else None
    if opened:  # such as Fluent Bit's record inside CloudWatch's, whose stamp is the runtime's own
        return entry._replace(**{key: value for key, value in opened._asdict().items() if value is not None})
    return entry._replace(text=content if isinstance(content, str) else _as_record(content, envelope))


def is_record(value: Document) -> bool:
    """A program's own JSON line, as opposed to an envelope around one."""
    own = ("message" in value or "msg" in value) and ("ts" in value or "severity" in value or "level" in value)
    return own and not any(key in value for key in ("kubernetes", "jsonPayload", "textPayload", "@timestamp"))


def _content(envelope: Document, names: dict[str, str], dated: bool) -> str | Document | None:
    if is_record(envelope):
        return None
    key = next((key for key in _TEXT_KEYS if key in names and envelope[names[key]] not in (None, {})), None)
    if "kubernetes" in envelope and key != "log":  # the shipper parsed the record and kept only its fields
        record = envelope.get("log_processed") or {k: v for k, v in envelope.items() if k not in _SHIPPER_KEYS}
        if isinstance(record, dict) and is_record(record):
            return record
    if key is None:
        return _attributes(envelope)
    content = envelope[names[key]]
    if key == "jsonpayload" and isinstance(content, dict) and not {"ts", "logger", "msg"} & content.keys():
        content = content.get("log", content.get("message") if len(content) <= 3 else content) or content
    known = dated or key not in ("message", "content", "body", "line") or "podname" in names or "labels" in names
    return content if known and isinstance(content, str | dict) else None


def _attributes(envelope: Document) -> Document | None:
    """Datadog's API nests the whole entry."""
    attributes = envelope.get("attributes")
    return attributes if isinstance(attributes, dict) and {"message", "timestamp"} <= attributes.keys() else None


def _decoded(content: object) -> Document | None:
    if isinstance(content, str) and content.startswith("{") and not content.startswith('{"severity"'):
        try:
            content = json.loads(content)
        except (ValueError, RecursionError):
            return None
    return content if isinstance(content, dict) else None


def _as_record(fields: Document, envelope: Document) -> str:
    """Google Cloud lifts `severity` and `time` out of a record that it parses, and sorts the rest."""
    level = str(envelope.get("severity", "INFO"))
    if "msg" in fields:
        head = {"time": envelope.get("timestamp"), "level": level, "source": None, "msg": None}
    else:
        head = {"severity": level.lower(), "ts": envelope.get("timestamp"), "logger": None, "message": None}
    record = {key: value for key, value in {**head, **fields}.items() if value is not None or key in fields}
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False)


def _has_zone(key: str, stamp: object) -> bool:
    written = str(stamp).strip()
    return key.lower() in _UTC_KEYS or bool(re.search(r"^[0-9.]+$|(?:Z|UTC|[+-][0-9]{2}:?[0-9]{2})$", written))


def _is_partial(envelope: Document) -> bool:
    """Docker splits a long line at 16 KiB, and only the last piece ends in a newline."""
    log = envelope.get("log")
    cut = isinstance(log, str) and "stream" in envelope and len(log) >= DOCKER_PIECE and not log.endswith("\n")
    return (cut and "kubernetes" not in envelope) or "P" in (envelope.get("_p"), envelope.get("logtag"))


def _identity(envelope: Document) -> dict[str, Any]:
    """A shipper's labels count before the envelope's own keys, which may be the fields of a record that it parsed."""
    resource = _decoded(envelope.get("resource")) or {}
    tags = dict(str(tag).partition(":")[::2] for tag in list_of(envelope.get("tags")))
    identity: dict[str, Any] = {}
    for labels in (resource.get("labels"), *map(envelope.get, _LABEL_KEYS), tags, envelope):
        for key, value in (_decoded(labels) or {}).items():
            column = _IDENTITY_COLUMNS.get(plain_key(key))
            if column and value and isinstance(value, str):
                identity.setdefault(column, text_of(value.strip(' "')))
    return identity
