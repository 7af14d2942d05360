"""Decides what is news. An alert is one outage as people hear of it: a beginning and an end."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from forensics.fleet import Fleet, Hold
from forensics.telling.holding import BETWEEN_TRIES, Incident, Standing, Standings, holds_of, incident_of

_SHORTEST_CALM = timedelta(seconds=45)  # before an end is believed
_FLAP = timedelta(minutes=30)  # a fault that is back sooner is the same outage
_BACK_FOR_GOOD = timedelta(minutes=10)
_HOUR = timedelta(hours=1)  # the longest that an alert stands in for what it did not say
_STRAGGLING = timedelta(minutes=5)  # scale sets do not all recover at once
_MOST_ALERTS_OF_A_CAUSE = 3  # in an hour
_GIVEN_UP = timedelta(days=1)
_SEEN_PRECISION = timedelta(minutes=1)  # finer would rewrite the file at every look


@dataclass
class Alert:
    key: str  # a pager pairs the end with the beginning by it
    cause: str
    title: str
    wording: str  # the summary without its scale set: equal for one fault on several
    incidents: list[Incident]
    scale_sets: list[str]
    run_id: int
    held_since: datetime
    raised_at: datetime
    seen_at: datetime
    told: list[str] = field(default_factory=list)  # the destinations whose last word is that it goes on
    running: int = 0  # jobs on its scale sets, at the last look
    has_job_started: bool = False  # there, since it last held one
    calm_since: datetime | None = None
    longest_calm_seconds: int = 0  # of those that did not last
    is_ended: bool = False
    back_at: datetime | None = None  # when it first came back after its end
    steady_since: datetime | None = None  # when it last did

    @property
    def is_over(self) -> bool:
        return self.is_ended and self.calm_since is not None

    @property
    def calm_needed(self) -> timedelta:
        return min(max(_SHORTEST_CALM, timedelta(seconds=2 * self.longest_calm_seconds)), _FLAP)

    def holds_in(self, fleet: Fleet) -> list[Hold]:
        return [hold for hold in holds_of(fleet) if incident_of(hold) in self.incidents]


def review(alerts: list[Alert], fleet: Fleet, overdue: list[Hold]) -> list[Alert]:
    """The alerts after one more look at the fleet. Those that remain are changed in place."""
    if not fleet.is_current:
        for alert in alerts:
            if not alert.is_ended:
                alert.calm_since = None
        return alerts
    standings = Standings(fleet)
    alerts = [alert for alert in alerts if not _is_superseded(alert, fleet)]
    for alert in alerts:
        _follow_refinement(alert, fleet, standings, alerts)
        _follow_work(alert, fleet)
        _follow(alert, fleet, standings, overdue, alerts)
    alerts = [alert for alert in alerts if not _is_spent(alert, fleet.looked_at)]
    for hold in overdue:
        if not _is_named(hold, alerts) and not _is_covered(hold, alerts, fleet):
            alerts.append(_raise(hold, fleet, alerts))
    return alerts


def _raise(first: Hold, fleet: Fleet, alerts: list[Alert]) -> Alert:
    finding, now = first.finding, fleet.looked_at
    holds = [hold for hold in holds_of(fleet) if hold.finding.cause == finding.cause and not _is_named(hold, alerts)]
    scale_sets = sorted({name for hold in holds for name in scale_sets_of(hold)})
    return Alert(
        key=f"{finding.cause}/{finding.scale_set or ''}",
        cause=finding.cause,
        title=finding.title,
        wording=_wording(first),
        incidents=list(dict.fromkeys(map(incident_of, holds))),
        scale_sets=scale_sets,
        run_id=first.jobs[0].run_id,
        held_since=holds[0].since,
        raised_at=now,
        seen_at=now,
        running=_running(fleet, scale_sets),
    )


def _running(fleet: Fleet, scale_sets: list[str]) -> int:
    return sum(state.running for state in fleet.scale_sets if state.name in scale_sets)


def _follow_work(alert: Alert, fleet: Fleet) -> None:
    """A job that was running all along proves nothing. One more does."""
    running = _running(fleet, alert.scale_sets)
    alert.has_job_started = not alert.holds_in(fleet) and (alert.has_job_started or running > alert.running)
    alert.running = running


def _follow(alert: Alert, fleet: Fleet, standings: Standings, overdue: list[Hold], alerts: list[Alert]) -> None:
    now, standing = fleet.looked_at, _standing(alert, standings)
    if standing == "ongoing":
        _go_on(alert, now, is_overdue=any(incident_of(hold) in alert.incidents for hold in overdue))
    elif standing == "recovered":
        alert.calm_since = alert.calm_since or now
        alert.steady_since = None
        if now - alert.calm_since >= max(alert.calm_needed, _doubt(alert, fleet, alerts)):
            alert.is_ended = True
    elif not alert.is_ended:
        alert.calm_since = None


def _doubt(alert: Alert, fleet: Fleet, alerts: list[Alert]) -> timedelta:
    """How long an end must last, given the jobs that still wait."""
    if any(hold.finding.cause == alert.cause and not _is_named(hold, alerts) for hold in holds_of(fleet)):
        return _STRAGGLING
    unexplained = any(job.scale_set in alert.scale_sets and not job.cause for job in fleet.waiting)
    return BETWEEN_TRIES if unexplained and not alert.has_job_started else timedelta()


def _go_on(alert: Alert, now: datetime, *, is_overdue: bool) -> None:
    if alert.calm_since:
        alert.longest_calm_seconds = max(alert.longest_calm_seconds, int((now - alert.calm_since).total_seconds()))
        alert.calm_since = None
    if now - alert.seen_at >= _SEEN_PRECISION:
        alert.seen_at = now
    if alert.is_ended:
        alert.back_at, alert.steady_since = alert.back_at or now, alert.steady_since or now
        if is_overdue and (now - alert.steady_since >= _BACK_FOR_GOOD or now - alert.back_at >= _HOUR):
            alert.is_ended, alert.steady_since, alert.raised_at = False, None, now


def _standing(alert: Alert, standings: Standings) -> Standing:
    each = {standings.of(incident, alert.held_since) for incident in alert.incidents}
    if "ongoing" in each:
        return "ongoing"
    # Where a fault only fell silent, or left the recent past while we were away, a job's start shows that it is over.
    return "recovered" if alert.has_job_started or each - {"unlisted"} == {"recovered"} else "unknown"


def _follow_refinement(alert: Alert, fleet: Fleet, standings: Standings, alerts: list[Alert]) -> None:
    """More evidence can withdraw a finding for a closer one. That is the same outage under another name."""
    if alert.is_ended or any(standings.of(one, alert.held_since) != "unlisted" for one in alert.incidents):
        return
    for hold in holds_of(fleet):
        follows_on = hold.since <= alert.seen_at + BETWEEN_TRIES
        if follows_on and _shares_a_scale_set(hold, alert) and not _is_named(hold, alerts):
            alert.incidents.append(incident_of(hold))


def _is_named(hold: Hold, alerts: list[Alert]) -> bool:
    return any(incident_of(hold) in alert.incidents for alert in alerts)


def _is_covered(hold: Hold, alerts: list[Alert], fleet: Fleet) -> bool:
    """Whether people are at it already: under the name of its root or its result, or on another scale set."""
    recent = [alert for alert in alerts if fleet.looked_at - alert.raised_at < _HOUR]
    alike = [alert for alert in recent if alert.cause == hold.finding.cause]
    pressing = [alert for alert in alike if not alert.is_ended and (alert.calm_since or alert.holds_in(fleet))]
    return (
        any(not alert.is_ended and _is_linked(hold, alert, fleet) for alert in recent)
        or any(_wording(hold) == alert.wording for alert in pressing)
        or len(alike) >= _MOST_ALERTS_OF_A_CAUSE
    )


def _is_linked(hold: Hold, alert: Alert, fleet: Fleet) -> bool:
    told = [one for one in fleet.explanation.findings if (one.cause, one.scale_set) in alert.incidents]
    is_result = any(hold.finding.cause in one.led_to for one in told)
    return _shares_a_scale_set(hold, alert) and (is_result or alert.cause in hold.finding.led_to)


def _is_superseded(alert: Alert, fleet: Fleet) -> bool:
    """Its end was never seen, and what goes on now began long after the last sign of it."""
    ongoing = [one for one in fleet.open_incidents if one.state == "ongoing"]
    began = [one.started_at or alert.seen_at for one in ongoing if (one.cause, one.scale_set) in alert.incidents]
    return bool(began) and min(began) - alert.seen_at > _HOUR


def _is_spent(alert: Alert, now: datetime) -> bool:
    if alert.is_ended and alert.calm_since:
        return now - alert.calm_since > (_GIVEN_UP if alert.told else _FLAP)
    return alert.calm_since is None and now - alert.seen_at > _GIVEN_UP


def scale_sets_of(hold: Hold) -> set[str]:
    return {name for name in (hold.finding.scale_set, *(job.scale_set for job in hold.jobs)) if name}


def _shares_a_scale_set(hold: Hold, alert: Alert) -> bool:
    """A fault that reaches further than the alert does is news."""
    scale_sets = scale_sets_of(hold)
    return bool(scale_sets) and scale_sets <= set(alert.scale_sets)


def _wording(hold: Hold) -> str:
    finding = hold.finding
    return finding.summary.replace(finding.scale_set, "") if finding.scale_set else finding.summary
