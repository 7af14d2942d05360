"""What our own SQL uses. Parsing it takes a sixth of a first answer's time, so this is kept like compiled source."""

import functools
import json
import sys
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

import duckdb

from forensics.analysis.sql import references
from forensics.store.cache import key_of

_FOLDER = Path(cache_from_source(__file__)).parent


def names_used_by_ours(connection: duckdb.DuckDBPyConnection, sql: str) -> frozenset[str]:
    path = _FOLDER / f"{key_of(_parser(), sql)}.json"
    with suppress(OSError, ValueError):  # half of a file is no JSON
        return frozenset(json.loads(path.read_bytes()))
    names = references.names_used(connection, sql)
    if not sys.dont_write_bytecode:
        with suppress(OSError):
            path.write_text(json.dumps(sorted(names)), encoding="utf-8")
    return names


@functools.cache
def _parser() -> str:
    return key_of(duckdb.__version__, Path(references.__file__).read_bytes())
