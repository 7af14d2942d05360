"""The window and the jobs that `runs` and `stats` count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from forensics.analysis.database import query
from forensics.analysis.engine import Result
from forensics.listings import statement
from forensics.store.location import Store

QUICK_LINES = 300_000  # what the analysis reads in seconds


@dataclass(frozen=True)
class Selection:
    cluster: str | None
    scale_set: str | None
    repository: str | None
    since: datetime | None
    until: datetime | None


def recent_start(store: Store, cluster: str | None, until: datetime | None) -> datetime | None:
    """Where the default window starts, or None if all of the data is quick to read."""
    found = query(store, statement("recent_start"), {"until": until, "lines": QUICK_LINES}, cluster=cluster).rows
    return found[0][0] if found else None


def over_jobs(
    store: Store,
    name: str,
    selection: Selection,
    *,
    rules: Sequence[Path] = (),
    on_skipped: Callable[[str], object] = lambda note: None,
) -> Result:
    """Runs the named statement, which reads `asked_jobs`."""
    sql = f"WITH asked_jobs AS (\n{statement('asked_jobs')})\nSELECT * FROM (\n{statement(name)})"
    parameters = {key: getattr(selection, key) for key in ("scale_set", "repository", "since", "until")}
    return query(
        store,
        sql,
        parameters,
        cluster=selection.cluster,
        since=selection.since,
        until=selection.until,
        rules=rules,
        on_skipped=on_skipped,
    )
