"""The fleet where its data ends."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from forensics.analysis.case import Case
from forensics.analysis.reading import Reading, open_reading
from forensics.analysis.sql.engine import Row
from forensics.explanation import Finding
from forensics.fleet import Fleet, Hold, ScaleSetState, StageWait, WaitingJob
from forensics.question import Question
from forensics.store.location import Store
from forensics.times import now

_RECENT = timedelta(hours=1)  # what began earlier and still lasts is found too
_MEGABYTES = 400


def fleet_now(store: Store, question: Question) -> Fleet:
    looked_at = now()
    with open_reading(store, question, _MEGABYTES) as reading:
        return reading.despite_changes(partial(_read_fleet, store, question, reading, looked_at))


def _read_fleet(store: Store, question: Question, reading: Reading, looked_at: datetime) -> Fleet:
    ((as_of, watched_until),) = reading.engine.query("SELECT as_of, observed_until FROM extent").rows
    # Deliveries go on after a collector has died, and must not push what it last saw out of the window.
    question = replace(question, since=min(filter(None, (watched_until, as_of, looked_at))) - _RECENT)
    reading.ask(question)
    reading.offer(latest_states=lambda: reading.ledger.select_from("scale_set_states", reading.ledger.periods[-1:]))
    explanation = Case(store, question, reading).explain()
    waiting, scale_sets, stage_waits = reading.engine.ask_all("waiting_jobs", "scale_sets_now", "stage_waits")
    return Fleet(
        looked_at=looked_at,
        watched_until=watched_until,
        explanation=explanation,
        holds=_holds(waiting, explanation.findings),
        waiting=list(map(_job_from, waiting)),
        scale_sets=[ScaleSetState(**row) for row in scale_sets],
        stage_waits=[StageWait(**row) for row in stage_waits],
    )


def _holds(waiting: list[Row], findings: list[Finding]) -> list[Hold]:
    by_position: dict[int, list[Row]] = defaultdict(list)
    for row in waiting:
        if row["position"]:
            by_position[row["position"]].append(row)
    return [
        Hold(findings[position - 1], list(map(_job_from, rows)), min(row["held_since"] for row in rows))
        for position, rows in sorted(by_position.items())
    ]


def _job_from(row: Row) -> WaitingJob:
    return WaitingJob(**{name: value for name, value in row.items() if name not in ("position", "held_since")})
