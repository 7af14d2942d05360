"""Brings a store's digests up to date, and sums them up in a ledger. docs/digests.md tells how."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import inf
from pathlib import Path

import duckdb

from forensics import __version__
from forensics.analysis.digests.census import take_census
from forensics.analysis.digests.files import Files
from forensics.analysis.digests.ledger import JUDGED, SUMMED_UP, Ledger, assumed_before
from forensics.analysis.digests.misdating import misdated_since
from forensics.analysis.digests.period import NAME_TYPES, SETTLED, Period
from forensics.analysis.digests.periods import cuts
from forensics.analysis.digests.sightings import Sightings
from forensics.analysis.rules.catalogue import Catalogue
from forensics.analysis.sql.builder import Recipe
from forensics.analysis.sql.engine import Connect, Engine, Row, table, view
from forensics.analysis.sql.literals import select_files, select_rows
from forensics.progress import working
from forensics.queries import QUERIES
from forensics.store.cache import Cache, Entry, Summary, key_of, mark_used
from forensics.store.schema import TABLES
from forensics.times import now

_AFTER_DIGESTS = {"review", "risks"}  # folders of queries that only read what is digested
_UNKEYED_INPUTS = {"number", "files", "spec_files", "first_at"}  # sealing renames files, and changes no row
_BOUND_TYPES = {"number": "INTEGER", "since": "DOUBLE", "until": "DOUBLE", "jobs_since": "DOUBLE"}
_REACH = ("first_run_id", "last_run_id", "first_job_id", "last_job_id", "jobs_since", "odd_since")


def open_ledger(cache: Cache, files: Files, catalogue: Catalogue, assumed: list[Row], connect: Connect) -> Ledger:
    rules = _rules_key(catalogue)
    family = f"ledger-{key_of(rules, files.cluster, assumed)}-"
    if entry := cache.find(family + files.key, thorough=True):
        mark_used(entry)
    else:
        with connect() as engine:
            census = take_census(engine, cache, files)
            misdated = misdated_since(dict(engine.query("FROM dated_ticks").rows), now())
            engine.give(dating=_dating(misdated))
            writer = _Writer(engine, cache, files, catalogue, rules, assumed)
            # What is misdated depends on the clock, so it is asked again each time.
            key = files.key if misdated is None else key_of(files.key, misdated)
            entry = cache.get(family + key, partial(writer.write, census))
        cache.keep_only(entry, family)
    return Ledger(entry, cache, assumed)


class _Writer:
    def __init__(
        self, engine: Engine, cache: Cache, files: Files, catalogue: Catalogue, rules: str, assumed: list[Row]
    ) -> None:
        self._engine, self._cache, self._files, self._rules, self._assumed = engine, cache, files, rules, assumed
        self._sightings = Sightings(engine, catalogue)

    def write(self, census: Entry, folder: Path) -> Summary:
        engine = self._engine
        periods = self._cut()
        digests = first_digests = self._digest(periods, shared_in_logs=[])
        engine.give(**_across(digests, ["described_scale_sets"]))
        if missed := engine.rows("FROM missed_shared_names"):
            digests = self._digest(periods, shared_in_logs=missed)
        engine.save(folder, "store_extent", "period_inputs")
        periods = [period | _reach(digest) for period, digest in zip(periods, digests, strict=True)]
        engine.forget(*(f"stored_{name}" for name in TABLES))
        extent = table(select_files([folder / "store_extent"]))
        engine.give(period_bounds=_bounds(periods), extent=extent, **_across(digests, SETTLED))
        waits = self._judge(digests)
        engine.give(**_across(waits, ["blamed_runs"]))
        with working("Summing up the incidents"):
            engine.save(folder, *SUMMED_UP)
        return {
            "periods": [period | {"waits": one.name} for period, one in zip(periods, waits, strict=True)],
            "skipped_rules": sorted({note for digest in digests for note in digest.summary["skipped_rules"]}),
            "census": census.name,
            "needs": sorted({entry.name for entry in (census, *first_digests, *digests, *waits)}),
        }

    def _cut(self) -> list[Row]:
        bounds = pairwise([-inf, *cuts(dict(self._engine.query("FROM rows_by_tick").rows)), inf])
        periods = [{"number": number, "since": since, "until": until} for number, (since, until) in enumerate(bounds)]
        self._engine.give(period_bounds=_bounds(periods))
        return periods

    def _digest(self, periods: list[Row], shared_in_logs: list[Row]) -> list[Entry]:
        """In order, since each is made with what the one before hands on."""
        self._engine.give(shared_in_logs=table(select_rows(shared_in_logs, NAME_TYPES)))
        inputs = self._engine.rows("FROM period_inputs")
        digests: list[Entry] = []
        with (
            self._engine.many_small_steps(),
            working("Digesting the store, which is done once", total=len(periods)) as work,
        ):
            for bounds, row in zip(periods, inputs, strict=True):
                earlier = digests[-1] if digests else None
                period = Period(
                    row, assumed_before(bounds["until"], self._assumed), earlier.folder if earlier else None
                )
                keyed = {name: value for name, value in row.items() if name not in _UNKEYED_INPUTS}
                key = key_of(self._rules, keyed, period.assumed, earlier and earlier.summary["carried_fingerprint"])
                digests.append(self._cache.get(f"digest-{key}", partial(self._write_digest, period, earlier)))
                work.advance()
        return digests

    def _write_digest(self, period: Period, earlier: Entry | None, folder: Path) -> Summary:
        period.show(self._engine, self._files)
        summary = period.digest(self._engine, folder)
        times = [period.inputs["first_at"], earlier.summary["carried_since"] if earlier else None]
        # Only the last period repeats rows that have no time, and those may be of any age.
        oldest = None if period.is_last else min(filter(None, times), default=None)
        return summary | {"oldest": oldest, "skipped_rules": sorted(self._sightings.skipped)}

    def _judge(self, digests: list[Entry]) -> list[Entry]:
        """Measures each period's jobs against the incidents, unless those that can bear on them are the same."""
        waits = []
        with working("Tying jobs to incidents", total=len(digests)) as work:
            for digest, row in zip(digests, self._engine.rows("FROM period_fingerprints ORDER BY number"), strict=True):
                name = f"waits-{key_of(digest.name, row['fingerprint'])}"
                waits.append(self._cache.get(name, partial(self._write_waits, digest, row["number"])))
                work.advance()
        return waits

    def _write_waits(self, digest: Entry, number: int, folder: Path) -> Summary:
        jobs = select_files([digest.folder / "settled_jobs"])
        self._engine.give(period_jobs=table(jobs), blamed_period=table(f"SELECT {number} AS number"))
        self._engine.save(folder, *JUDGED)
        return {"oldest": digest.summary["oldest"]}


