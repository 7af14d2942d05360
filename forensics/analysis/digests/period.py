"""Puts one period's rows before the queries, and digests them."""

from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from forensics.analysis.digests.files import Files
from forensics.analysis.sql.builder import Recipe
from forensics.analysis.sql.engine import Engine, Row, table, view
from forensics.analysis.sql.literals import literal, literal_list, select_files, select_rows
from forensics.store.cache import Summary
from forensics.store.schema import SCHEMAS, TABLES, Table

# What the whole store's incidents and summaries are worked out from, as `digested_NAME`.
SETTLED = (
    "settled_sightings",
    "first_progress",
    "settled_holes",
    "settled_absences",
    "passed_over_jobs",
    "settled_changes",
    "settled_limits",
    "settled_observation",
    "controller_watch",
    "described_scale_sets",
    "surroundings",
    "routine_templates",
    "version_sightings",
    "settings_revisions",
    "settings_traces",
)
NAME_TYPES = {"namespace": "VARCHAR", "name": "VARCHAR"}
_READ_BY_PERIOD = ("settled_jobs", "odd_facts", "runner_homes", "scale_set_states", "runner_minutes", "runner_hours")
_CARRIED = tuple(f"carried_{name}" for name in (*TABLES, "storm_lines"))
NO_STORM_LINES = select_rows([], {"source": "VARCHAR", "line": "BIGINT", "time": "TIMESTAMP", "repeats": "BIGINT"})
_TIME_OF: dict[Table, str] = {"logs": "time", "events": "time", "objects": "time", "jobs": "created_at"}
_TIME = "TIMESTAMP"
_ASSUMED_TYPES = {
    "run_id": "BIGINT",
    "job_id": "BIGINT",
    "attempt": "INTEGER",
    "scale_sets": ["VARCHAR"],
    "since": _TIME,
    "until": _TIME,
    "is_stand_in": "BOOLEAN",
    "is_start_unknown": "BOOLEAN",
}


@dataclass(frozen=True)
class Period:
    inputs: Row  # a row of survey/period_inputs.sql
    assumed: list[Row]  # what the user's flags add to the evidence: see questions/assumption.sql
    earlier: Path | None  # the digest of the period before

    @property
    def is_last(self) -> bool:
        return bool(self.inputs["until"] == "infinity")

    def show(self, engine: Engine, files: Files) -> None:
        """Replaces the period that the engine had."""
        engine.give(
            period=table(select_rows([self.inputs], {"since": _TIME, "until": _TIME})),
            extent=table(select_rows([self.inputs], {"observed_until": _TIME, "as_of": _TIME})),
            shared_names=table(select_rows(self.inputs["shared_names"], NAME_TYPES)),
            assumed=table(select_rows(self.assumed, _ASSUMED_TYPES)),
            earlier_storm_lines=table(
                select_files([self.earlier / "carried_storm_lines"]) if self.earlier else NO_STORM_LINES
            ),
            **{f"stored_{name}": self._stored(engine, files, name) for name in TABLES},
        )

    def digest(self, engine: Engine, folder: Path) -> Summary:
        """Writes what the period settles and what it hands on. The engine must be showing it."""
        engine.save(folder, *SETTLED, *_READ_BY_PERIOD, *(() if self.is_last else _CARRIED))
        return engine.rows("FROM digest_reach")[0] | ({} if self.is_last else engine.rows("FROM carried_summary")[0])

    def _without_wrong_dates(self, name: Table, rows: str) -> str:
        """A misdated row still counts, as one whose time is unknown. A misdated interval ends with the data."""
        wrong = f"{_TIME} {literal(self.inputs['misdated_since'])}"
        if name == "coverage":
            until = f"if(until >= {wrong}, greatest(since, {literal(self.inputs['as_of'])}::{_TIME}), until)"
            is_real = f"(coalesce(since, until) >= {wrong}) IS NOT TRUE"
            return f"SELECT * REPLACE ({until} AS until) FROM ({rows}) WHERE {is_real}"
        times = (field.name for field in SCHEMAS[name] if pa.types.is_timestamp(field.type))
        believed = ", ".join(f"if({time} < {wrong}, {time}, NULL) AS {time}" for time in times)
        return f"SELECT * REPLACE ({believed}) FROM ({rows})"

    def _stored(self, engine: Engine, files: Files, name: Table) -> Recipe:
        since, until = (f"{_TIME} {literal(self.inputs[bound])}" for bound in ("since", "until"))
        first, last = (
            (_TIME_OF[name],) * 2 if name in _TIME_OF else ("coalesce(since, until)", "coalesce(until, since)")
        )
        is_near = f"({last} >= context_since({since}) AND {first} < {until} OR {first} IS NULL)"
        parts = [f"{files.rows(engine.connection, name, self.inputs['files'].get(name, ()))} AND {is_near}"]
        if self.inputs["misdated_since"]:
            parts = [self._without_wrong_dates(name, parts[0])]
        if self.earlier:
            parts.append(select_files([self.earlier / f"carried_{name}"]))
        if name == "objects" and self.inputs["spec_files"]:
            is_foreseen = (
                f"kind = 'AutoscalingRunnerSet' AND time::VARCHAR IN {literal_list(self.inputs['spec_times'])}"
            )
            parts.append(f"{files.rows(engine.connection, name, self.inputs['spec_files'])} AND {is_foreseen}")
        # The log is too large to hold, and most of its readers skip most of it.
        step = (view if name == "logs" else table)(" UNION ALL BY NAME ".join(parts))(f"stored_{name}")
        return lambda _: replace(step, needs=frozenset({"context_since"}))
