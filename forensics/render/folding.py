"""Groups what would otherwise repeat: a root cause with its consequences, and jobs that fared alike."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from forensics.explanation import Finding, FixStep, Job, State
from forensics.render.wording import FIX_LABELS, counted, some_of
from forensics.times import format_duration

_GATE = "github-gate"


@dataclass(frozen=True)
class Chain:
    root: Finding
    consequences: list[Finding] = field(default_factory=list)

    @property
    def findings(self) -> list[Finding]:
        return [self.root, *self.consequences]

    @property
    def state(self) -> State:
        """It is not over while a consequence lasts."""
        return "ongoing" if any(one.state == "ongoing" for one in self.findings) else self.root.state

    @property
    def fix(self) -> list[FixStep]:
        """The root's steps, and what its consequences need now, since mending a root may not clear them."""
        steps = [*self.root.fix, *(step for one in self.consequences for step in one.fix if step.step == "now")]
        return sorted(dict.fromkeys(steps), key=lambda step: list(FIX_LABELS).index(step.step))


def chains(findings: list[Finding]) -> list[Chain]:
    """Findings come roots first, so each one either follows from an earlier one or starts a chain."""
    found: list[Chain] = []
    for finding in findings:
        chain = next((chain for chain in found if any(_led_to(one, finding) for one in chain.findings)), None)
        if chain:
            chain.consequences.append(finding)
        else:
            found.append(Chain(finding))
    return found


def _led_to(earlier: Finding, later: Finding) -> bool:
    return later.cause in earlier.led_to and earlier.scale_set in (None, later.scale_set)


def wait_by_stage(job: Job) -> dict[str, timedelta]:
    """In the order in which the job first entered each stage."""
    totals: dict[str, timedelta] = defaultdict(timedelta)
    for span in job.wait:
        totals[span.stage] += span.until - span.since
    return {stage: length for stage, length in totals.items() if length >= timedelta(milliseconds=1)}


def known_stages(job: Job) -> dict[str, timedelta]:
    """Nothing, if all that could be said of the wait is that it is unknown."""
    stages = wait_by_stage(job)
    return stages if stages.keys() - {"unknown"} else {}


def total_wait(job: Job) -> timedelta:
    """Its wait for a runner, which time at GitHub's gate is not."""
    return sum((length for stage, length in wait_by_stage(job).items() if stage != _GATE), timedelta())


@dataclass(frozen=True)
class JobGroup:
    jobs: list[Job]

    @property
    def longest(self) -> Job:
        return max(self.jobs, key=total_wait)

    @property
    def waited(self) -> str:
        """How long, as the words that follow the title. There are none if nothing is known."""
        job = self.longest
        at_gate, wait = wait_by_stage(job).get(_GATE), total_wait(job)
        gate = f"{format_duration(at_gate)} at GitHub's gate" if at_gate else ""
        if not wait:
            return gate and f"spent {gate}"
        length = f"{'at least ' if job.at_least else ''}{format_duration(wait)}"
        if len(self.jobs) > 1:
            length = f"{length} at the longest" if job.at_least else f"up to {length}"
        return f"waited {length}{gate and f', after {gate}'}"

    @property
    def title(self) -> str:
        names = [job.name or (f"job {job.id}" if job.id else "the job") for job in self.jobs]
        title = names[0] if len(names) == 1 else f"{counted(len(names), 'job')} ({some_of(names, 2)})"
        attempt = self.jobs[0].attempt or 1
        return f"{title}, attempt {attempt}" if attempt > 1 else title


def job_groups(jobs: list[Job]) -> list[JobGroup]:
    """Jobs with equal outcomes as one group. Those with a cause come first, then the longest wait."""
    alike: dict[object, list[Job]] = defaultdict(list)
    for job in jobs:
        link = job.broken_link and (job.broken_link.next, job.broken_link.owner, job.broken_link.seen)
        alike[job.outcome, job.scale_set, job.attempt, job.conclusion, tuple(job.causes), job.at_least, link].append(
            job
        )
    groups = [JobGroup(members) for members in alike.values()]
    return sorted(groups, key=lambda group: (not group.longest.causes, -total_wait(group.longest)))
