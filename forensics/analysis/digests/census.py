"""Counts and fingerprints the rows of each file, tick by tick. A file is read for this once."""

from pathlib import Path

import duckdb

from forensics.analysis.digests.files import Files
from forensics.analysis.digests.periods import TICK_SECONDS
from forensics.analysis.sql.builder import Step
from forensics.analysis.sql.engine import Engine, table, view
from forensics.analysis.sql.literals import literal_list, select_files
from forensics.progress import working
from forensics.queries import read_query
from forensics.store.cache import Cache, Entry, Summary, key_of
from forensics.store.schema import TABLES

_COUNTED_BY = {"census": "count_rows", "spec_census": "find_specs"}


def take_census(engine: Engine, cache: Cache, files: Files) -> Entry:
    """Gives the engine `census` and `spec_census`, for the cluster that was asked about."""
    engine.give(tick=_tick)
    # It outlasts a change of rules, and of most releases.
    method = key_of(duckdb.__version__, TICK_SECONDS, *(read_query(name, "survey") for name in _COUNTED_BY.values()))
    family = f"census-{method}-"
    entry = cache.get(family + files.key, lambda folder: _write(engine, files, cache.newest(family), folder))
    for name in _COUNTED_BY:
        engine.give(**{name: table(f"{select_files([entry.folder / name])} WHERE {files.in_cluster}")})
    return entry


def _tick(name: str) -> Step:
    return Step(name, "MACRO", lambda cursor: cursor.execute(f"CREATE MACRO {name}() AS to_seconds({TICK_SECONDS})"))


def _write(engine: Engine, files: Files, earlier: Entry | None, folder: Path) -> Summary:
    counted = set(earlier.summary["counted"] if earlier else ()) & files.by_id.keys()
    for part in TABLES:
        uncounted = [number for number in files.of_days(part) if number not in counted]
        engine.give(**{f"uncounted_{part}": view(files.numbered_rows(engine.connection, part, uncounted))})
    with working("Counting the store's rows"):
        engine.build(*_COUNTED_BY.values())
    is_counted = f"file IN (SELECT unnest({literal_list(counted)}::BIGINT[]))"
    for name, query in _COUNTED_BY.items():
        kept = f" UNION ALL {select_files([earlier.folder / name])} WHERE {is_counted}" if earlier else ""
        engine.give(**{name: view(f"FROM {query}{kept}")})
    engine.save(folder, *_COUNTED_BY)
    return {"counted": list(files.by_id), "oldest": float("inf")}  # it repeats no row
