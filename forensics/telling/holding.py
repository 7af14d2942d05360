"""What one look at the fleet says about who is held, and about what has ended."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from forensics.fleet import Fleet, Hold

Incident = tuple[str, str | None]  # a cause and its scale set, however often it comes back
Standing = Literal["ongoing", "recovered", "unknown", "unlisted"]

# A pod's fault ends with the pod, and ARC waits for up to 80 s before it makes the next, which must then fail too.
BETWEEN_TRIES = timedelta(minutes=3)
_NOT_A_FAULT = "waiting-on-github-gate"


def incident_of(hold: Hold) -> Incident:
    return hold.finding.cause, hold.finding.scale_set


def holds_of(fleet: Fleet) -> list[Hold]:
    """The oldest first."""
    holds = [
        hold
        for hold in fleet.holds
        if hold.jobs and hold.finding.cause != _NOT_A_FAULT and hold.finding.state != "recovered"
    ]
    return sorted(holds, key=lambda hold: hold.since)


class Standings:
    def __init__(self, fleet: Fleet) -> None:
        self._now = fleet.looked_at
        self._holding = {incident_of(hold) for hold in holds_of(fleet)}
        self._findings = defaultdict(list)
        for finding in fleet.explanation.findings:
            self._findings[finding.cause, finding.scale_set].append(finding)

    def of(self, incident: Incident, held_since: datetime) -> Standing:
        """An episode that was over before `held_since` says nothing about this one."""
        findings = [one for one in self._findings[incident] if (one.ended_at or datetime.max) >= held_since]
        if incident in self._holding or any(
            one.state == "ongoing" and one.confidence != "possible" for one in findings
        ):
            return "ongoing"
        if not findings:
            return "unlisted"
        latest = max(findings, key=lambda one: (one.state == "ongoing", one.started_at or datetime.min))
        return "recovered" if latest.state == "recovered" else "unknown"

    def has_long_recovered(self, incident: Incident, held_since: datetime) -> bool:
        ends = [one.ended_at for one in self._findings[incident] if one.ended_at]
        return self.of(incident, held_since) == "recovered" and all(self._now - end >= BETWEEN_TRIES for end in ends)


class Stopwatch:
    """Times each job from when a fault first held it, since no one episode of a flapping fault may last long enough."""

    def __init__(self, after: timedelta) -> None:
        self._after = after
        self._held_since: dict[tuple[int, str], datetime] = {}

    def overdue(self, fleet: Fleet) -> list[Hold]:
        """The holds, each with only the jobs that it has held for the set time."""
        if not fleet.is_current:
            return []
        holds = holds_of(fleet)
        waiting = {job.job_id for job in fleet.waiting}
        self._held_since = {key: since for key, since in self._held_since.items() if key[0] in waiting}
        overdue = []
        for hold in holds:
            jobs = []
            for job in hold.jobs:
                key, since = (job.job_id, hold.finding.cause), max(hold.since, job.since)
                self._held_since[key] = since = min(since, self._held_since.get(key, since))
                if fleet.looked_at - since >= self._after:
                    jobs.append(job)
            if jobs:
                overdue.append(replace(hold, jobs=jobs))
        return overdue
