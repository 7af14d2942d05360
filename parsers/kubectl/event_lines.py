"""Events as `kubectl get events`, `kubectl events` and `kubectl describe` print them, with or without a header."""

import re
from datetime import datetime, timedelta

from forensics.parsers.base.stamps import ZONED_STAMP, parse_stamp
from forensics.parsers.rows.kubernetes import kind_from_name
from forensics.parsers.rows.records import Row

AGE = r"(?:(?:[0-9]{1,4}[ydhms]){1,3}|<unknown>|<invalid>)"

_TYPE = r"(?P<type>Normal|Warning)[ \t]+(?P<reason>[A-Za-z]+)"
_SEEN = rf"(?P<age>{AGE}|{ZONED_STAMP})(?:[ \t]+\(x(?P<count>[0-9]{{1,9}}) over (?P<first>{AGE})\))?"
_OBJECT = r"(?P<kind>[A-Za-z.]+)/(?P<name>[^ \t]+)"
LISTED = rf"[ \t]*(?:(?P<namespace>[a-z0-9<][^ \t]*)[ \t]+)??{_SEEN}[ \t]+{_TYPE}[ \t]+{_OBJECT}"
DESCRIBED = rf"[ \t]*{_TYPE}(?:[ \t]+{_SEEN}(?:[ \t]|$)|  |\t)"
HEADER = r"[ \t]*(?:Type[ \t]+Reason[ \t]+Age[ \t]+From|(?:NAMESPACE[^ \t]?[ \t]+)?LAST SEEN)"

_LISTED = re.compile(rf"{LISTED}\s*(?P<message>.*)")
# Before a single space, only its form tells the reporter from the first word of a message.
_REPORTER = r"[a-z][\w./-]*(?:, \S+)?(?=\s\s|\t)|(?:kubelet|karpenter|multus|[a-z]\w*[./-][\w./-]+)(?:, \S+)?"
_DESCRIBED = re.compile(rf"{DESCRIBED}\s*(?:(?!pod/|node/)(?P<reporter>{_REPORTER})\s+)?(?P<message>.*)")
_NAMED = re.compile(r"(?P<kind>pod|node|persistentvolumeclaim)/(?P<name>\S+)\s*")
_WIDE = re.compile(rf"(?:(spec\.\S+)\s+)?(\S+(?:, \S+)?)\s\s+(.*?)\s\s+{AGE}\s+([0-9]{{1,9}})\s+\S+\.[0-9a-f]+")
_CONTAINER = re.compile(r"spec\.[A-Za-z]+\{([^}]+)\}(?:: |$)")
_ASSIGNED = re.compile(r"Successfully assigned (\S+)/(\S+) to ")
_SECONDS = {"y": 31536000, "d": 86400, "h": 3600, "m": 60, "s": 1}
# Beyond this, kubectl rounds an age to whole hours.
_FINE_AGES = timedelta(hours=8)


def read_event(line: str) -> Row | None:
    found = _LISTED.match(line) or _DESCRIBED.match(line)
    if not found:
        return None
    cells = found.groupdict()
    message, reporter, count, part = cells["message"].strip(), cells.get("reporter"), cells["count"], None
    if "kind" not in cells and (named := _NAMED.match(message)):  # a listed event whose age was cut off
        cells |= named.groupdict()
        message = message[named.end() :]
    if wide := _WIDE.fullmatch(message[:4096]):
        part, reporter, message, count = wide.groups()
    container = _CONTAINER.match(part or message)
    time = parse_stamp(cells["age"])
    return {
        **{key: cells.get(key) for key in ("namespace", "name", "type", "reason")},
        "time": time,
        "age": None if time else cells["age"],
        "first_age": cells["first"] or cells["age"],
        "kind": kind_from_name(cells["kind"]) if "kind" in cells else None,
        "container": container[1] if container else None,
        "message": message[container.end() :] if container and not part else message,
        "count": int(count or 1),
        "reporter": reporter and reporter.partition(",")[0],
    }


def assign_subject(events: list[Row], subject: Row) -> None:
    """`describe` names no object on its events' lines. Cut from their object, only the scheduler's event names it."""
    assigned = [found for event in events if (found := _ASSIGNED.match(event["message"]))]
    if not subject.get("name") and len({found[0] for found in assigned}) == 1:
        subject = {"kind": "Pod", "namespace": assigned[0][1], "name": assigned[0][2]}
    for event in events:
        event.update({key: value for key, value in subject.items() if not event.get(key)})


def anchor_ages(events: list[Row], started: datetime | None) -> None:
    """A pod starts as it is scheduled, so that event's age tells when kubectl ran."""
    scheduled = next((_length(event["age"]) for event in events if event["reason"] == "Scheduled"), None)
    if started is None or scheduled is None or scheduled >= _FINE_AGES:
        return
    for event in events:
        latest, first = _length(event["age"]), _length(event["first_age"])
        if latest is not None and max(latest, first or latest) < _FINE_AGES:
            event.update(
                time=started + scheduled - latest, first_time=started + scheduled - (first or latest), age=None
            )


def _length(age: str | None) -> timedelta | None:
    parts = re.findall("([0-9]{1,4})([ydhms])", age or "")
    return timedelta(seconds=sum(int(amount) * _SECONDS[unit] for amount, unit in parts)) if parts else None
