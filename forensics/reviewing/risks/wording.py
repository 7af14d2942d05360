"""Puts one row of a risk's query into words."""

import re
from dataclasses import replace
from typing import Any

from forensics.analysis.answers.commands import Aim
from forensics.analysis.answers.findings import evidence_from
from forensics.analysis.answers.placeholders import PLACEHOLDER, Values, prose
from forensics.analysis.answers.remedies import filled_step, pod_values
from forensics.analysis.rules.fix_steps import WrittenStep
from forensics.analysis.rules.versions import versions_named
from forensics.analysis.sql.engine import Row
from forensics.explanation import Evidence
from forensics.question import Question
from forensics.review.risks import Risk
from forensics.reviewing.risks.catalogue import RiskRule

_OF_SCALE_SET = ("scale_set", "name", "namespace", "cluster", "controller_namespace", "arc_version")


def risk_from(rule: RiskRule, found: Row, scale_set: Row, question: Question) -> Risk:
    """`scale_set` is the row of reviewed_settings that the risk concerns, and empty for the controller's."""
    row: Row = {name: scale_set.get(name) for name in _OF_SCALE_SET} | found
    values: Values = pod_values("runner", None) | {name: _text(value) for name, value in row.items()}
    if scale_set:
        values["scale_set"] = scale_set["called"]
    running, traits = versions_named(values["arc_version"]), row.get("traits") or ()
    sentences = [
        one.condition.versions.qualified(one.text, running)
        for one in rule.sentences
        if one.condition.can_hold(running, traits)
    ]
    aim = Aim(question.context_of(values["cluster"]), question.data_flags)
    return Risk(
        risk=rule.id,
        cause=rule.cause,
        title=rule.title,
        confidence=row["confidence"],
        scale_set=_text(row["scale_set"]),
        called=scale_set.get("called"),
        summary=" ".join(prose(sentence, values) for sentence in (rule.summary, *sentences)),
        evidence=[_evidence(one) for one in row["evidence"] if one and one["source"] and one["text"]],
        fix=[
            filled_step(_with_numbers(step, row), running, "runner", values, aim)
            for step in rule.steps
            if step.condition.can_hold(running, traits)
        ],
        references=rule.references,
    )


def _text(value: Any) -> str | None:
    return None if value is None else str(value)


def _evidence(quotation: Row) -> Evidence:
    return evidence_from(quotation | {"pod_uid": None, "count": 1, "last_time": None})


def _with_numbers(written: WrittenStep, row: Row) -> WrittenStep:
    """Every other value is quoted in YAML, and the chart ignores a count in quotes."""

    def fill(match: re.Match[str]) -> str:
        return str(row[match["name"]]) if type(row.get(match["name"])) is int else match[0]

    yaml = written.step.values
    return replace(written, step=replace(written.step, values=yaml and PLACEHOLDER.sub(fill, yaml)))
