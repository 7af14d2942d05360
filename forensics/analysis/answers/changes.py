"""What changed shortly before an incident."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from forensics.analysis.sql.engine import Row
from forensics.explanation import Change

_SHORTLY = timedelta(hours=1)
_CLOCK_SLACK = timedelta(seconds=5)
_MOST_SHOWN = 8


def changes_before(revisions: list[Row], scale_set: str | None, started_at: datetime | None) -> list[Change]:
    """The scale set's last spec change and the controller's last version change, if they were recent."""
    if started_at is None:
        return []
    last = {
        row["scale_set"]: row
        for row in revisions
        if row["scale_set"] in (scale_set, None) and started_at - _SHORTLY <= row["time"] <= started_at + _CLOCK_SLACK
    }
    changes = []
    for changed, row in last.items():
        if changed is None:
            changes.append(Change(row["time"], "controller version", row["before"], row["after"]))
        else:
            before, after = (dict(_leaves("spec", json.loads(row[side]))) for side in ("before", "after"))
            differing = (path for path in sorted(before | after) if before.get(path) != after.get(path))
            changes += [Change(row["time"], path, before.get(path), after.get(path)) for path in differing]
    return changes[:_MOST_SHOWN]


def _leaves(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(f"{path}.{key}", item)
    elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            yield from _leaves(f"{path}[{item.get('name', index)}]", item)
    else:
        yield path, value if isinstance(value, str) else json.dumps(value)
