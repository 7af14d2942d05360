"""Explanations and stories built by hand, after the shape of real ones."""

import math
from dataclasses import replace
from datetime import datetime, timedelta

from rich.cells import cell_len

from forensics.explanation import (
    Change,
    Environment,
    Evidence,
    Explanation,
    Finding,
    FixStep,
    Gap,
    Job,
    KnownBug,
    NextStep,
    ScaleSet,
    Span,
    Subject,
    map_text,
)
from forensics.story import StoryLine

START = datetime(2026, 3, 2, 10, 0, 0)
LONG_COMMAND = (
    "kubectl get ephemeralrunners -n ci -l actions.github.com/scale-set-name=build "
    "-o 'custom-columns=NAME:.metadata.name,PHASE:.status.phase'"
)
VALUES = "listenerTemplate:\n  spec:\n    tolerations:\n      - key: gpu\n        operator: Exists"
HOSTILE = (
    "\x1b]0;title\x07\x1b[2J\x9b31m\rover\u202e [bold red]markup[/] :smile: </script><script>window.hacked=1</script>"
    '<img src="http://127.0.0.1:1/x" onerror="window.hacked=1"><!-- {{7*7}} \n```\n````\n~~~\n</details>\n# Heading\n'
    "@octocat #12 GH-3 [link](http://evil.example) http://evil.example www.evil.example a@evil.example "
    "| cell \\| `tick` ``two`` **bold** $x$ &lt; \\"
)


def at(seconds):
    return START + timedelta(seconds=seconds)


def rows_taken(text):
    """On a terminal of 80 columns, which folds a longer line."""
    return sum(max(1, math.ceil(cell_len(line) / 80)) for line in text.splitlines())


def job(name="compile", number=1, **changes):
    wait = [Span(at(0), at(2), "registering"), Span(at(2), at(12), "pod-starting"), Span(at(12), at(240), "retrying")]
    stuck = Job(number, name, 1, "ci/build", None, None, wait, "queued", "Still queued.", ["runner-exits-early"])
    return replace(stuck, **changes)


def finding(**changes):
    root = Finding(
        cause="runner-exits-early",
        title="The runner exits before it takes a job",
        confidence="confirmed",
        scale_set="ci/build",
        state="ongoing",
        started_at=at(12),
        ended_at=None,
        summary="Six runner pods of ci/build exited with code 1 before they took a job.",
        explanation="ARC deletes such a pod at once and tries again, waiting longer each time.",
        led_to=["backoff-exhausted"],
        run_ids=[17000000042],
        job_ids=[1],
        evidence=[Evidence(at(12), "ci/runner-a/runner", 1, "uid-0", "Must not run with sudo", 6, at(170))],
        fix=[
            FixStep("now", "Run the image as a user other than root.", None),
            FixStep("verify", "New runners reach Running.", LONG_COMMAND),
        ],
        changes=[Change(at(-60), "image", "runner:2.330.0", "runner:custom")],
    )
    return replace(root, **changes)


def diagnosed(**changes):
    consequence = finding(
        cause="backoff-exhausted",
        title="ARC gave up on a runner",
        summary="ARC gave up on the runner after six pods.",
        started_at=at(171),
        led_to=[],
        evidence=[Evidence(at(171), "controller.log", 7, None, "Runner has failed more than 5 times", 1, None)],
        fix=[FixStep("now", "Free the slot.", "kubectl delete ephemeralrunner -n ci runner-a", "It ends a busy job.")],
        changes=[],
        known_bug=KnownBug("0.9 to 0.11", "https://github.com/actions/actions-runner-controller/issues/1"),
    )
    explanation = Explanation(
        subject=Subject(17000000042, ["ci/build"], at(0), at(240), "acme/shop"),
        verdict="diagnosed",
        summary=finding().summary,
        as_of=at(240),
        findings=[finding(), consequence],
        elsewhere=[finding(cause="secret-unavailable", scale_set="ci/deploy", state="recovered", ended_at=at(90))],
        jobs=[job()],
        gaps=[Gap("arc-systems/controller/manager", at(100), at(130), "the log was rotated")],
        next_steps=[],
        unclaimed_errors=[Evidence(at(50), "controller.log", 3, None, "ERROR something odd", 2, at(60))],
        notes=["GitHub was not asked."],
        environment=Environment("0.13.0", "v1.34.1", "immediate", [ScaleSet("ci/build", 0, 5)]),
    )
    return replace(explanation, **changes)


