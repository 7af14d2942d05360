"""What the waiting cost, by cause and scale set."""

from functools import partial

from forensics.analysis.answers.commands import Aim
from forensics.analysis.answers.findings import finding_from
from forensics.analysis.case import Case
from forensics.analysis.digests.span import Span
from forensics.analysis.sql.engine import Row, table
from forensics.analysis.sql.literals import select_rows
from forensics.review.costs import Ceased, Cost, Costs, LostTime, OtherWaiting, StageTime, Totals, Waits
from forensics.review.window import Window

_SCOPE_TYPES = {
    **dict.fromkeys(("scale_set", "repository"), "VARCHAR"),
    **dict.fromkeys(("since", "until", "before_since", "first_moment"), "TIMESTAMP"),
    "attempt": "INTEGER",
    "slot": "INTERVAL",
}
_WITHOUT_EVIDENCE: Row = {"led_to": [], "run_ids": [], "job_ids": [], "quotations": []}


def count_costs(case: Case, window: Window | None, before: Window | None) -> Costs:
    _set_scope(case, window, before)
    engine = case.reading.engine
    engine.build("review_totals", "costly_incidents", "other_waiting", "waits_over_time")
    totals = {row.pop("period"): Totals(**row) for row in engine.rows("FROM review_totals")}
    incidents = {row["incident_id"]: row for row in engine.rows("FROM costly_incidents")}
    rows = engine.rows("FROM lost_time ORDER BY seconds DESC, failed_jobs DESC, wasted_seconds DESC, cause, scale_set")
    earlier = {(row["cause"], row["scale_set"]): _cost(row) for row in rows if row["period"] == "before"}
    lost_time = []
    for row in (row for row in rows if row["period"] == "now"):
        cost_before = earlier.pop((row["cause"], row["scale_set"]), Cost())
        lost_time.append(_lost_time(case, row, incidents[row["incident_id"]], cost_before if before else None))
    return Costs(
        totals=totals.get("now", Totals()),
        before=totals.get("before", Totals()) if before else None,
        lost_time=lost_time,
        ceased=[Ceased(cause, scale_set, cost) for (cause, scale_set), cost in earlier.items()],
        other_waiting=[
            OtherWaiting(**row) for row in engine.rows("FROM other_waiting ORDER BY seconds DESC, scale_set, stage")
        ],
        waits=list(map(_waits, engine.rows("FROM waits_over_time ORDER BY time"))),
    )


def _set_scope(case: Case, window: Window | None, before: Window | None) -> None:
    question, reading = case.question, case.reading
    scope = {
        **{name: getattr(question, name) for name in ("scale_set", "repository", "attempt", "since", "until")},
        "before_since": before and before.since,
        "first_moment": window and window.since,
        "slot": window and f"{window.slot.total_seconds():.0f} seconds",
    }
    reach = Span.of(before.since if before else question.since, question.until)
    periods = [period for period in reading.ledger.periods if period.may_have_jobs(reach)]
    reading.engine.give(review_scope=table(select_rows([scope], _SCOPE_TYPES)))
    reading.offer(
        nearby_measures=partial(reading.ledger.select_from, "wait_measures", periods),
        nearby_losses=partial(reading.ledger.select_from, "job_losses", periods),
    )


def _cost(row: Row) -> Cost:
    return Cost(row["seconds"], row["jobs"], row["failed_jobs"])


def _lost_time(case: Case, row: Row, incident: Row, before: Cost | None) -> LostTime:
    cause = next(one for one in case.reading.catalogue.causes if one.id == row["cause"])
    aim = Aim(case.question.context_of(incident["cluster"]), case.question.data_flags)
    finding = finding_from(incident | _WITHOUT_EVIDENCE, cause, [], aim)
    while_it_held = finding_from(incident | _WITHOUT_EVIDENCE | {"state": "ongoing"}, cause, [], aim)
    return LostTime(
        **{name: value for name, value in row.items() if name not in ("period", "incident_id")},
        before=before,
        title=finding.title,
        summary=finding.summary,
        state=finding.state,
        fix=[step for step in finding.fix if not (step.command or "").startswith("forensics review")],
        if_it_returns=[step for step in while_it_held.fix if step not in finding.fix],
        started_at=finding.started_at,
        is_shared=finding.is_shared,
    )


def _waits(row: Row) -> Waits:
    return Waits(stages=[StageTime(**stage) for stage in row.pop("stages")], **row)
