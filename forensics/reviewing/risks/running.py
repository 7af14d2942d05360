"""Runs the risks' queries. A team's own may only read, and what it returns is checked."""

from collections.abc import Sequence
from datetime import datetime
from typing import get_args

from forensics.analysis.sql.engine import Engine, Result, Row
from forensics.analysis.sql.known_references import names_used_by_ours
from forensics.analysis.sql.reading_only import only_reading, require_columns
from forensics.analysis.sql.references import names_used
from forensics.errors import ForensicsError
from forensics.explanation import Confidence
from forensics.reviewing.risks.catalogue import RiskRule

CONFIDENCES = get_args(Confidence)

_QUOTATION: dict[str, type] = {"time": datetime, "source": str, "line": int, "text": str}


def run_built_in(engine: Engine, rules: Sequence[RiskRule]) -> list[list[Row]]:
    engine.build(*(name for rule in rules for name in names_used_by_ours(engine.connection, rule.sql)))
    return engine.in_parallel(lambda rule, cursor: Result.of(cursor.execute(rule.sql)).dicts(), rules)


def run_teams(engine: Engine, rule: RiskRule) -> list[Row]:
    """Raises ForensicsError or duckdb.Error."""
    query = only_reading(engine.connection, rule.sql)
    engine.build(*names_used(engine.connection, query))
    require_columns(engine.connection, query, ("confidence", "evidence"))
    rows = [{name.lower(): value for name, value in row.items()} for row in engine.rows(query)]
    for row in rows:
        _check(row)
    return rows


def _check(row: Row) -> None:
    if row["confidence"] not in CONFIDENCES:
        raise ForensicsError(f"its confidence must be one of {', '.join(CONFIDENCES)}")
    if not isinstance(row["evidence"], list) or not all(map(_is_quotation, filter(None, row["evidence"]))):
        raise ForensicsError("its evidence must be a list of quotations, such as quote_setting gives")
    if not isinstance(row.get("settings_id"), int | None) or not isinstance(row.get("traits"), list | None):
        raise ForensicsError("its settings_id must be that of configured_scale_sets, and its traits a list")


def _is_quotation(value: object) -> bool:
    if not isinstance(value, dict) or value.keys() != _QUOTATION.keys():
        return False
    return all(value[key] is None or isinstance(value[key], kind) for key, kind in _QUOTATION.items())
