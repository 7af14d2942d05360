"""Asks GitHub whether a held job really waits, since one lost webhook would leave it queued in the store for a day."""

import time
from dataclasses import replace
from datetime import datetime, timedelta

from forensics.fleet import Fleet, Hold, WaitingJob
from forensics.github.checks import GATED, WAITING, Checks, OverBudget, place_of
from forensics.github.refusals import GitHubError

_REREAD = timedelta(minutes=2)
_MOST_SECONDS = 10  # by which a slow GitHub may delay a message


class Witness:
    """Where GitHub does not answer, the store is believed."""

    def __init__(self) -> None:
        self._now = datetime.min
        self._github = Checks(None, lambda: self._now)
        self._read_at: dict[int, datetime] = {}  # by run
        self._hidden_until: dict[int, datetime] = {}  # by job

    def hear(self, fleet: Fleet, overdue: list[Hold]) -> None:
        """One job that waits is enough for each hold."""
        self._now, deadline = fleet.looked_at, time.monotonic() + _MOST_SECONDS
        waiting = {job.job_id for job in fleet.waiting}
        self._read_at = {run: at for run, at in self._read_at.items() if self._now - at < _REREAD}
        self._hidden_until = {job: at for job, at in self._hidden_until.items() if job in waiting and at > self._now}
        for hold in overdue:
            for job in hold.jobs:
                is_unread = job.job_id not in self._hidden_until and job.run_id not in self._read_at
                if is_unread and time.monotonic() < deadline:
                    self._read(job)
                if job.job_id not in self._hidden_until:
                    break

    def corrected(self, fleet: Fleet) -> Fleet:
        def real(jobs: list[WaitingJob]) -> list[WaitingJob]:
            return [job for job in jobs if job.job_id not in self._hidden_until]

        holds = [replace(hold, jobs=jobs) for hold in fleet.holds if (jobs := real(hold.jobs))]
        return replace(fleet, holds=holds, waiting=real(fleet.waiting))

    def _read(self, job: WaitingJob) -> None:
        self._read_at[job.run_id] = self._now
        place = place_of(job.host, job.repository)
        try:
            listed = self._github.jobs(place, job.run_id) if place and self._github.is_signed_in(place) else {}
        except (GitHubError, OverBudget):
            return
        for job_id, found in listed.items():
            if found.outcome != WAITING:
                self._hidden_until[job_id] = self._now + _REREAD if found.outcome == GATED else datetime.max
