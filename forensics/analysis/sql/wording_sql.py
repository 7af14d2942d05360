"""SQL from the wording table. A generated CASE is many times faster than a join on patterns."""

from collections.abc import Callable, Iterable
from functools import partial

from forensics.analysis.rules.wording import Wording, wordings
from forensics.analysis.sql.literals import literal, select_rows
from forensics.terms import terms

_ROWS_AT_ONCE = 16  # with many more patterns in one, the regex engine gives up its fast automaton


def generators() -> dict[str, Callable[[], str]]:
    """What writes each statement, by the name that it creates. Most questions need none, and never read the table."""
    macros: dict[str, Callable[[], str]] = {
        "step_in_message(message, said)": _by_message,
        "step_in_text(said)": lambda: _first_match([row for row in wordings() if row.is_step and row.patterns]),
        # A table macro, since a scalar one would compile every pattern once more when it is created.
        "with_fault(complaints)": lambda: (
            f"TABLE SELECT *, {_first_match(_faults())} AS fault FROM query_table(complaints)"
        ),
        "is_quiet_fault(said)": lambda: _any_match(row for row in _faults() if row.is_quiet),
        "detail_in(wording, text)": lambda: _by_row({row.number: row.detail for row in wordings()}),
        "amount_in(wording, text)": lambda: _by_row({row.number: row.amount for row in wordings()}),
        **{f"{name.replace('-', '_')}_pattern()": partial(literal, pattern) for name, pattern in terms().items()},
    }
    return {
        "wordings": _table,
        **{head.partition("(")[0]: partial(_macro, head, body) for head, body in macros.items()},
    }


def _macro(head: str, body: Callable[[], str]) -> str:
    return f"CREATE MACRO {head} AS {body()}"


def _faults() -> list[Wording]:
    return [row for row in wordings() if not row.is_step]


def _by_message() -> str:
    cases = " ".join(f"WHEN {literal(one)} THEN {_unless(row)}" for row in wordings() for one in row.messages)
    return f"CASE message {cases} END"


def _table() -> str:
    rows = [
        {
            "wording": row.number,
            "signal": row.signal,
            "speaker": row.speaker,
            "strength": row.confidence,
            "about": row.about,
            "gives_way_to": row.gives_way_to,
            "beside": row.beside,
            "is_fragment": row.is_fragment,
            "is_specific": bool(row.summary or row.fix) and not row.is_last,
        }
        for row in wordings()
    ]
    types: dict[str, object] = {name: "BOOLEAN" if name.startswith("is_") else "VARCHAR" for name in rows[0]}
    types |= {"wording": "INTEGER", "gives_way_to": ["VARCHAR"], "beside": ["VARCHAR"]}
    return select_rows(rows, types)


def _first_match(rows: list[Wording]) -> str:
    groups = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
    return f"coalesce({', '.join(map(_first_of_group, groups))})"


def _first_of_group(rows: list[Wording]) -> str:
    """Most lines match no row, and one pass over the patterns together tells so."""
    cases = " ".join(f"WHEN {_condition(row)} THEN {row.number}" for row in rows)
    return f"CASE WHEN NOT {_any_match(rows)} THEN NULL {cases} END"


def _any_match(rows: Iterable[Wording]) -> str:
    return _matches("|".join(dict.fromkeys(f"(?:{row.patterns[0]})" for row in rows)))


def _condition(row: Wording) -> str:
    voices = [] if row.is_step else [f"voice IN ({', '.join(map(literal, row.said_by))})"]
    exceptions = [f"NOT {_matches(row.unless)}"] if row.unless else []
    return " AND ".join([*voices, *map(_matches, row.patterns), *exceptions])


def _unless(row: Wording) -> str:
    return f"if({_matches(row.unless)}, NULL, {row.number})" if row.unless else str(row.number)


def _by_row(expressions: dict[int, str | None]) -> str:
    cases = " ".join(f"WHEN {number} THEN {sql}" for number, sql in expressions.items() if sql)
    return f"CASE wording {cases} END"


def _matches(pattern: str) -> str:
    return f"regexp_matches(said, {literal(pattern)})"
