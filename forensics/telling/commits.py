"""Keeps one check run on each commit that has a held job."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from forensics.fleet import Fleet, Hold, WaitingJob
from forensics.github.checks import GATED, WAITING, Checks, CheckText, OverBudget, Place, place_of
from forensics.github.refusals import GitHubError, NotFound, without_offline
from forensics.telling import check_text
from forensics.telling.backoff import Backoff
from forensics.telling.holding import Incident, Standings, holds_of, incident_of
from forensics.telling.memory import Memory
from forensics.telling.outlets import Errand, Outlets

_REREAD = timedelta(minutes=2)  # the webhook of a job's start may be lost
_REREAD_IN_DOUBT = timedelta(seconds=20)  # when the store and GitHub disagree
_KEPT_OPEN = timedelta(days=2)  # GitHub cancels a job that has been queued for one
_KEPT_OVER = timedelta(hours=1)  # after that, a check run is found again by its name

_Run = tuple[Place, int]


@dataclass
class HeldJob:
    run_id: int
    job_id: int
    incident: Incident
    held_since: datetime
    outcome: str = WAITING


@dataclass
class Commit:
    place: Place
    sha: str
    changed_at: datetime
    jobs: list[HeldJob] = field(default_factory=list)
    check_id: int | None = None
    may_exist: bool = False  # a POST went out, whatever came of it
    shown: str = ""

    @property
    def waiting(self) -> list[HeldJob]:
        return [job for job in self.jobs if job.outcome == WAITING]


class Checker:
    def __init__(self, cluster: str | None, state_folder: Path, outlets: Outlets, *, with_details: bool) -> None:
        self._outlets, self._with_details = outlets, with_details
        self._memory = Memory(state_folder / "checks.json", Commit, outlets.warn)
        self._now = datetime.min
        self._github = Checks(cluster, lambda: self._now)
        self._errand = Errand()
        self._backoffs: dict[Place, Backoff] = defaultdict(Backoff)
        self._read_at: dict[_Run, datetime] = {}
        self._not_waiting: set[int] = set()  # jobs that wait only as far as the store knows
        self._warned: set[str] = set()

    def tell(self, fleet: Fleet, overdue: list[Hold]) -> list[Errand]:
        """The errands that it began."""
        self._now = fleet.looked_at
        if not self._errand.is_done:
            return []
        self._errand.begin(partial(self._catch_up, fleet, overdue))
        return [self._errand]

    def _catch_up(self, fleet: Fleet, overdue: list[Hold]) -> None:
        waiting = {job.job_id for job in fleet.waiting}
        held = {job.job_id: hold for hold in holds_of(fleet) for job in hold.jobs} if fleet.is_current else {}
        standings = Standings(fleet) if fleet.is_current else None
        self._forget(waiting)
        unknown = self._unknown_jobs(overdue)
        for run in self._runs_to_read(unknown, waiting):
            self._attempt(run[0], partial(self._read, run, unknown.get(run, [])))
        # A check run that says what is no longer so comes before a new one.
        for commit in sorted(self._memory.records, key=lambda commit: commit.check_id is None):
            self._attempt(commit.place, partial(self._show, commit, held, standings))
        self._memory.save()

    def _forget(self, waiting: set[int]) -> None:
        self._memory.records = [
            commit
            for commit in self._memory.records
            if self._now - commit.changed_at < (_KEPT_OPEN if self._is_owed_a_word(commit) else _KEPT_OVER)
        ]
        self._not_waiting &= waiting
        self._read_at = {run: at for run, at in self._read_at.items() if self._now - at < _KEPT_OVER}

    @staticmethod
    def _is_owed_a_word(commit: Commit) -> bool:
        return bool(commit.waiting) or (commit.may_exist and commit.shown != check_text.over(_outcomes(commit))[1])

    def _unknown_jobs(self, overdue: list[Hold]) -> dict[_Run, list[tuple[WaitingJob, Hold]]]:
        known = self._not_waiting | {job.job_id for commit in self._memory.records for job in commit.jobs}
        unknown = defaultdict(list)
        for hold in overdue:
            for job in hold.jobs:
                if job.job_id not in known and (place := place_of(job.host, job.repository)):
                    unknown[place, job.run_id].append((job, hold))
        return unknown

    def _runs_to_read(self, unknown: dict[_Run, list[tuple[WaitingJob, Hold]]], waiting: set[int]) -> list[_Run]:
        """Those with news come first, and then those that were read longest ago."""
        pauses = dict.fromkeys(unknown, _REREAD_IN_DOUBT)
        for commit in self._memory.records:
            for job in commit.waiting:
                run = commit.place, job.run_id
                pauses[run] = pauses.get(run, _REREAD) if job.job_id in waiting else _REREAD_IN_DOUBT
        read_at = {run: self._read_at.get(run, datetime.min) for run in pauses}
        due = [run for run in pauses if self._now - read_at[run] >= pauses[run]]
        return sorted(due, key=lambda run: (pauses[run], read_at[run]))

    def _read(self, run: _Run, unknown: list[tuple[WaitingJob, Hold]]) -> None:
        place, run_id = run
        try:
            listed = self._github.jobs(place, run_id)
        except NotFound:
            self._read_at[run] = self._now + _REREAD
            self._fail(place, "it does not show a held run; if that was not deleted, give the App Actions: read there")
            return
        self._read_at[run] = self._now
        for commit in self._memory.records:
            for known in commit.waiting if commit.place == place else []:
                if known.run_id == run_id:
                    outcome = listed[known.job_id].outcome if known.job_id in listed else "ended"
                    known.outcome = WAITING if outcome == GATED else outcome
                    commit.changed_at = commit.changed_at if known.outcome == WAITING else self._now
        for job, hold in unknown:
            if (found := listed.get(job.job_id)) and found.outcome == WAITING:
                self._add(place, found.sha, HeldJob(run_id, job.job_id, incident_of(hold), hold.since))
            elif found and found.outcome != GATED:
                self._not_waiting.add(job.job_id)
            else:
                self._read_at[run] = self._now + _REREAD

    def _add(self, place: Place, sha: str, job: HeldJob) -> None:
        commit = next((one for one in self._memory.records if (one.place, one.sha) == (place, sha)), None)
        if commit is None:
            self._memory.records.append(commit := Commit(place, sha, self._now))
        if not commit.waiting:  # a new wait, such as a re-run's
            self._not_waiting |= {one.job_id for one in commit.jobs}
            commit.jobs = []
        commit.jobs.append(job)
        commit.changed_at = self._now

    def _show(self, commit: Commit, held: dict[int, Hold], standings: Standings | None) -> None:
        holding = [(job, held[job.job_id]) for job in commit.waiting if job.job_id in held]
        for job, hold in holding:
            job.incident = incident_of(hold)
        if holding:
            title, summary = check_text.waiting([hold.finding for _, hold in holding])
        elif not commit.may_exist:
            return
        elif not commit.waiting:
            title, summary = check_text.over(_outcomes(commit))
        elif standings and all(standings.has_long_recovered(job.incident, job.held_since) for job in commit.waiting):
            title, summary = check_text.repaired()
        else:
            return
        if summary == commit.shown:
            return
        link = self._outlets.link((holding[0][0] if holding else commit.jobs[0]).run_id, self._with_details)
        parts = [summary]
        parts += [check_text.details(holding[0][1].finding)] if holding and self._with_details else []
        parts += [f"[Open the run's page](<{link}>)"] if link else []
        self._write(commit, CheckText(title, "\n\n".join(parts), link), may_create=bool(holding))
        commit.shown = summary
        self._memory.save()

    def _write(self, commit: Commit, text: CheckText, *, may_create: bool) -> None:
        if commit.check_id is None:
            commit.check_id = self._github.find(commit.place, commit.sha)
        if commit.check_id is None and not may_create:
            return
        commit.may_exist = True
        self._memory.save()
        if commit.check_id is None:
            commit.check_id = self._github.create(commit.place, commit.sha, text)
        else:
            try:
                self._github.update(commit.place, commit.check_id, text)
            except NotFound:
                commit.check_id = None
                raise
        self._outlets.count("check", "sent")
        self._backoffs[commit.place].succeeded()

    def _attempt(self, place: Place, work: Callable[[], None]) -> None:
        """One repository's trouble holds up no other."""
        if not self._backoffs[place].allows(self._now):
            return
        try:
            work()
        except OverBudget:
            pass
        except GitHubError as error:
            self._backoffs[place].failed(self._now)
            self._fail(place, without_offline(error))

    def _fail(self, place: Place, reason: str) -> None:
        self._outlets.count("check", "failed")
        if reason not in self._warned:
            self._warned.add(reason)
            self._outlets.warn(f"cannot post a check run to {'/'.join(place)}: {reason}")


def _outcomes(commit: Commit) -> list[str]:
    return [job.outcome for job in commit.jobs]
