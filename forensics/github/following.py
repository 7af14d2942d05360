"""Follows a repository's runs, and each run's jobs to their end."""

import os
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from forensics.github.asking import has_just_ended, source_of_run, unfinished_steps
from forensics.github.attempts import attempt_of, with_newest_attempt
from forensics.github.chores import Chore, Means
from forensics.github.listing import Listing
from forensics.github.refusals import NotFound
from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document, list_of, number_of
from forensics.parsers.rows.github import job_row
from forensics.parsers.rows.records import Row
from forensics.times import now

_RECENT = timedelta(days=1)  # how far back a first poll goes, and how long a repository counts as active
_RUN_ENDS_WITHIN = timedelta(minutes=1)  # of its last job
_JOBS_END_WITHIN = timedelta(minutes=10)  # of their run; GitHub leaves a few unfinished for ever
_LISTED_WITHIN = timedelta(minutes=2)  # GitHub may list a run late, and its clock is not ours
_MOST_RUNS_LISTED = 1000
_UNFINISHED = ("queued", "waiting", "pending", "in_progress")
_RUN_FIELDS = ("id", "run_attempt", "status", "conclusion", "name", "head_branch", "html_url")
_RUN_TIMES = ("created_at", "updated_at", "run_started_at")

JobKey = tuple[int | None, int | None]  # the attempt, and the job's id unless the row stands in for its run
JobState = tuple[str | None, str | None, str | None]  # the status, the conclusion and the runner


@dataclass
class Known:
    """What the store has of one repository."""

    newest_polled: int | None = None  # a run's id
    unfinished: dict[int, dict[JobKey, JobState]] = field(default_factory=dict)  # by run, without deliveries
    finished: dict[int, tuple[int, datetime]] = field(default_factory=dict)  # the attempt, and when GitHub said so


class Run(Chore):
    def __init__(
        self, repository: "Repository", run_id: int, stored: dict[JobKey, JobState], *, was_missed: bool = False
    ) -> None:
        """If it `was_missed`, it had ended before it was first seen."""
        super().__init__(repository.means, repository.name)
        self.was_missed = was_missed
        self._repository, self._id, self._stored = repository, run_id, stored
        self._path = f"repos/{self.name}/actions/runs/{run_id}"
        self._jobs = Listing(f"{self._path}/jobs", "jobs", _without_needless_steps, filter="all")
        self._with_steps: set[int] = set()
        self._is_waiting = True

    @property
    def interval(self) -> float:
        if self.was_missed and self.is_due:
            return self.means.intervals.rare
        return self.means.intervals.active if self._is_waiting else self.means.intervals.running

    @property
    def is_urgent(self) -> bool:
        return not self.was_missed and (self._is_waiting or self.is_due)

    def do(self) -> None:
        run = self._repository.listed.get(self._id)
        jobs: list[Document] = []
        try:
            jobs = self._jobs.read(self.means.page)
            self._is_waiting = not jobs or any(job.get("status") not in ("in_progress", "completed") for job in jobs)
            have_ended = all(job.get("status") == "completed" for job in jobs)
            if have_ended:
                run = run or self.means.get(self._path)
                jobs = with_newest_attempt(self._id, run, jobs)[0]
        except NotFound:  # it was deleted
            self._store(jobs)
            del self._repository.runs[self._id]
            return
        lacks_steps = self._store(jobs)
        is_over = (
            run and run.get("status") == "completed" and (have_ended or not _is_since(run, now() - _JOBS_END_WITHIN))
        )
        if is_over and not lacks_steps:
            del self._repository.runs[self._id]

    def _store(self, jobs: list[Document]) -> bool:
        """Only what has changed. Says whether a job ended so recently that its steps must be asked for again."""
        # tables/is_poll.sql reads this prefix.
        shared: Row = {"capture": f"poll-{os.urandom(8).hex()}", "time": now(), "run_id": self._id}
        shared |= {"host": self.means.host, "repository": self.name}
        rows, lines, lacks_steps = [], [], False
        for line, job in enumerate(jobs, start=1):
            row: Row = job_row(job) | shared | {"line": line, "source": source_of_run(shared)}
            key, state = (row["attempt"], row["job_id"]), (row["status"], row["conclusion"], row["runner"])
            if self._stored.get(key) != state:
                self._stored[key] = state
                rows.append(row)
            steps = [] if row["job_id"] in self._with_steps else unfinished_steps(row, job)
            if steps and has_just_ended(row):
                lacks_steps = True
            elif steps:
                self._with_steps.add(row["job_id"])
                lines += steps
        if rows or lines:
            self.means.keep(rows, lines)
        return lacks_steps


