"""The incidents of the moment, for a collector to announce. To ask for them keeps the store's digests up to date."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from forensics.analysis.case import open_case
from forensics.explanation import Finding
from forensics.question import Question
from forensics.store.location import Store

_MEGABYTES = 400  # it shares the collector's pod


def current_incidents(
    store: Store,
    *,
    cluster: str | None,
    since: datetime | None,
    rules: Sequence[Path] = (),
    on_skipped: Callable[[str], object] = lambda note: None,
) -> list[Finding]:
    with open_case(store, Question(cluster=cluster, since=since, rules=tuple(rules)), _MEGABYTES) as case:
        findings = case.explain().findings
        for note in case.reading.notes:
            on_skipped(note)
        with store.explaining("write to"):
            case.reading.ledger.share()
        return findings
