"""Reads what each scale set went through from the digests. Times are seconds since 1970."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Literal, NamedTuple

from forensics.analysis.case import Case
from forensics.analysis.digests.ledger import Digested
from forensics.analysis.digests.span import Span
from forensics.analysis.sql.engine import table
from forensics.analysis.sql.literals import select_rows
from forensics.review.capacity import Usage
from forensics.review.window import Window
from forensics.reviewing.capacity.limits import Limits, Schedule
from forensics.reviewing.capacity.sampling import Hour, Stretch, allowances, choose_stretches

_HOUR = timedelta(hours=1)
_TICK = 0.001  # a job that arrives at the window's very end is in it
_REQUEST_TYPES = {"since": "TIMESTAMP", "until": "TIMESTAMP", "slot_seconds": "BIGINT"}
_STRETCH_TYPES = {
    "stretch": "INTEGER",
    "scale_set": "VARCHAR",
    "since": "TIMESTAMP",
    "until": "TIMESTAMP",
    "follows_fault": "BOOLEAN",
}
_SCALE_SETS = """
SELECT scale_set, jobs, sound_seconds, scheduling_seconds, unplaced_seconds, refused_seconds, idle_seconds,
    deleted_at IS NOT NULL, update_strategy IS NOT DISTINCT FROM 'eventual'
FROM replay_scale_sets, installation ORDER BY waited_seconds DESC, scale_set"""
_HOURS = """
SELECT scale_set, epoch(hour), jobs, sound_jobs, sound_seconds, epoch(held_until)
FROM replay_demand SEMI JOIN replay_scale_sets USING (scale_set) ORDER BY hour"""
_LIMITS = "SELECT scale_set, coalesce(epoch(time), 0), min_runners, max_runners FROM replay_limits ORDER BY time"
_OBSERVED = "SELECT scale_set, epoch(since), epoch(until) FROM replay_observed_time ORDER BY since"
_USAGE = "SELECT scale_set, slot_since, until, busy, idle FROM replay_usage ORDER BY slot_since"
_JOBS = (
    "SELECT stretch, arrived, waited_until, * EXCLUDE (stretch, arrived, waited_until) FROM replay_jobs ORDER BY ALL"
)


class RealJob(NamedTuple):
    """A row of queries/review/replay_jobs.sql."""

    arrived: float
    waited_until: float
    standing: Literal["counts", "earlier", "fault", "unseen", "withheld"]
    has_started: bool
    ended: float | None
    runner_created: float | None
    runner_ready: float | None
    at_least: bool


class Totals(NamedTuple):
    """A scale set's sums over the whole window."""

    scale_set: str
    jobs: int
    sound_seconds: float  # waited by the jobs that no fault held up
    scheduling_seconds: float  # for a node, where that was no fault
    unplaced_seconds: float  # because no node fitted
    refused_seconds: float  # because the pod was refused
    idle_seconds: float | None
    is_deleted: bool
    updates_eventually: bool


@dataclass(frozen=True)
class History:
    totals: Totals
    schedule: Schedule | None  # None where the limits are unknown
    observed: list[Span]
    usage: list[Usage]
    stretches: list[tuple[Stretch, list[RealJob]]]
    is_sampled: bool


def read_histories(case: Case, window: Window) -> list[History]:
    """The scale set with the most waiting comes first."""
    _offer_window(case, window)
    totals = [Totals(*row) for row in case.query(_SCALE_SETS).rows]
    demand = _grouped(case, _HOURS, Hour._make)
    limits, observed, usage = (_grouped(case, sql, tuple) for sql in (_LIMITS, _OBSERVED, _USAGE))
    span, allowed = Span.of(window.since, window.until), allowances(demand)
    chosen = [
        (name, stretch)
        for name, hours in demand.items()
        for stretch in choose_stretches(hours, allowed[name], span.since, span.until + _TICK)
    ]
    stretches = defaultdict(list)
    for (name, stretch), jobs in zip(chosen, _read_jobs(case, chosen), strict=True):
        stretches[name].append((stretch, jobs))
    histories = []
    for one in totals:
        name, schedule = one.scale_set, _schedule(limits[one.scale_set])
        points = [_usage(schedule, *row) for row in usage[name]]
        spans = [Span(*row) for row in observed[name]]
        histories.append(History(one, schedule, spans, points, stretches[name], one.jobs > allowed.get(name, 0)))
    return histories


def _offer_window(case: Case, window: Window) -> None:
    request = {"since": window.since, "until": window.until, "slot_seconds": int(window.slot.total_seconds())}
    whole = [Span.of(window.since, window.until)]
    edges = [Span.of(edge - _HOUR, edge + _HOUR) for edge in (window.since, window.until)]
    is_long = window.slot >= _HOUR
    case.reading.offer(table, replay_request=lambda: select_rows([request], _REQUEST_TYPES))
    case.reading.offer(
        digested_hourly_demand=partial(_select, case, "hourly_demand", Digested.may_have_jobs, whole),
        edge_hourly_jobs=partial(_select, case, "hourly_jobs", Digested.may_have_jobs, edges),
        digested_runner_hours=partial(_select, case, "runner_hours", Digested.may_have_states, whole * is_long),
        digested_runner_minutes=partial(
            _select, case, "runner_minutes", Digested.may_have_states, edges if is_long else whole
        ),
    )


def _read_jobs(case: Case, chosen: Sequence[tuple[str, Stretch]]) -> list[list[RealJob]]:
    rows = [
        {"stretch": number, "scale_set": name, "follows_fault": one.follows_fault}
        | {"since": _moment(one.since), "until": _moment(one.until)}
        for number, (name, one) in enumerate(chosen)
    ]
    spans = list({Span(one.since, one.until) for _, one in chosen})
    case.reading.offer(table, replay_stretches=lambda: select_rows(rows, _STRETCH_TYPES))
    case.reading.offer(chosen_hourly_jobs=partial(_select, case, "hourly_jobs", Digested.may_have_jobs, spans))
    jobs = _grouped(case, _JOBS, RealJob._make)
    return [jobs[number] for number in range(len(chosen))]


def _select(case: Case, relation: str, may_have: Callable[[Digested, Span], bool], spans: Sequence[Span]) -> str:
    ledger = case.reading.ledger
    return ledger.select_from(relation, (one for one in ledger.periods if any(may_have(one, span) for span in spans)))


def _grouped(case: Case, sql: str, make: Callable[[Iterable[Any]], Any]) -> defaultdict[Any, list[Any]]:
    """The rows by their first column."""
    groups = defaultdict(list)
    for row in case.query(sql).rows:
        groups[row[0]].append(make(row[1:]))
    return groups


def _schedule(rows: Sequence[tuple[float, int, int | None]]) -> Schedule | None:
    changes = tuple((time, Limits(least, most)) for time, least, most in rows)
    return Schedule(changes[0][1], changes[1:]) if changes else None


def _usage(schedule: Schedule | None, since: datetime, until: float, busy: float, idle: float) -> Usage:
    least, most = schedule.before(until) if schedule else (None, None)
    return Usage(since, busy, idle, least, most)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)
