"""Made-up fleets, and a teller that is shown them as time passes."""

from dataclasses import replace
from datetime import datetime, timedelta

from forensics.explanation import Explanation, Finding, FixStep, Subject
from forensics.fleet import Fleet, Hold, WaitingJob
from forensics.telling.teller import Settings, Teller

START = datetime(2026, 3, 2, 10)
COMMAND = "kubectl describe pod -n arc-runners linux-abcde-runner-x7k2p"


def at(minutes):
    return START + timedelta(minutes=minutes)


def finding(cause="image-pull-failed", scale_set="linux", since=0, **fields):
    usual = Finding(
        cause=cause,
        title="The image cannot be pulled" if cause == "image-pull-failed" else f"The {cause} fault",
        confidence="confirmed",
        scale_set=scale_set,
        state="ongoing",
        started_at=at(since),
        ended_at=None,
        summary=f"A pod of {scale_set} cannot pull its image (registry.internal/runner:nope).",
        explanation="",
        led_to=[],
        run_ids=[],
        job_ids=[],
        evidence=[],
        fix=[FixStep("now", "Correct the image's name.", COMMAND), FixStep("verify", "The pods run.", None)],
    )
    return replace(usual, **fields)


def recovered(one, minutes):
    return replace(one, state="recovered", ended_at=at(minutes))


def job(job_id=1, run_id=70, scale_set="linux", since=0, **fields):
    usual = WaitingJob(
        run_id, job_id, "github.com", "acme/shop", "CI", "build", scale_set, at(since), "pod-starting", None
    )
    return replace(usual, **fields)


def hold(one=None, *jobs):
    one = one or finding()
    jobs = list(jobs) or [job(hash((one.scale_set, one.started_at)) % 10**9, scale_set=one.scale_set)]
    return Hold(one, [replace(held, cause=one.cause) for held in jobs], max(one.started_at, jobs[0].since))


def fleet(now, parts, is_current=True, scale_sets=()):
    """`parts` are holds, findings that hold nobody, and jobs that nothing holds."""
    holds = [part for part in parts if isinstance(part, Hold)]
    findings = [one.finding for one in holds] + [part for part in parts if isinstance(part, Finding)]
    waiting = [job for one in holds for job in one.jobs] + [part for part in parts if isinstance(part, WaitingJob)]
    explanation = Explanation(Subject(None, [], None, None), "diagnosed", "", now, findings, [], [], [], [])
    return Fleet(now, now if is_current else None, explanation, holds, waiting, list(scale_sets), [])


def link(run_id, signed):
    return f"https://forensics.example.com/runs/{run_id}" + ("?expires=99&signature=a_b-c_d" if signed else "")


class Scene:
    def __init__(self, folder, notify=(), link=link, **settings):
        usual = Settings(notify, False, False, timedelta(minutes=5), False, "prod-eu")
        usual = replace(usual, offline=not settings.get("checks"))
        self.folder, self.settings, self.link = folder, replace(usual, **settings), link
        self.now, self.warnings = START, []
        self.restart()

    def restart(self):
        self.teller = Teller(self.settings, self.folder, self.link, self.warnings.append)

    def until(self, minutes, *parts, every=15, **options):
        while self.now < at(minutes):
            self.now += timedelta(seconds=every)
            self.teller.tell(fleet(self.now, parts, **options))
