"""The logs and objects as plain files, few enough for one gist."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import yaml

from forensics.render.terminal import inert
from forensics.report.scratch import Rows, Scratch
from forensics.times import format_time

_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)

_Row = dict[str, Any]


def write_text(path: Path, pieces: Iterable[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(pieces)


def write_log_files(logs: Rows, folder: Path, scratch: Scratch) -> list[str]:
    """One file for the controller, and one for each scale set's listeners, runners and job pods. Returns the names."""
    names = []
    for file, lines in groupby(scratch.select("log_text", logs=logs).dicts(), itemgetter("file")):
        names.append(f"logs/{file}.log")
        write_text(folder / names[-1], map(inert, _streams(lines)))
    return names


def write_object_files(objects: Rows, last_revisions: Rows, events: Rows, folder: Path, scratch: Scratch) -> list[str]:
    """Each object as last seen, followed by its events, as `kubectl describe` has them. Returns the names."""
    described = scratch.select("described_objects", objects=objects, last_revisions=last_revisions, events=events)
    names = set()
    for kind, rows in groupby(described.dicts(), itemgetter("kind")):
        names.add(name := f"objects/{re.sub('[^a-z0-9]+', '_', str(kind).lower())[:60]}s.yaml")
        write_text(folder / name, map(inert, _documents(rows)))
    return sorted(names)


def as_yaml(value: Any) -> str:
    return str(yaml.dump(value, Dumper=_DUMPER, sort_keys=False, allow_unicode=True, width=1000))


def _streams(lines: Iterable[_Row]) -> Iterator[str]:
    stream = None
    for line in lines:
        if line["stream_place"] != stream:
            uid, restart = line["pod_uid"], line["restart"]
            facts = [line["source"], uid and f"pod UID {uid}", restart and f"restart {restart}"]
            yield ("" if stream is None else "\n") + f"==> {', '.join(filter(None, facts))} <==\n"
            stream = line["stream_place"]
        yield line["text"] + "\n"


def _documents(rows: Iterable[_Row]) -> Iterator[str]:
    separator, not_shown = "", 0
    for _, of_object in groupby(rows, itemgetter("object_id")):
        first = next(of_object)
        events = [_event_line(row) for row in chain([first], of_object) if row["has_event"]]
        yield separator + _described(first, events)
        separator, not_shown = "---\n", first["not_shown"]
    if not_shown:
        yield f"{separator}# {not_shown} older ones are only in store/\n"


def _described(row: _Row, events: list[str]) -> str:
    seen = "Deleted" if row["change"] == "DELETED" else "Last seen"
    heading = f"# {seen} at {format_time(row['time'])}\n" if row["time"] else ""
    return heading + as_yaml(json.loads(row["body"])) + (as_yaml({"Events": events}) if events else "")


def _event_line(event: _Row) -> str:
    when = format_time(event["event_time"]) if event["event_time"] else event["age"]
    repeats = f"(x{event['count']})" if (event["count"] or 1) > 1 else None
    return "  ".join(filter(None, [when, event["type"], event["reason"], repeats, event["message"]]))
