"""Puts one incident into words."""

import re
from dataclasses import replace
from datetime import datetime

from forensics.analysis.answers.changes import changes_before
from forensics.analysis.answers.commands import Aim
from forensics.analysis.answers.placeholders import Values, prose
from forensics.analysis.answers.remedies import names_in_line, pod_values, remedy
from forensics.analysis.rules.catalogue import Cause
from forensics.analysis.rules.versions import Versions, is_newer_than_known, versions_named
from forensics.analysis.rules.wording import Wording, wording_at
from forensics.analysis.sql.engine import Row
from forensics.explanation import Evidence, Finding, KnownBug
from forensics.times import format_duration

_LONGEST_DETAIL = 200
_LONGEST_QUOTE = 2000


def finding_from(row: Row, cause: Cause, revisions: list[Row], aim: Aim) -> Finding:
    # A team's own rule speaks for itself.
    wording = wording_at(row["wording"]) if row["wording"] is not None and cause.is_built_in else None
    values = _values(row) | pod_values(row["pod_kind"], row["container"])
    if wording:
        values = _names_of(wording) | values | names_in_line(wording, row["complaint"] or "")
    version = versions_named(row["arc_version"])
    is_over = row["state"] == "recovered" and row["cleared_at"]
    sentences = [(wording and wording.summary) or cause.summary, cause.once_recovered if is_over else ""]
    return Finding(
        cause=cause.id,
        title=cause.title,
        confidence=row["confidence"],
        scale_set=row["scale_set"],
        state=row["state"],
        started_at=row["started_at"],
        ended_at=row["ended_at"],
        summary=prose(" ".join(filter(None, sentences)), values),
        explanation=cause.explanation_for(version),
        led_to=row["led_to"],
        run_ids=row["run_ids"],
        job_ids=row["job_ids"],
        evidence=[evidence_from(quotation) for quotation in row["quotations"]],
        fix=remedy(cause, wording, row, values, aim),
        changes=changes_before(revisions, row["scale_set"], row["started_at"]),
        known_bug=_known_bug(cause, wording, version, row["signal_names"]),
        is_shared=row["is_shared"],
    )


def evidence_from(row: Row) -> Evidence:
    return replace(Evidence(**row), text=_shortened(row["text"], _LONGEST_QUOTE))


def _known_bug(cause: Cause, wording: Wording | None, version: Versions, signals: list[str]) -> KnownBug | None:
    # A later ARC may have fixed it. A team's own rule may know better.
    if cause.is_built_in and is_newer_than_known(version):
        return None
    written = (wording and wording.written_bug) or cause.written_bug
    return written.bug if written and written.condition.can_hold(version, signals) else None


def _names_of(wording: Wording) -> Values:
    return dict.fromkeys(name for pattern in wording.names for name in re.compile(pattern).groupindex)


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
        "version": row["arc_version"],
        "first": _clock(row["started_at"]),
        "last": _clock(row["last_seen"]),
        "ended": _clock(row["ended_at"]),
        "quiet": format_duration(row["ended_at"] - row["last_seen"]) if row["ended_at"] else None,
    }


def _clock(moment: datetime | None) -> str | None:
    return f"{moment:%H:%M:%S}" if moment else None


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
