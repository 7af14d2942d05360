"""The envelopes that log stores, shippers, Docker and stern put around a line, as JSON objects or as CSV rows."""

import re
from functools import lru_cache

from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document, compact, decoded, storable
from forensics.parsers.platforms.pod_labels import pod_of
from forensics.parsers.rows.records import Entry

DOCKER_PIECE = 4096  # the fewest characters that 16 KiB can hold

# Keys are compared without case or punctuation, best first. Splunk's and VictoriaLogs' own keep their underscore.
_TEXT_KEYS = (
    *("_raw", "_msg", "log", "line", "textpayload", "logmessage", "logentry", "jsonpayload"),
    *("content", "message", "bodytext", "body"),
)
_TIME_KEYS = (
    *("_time", "tsns", "timegeneratedutc", "timegenerated"),
    *("time", "timestamp", "date", "timegeneratedlocaltime"),
)
_ENVELOPE_KEYS = ("kubernetes", "jsonPayload", "textPayload", "@timestamp", "_raw", "_msg")
# What shippers and stores add beside the fields of a record that they parsed.
_ADDED = re.compile(
    r"(?:kubernetes|stream|logtag|date|@.*|_.*|log|agent|elastic_agent|ecs|input|host|cloud|container|orchestrator"
    r"|data_stream|event|file|source_type|timestamp(?:_end)?|docker)(?:\..*)?"
)
_NO_MESSAGE = "missing _msg field"  # VictoriaLogs' stand-in
_UTC_KEYS = ("@timestamp", "timegenerated [utc]", "timegenerated")
_PREFIXES = re.compile("^(?:resourcelabels|kubernetes|labels)(?=.)")
_ZONE_NAME = re.compile(r" (?!UTC|GMT|[AP]M)[A-Z]{2,5}$")


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    key = key.strip().lower()
    return key if key in ("_raw", "_msg", "_time") else _PREFIXES.sub("", re.sub("[^a-z0-9]", "", key))


def is_export_header(names: list[str]) -> bool:
    keys = set(map(plain_key, names))
    return len(names) > 1 and not keys.isdisjoint(_TEXT_KEYS) and not keys.isdisjoint(_TIME_KEYS)


def entries_of(envelope: Document, line: int) -> list[Entry]:
    """One entry for each line of the text inside; none if this is no envelope."""
    entry = _open(envelope, line)
    if entry is None:
        return []
    text = storable(entry.text).removesuffix("\n")
    return [entry._replace(text=part.removesuffix("\r"), nth=nth) for nth, part in enumerate(text.split("\n"))]


def _open(envelope: Document, line: int, depth: int = 0) -> Entry | None:
    names = {plain_key(key): key for key in envelope}
    time_key = next((names[key] for key in _TIME_KEYS if key in names and envelope[names[key]]), None)
    content = _content(envelope, names, dated=time_key is not None)
    if content is None:
        return None
    entry = Entry(line, "", **pod_of(envelope), partial=_is_partial(envelope))
    if time_key is not None:
        entry = _dated(entry, time_key, str(envelope[time_key]).strip())
    inner = decoded(content)
    opened = _open(inner, line, depth + 1) if inner and depth < 3 and not is_record(inner) else None
    if opened:  # such as Fluent Bit's record inside CloudWatch's, whose stamp is the runtime's own
        return entry._replace(**{key: value for key, value in opened._asdict().items() if value is not None})
    return entry._replace(text=content if isinstance(content, str) else _as_record(content, envelope))


def is_record(value: Document) -> bool:
    """A program's own JSON line, as opposed to an envelope around one."""
    own = ("message" in value or "msg" in value) and ("ts" in value or "severity" in value or "level" in value)
    return own and not any(key in value for key in _ENVELOPE_KEYS)


