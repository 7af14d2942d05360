"""The SQL files of queries/, by the names that SQL calls them."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from forensics.analysis.sql.builder import Kind, Step
from forensics.analysis.sql.known_references import names_used_by_ours
from forensics.analysis.sql.parsed import execute_ours
from forensics.analysis.sql.wording_sql import generators
from forensics.analysis.sql.workers import Connection
from forensics.queries import QUERIES, read_query

# A file reads only its own layer and those before it.
RULE_LAYERS = ("wording", "tables", "signals", "timeline")
LAYERS = (*RULE_LAYERS, "digest", "carry", "attribution", "ledger", "answers", "fleet", "review", "views", "survey")

_CREATED = re.compile(r"^CREATE (TABLE|VIEW|MACRO) (\w+)", re.MULTILINE)
_steps: dict["Definition", Step] = {}


@dataclass(frozen=True)
class Definition:
    """One file: a SELECT, whose result is kept under the file's name, or statements that create it themselves."""

    name: str
    layer: str
    read: Callable[[], str]

    def step(self, connection: Connection) -> Step:
        if self not in _steps:
            _steps[self] = self._step(connection)
        return _steps[self]

    def _step(self, connection: Connection) -> Step:
        sql = self.read()
        created = _CREATED.search(sql)
        statement = sql if created else f"CREATE TABLE {self.name} AS\n{sql}"
        kind = cast(Kind, created[1]) if created else "TABLE"
        return Step(self.name, kind, lambda own: execute_ours(own, statement), names_used_by_ours(connection, sql))


@functools.cache
def definitions() -> dict[str, Definition]:
    found = {name: Definition(name, "wording", generate) for name, generate in generators().items()}
    for layer in LAYERS:
        for path in sorted((QUERIES / layer).glob("*.sql")):
            definition = Definition(path.stem, layer, functools.partial(read_query, path.stem, layer))
            names = [path.stem, *(name for _, name in _CREATED.findall(definition.read()))]
            found.update(dict.fromkeys(names, definition))
    return found
