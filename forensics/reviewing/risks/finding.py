"""Finds the faults that the settings invite."""

from functools import partial

import duckdb

from forensics.analysis.case import Case
from forensics.analysis.rules.catalogue import skipped_rule
from forensics.analysis.sql.engine import Row
from forensics.errors import ForensicsError
from forensics.review.risks import Risk, Risks
from forensics.reviewing.risks.catalogue import RiskRule, load_risks
from forensics.reviewing.risks.notes import examined, notes_on
from forensics.reviewing.risks.running import CONFIDENCES, run_built_in, run_teams
from forensics.reviewing.risks.settings import offer_settings
from forensics.reviewing.risks.wording import risk_from
from forensics.store.interruption import stop_if_interrupted

_GRAVEST_CAUSE = "listener-deadlock"  # it stops every job, and nothing says so


def find_risks(case: Case) -> Risks:
    rules, skipped = load_risks({cause.id for cause in case.reading.catalogue.causes}, case.question.rules)
    files = offer_settings(case)
    rows = _run(case, rules, skipped)
    scale_sets = case.query("FROM reviewed_settings").dicts()
    by_id: dict[int | None, Row] = {None: {}, **{one["settings_id"]: one for one in scale_sets}}
    found = [
        risk_from(rule, row, by_id[row.get("settings_id")], case.question)
        for rule, row in rows
        if row.get("settings_id") in by_id
    ]
    if case.question.scale_set and not scale_sets:
        return Risks(notes=[*skipped, f"No settings of {case.question.scale_set} were found; check --scale-set."])
    has_controller = bool(case.query("SELECT 1 FROM configured_controllers").rows)
    unread = [f"A setting may have been missed in {one}." for one in case.question.unread_files]
    return Risks(
        found=sorted(found, key=_gravity),
        examined=examined(scale_sets, has_controller),
        notes=[*unread, *skipped, *notes_on(scale_sets, has_controller, files)],
        is_complete=not (unread or skipped),
    )


def _run(case: Case, rules: list[RiskRule], skipped: list[str]) -> list[tuple[RiskRule, Row]]:
    reading = case.reading
    ours = [rule for rule in rules if rule.is_built_in]
    results = list(zip(ours, reading.despite_changes(partial(run_built_in, reading.engine, ours)), strict=True))
    for rule in (rule for rule in rules if not rule.is_built_in):
        try:
            results.append((rule, run_teams(reading.engine, rule)))
        except (duckdb.Error, ForensicsError) as error:
            stop_if_interrupted()
            skipped.append(skipped_rule(rule.path, error))
    return [(rule, row) for rule, rows in results for row in rows]


def _gravity(risk: Risk) -> tuple[object, ...]:
    places = [(one.source, one.line or 0) for one in risk.evidence]
    return CONFIDENCES.index(risk.confidence), risk.cause != _GRAVEST_CAUSE, risk.risk, risk.scale_set or "", places