def _across(entries: Sequence[Entry], relations: Iterable[str]) -> dict[str, Recipe]:
    return {f"digested_{name}": view(select_files(entry.folder / name for entry in entries)) for name in relations}


def _reach(digest: Entry) -> Row:
    return {"digest": digest.name} | {name: digest.summary[name] for name in _REACH}


def _dating(misdated: int | None) -> Recipe:
    moment = "'infinity'::TIMESTAMP" if misdated is None else f"make_timestamp({misdated}::BIGINT * 1_000_000)"
    return table(f"SELECT {moment} AS misdated_since")


def _bounds(periods: Sequence[Row]) -> Recipe:
    return table(select_rows(periods, _BOUND_TYPES))


def _rules_key(catalogue: Catalogue) -> str:
    """Changes with the release, with any query or wording that may bear on a digest, and with a team's own rules."""
    queries = (path for path in QUERIES.glob("*/*.sql") if path.parent.name not in _AFTER_DIGESTS)
    files = [*queries, *QUERIES.glob("*/*.toml"), *Path(__file__).parents[1].rglob("*.py")]
    own = [cause for cause in catalogue.causes if not cause.is_built_in]
    texts = sorted((path.name, hashlib.blake2b(path.read_bytes()).digest()) for path in files)
    return key_of(__version__, duckdb.__version__, texts, [replace(cause, path=Path()) for cause in own])
