"""The fleet's live page, and the page that says why a request was refused."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from forensics.explanation import Finding
from forensics.fleet import Fleet, ScaleSetState, WaitingJob
from forensics.render import folding, wording
from forensics.render.templates import render
from forensics.times import format_duration

_LONG_WAIT = timedelta(minutes=5)
_MOST_RUNS = 100
_MOST_INCIDENTS = 50
_STYLES = ("page.css", "fleet.css")

# By the states of queries/answers/chain_states.sql.
STATES = {
    "not-offered": "listening",
    "listening": "listening",
    "scale-set-absent": "deleted",
    "listener-not-made": "it has no listener",
    "listener-not-scheduled": "its listener has no node",
    "listener-not-started": "its listener does not start",
    "listener-down": "its listener is down",
    "listener-silent": "its listener finishes no poll",
    "at-limit": "at maxRunners",
    "turning-over": "at maxRunners",
    "runner-asked-for": "a runner is asked for",
    "runner-not-registered": "a runner is being registered",
    "runner-not-pod-created": "a runner has no pod yet",
    "runner-not-scheduled": "a runner's pod has no node yet",
    "runner-not-started": "a runner's pod has not started",
    "runner-not-connected": "a runner has not connected",
    "runner-failing": "runners end without a job",
    "runner-idle": "a runner is idle",
}


@dataclass(frozen=True)
class WaitingRun:
    """Jobs of one run that wait on one scale set for one reason."""

    jobs: list[WaitingJob]
    waited: str
    why: str


@dataclass(frozen=True)
class ScaleSetRow:
    scale_set: ScaleSetState
    state: str
    is_broken: bool


def to_fleet_html(fleet: Fleet | None, trouble: str | None = None) -> str:
    known = _shown(fleet, trouble) if fleet else {"explanation": None, "today": None}
    return render(
        "fleet.html.j2",
        styles=_STYLES,
        scripts=("controls.js", "fleet.js"),
        fleet=fleet,
        trouble=trouble,
        data=None,
        **known,
    )


def to_refusal_html(reason: str) -> str:
    return render("refusal.html.j2", styles=_STYLES, scripts=(), reason=reason)


def _shown(fleet: Fleet, trouble: str | None) -> dict[str, object]:
    opened = fleet.open_incidents
    is_open = set(map(id, opened))
    broken = folding.chains(opened)
    mood, label = _standing(fleet, broken, trouble)
    return {
        "explanation": fleet.explanation,
        "today": fleet.looked_at,
        "mood": mood,
        "label": label,
        "headline": _headline(fleet, broken),
        "is_damaged": _is_damaged(fleet),
        "broken": broken,
        "earlier": folding.chains([one for one in fleet.explanation.findings if id(one) not in is_open]),
        "runs": _waiting_runs(fleet),
        "scale_sets": _scale_set_rows(fleet, opened),
        "most_runs": _MOST_RUNS,
        "most_incidents": _MOST_INCIDENTS,
    }


def _standing(fleet: Fleet, broken: list[folding.Chain], trouble: str | None) -> tuple[str, str]:
    """The colour of a verdict, and the word for it."""
    if trouble:
        return "inconclusive", "out of date"
    if not fleet.is_current:
        return "inconclusive", "not recording"
    if broken:
        return "diagnosed", "diagnosed"
    if fleet.waiting and fleet.moment - fleet.waiting[0].since >= _LONG_WAIT:
        return "inconclusive", "long wait"
    has_hint = any(one.confidence == "possible" and one.state == "ongoing" for one in fleet.explanation.findings)
    if has_hint or _is_damaged(fleet):
        return "inconclusive", "inconclusive"
    return "healthy", "no known fault"


def _is_damaged(fleet: Fleet) -> bool:
    return any(gap.is_loss for gap in fleet.explanation.gaps)


def _headline(fleet: Fleet, broken: list[folding.Chain]) -> str:
    if len(broken) == 1:
        faults = broken[0].root.summary
    elif broken:
        faults = f"{len(broken)} incidents are open."
    else:
        faults = "No incident is known to be open."
    if not fleet.waiting:
        return f"{faults} No job is known to wait."
    longest = format_duration(fleet.moment - fleet.waiting[0].since)
    if len(fleet.waiting) == 1:
        return f"{faults} One job has waited {longest}."
    return f"{faults} {len(fleet.waiting):,} jobs wait, for up to {longest}."


def _waiting_runs(fleet: Fleet) -> list[WaitingRun]:
    """A job's reason is its cause, or else its broken link, or else its stage."""
    causes = {job.job_id: hold.finding.title for hold in fleet.holds for job in hold.jobs}
    links = {job.id: job.broken_link for job in fleet.explanation.jobs if job.broken_link and not job.broken_link.until}
    alike: dict[object, list[WaitingJob]] = defaultdict(list)
    for job in fleet.waiting:
        alike[job.run_id, job.scale_set, job.cause, job.stage].append(job)

    def why(job: WaitingJob) -> str:
        if job.job_id in causes:
            return causes[job.job_id]
        if job.job_id in links:
            return links[job.job_id].summary
        return "No cause is known yet" if job.stage == "unknown" else f"So far, {wording.STAGE_MEANINGS[job.stage]}"

    return [WaitingRun(jobs, format_duration(fleet.moment - jobs[0].since), why(jobs[0])) for jobs in alike.values()]


def _scale_set_rows(fleet: Fleet, opened: list[Finding]) -> list[ScaleSetRow]:
    faults = {one.scale_set: one.title for one in reversed(opened)}  # roots come first

    def row(one: ScaleSetState) -> ScaleSetRow:
        seen = next((STATES[state] for state in one.states if state in STATES), "not seen")
        return ScaleSetRow(one, faults.get(one.name, seen), one.name in faults)

    return sorted(map(row, fleet.scale_sets), key=lambda one: (not one.is_broken, -one.scale_set.waiting))
