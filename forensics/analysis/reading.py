"""A store opened for one question. Every command gets its rows from here."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import TypeVar

import duckdb

from forensics.analysis.digests.digesting import open_ledger
from forensics.analysis.digests.files import DamageFound, Files
from forensics.analysis.digests.ledger import SUMMED_UP, Ledger
from forensics.analysis.digests.parts import parts_of
from forensics.analysis.digests.span import Span
from forensics.analysis.rules.catalogue import load_causes
from forensics.analysis.sql.builder import Recipe, Step
from forensics.analysis.sql.engine import MEGABYTES, Engine, Row, connect, table, view
from forensics.analysis.sql.failures import QUERY_FAULTS, explained, is_disk_full, may_be_damage
from forensics.analysis.sql.literals import select_files, select_rows
from forensics.question import Question
from forensics.store.cache import open_cache
from forensics.store.inspection import Damage, Inspector
from forensics.store.interruption import stop_if_interrupted
from forensics.store.location import Store
from forensics.store.schema import DAY_COLUMN, TABLES, Table

_RETRIES = 4
_FAILURES_BEFORE_CHECKING = 2  # the first is most often a file that was sealed away
_MOST_NAMED = 10
_PARTS_SHARE = 0.7  # of the memory, since whoever reads the parts holds batches of them too
_ASKED_TYPES = {
    **dict.fromkeys(("run_id", "job_id"), "BIGINT"),
    **dict.fromkeys(("repository", "scale_set", "runner"), "VARCHAR"),
    **dict.fromkeys(("since", "until"), "TIMESTAMP"),
    "attempt": "INTEGER",
    "names_run": "BOOLEAN",
}
# The documented views that are too large to keep, with their times. They are worked out again, period by period.
_GATHERED = {"lines": "time", "signals": "time", "runner_attempts": "created_at"}
_NEAR = timedelta(hours=1)  # --since and --until spare the reading of rows farther outside them than this

_Value = TypeVar("_Value")


class Reading:
    """Its engine has the stored rows and all that is digested from them. Nothing is digested until SQL needs it."""

    def __init__(self, store: Store, question: Question, megabytes: int, stack: ExitStack) -> None:
        self._cache = stack.enter_context(open_cache(store))
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="forensics-")))
        self.catalogue = load_causes(question.rules)
        self._store, self._question, self._megabytes = store, question, megabytes
        self._assumed: list[Row] = []
        self._ledger: Ledger | None = None
        self._inspector = Inspector(store, self._cache)
        self._files = self._list()
        self._recipes: dict[str, Recipe] = {}
        self._places = [*store.places(self._files.by_id.values()), *map(str, [*self._cache.folders, self._scratch])]
        self.engine = stack.enter_context(self._connect())
        self.ask(question)
        self.offer(
            extent=lambda: self.ledger.select("store_extent"),
            scale_sets=lambda: self.ledger.select("known_scale_sets"),
            **{name: partial(self._select_summed_up, name) for name in SUMMED_UP},
            **{f"digested_{name}": partial(self._select_judged, name) for name in ("judged_jobs", "wait_measures")},
            **{f"stored_{name}": partial(self._select_stored, name) for name in TABLES},
            **{name: partial(self._select_gathered, name) for name in _GATHERED},
        )

    @property
    def ledger(self) -> Ledger:
        if not self._ledger:
            self._ledger = open_ledger(self._cache, self._files, self.catalogue, self._assumed, self._connect)
        return self._ledger

    @property
    def skipped_rules(self) -> list[str]:
        return sorted([*self.catalogue.skipped, *(self._ledger.skipped_rules if self._ledger else ())])

    @property
    def damaged(self) -> list[Damage]:
        """The files that were left out, as far as is known by now."""
        return self._files.damaged

    @property
    def damage_notes(self) -> list[str]:
        way_out = "Its rows are left out; `forensics status` says what to do."
        notes = [f"The store's file {one}. {way_out}" for one in self.damaged[:_MOST_NAMED]]
        more = len(self.damaged) - len(notes)
        return notes + [f"More files are damaged, {more:,} of them; `forensics status` lists all."] * (more > 0)

    @property
    def notes(self) -> list[str]:
        """What the rows that were read leave out."""
        return [*self.skipped_rules, *self.damage_notes]

    def ask(self, question: Question) -> None:
        """Sets the subject and the window. The cluster and the rules stay those that it was opened with."""
        self._question = question
        self._near = Span.of(question.since, question.until).widened(_NEAR.total_seconds())
        asked = {name: getattr(question, name) for name in _ASKED_TYPES}
        self.engine.give(asked=table(select_rows([asked], _ASKED_TYPES)))

    def offer(self, kind: Callable[[str], Recipe] = view, /, **queries: Callable[[], str]) -> None:
        """Gives the engine relations whose SQL is written only when they are needed."""
        recipes: dict[str, Recipe] = {name: partial(_step, kind, write) for name, write in queries.items()}
        self._recipes |= recipes
        self.engine.give(**recipes)

    def assume(self, assumed: list[Row]) -> None:
        if assumed != self._assumed:
            self._assumed = assumed
            self._start_over()

    def despite_changes(self, read: Callable[[], _Value]) -> _Value:
        """Runs `read`, and again if a file was sealed away or is damaged, a cache entry has gone, or memory ran out."""
        failures = 0
        while True:
            try:
                return read()
            except DamageFound:
                pass
            except (duckdb.Error, OSError) as error:
                stop_if_interrupted()
                failures += 1
                if isinstance(error, QUERY_FAULTS) or failures > _RETRIES:
                    raise explained(error) from error
                if isinstance(error, duckdb.OutOfMemoryException):  # not all work can spill, such as a very long line
                    self._megabytes *= 2
                    self.engine.connection.execute(f"SET GLOBAL memory_limit = '{self._megabytes}MB'")
                elif failures == _FAILURES_BEFORE_CHECKING:
                    self.damage_behind(error)
                self._cache.suspect(is_full=is_disk_full(error))
                time.sleep(0.1)
            self._files = self._list()
            self._start_over()

    def damage_behind(self, error: Exception) -> list[Damage]:
        """DuckDB seldom says which file it could not decode, so all that it was given are checked."""
        if not may_be_damage(error):
            return []
        return self._inspector.check(self._files.opened, thorough=True, anew=True)

    def parts(self, spans: Sequence[Span]) -> Iterator[Engine]:
        return parts_of(self.ledger, self._files, spans, partial(self._connect, _PARTS_SHARE))

    def keep(self, engine: Engine, relation: str) -> Path:
        """A copy of the relation in a temporary file, for another engine to read."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        engine.save(folder, relation)
        return folder / relation

    def _list(self) -> Files:
        return Files(self._store, self._question.cluster, self._inspector, self._scratch)

    def _connect(self, share: float = 1) -> AbstractContextManager[Engine]:
        return connect(round(self._megabytes * share), self._places, self._store.globs())

    def _start_over(self) -> None:
        self._ledger = None
        self.engine.give(**self._recipes)

    def _select_summed_up(self, name: str) -> str:
        return self.ledger.select(name)

    def _select_judged(self, name: str) -> str:
        periods = (period for period in self.ledger.periods if period.may_have_jobs(self._near))
        return f"{self.ledger.select_from(name, periods)} WHERE {self._near.condition('queued_at', 'waited_until')}"

    def _select_stored(self, name: Table) -> str:
        since, until = self._question.since, self._question.until
        first = (since - _NEAR).date() if since else date.min
        last = (until + _NEAR).date() if until and name != "coverage" else date.max  # coverage is filed under its end
        rows = self._files.rows(self.engine.connection, name, self._files.of_days(name, first, last))
        return (
            f"{rows} AND {self._near.condition('since' if name == 'coverage' else DAY_COLUMN[name], DAY_COLUMN[name])}"
        )

    def _select_gathered(self, name: str) -> str:
        paths = [self.keep(part, f"own_{name}") for part in self.parts([self._near])]
        return f"{select_files(paths)} WHERE {self._near.condition(_GATHERED[name])}"


@contextmanager
def open_reading(store: Store, question: Question, megabytes: int = MEGABYTES) -> Iterator[Reading]:
    with ExitStack() as stack:
        yield Reading(store, question, megabytes, stack)


def _step(kind: Callable[[str], Recipe], write: Callable[[], str], name: str) -> Step:
    return kind(write())(name)
