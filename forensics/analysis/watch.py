"""The incidents of the moment, for a collector to announce."""

from datetime import datetime

from forensics.analysis.case import open_case
from forensics.explanation import Finding
from forensics.question import Question
from forensics.store.location import Store

_MEMORY_LIMIT = "400MB"  # it shares the collector's pod


def current_incidents(store: Store, *, cluster: str | None, since: datetime | None) -> list[Finding]:
    with open_case(store, Question(cluster=cluster, since=since), _MEMORY_LIMIT) as case:
        return case.explain().findings