def empty():
    step = NextStep("Record the cluster.", "forensics collect --once")
    return Explanation(Subject(None, [], None, None), "inconclusive", "Nothing is known.", None, [], [], [], [], [step])


def with_values():
    step = FixStep(
        "now", "Merge this into the values.", "helm upgrade build CHART -f values.yaml", "It restarts.", VALUES
    )
    return diagnosed(findings=[finding(fix=[step])])


def odd_line(text, said_by="dockerd", **changes):
    return replace(Evidence(at(5), "paste.txt", 9, None, text, 4, at(8), said_by), **changes)


def unexplained():
    wrappers = "".join(f"the {thing} was not set up: " for thing in ("bridge", "chain", "table", "rule") * 4)
    endings = ("module ip_tables is missing", "the disk is full", "no such device", "the socket is gone")
    lines = [odd_line(f"start failed: {wrappers}{end}", line=line) for line, end in enumerate(endings, 1)]
    return replace(empty(), as_of=at(240), unclaimed_errors=lines)


def hostile():
    """Every free text is hostile."""
    findings = [finding(fix=with_values().findings[0].fix), diagnosed().findings[1]]
    full = diagnosed(findings=findings, next_steps=empty().next_steps, unclaimed_errors=[odd_line("odd")])
    return map_text(full, lambda _: HOSTILE)


def story_line(seconds, text, **changes):
    line = StoryLine(at(seconds), "controller", "ci/build", None, None, "INFO", None, "x.log", 1, text, text, 1, None)
    return replace(line, **changes)


def story():
    attempts = [
        story_line(
            12 + 30 * attempt,
            "Must not run with sudo",
            lane="runner",
            pod="runner-a",
            pod_uid=f"uid-{attempt}",
            source="ci/runner-a/runner",
            level=None,
        )
        for attempt in range(6)
    ]
    others = [
        story_line(0, "compile was queued", lane="job", source="GitHub", line=None),
        story_line(1, "Getting next message", lane="listener", source="listener.log"),
        story_line(50, "ERROR something odd", level="ERROR", source="controller.log", line=3),
        story_line(171, "Runner has failed more than 5 times", signal="gave-up", source="controller.log", line=7),
    ]
    return sorted([*attempts, *others], key=lambda line: line.time)


def refusal(second):
    """One error, which differs each time in its stamp and its id."""
    text = f'{at(second):%FT%TZ} ERROR Secret not found {{"reconcileID": "{second * 7919:08x}"}}'
    where = {"scale_set": "ci/deploy", "source": "controller.log", "line": 100 + second}
    return story_line(second, text, brief="Failed: no secret", level="ERROR", signal="secret-unreadable", **where)


def fleet():
    """Three scale sets: one broken, one that has recovered, and one that is healthy."""
    first = refusal(20)
    evidence = [
        Evidence(first.time, first.source, first.line, None, first.text, 17, at(84)),
        Evidence(at(21), "watch/sets.jsonl", 4, None, "EphemeralRunnerSet deploy-x: replicas: 2", 1, None),
    ]
    late = finding(
        cause="secret-unavailable",
        title="The secret came late",
        summary="The secret of ci/deploy came late.",
        scale_set="ci/deploy",
        state="recovered",
        started_at=at(20),
        ended_at=at(90),
        led_to=[],
        job_ids=[2],
        evidence=evidence,
    )
    sets = [ScaleSet("ci/build", 0, 5), ScaleSet("ci/deploy", 1, 2), ScaleSet("ci/docs", 0, 1)]
    return diagnosed(
        subject=Subject(None, [one.name for one in sets], at(0), at(200)),
        summary="2 incidents, 1 of them ongoing.",
        findings=[*diagnosed().findings, late],
        elsewhere=[],
        jobs=[
            job(),
            job("ship", 2, scale_set="ci/deploy", wait=[Span(at(12), at(90), "registering")], causes=[late.cause]),
            job("publish", 3, scale_set="ci/docs", wait=[Span(at(1), at(30), "scheduling")], causes=[], outcome="Ran."),
        ],
        gaps=[Gap("arc-systems/build-listener", at(100), at(130), "the log was rotated", "ci/build")],
        unclaimed_errors=[replace(diagnosed().unclaimed_errors[0], scale_set="ci/build")],
        environment=Environment("0.13.0", scale_sets=sets),
        healthy_scale_sets=["ci/docs"],
    )


def fleet_story():
    docs = story_line(25, "Created a pod", scale_set="ci/docs")
    return sorted([*story(), docs, *map(refusal, [*range(20, 85, 4), 150])], key=lambda line: line.time)
