"""Phrases that every format shares, so that the terminal, the comment and the page agree."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from forensics.explanation import (
    BrokenLink,
    Change,
    Environment,
    Evidence,
    Explanation,
    Finding,
    FixStep,
    Gap,
    ScaleSet,
    Subject,
)
from forensics.times import format_duration

FIX_LABELS = {"now": "Fix now", "verify": "Verify", "prevent": "Prevent"}
STAGE_MEANINGS = {
    "github-gate": "held by GitHub for an approval, a timer or a concurrency group",
    "no-listener": "no listener was asking GitHub for jobs",
    "unassigned": "GitHub had not offered the job to the scale set",
    "no-capacity": "the scale set had no free slot",
    "registering": "the controller was registering a runner",
    "scheduling": "the pod was waiting for a node",
    "pod-starting": "the pod was pulling images and starting containers",
    "connecting": "the runner was connecting to GitHub",
    "retrying": "the controller was replacing pods that had failed",
    "unknown": "the data does not show this part",
}
NO_MAXIMUM = 2**31 - 1  # what a listener logs where maxRunners is not set
_OWNERS = {
    "github": "GitHub's part",
    "scale-set": "up to the scale set's settings",
    "listener": "the listener's part",
    "controller": "the controller's part",
    "scheduler": "the scheduler's part",
    "kubelet": "the kubelet's part",
    "runner": "the runner's part",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: Sequence[object], limit: int) -> str:
    shown = ", ".join(map(str, names[:limit]))
    return f"{shown} and {len(names) - limit:,} more" if len(names) > limit else shown


def series(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def clock(moment: datetime | None, today: datetime | None = None) -> str:
    """The time of day, with its date unless that is the date of `today`."""
    if moment is None:
        return "no time"
    on_the_day = today is not None and moment.date() == today.date()
    return f"{moment:%H:%M:%S}" if on_the_day else moment.isoformat(" ", "seconds")


def as_of(moment: datetime | None) -> str:
    return f"as of {clock(moment)} UTC" if moment else ""


def subject_title(subject: Subject) -> str:
    scale_sets = some_of(subject.scale_sets, 2)
    if subject.run_id is not None:
        repository = f" of {subject.repository}" if subject.repository else ""
        return f"Run {subject.run_id}{repository}" + (f" on {scale_sets}" if scale_sets else "")
    if len(subject.scale_sets) > 2:
        return counted(len(subject.scale_sets), "scale set")
    return scale_sets


def odd_lines_lead(explanation: Explanation) -> bool:
    """With no cause proven they are the answer. With one, they are an aside."""
    return explanation.verdict != "diagnosed"


def labelled(steps: Sequence[FixStep]) -> list[tuple[str, FixStep]]:
    before = [None, *(step.step for step in steps)]
    return [
        ("Then" if step.step == last else FIX_LABELS[step.step], step)
        for last, step in zip(before, steps, strict=False)
    ]


def period(finding: Finding, today: datetime | None) -> str:
    start, end = finding.started_at, finding.ended_at
    if finding.state == "ongoing":
        return f"ongoing since {clock(start, today)}" if start else "ongoing"
    state = "recovered" if finding.state == "recovered" else "not known to have recovered"
    if start and end:
        return f"{clock(start, today)} to {clock(end, start)} ({format_duration(end - start)}), {state}"
    if start:
        return f"from {clock(start, today)}, {state}"
    return state if finding.state == "recovered" else ""


def standing(finding: Finding, today: datetime | None) -> str:
    return ", ".join(filter(None, [finding.confidence, period(finding, today)]))


def shared_day(findings: Sequence[Finding], today: datetime | None) -> datetime | None:
    """`today` if every incident began on it. Otherwise a list dates them all, so that they compare at a glance."""
    return today if today and all((one.started_at or today).date() == today.date() for one in findings) else None


def ending(finding: Finding) -> str | None:
    """What an incident list shows under "to"."""
    if finding.state == "unknown":
        return None
    has_ended = finding.state == "recovered" and finding.ended_at
    return clock(finding.ended_at, finding.started_at) if has_ended else finding.state


def link_text(link: BrokenLink, explanation: Explanation) -> str:
    """Which link is whose, since when it is overdue, and what was seen, unless the verdict has said that."""
    facts = [f"{link.held} -> {link.next}", _OWNERS.get(link.owner or "")]
    if link.overdue_since and link.seen:
        facts.append(f"overdue {'from' if link.until else 'since'} {clock(link.overdue_since, explanation.as_of)}")
    if link.usual_seconds is not None:
        facts.append(f"usually {format_duration(timedelta(seconds=max(1, link.usual_seconds)))} on this scale set")
    return ", ".join(filter(None, facts)) + ("." if link.summary in explanation.summary else f". {link.summary}")


def citation(evidence: Evidence) -> str:
    return evidence.source if evidence.line is None else f"{evidence.source}:{evidence.line}"


def repeats(count: int, first_time: datetime | None, last_time: datetime | None) -> str:
    if count <= 1:
        return ""
    is_later = last_time and not (first_time and last_time - first_time < timedelta(seconds=1))
    return f"{count:,} times" + (f" until {clock(last_time, first_time)}" if is_later else "")


def quote_facts(evidence: Evidence, today: datetime | None) -> str:
    """Who said it, when and how often, as far as that is known."""
    when = clock(evidence.time, today) if evidence.time else ""
    return ", ".join(filter(None, [evidence.said_by, when, repeats(evidence.count, evidence.time, evidence.last_time)]))


def change_text(change: Change) -> str:
    if change.before is None and change.after is None:
        return change.what
    return f"{change.what}: {change.before or '(not set)'} -> {change.after or '(not set)'}"


def gap_period(gap: Gap, today: datetime | None) -> str:
    if gap.since and gap.until:
        return f"{clock(gap.since, today)} to {clock(gap.until, gap.since)}"
    if gap.since:
        return f"since {clock(gap.since, today)}"
    return f"before {clock(gap.until, today)}" if gap.until else "throughout"


def environment_facts(environment: Environment, limit: int) -> list[tuple[str, str]]:
    """(label, value) pairs of what is known, with the runner bounds of at most `limit` scale sets."""
    versions = [
        ("ARC", environment.arc_version),
        ("Kubernetes", environment.kubernetes_version),
        ("Update strategy", environment.update_strategy),
    ]
    facts = [(label, value) for label, value in versions if value]
    bounded = [f"{one.name}: {bounds}" for one in environment.scale_sets if (bounds := _runner_bounds(one))]
    facts += [("Runners", one) for one in bounded[:limit]]
    if len(bounded) > limit:
        facts.append(("Runners", f"{counted(len(bounded) - limit, 'more scale set')} not shown"))
    return facts


def _runner_bounds(scale_set: ScaleSet) -> str:
    """Only what was seen. A spec always gives a minimum, and only a spec shows that there is no maximum."""
    least, most = scale_set.min_runners, scale_set.max_runners
    bounds = [] if least is None else [f"min {least}"]
    if most == NO_MAXIMUM or (most is None and least is not None and scale_set.has_whole_spec):
        bounds.append("max not set")
    elif most is not None:
        bounds.append(f"max {most}")
    return ", ".join(bounds)


def is_github_link(url: str) -> bool:
    """Only such an address is ever made a link."""
    return re.fullmatch(r"https://github\.com/[A-Za-z0-9/.#-]+", url) is not None