def _content(envelope: Document, names: dict[str, str], dated: bool) -> str | Document | None:
    if is_record(envelope):
        return None
    key = next((key for key in _TEXT_KEYS if key in names and _is_content(envelope[names[key]])), None)
    content = envelope[names[key]] if key else None
    if key in ("message", "_msg", None) and (record := _parsed_record(envelope, content)):
        return record
    if key is None:
        return _attributes(envelope)
    if key == "message" and _is_programs_own(envelope):
        return None
    if key == "_msg" and str(content).startswith(_NO_MESSAGE):
        return ""
    if key == "body" and isinstance(content, dict):  # OpenTelemetry's mapping in Elasticsearch
        content = content.get("text", content.get("structured", content))
    if key == "jsonpayload" and isinstance(content, dict) and not {"ts", "logger", "msg"} & content.keys():
        content = content.get("log", content.get("message") if len(content) <= 3 else content) or content
    known = dated or key not in ("message", "content", "body", "line") or "podname" in names or "labels" in names
    return content if known and isinstance(content, str | dict) else None


def _is_programs_own(value: Document) -> bool:
    """With no pod named, a time and a `message` beside an error or a level are a record, and all of it counts."""
    return "message" in value and bool(value.keys() & {"error", "err", "level", "severity"}) and not pod_of(value)


def _is_content(value: object) -> bool:
    """Filebeat's `log` says where the line was read."""
    return value not in (None, {}) and not (isinstance(value, dict) and value.keys() & {"file", "offset"})


def _parsed_record(envelope: Document, message: object) -> Document | None:
    """The fields of a record that the shipper parsed, where it did not keep the line too."""
    shipped = "_msg" in envelope or any(key.partition(".")[0] == "kubernetes" for key in envelope)
    if not shipped or decoded(message):
        return None
    fields = decoded(envelope.get("log_processed")) or {
        key: value for key, value in envelope.items() if not _ADDED.fullmatch(key)
    }
    if "_msg" in envelope:
        if str(message).startswith(_NO_MESSAGE):
            return fields
        fields["msg" if "level" in fields and "ts" not in fields else "message"] = message
    # A lone `level` is the shipper's guess about a line that it left whole.
    signs = {"ts", "logger", "error", "component", *(() if "_msg" in envelope else ("msg", "severity"))}
    return fields if is_record(fields) and signs & fields.keys() else None


def _attributes(envelope: Document) -> Document | None:
    """Datadog's API nests the whole entry."""
    attributes = envelope.get("attributes")
    return attributes if isinstance(attributes, dict) and {"message", "timestamp"} <= attributes.keys() else None


def _as_record(fields: Document, envelope: Document) -> str:
    """Google Cloud lifts `severity` and `time` out of a record that it parses, and sorts the rest."""
    level, time = str(envelope.get("severity", "INFO")), envelope.get("timestamp") or envelope.get("_time")
    if "msg" in fields:
        head = {"time": time, "level": level, "source": None, "msg": None}
    else:
        head = {"severity": level.lower(), "ts": time, "logger": None, "message": None}
    record = {key: value for key, value in {**head, **fields}.items() if value is not None or key in fields}
    return compact(record)


def _dated(entry: Entry, key: str, stamp: str) -> Entry:
    """Kibana shows its user's zone, and Splunk may give only a zone's name, which can mean several."""
    stamp = _ZONE_NAME.sub("", stamp)
    zoned = re.search(r"^[0-9.]+$|(?:Z|UTC|GMT|[+-][0-9]{2}:?[0-9]{2})$", stamp)
    if zoned or (key.lower() in _UTC_KEYS and " @ " not in stamp):
        return entry._replace(time=parse_stamp(stamp))
    return entry._replace(local_time=parse_stamp(stamp))


def _is_partial(envelope: Document) -> bool:
    """Docker splits a long line at 16 KiB, and only the last piece ends in a newline."""
    log = envelope.get("log")
    cut = isinstance(log, str) and "stream" in envelope and len(log) >= DOCKER_PIECE and not log.endswith("\n")
    return (cut and "kubernetes" not in envelope) or "P" in (envelope.get("_p"), envelope.get("logtag"))
