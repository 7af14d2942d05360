"""The words of a message, fitted to what a service shows."""

from dataclasses import dataclass
from datetime import datetime

from forensics.explanation import Finding, FixStep
from forensics.fleet import Fleet, Hold, WaitingJob
from forensics.render import wording
from forensics.render.gist import clip, condense
from forensics.telling import harmless
from forensics.telling.alerts import Alert, scale_sets_of
from forensics.times import format_duration

_LONGEST_NAME = 60
_LONGEST_TITLE = 150  # Slack's header


@dataclass(frozen=True)
class Style:
    code_blocks: bool = False
    labelled_links: bool = False
    always_markdown: bool = False  # it reads a command as Markdown too


@dataclass(frozen=True)
class Message:
    """Its texts are harmless already. Those of `fix` are not."""

    key: str
    is_end: bool
    title: str
    summary: str
    waiting: str
    fix: FixStep | None
    link: str | None

    def body(self, style: Style, room: int) -> str:
        """What does not fit is left out whole, so that no step loses its warning and no command its end."""
        link = [_link(self.link, style)] if self.link else []
        whole, brief = _step(self.fix, style, with_commands=True), _step(self.fix, style, with_commands=False)
        short = condense(self.summary, 160)
        choices = (
            [self.summary, self.waiting, *whole],
            [short, self.waiting, *whole],
            [short, self.waiting, *brief],
            [short, self.waiting],
            [self.waiting],
        )
        bodies = ("\n\n".join(filter(None, [*parts, *link])) for parts in choices)
        return next((body for body in bodies if len(body) <= room), link[0] if link else self.waiting)


def first_fix(finding: Finding) -> FixStep | None:
    return next((step for step in finding.fix if step.step == "now"), None)


def longest_waiting(holds: list[Hold]) -> WaitingJob:
    return min((job for hold in holds for job in hold.jobs), key=lambda job: job.since)


def beginning(alert: Alert, holds: list[Hold], now: datetime, cluster: str | None, link: str | None) -> Message:
    job = longest_waiting(holds)
    finding = next(hold.finding for hold in holds if job in hold.jobs)
    jobs = [job for hold in holds for job in hold.jobs]
    scale_sets = sorted({name for hold in holds for name in scale_sets_of(hold)})
    runs = wording.counted(len({job.run_id for job in jobs}), "run")
    count = "1 job has waited" if len(jobs) == 1 else f"{len(jobs):,} jobs of {runs} wait, the longest"
    return Message(
        key=f"{cluster or ''}/{alert.key}",
        is_end=False,
        title=_title("Back again: " if alert.back_at else "", finding.title, scale_sets, cluster),
        summary=harmless.words(f"{condense(finding.summary, 600)} Cause: {finding.cause}, {finding.confidence}."),
        waiting=f"{count} for {format_duration(now - job.since)}: {_job(job)}.",
        fix=first_fix(finding),
        link=link,
    )


def ending(alert: Alert, fleet: Fleet, cluster: str | None, link: str | None) -> Message:
    waiting = sum(job.scale_set in alert.scale_sets for job in fleet.waiting)
    summary = f"The incident ({alert.cause}) had ended by {wording.clock(alert.calm_since, fleet.looked_at)} UTC."
    if alert.scale_sets and not alert.has_job_started:  # cancelling the jobs also ends the fault of their pods
        summary += " No job has been seen to start there since, so it may come back with the next."
    return Message(
        key=f"{cluster or ''}/{alert.key}",
        is_end=True,
        title=_title("Recovered: ", alert.title, alert.scale_sets, cluster),
        summary=harmless.words(summary),
        waiting=f"Still waiting there: {wording.counted(waiting, 'job')}." if waiting else "It holds no job now.",
        fix=None,
        link=link,
    )


def _title(prefix: str, title: str, scale_sets: list[str], cluster: str | None) -> str:
    names = wording.some_of([clip(name, _LONGEST_NAME) for name in scale_sets], 3)
    place = " in ".join(filter(None, [names, cluster]))
    return clip(harmless.words(prefix + title + (f" ({place})" if place else "")), _LONGEST_TITLE)


def _job(job: WaitingJob) -> str:
    name = f'"{harmless.name(clip(job.name, _LONGEST_NAME))}" in ' if job.name else ""
    repository = f" of {harmless.name(clip(job.repository, 2 * _LONGEST_NAME))}" if job.repository else ""
    return f"{name}run {job.run_id}{repository}"


def _step(fix: FixStep | None, style: Style, *, with_commands: bool) -> list[str]:
    if fix is None:
        return []
    parts = [f"{wording.FIX_LABELS[fix.step]}: {harmless.words(fix.why)}"]
    if fix.warning:
        parts.append(f"Warning: {harmless.words(fix.warning)}")
    to_copy = [text.rstrip("\n") for text in (fix.values, fix.command) if text]
    if with_commands and all(harmless.can_be_quoted(text, as_prose=style.always_markdown) for text in to_copy):
        return parts + [f"```\n{text}\n```" if style.code_blocks else text for text in to_copy]
    return [*parts, "What to run is on the run's page."] if to_copy else parts


def _link(address: str, style: Style) -> str:
    address = address.replace("(", "%28").replace(")", "%29")
    if style.labelled_links:
        return f"[Open the run's page]({address})"
    # A chat takes punctuation at the end of an address for the sentence's.
    return address[:-1] + f"%{ord(address[-1]):02X}" if address[-1] in "_-.~" else address
