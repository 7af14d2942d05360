"""The window and the jobs that `runs` and `stats` count."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from forensics.analysis.database import query
from forensics.analysis.engine import Result
from forensics.listings import statement
from forensics.store.location import Store
from forensics.store.schema import TABLES

LARGE_STORE_BYTES = 20_000_000
RECENT = timedelta(hours=24)


@dataclass(frozen=True)
class Selection:
    cluster: str | None
    scale_set: str | None
    repository: str | None
    since: datetime | None
    until: datetime | None


def recent_start(store: Store, cluster: str | None, until: datetime | None) -> datetime | None:
    """Where the default window starts: a day before the end of the data, or None if all of it is quick to read."""
    files = [file for table in TABLES for file in store.files(table, None, until.date() if until else None)]
    if sum(file.size for file in files) < LARGE_STORE_BYTES:
        return None
    days = sorted({file.day for file in files if file.day})
    # GitHub's answers are dated by when it was asked, and one cluster's rows may end before another's.
    for day in reversed(days):
        since = datetime.combine(day, time())
        [(end,)] = query(store, "SELECT max(time) FROM stored_logs", cluster=cluster, since=since, until=until).rows
        if end:
            start: datetime = min(end, until or end).replace(microsecond=0) - RECENT
            return start if start.date() >= days[0] else None
    return None


def over_jobs(store: Store, name: str, selection: Selection) -> Result:
    """Runs the named statement, which reads `asked_jobs`."""
    sql = f"WITH asked_jobs AS (\n{statement('asked_jobs')})\nSELECT * FROM (\n{statement(name)})"
    parameters = {key: getattr(selection, key) for key in ("scale_set", "repository", "since", "until")}
    return query(store, sql, parameters, cluster=selection.cluster, since=selection.since, until=selection.until)
