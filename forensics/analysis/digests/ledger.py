"""The sum of a store's digests: the one cache entry that a question starts from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from forensics.analysis.digests.period import Period
from forensics.analysis.digests.span import Span
from forensics.analysis.sql.engine import Row
from forensics.analysis.sql.literals import select_files
from forensics.store.cache import Cache, Entry

# What the ledger itself holds.
SUMMED_UP = (
    "incident_details",
    "incident_runners",
    "chains",
    "known_scale_sets",
    "known_gaps",
    "known_changes",
    "known_limits",
    "known_observation",
    "known_routine",
    "known_settings",
    "known_traces",
    "installation",
)
# What is kept of each period's jobs, once they are tied to the incidents.
JUDGED = ("judged_jobs", "wait_measures", "job_losses", "blamed_runs", "hourly_jobs", "hourly_demand")
_FEW_PERIODS = 4  # whose files are quickly checked in full
_SETTLING_SECONDS = 3600  # more than look_ahead(), by which a period settles what came before it


@dataclass(frozen=True)
class Digested:
    """One period: its bounds, the names of its two cache entries, and the row of digest/digest_reach.sql."""

    number: int
    since: float
    until: float
    digest: str
    waits: str
    jobs_since: float | None
    odd_since: float | None
    first_run_id: int | None
    last_run_id: int | None
    first_job_id: int | None
    last_job_id: int | None

    def may_have_jobs(self, span: Span) -> bool:
        return self.jobs_since is not None and span.touches(Span(self.jobs_since, self.until))

    def may_have_odd_facts(self, span: Span) -> bool:
        return self.odd_since is not None and span.touches(Span(self.odd_since, self.until))

    def may_have_states(self, span: Span) -> bool:
        return span.touches(Span(self.since - _SETTLING_SECONDS, self.until))

    def may_have_run(self, run_id: int) -> bool:
        return _is_between(self.first_run_id, run_id, self.last_run_id)

    def may_have_job(self, job_id: int) -> bool:
        return _is_between(self.first_job_id, job_id, self.last_job_id)


@dataclass(frozen=True)
class Ledger:
    entry: Entry
    cache: Cache
    assumed: list[Row]

    @cached_property
    def periods(self) -> list[Digested]:
        return [Digested(**period) for period in self.entry.summary["periods"]]

    @property
    def skipped_rules(self) -> list[str]:
        return list(self.entry.summary["skipped_rules"])

    def select(self, relation: str) -> str:
        return select_files([self.entry.folder / relation])

    def select_from(self, relation: str, periods: Iterable[Digested]) -> str:
        """A query for a relation that each period has, over those periods."""
        chosen = list(periods)
        names = (period.waits if relation in JUDGED else period.digest for period in chosen or self.periods[:1])
        thorough = len(chosen) <= _FEW_PERIODS
        rows = select_files(self.cache.file_of(name, relation, thorough=thorough) for name in names)
        return rows if chosen else f"FROM ({rows} LIMIT 0)"

    def period(self, inputs: Row) -> Period:
        """To examine a period's rows again, given its row of `period_inputs`."""
        number = inputs["number"]
        earlier = self.cache.folder_of(self.periods[number - 1].digest) if number else None
        return Period(inputs, assumed_before(self.periods[number].until, self.assumed), earlier)

    def share(self) -> None:
        """Lets every reader of a bucket use what was worked out for the closed periods."""
        closed = [name for period in self.periods[:-1] for name in (period.digest, period.waits)]
        self.cache.share(closed, index=self.entry.summary["census"])


def assumed_before(until: float, assumed: list[Row]) -> list[Row]:
    """What the user says about a run does not change the periods before it."""
    return [one for one in assumed if Span.of(one["since_seconds"], None).since < until]


def _is_between(first: int | None, number: int, last: int | None) -> bool:
    return first is not None and last is not None and first <= number <= last
