"""Reads from a large store only what a question needs: its window in full, and the faults of the week before."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from forensics.analysis.engine import Engine, Row
from forensics.analysis.library import read_query
from forensics.analysis.scans import Scans, literal
from forensics.question import Question
from forensics.store.schema import Table

# The collector stores every live object hourly, so this much before a window holds its starting state.
LEAD_IN = timedelta(minutes=65)
LEAD_OUT = timedelta(minutes=5)
PAST = timedelta(days=7)

_NAME_KEPT_BY_PODS = 35  # a workflow pod's name cuts its scale set's after this


@dataclass(frozen=True)
class Window:
    since: datetime
    until: datetime


def load_window(engine: Engine, scans: Scans, question: Question) -> Window:
    values: dict[str, str | int | datetime | None] = {
        "run_id": question.run_id or 0,
        "job_id": question.job_id or 0,
        "attempt": question.attempt,
        "runner": question.runner,
    }

    def run(name: str, **more: str | datetime) -> list[Row]:
        # Literals, unlike parameters, let the reader skip row groups in a script of several statements.
        script = re.sub(r"--.*", "", read_query(name, "loading"))
        return engine.rows(re.sub(r"\$([a-z_]+)", lambda name: literal((values | more)[name[1]]), script))

    def show(prefix: str, tables: tuple[Table, ...], since: datetime | None, until: datetime | None = None) -> None:
        for table in tables:
            engine.execute(f"CREATE OR REPLACE VIEW {prefix}_{table} AS {scans.of(table, since, until)}")

    show("last", ("coverage",), scans.last_day("coverage"))
    show("all", ("jobs",), None)
    store_end = run("store_end")[0]["store_end"]
    found = run("find_run_in_jobs")[0]
    if not found["since"] and (question.run_id or question.runner):
        show("all", ("logs", "objects"), None)
        found = run("find_run_in_cluster")[0]
    window = _window(question.since or found["since"], question.until or found["until"], store_end)
    values |= {"since": window.since, "until": window.until, "past": window.since - PAST}
    show("near", ("logs", "events", "objects", "jobs"), window.since, window.until)
    show("week", ("logs", "events", "objects"), window.since - PAST, window.until)
    show("later", ("objects", "coverage"), window.since)

    for quiet in run("faults"):
        show("span", ("logs",), quiet["first"], quiet["last"])
        run("quiet_faults", **quiet)
    run("window", chosen=_pattern(run("choose_scale_sets")))
    for span in run("past_fault_spans"):
        show("span", ("objects",), span["first"], span["last"])
        run("past_starts", **span)
    if not engine.rows("FROM stored_objects WHERE kind = 'AutoscalingRunnerSet' AND change = 'LISTED' LIMIT 1"):
        run("old_specs")
    return window


def _window(since: datetime | None, until: datetime | None, store_end: datetime | None) -> Window:
    until = until or max(filter(None, (store_end, since)), default=datetime(2000, 1, 1))
    return Window(min(since or until, until) - LEAD_IN, until + LEAD_OUT)


def _pattern(scale_sets: list[Row]) -> str:
    """Matches everything unless the subject is among the scale sets."""
    if not any(row["is_subject"] for row in scale_sets):
        return ""
    names = (row["name"] for row in scale_sets)
    return "|".join(re.escape(name[:_NAME_KEPT_BY_PODS]) + r"\b" * (len(name) <= _NAME_KEPT_BY_PODS) for name in names)
