"""The logs and objects as plain files, few enough for one gist."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import polars as pl
import yaml

from forensics.render.terminal import inert
from forensics.times import format_time

_MOST_OBJECTS_OF_A_KIND = 500
_STREAM = ("source", "pod_uid", "container", "restart")
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def log_files(logs: pl.DataFrame) -> dict[str, str]:
    """One file for the controller, and one for each scale set's listeners, runners and job pods."""
    owner = pl.when(pl.col("component").is_in(["listener", "runner", "job-pod"])).then("owner")
    name = pl.concat_str(pl.col("component").fill_null("unknown"), owner, separator="_", ignore_nulls=True)
    named = logs.with_columns(file=name.str.replace_all("[^A-Za-z0-9-]+", "_").str.head(120))
    return {
        f"logs/{file}.log": inert("\n".join(_streams(rows)))
        for (file,), rows in sorted(named.partition_by("file", as_dict=True).items())
    }


def _streams(logs: pl.DataFrame) -> Iterator[str]:
    ordered = logs.sort(pl.col("time").min().over("capture", *_STREAM), "capture", "line", nulls_last=True)
    for (source, uid, _, restart), rows in ordered.group_by(*_STREAM, maintain_order=True):
        facts = [source, uid and f"pod UID {uid}", restart and f"restart {restart}"]
        yield f"==> {', '.join(filter(None, facts))} <==\n" + "\n".join(rows["text"].fill_null("")) + "\n"


def object_files(objects: pl.DataFrame, events: pl.DataFrame) -> dict[str, str]:
    """Each object as last seen, followed by its events, as `kubectl describe` has them."""
    happened = _events_by_object(events)
    files = {}
    for (kind,), rows in last_revisions(objects).partition_by("kind", as_dict=True).items():
        shown = rows.sort("rank", "time", descending=[False, True]).head(_MOST_OBJECTS_OF_A_KIND).sort("time")
        parts = [_described(row, happened) for row in shown.iter_rows(named=True)]
        if rows.height > shown.height:
            parts.append(f"# {rows.height - shown.height} older ones are only in store/\n")
        files[f"objects/{re.sub('[^a-z0-9]+', '_', str(kind).lower())[:60]}s.yaml"] = inert("---\n".join(parts))
    return dict(sorted(files.items()))


def last_revisions(objects: pl.DataFrame) -> pl.DataFrame:
    identity = ["cluster", "kind", "namespace", "name", "uid"]
    ranked = objects.filter(pl.col("body").is_not_null()).with_columns(pl.col("rank").min().over(identity))
    return ranked.sort("time", "line").unique(identity, keep="last", maintain_order=True)


def as_yaml(value: Any) -> str:
    return str(yaml.dump(value, Dumper=_DUMPER, sort_keys=False, allow_unicode=True, width=1000))


def _events_by_object(events: pl.DataFrame) -> dict[tuple[str, ...], list[dict[str, Any]]]:
    identity = ["kind", "namespace", "name", "object_uid", "reason", "message"]
    happened: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
    for event in events.sort("time", "line").unique(identity, keep="last", maintain_order=True).iter_rows(named=True):
        happened[event["kind"], event["name"]].append(event)
    return happened


def _described(row: dict[str, Any], happened: dict[tuple[str, ...], list[dict[str, Any]]]) -> str:
    seen = "Deleted" if row["change"] == "DELETED" else "Last seen"
    heading = f"# {seen} at {format_time(row['time'])}\n" if row["time"] else ""
    events = [
        _event_line(event)
        for event in happened.get((row["kind"], row["name"]), [])
        if event["namespace"] == row["namespace"] or row["kind"] == "Node"
        if row["uid"] is None or event["object_uid"] in (None, row["uid"], row["name"])
    ]
    return heading + as_yaml(json.loads(row["body"])) + (as_yaml({"Events": events}) if events else "")


def _event_line(event: dict[str, Any]) -> str:
    when = format_time(event["time"]) if event["time"] else event["age"]
    repeats = f"(x{event['count']})" if (event["count"] or 1) > 1 else None
    return "  ".join(filter(None, [when, event["type"], event["reason"], repeats, event["message"]]))
