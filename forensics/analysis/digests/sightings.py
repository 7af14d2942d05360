"""Runs the causes. What they find is the relation `sightings`, and what their headers declare is `cause_rules`."""

import duckdb

from forensics.analysis.rules.catalogue import Catalogue, Cause, skipped_rule
from forensics.analysis.sql.builder import Step
from forensics.analysis.sql.engine import Engine, table
from forensics.analysis.sql.failures import QUERY_FAULTS, is_disk_full
from forensics.analysis.sql.known_references import names_used_by_ours
from forensics.analysis.sql.library import RULE_LAYERS, definitions
from forensics.analysis.sql.literals import literal, select_rows
from forensics.analysis.sql.parsed import execute_ours
from forensics.analysis.sql.reading_only import only_reading, require_columns
from forensics.analysis.sql.references import names_used
from forensics.analysis.sql.workers import Connection
from forensics.errors import ForensicsError
from forensics.queries import read_query
from forensics.store.interruption import stop_if_interrupted

_REQUIRED = ("confidence", "source", "text")
_RULE_TYPES = {
    "cause": "VARCHAR",
    "stage": "VARCHAR",
    "lasts": "INTERVAL",
    "grace": "INTERVAL",
    "cleared_by": ["VARCHAR"],
    "cleared_on": "VARCHAR",
    "leads_to": ["VARCHAR"],
    "overrides": ["VARCHAR"],
    "is_fallback": "BOOLEAN",
    "strikes_jobs": "BOOLEAN",
    "is_built_in": "BOOLEAN",
}


class Sightings:
    def __init__(self, engine: Engine, catalogue: Catalogue) -> None:
        self._engine = engine
        self._causes = catalogue.causes
        self.skipped: set[str] = set()  # a line for each of a team's rules that failed
        engine.give(sightings=self._step, cause_rules=table(select_rows(list(map(_header, self._causes)), _RULE_TYPES)))

    def _step(self, name: str) -> Step:
        used = {one for cause in self._causes for one in self._names_used_by(cause)}
        # A cause cannot read what is worked out from the causes.
        later = {one for one, definition in definitions().items() if definition.layer not in RULE_LAYERS}
        return Step(name, "TABLE", self._create, frozenset(used - later))

    def _names_used_by(self, cause: Cause) -> frozenset[str]:
        return (names_used_by_ours if cause.is_built_in else names_used)(self._engine.connection, cause.sql)

    def _create(self, cursor: Connection) -> None:
        self.skipped = set()
        cursor.execute(read_query("create_sightings"))
        columns = "|".join(row[0] for row in cursor.execute("DESCRIBE sightings").fetchall() if row[0] != "cause")
        self._engine.in_parallel(lambda cause, own: self._run(own, cause, columns), self._causes)

    def _run(self, cursor: Connection, cause: Cause, columns: str) -> None:
        try:
            sql = cause.sql if cause.is_built_in else _checked(cursor, cause.sql)
            kept = f"{literal(cause.id)} AS cause, COLUMNS('(?i)^({columns})$')"
            statement = f"INSERT INTO sightings BY NAME SELECT {kept} FROM (\n{sql}\n)"
            if cause.is_built_in:
                execute_ours(cursor, statement)
            else:
                cursor.execute(statement)
        except (duckdb.Error, ForensicsError) as error:
            stop_if_interrupted()
            if cause.is_built_in or _is_machines_fault(cursor, error):
                raise
            self.skipped.add(skipped_rule(cause.path, error))


def _checked(cursor: Connection, sql: str) -> str:
    query = only_reading(cursor, sql)
    if "sightings" in names_used(cursor, query):
        raise ForensicsError("it cannot read sightings, which are made from it")
    require_columns(cursor, query, _REQUIRED)
    return query


def _is_machines_fault(cursor: Connection, error: Exception) -> bool:
    if isinstance(error, duckdb.OutOfMemoryException) or is_disk_full(error):
        return True
    if isinstance(error, duckdb.Error) and not isinstance(error, QUERY_FAULTS):
        cursor.execute("SELECT max(hash(stored_logs)) FROM stored_logs")  # fails too, if a file is gone or damaged
    return False


def _header(cause: Cause) -> dict[str, object]:
    lengths = {"lasts": cause.lasts_seconds, "grace": cause.grace_seconds}
    intervals = {name: None if seconds is None else f"{seconds:f} seconds" for name, seconds in lengths.items()}
    known: dict[str, object] = {"cause": cause.id, **intervals}
    return {name: known[name] if name in known else getattr(cause, name) for name in _RULE_TYPES}