class Repository(Chore):
    def __init__(self, means: Means, name: str, known: Known, *, is_named: bool, active_at: datetime | None) -> None:
        super().__init__(means, name)
        self.is_named = is_named
        self.runs: dict[int, Run] = {}  # those that are being followed
        self.listed: dict[int, Document] = {}
        self._known, self._active_at = known, active_at
        self._since = now() - _RECENT
        self._missed: dict[int, Document] = {}  # they wait their turn to be followed
        self._stored_as_unfinished: set[int] = set()
        path = f"repos/{name}/actions/runs"
        self._newest = Listing(path, "workflow_runs", _of_run)
        self._searches = {status: Listing(path, "workflow_runs", _of_run, status=status) for status in _UNFINISHED}
        self._searched_at: float | None = None
        self.follow_unfinished(known)

    @property
    def _is_active(self) -> bool:
        return self.is_named or bool(self.runs or (self._active_at and now() - self._active_at < _RECENT))

    @property
    def interval(self) -> float:
        return self.means.intervals.active if self._is_active else self.means.intervals.quiet

    @property
    def is_urgent(self) -> bool:
        """After the first time, it costs nothing unless something has happened."""
        return self._is_active or self.done_at is not None

    def do(self) -> None:
        asked_at = now()
        runs = self._newest.read(self.means.page, self._may_have_more_news)
        listed = {run["id"]: run for run in runs if run["id"]}
        older = {run["id"]: run for run in self._older_unfinished() if run["id"]}
        for run_id, run in (older | listed).items():
            if self._is_news(run):
                self._take_up(run_id, run)
        # A run that has only slipped off the first page is still known to be over.
        pending = {one: run for one, run in self.listed.items() if one in self.runs and run["status"] == "completed"}
        self.listed = pending | older | listed
        self._known = Known(max([self._known.newest_polled or 0, *listed]))
        self._since = asked_at - _LISTED_WITHIN
        self._active_at = max(filter(None, [self._active_at, *map(_updated_at, runs)]), default=None)

    def follow_unfinished(self, known: Known) -> None:
        """Each only once, since a run that was deleted stays unfinished in the store."""
        for run_id in known.unfinished.keys() - self._stored_as_unfinished - self.runs.keys():
            self.runs[run_id] = Run(self, run_id, known.unfinished[run_id])
            self._missed.pop(run_id, None)
        self._stored_as_unfinished = set(known.unfinished)

    def follow_next_missed(self) -> None:
        """One at a time and the newest first, so that a busy day's backlog never crowds out the present."""
        if self._missed and not any(run.was_missed and run.is_due and not run.failures for run in self.runs.values()):
            run_id = max(self._missed)
            self.listed.setdefault(run_id, self._missed.pop(run_id))
            self.runs[run_id] = Run(self, run_id, {}, was_missed=True)

    def _take_up(self, run_id: int, run: Document) -> None:
        self._missed.pop(run_id, None)
        if run_id in self.runs:
            self.runs[run_id].is_due, self.runs[run_id].was_missed = True, False
        elif run["status"] != "completed":
            self.runs[run_id] = Run(self, run_id, {})
        else:
            self._missed[run_id] = run
            if len(self._missed) > _MOST_RUNS_LISTED:
                del self._missed[min(self._missed)]

    def _may_have_more_news(self, runs: list[Document]) -> bool:
        last = runs[-1]
        return len(runs) < _MOST_RUNS_LISTED and last["id"] not in self.listed and self._is_in_reach(last)

    def _older_unfinished(self) -> list[Document]:
        """A run that is started again keeps its old place in the list, as does one that has long waited."""
        if not self._newest.has_several_pages:
            return []
        moment = time.monotonic()
        if self._searched_at is not None and moment - self._searched_at < self.means.intervals.rare:
            held = [run for run in self.listed.values() if run["status"] in ("waiting", "pending")]
            return held + self._searches["queued"].read(self.means.page)
        found = [run for search in self._searches.values() for run in search.read(self.means.page)]
        self._searched_at = moment
        return found

    def _is_in_reach(self, run: Document) -> bool:
        """Whether it came since the last poll, or in the day before the first."""
        newest = self._known.newest_polled
        return (newest is not None and (run["id"] or 0) > newest) or _is_since(run, self._since)

    def _is_news(self, run: Document) -> bool:
        if run["id"] in self.listed:
            return run != self.listed[run["id"]]
        if run["status"] != "completed":
            return True
        attempt, said_at = self._known.finished.get(run["id"], (0, datetime.min))
        is_stored = attempt >= attempt_of(run) and said_at + _RUN_ENDS_WITHIN >= (_updated_at(run) or said_at)
        return not is_stored and self._is_in_reach(run)


def _of_run(run: Document) -> Document:
    return {name: run.get(name) for name in (*_RUN_FIELDS, *_RUN_TIMES)} | {"id": number_of(run.get("id"))}


def _without_needless_steps(job: Document) -> Document:
    has_failed = job.get("status") == "completed" and job.get("conclusion") != "success"
    return job | {"steps": list_of(job.get("steps")) if has_failed else []}


def _updated_at(run: Document) -> datetime | None:
    return parse_stamp(run.get("updated_at") or run.get("created_at"))


def _is_since(run: Document, moment: datetime) -> bool:
    updated_at = _updated_at(run)
    return updated_at is None or updated_at >= moment
