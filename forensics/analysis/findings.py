"""Fills a cause file's wording with one incident's names."""

import re
import shlex
from dataclasses import replace
from datetime import datetime

from forensics.analysis.catalogue import Cause
from forensics.analysis.changes import changes_before
from forensics.analysis.engine import Row
from forensics.explanation import Evidence, Finding, FixStep
from forensics.times import format_duration

_PLACEHOLDER = re.compile(r"(: )?\{(\w+)\}")
_LONGEST_DETAIL = 200
_LONGEST_QUOTE = 2000
_UNKNOWN_IN_PROSE = {"scale_set": "the scale set", "exit_codes": ""}

Values = dict[str, str | None]


def finding_from(row: Row, cause: Cause, revisions: list[Row]) -> Finding:
    values = _values(row)
    recovered = row["state"] == "recovered"
    sentences = [cause.summary, cause.once_recovered if recovered and row["cleared_at"] else ""]
    summary = _prose(" ".join(filter(None, sentences)), values)
    return Finding(
        cause=cause.id,
        title=cause.title,
        confidence=row["confidence"],
        scale_set=row["scale_set"],
        state=row["state"],
        started_at=row["started_at"],
        ended_at=row["ended_at"],
        summary=re.sub(r"^(the scale set|runners)", lambda start: start[0].capitalize(), summary),
        explanation=cause.explanation,
        led_to=row["led_to"],
        run_ids=row["run_ids"],
        job_ids=row["job_ids"],
        evidence=[evidence_from(quotation) for quotation in row["quotations"]],
        fix=[_filled(step, values) for step in cause.fix if _applies(step, cause, row)],
        changes=changes_before(revisions, row["scale_set"], row["started_at"]),
        known_bug=cause.known_bug,
    )


def evidence_from(row: Row) -> Evidence:
    return replace(Evidence(**row), text=_shortened(row["text"], _LONGEST_QUOTE))


def _applies(step: FixStep, cause: Cause, row: Row) -> bool:
    if step.step == "now" and row["state"] == "recovered":
        return False
    return step not in cause.only_with or cause.only_with[step] in row["signal_names"]


def _values(row: Row) -> Values:
    place, pods, codes = row["place"], row["pod_count"], sorted(row["exit_codes"] or [])
    detail = " ".join((row["detail"] or "").split()).rstrip(".")
    return {
        "scale_set": row["scale_set"],
        "name": row["name"],
        "namespace": row["namespace"],
        "secret": row["config_secret"],
        "runner_set": row["runner_set"],
        "controller_namespace": row["controller_namespace"],
        "runner": place["runner"],
        "pod": place["pod"],
        "pod_namespace": place["namespace"] or row["namespace"],
        "detail": _shortened(detail, _LONGEST_DETAIL) or None,
        "pods": f"{pods} pod{'s' * (pods != 1)}" if pods else "runners",
        "exit_codes": f" with code {', '.join(map(str, codes))}" if codes else None,
        "first": _clock(row["started_at"]),
        "last": _clock(row["last_seen"]),
        "ended": _clock(row["ended_at"]),
        "quiet": format_duration(row["ended_at"] - row["last_seen"]) if row["ended_at"] else None,
    }


def _prose(template: str, values: Values) -> str:
    """An unknown value after a colon takes the colon with it."""

    def fill(match: re.Match[str]) -> str:
        colon, name = match[1] or "", match[2]
        if name not in values:
            return match[0]
        if value := values[name]:
            return colon + value
        return "" if colon else _UNKNOWN_IN_PROSE.get(name, "(unknown)")

    return _PLACEHOLDER.sub(fill, template)


def _filled(step: FixStep, values: Values) -> FixStep:
    """A name that the data lacks is left in capitals, for the user to fill in."""

    def fill(match: re.Match[str]) -> str:
        name = match[2]
        if name not in values:
            return match[0]
        value = values[name]
        is_usable = value and not value.startswith("-")
        return (match[1] or "") + (shlex.quote(str(value)) if is_usable else name.replace("detail", "name").upper())

    return replace(step, why=_prose(step.why, values), command=step.command and _PLACEHOLDER.sub(fill, step.command))


def _clock(moment: datetime | None) -> str | None:
    return f"{moment:%H:%M:%S}" if moment else None


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
