"""What is said when no cause is proven."""

import pytest

from tests.queries.scenario import at, stamp
from tests.queries.sharing import Fleet, Stories

END = 120
STEP_FAILED = "Process completed with exit code 2."
PODS = "NAME   READY   STATUS   RESTARTS   AGE\n"
STORIES = Stories()


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    return Fleet(STORIES, tmp_path_factory.mktemp("fleet"), until=END)


def odd(answer):
    return [one.text for one in answer.unclaimed_errors]


def pasted(scenario, *lines):
    scenario.write("paste.txt", 0, "\n".join(lines))
    return scenario.explain()


def finishes(build, seconds, result, runner=0):
    build.says(seconds, f"{at(seconds)}Z: Job compile completed with result: {result}", runner)


def test_the_reason_comes_before_warnings_and_closing_lines(scenario):
    answer = pasted(
        scenario,
        "Warning: the widget option is missing, using the default",
        "Compiling 14 files, 0 errors",
        "+ test -f failed.txt",
        "widgetd: cannot open the spool: operation not permitted",
        "make: *** [Makefile:9: all] Error 2",
        f"Error: {STEP_FAILED}",
    )
    assert odd(answer)[0].startswith("widgetd")
    assert len(odd(answer)) == 4
    assert (answer.verdict, answer.findings) == ("inconclusive", [])
    assert answer.summary.startswith("A job failed in one of its own steps")


@pytest.mark.parametrize(
    ("line", "writer"),
    [
        ("Error: UPGRADE FAILED: the moon is in the wrong phase", "helm"),
        ("Error from server (Teapot): the moon is in the wrong phase", "kubectl"),
        ('time="2026-03-02T10:00:00Z" level=error msg="the moon is in the wrong phase"', "dockerd"),
        ("2026-03-02T10:00:00.1234567Z ##[error]the moon is in the wrong phase", "job"),
        ("could not read the moon's phase", None),
    ],
)
def test_an_error_needs_no_level_time_or_pod(scenario, line, writer):
    answer = pasted(scenario, "starting up", line)
    assert [(one.text, one.line, one.said_by) for one in answer.unclaimed_errors] == [(line, 2, writer)]
    assert answer.summary == "No known cause is proven, but one line stands out."


def test_a_good_jobs_log_has_nothing_odd(scenario):
    lines = [
        "##[group]Run set -eo pipefail",
        "  fail-on-cache-miss: false",
        "ok  example.com/shop/errors",
        "12 passed, 0 failed",
    ]
    answer = pasted(scenario, *(f"2026-03-02T10:00:00.1234567Z {line}" for line in lines))
    assert (answer.summary, odd(answer)) == ("The data shows no known fault.", [])


@STORIES.add
def noisy(build, run_id):
    build.declare()
    for runner, conclusion in enumerate(["success", "failure"]):
        build.run(run_id + runner, queued=10, runner=runner, conclusion=conclusion)
        build.says(20, f"motd: cannot read /etc/motd.{runner}", runner)
    build.says(30, "licence check failed", 1)


def test_what_successful_runners_print_too_is_not_odd(fleet):
    (line,) = fleet.explain(noisy, later_run=1).unclaimed_errors
    writer = f"{fleet.scale_set(noisy).runner(1)}/runner"
    assert (line.text, line.time, line.said_by) == ("licence check failed", at(30), writer)


def test_other_peoples_pods_are_no_cause_and_the_answer_says_so(scenario):
    scenario.event(10, "Pod", "cart-6f7d8c9b54-x2k9p", "FailedScheduling", "0/3 nodes are available", namespace="shop")
    scenario.pod_log("shop", "cart-6f7d8c9b54-q2xlt", "web", 10, "dial tcp: lookup api.github.com: no such host")
    answer = scenario.explain()
    assert answer.findings == []
    assert answer.summary.startswith("No pod in the data is named like ARC's.")


@STORIES.add
def beside_a_shop(build, run_id):
    build.declare().run(run_id, queued=10)
    build.scenario.event(12, "Pod", "cart-6f7d8c9b54-x2k9p", "BackOff", "Back-off restarting failed container")


def test_beside_arc_other_peoples_pods_are_not_odd(fleet):
    answer = fleet.explain(beside_a_shop)
    assert (answer.verdict, odd(answer)) == ("healthy", [])


RUNNERS_STEPS = ["Set up job", "Initialize containers"]


@STORIES.add
def failed_set_up(build, run_id):
    build.declare()
    for n, step in enumerate(RUNNERS_STEPS):
        build.run(run_id + n, 10, runner=n, conclusion="failure", steps=[{"name": step, "conclusion": "failure"}])


@pytest.mark.parametrize("step", RUNNERS_STEPS)
def test_a_failure_in_the_runners_own_step_is_not_healthy(fleet, step):
    answer = fleet.explain(failed_set_up, later_run=RUNNERS_STEPS.index(step))
    assert answer.verdict == "inconclusive"
    assert f'failed in the step "{step}"' in answer.summary


def fails_unknown_to_github(error, build, run_id):
    build.declare().poll(10, assigned=1)
    build.start_runner(10)
    build.take_job(14, run_id)
    build.says(20, f'[WORKER {at(20)}Z INFO ExecutionContext]     "{error}"')
    finishes(build, 21, "Failed")


@STORIES.add
def own_failure(build, run_id):
    fails_unknown_to_github(STEP_FAILED, build, run_id)


@STORIES.add
def odd_failure(build, run_id):
    fails_unknown_to_github("The moon is in the wrong phase.", build, run_id)


def test_without_github_only_the_runners_log_shows_whose_failure_it_was(fleet):
    assert fleet.explain(own_failure).verdict == "healthy"
    assert fleet.explain(odd_failure).verdict == "inconclusive"


@STORIES.add
def unready_node(build, run_id):
    build.declare().run(run_id, queued=10, conclusion="cancelled")
    build.event(40, "NodeNotReady", "Node is not ready")


def test_a_hint_of_a_strike_keeps_a_cancelled_job_from_being_healthy(fleet):
    assert fleet.explain(unready_node).verdict == "inconclusive"


@STORIES.add
def background_step(build, run_id):
    build.declare().run(run_id, queued=10, conclusion="failure")
    build.says(
        20, f"[WORKER {at(20)}Z INFO BackgroundStepCoordinator] Background step 'a' completed with result: Succeeded"
    )
    build.event(60, "Evicted", "The node was low on resource: ephemeral-storage.")


def test_a_background_steps_end_is_not_the_jobs(fleet):
    (finding,) = fleet.explain(background_step).findings
    assert (finding.cause, finding.fix[0].step) == ("pod-disrupted", "now")
    assert "ephemeral-storage" in finding.fix[0].values


def exited(code):
    return f'{stamp(0)}\tINFO\tEphemeralRunner\tEphemeral runner container failed\t{{"exitCode": {code}}}'


@pytest.mark.parametrize(("paste", "cause"), [(exited(143), "pod-disrupted"), (exited(137), "oom-killed")])
def test_a_signal_is_no_crash_at_start(findings, cause):
    assert [(one.cause, one.confidence) for one in findings] == [(cause, "possible")]


def job_log(*lines):
    return "\n".join(f"2026-03-02T10:00:{second:02}.1234567Z {line}" for second, line in enumerate(lines))


FULL = ("##[group]Run make", "cp: cannot write /mnt/a: No space left on device")


@pytest.mark.parametrize(
    ("paste", "causes"),
    [
        (job_log(*FULL, "##[group]Run make test", "tests failed", f"##[error]{STEP_FAILED}"), []),
        (job_log(*FULL, "Cleaning up orphan processes"), []),
        (job_log(*FULL, f"##[error]{STEP_FAILED}", "Cleaning up orphan processes"), ["disk-full"]),
        (job_log(*FULL), ["disk-full"]),
    ],
)
def test_a_step_that_passed_survived_what_it_printed(findings, causes):
    assert [one.cause for one in findings] == causes


def test_the_step_that_failed_is_quoted_before_one_that_passed(scenario):
    failed = ["##[group]Run make test", "3 tests failed in cart.py", f"##[error]{STEP_FAILED}"]
    answer = pasted(scenario, job_log("##[group]Run make", "error: the cache was not found", *failed))
    assert odd(answer)[0].endswith("3 tests failed in cart.py")
    assert [step.command for step in answer.next_steps] == ["forensics explain RUN_URL --live"]


@pytest.mark.parametrize(
    "lines",
    [
        ["##[group]Run '/etc/arc/job-started.sh'", "aws: command not found", f"##[error]{STEP_FAILED}"],
        [
            "##[error]no moon",
            f"##[error]{STEP_FAILED}",
            "##[error]Executing the custom container implementation failed.",
        ],
    ],
)
def test_a_hooks_failure_is_not_called_the_jobs_own(scenario, lines):
    assert pasted(scenario, job_log(*lines)).summary == "No known cause is proven, but these lines stand out."


def test_a_pod_whose_name_was_masked_is_still_examined(scenario):
    answer = pasted(scenario, PODS + "large-xxxxx   0/1   ImagePullBackOff   0   4m")
    assert [one.cause for one in answer.findings] == ["image-pull-failed"]


@pytest.mark.parametrize(
    ("paste", "hints"),
    [
        (PODS + "a-x7k2p-runner-9qz4m   0/1   Pending   0   34m", ["pod-unschedulable"]),
        (PODS + "b-x7k2p-runner-9qz4m   0/1   ContainerCreating   0   2h", ["volume-unavailable"]),
        (PODS + "c-x7k2p-runner-9qz4m   0/1   Pending   0   3m9s", []),
    ],
)
def test_a_listed_pod_that_has_waited_long_is_a_hint(findings, hints):
    assert [(one.cause, one.confidence) for one in findings] == [(cause, "possible") for cause in hints]


@pytest.mark.parametrize(
    ("paste", "cause"),
    [
        (
            "2026-03-02T10:00:00Z\tERROR\tEphemeralRunner\tFailed to clean up runner from service\t"
            '{"version": "0.13.1", "ephem',
            "finalizer-stuck",
        ),
        (
            "2026-03-02T10:00:00Z\tINFO\tEphemeralRunner\tBacking off the next reconciliation due to failure\t{}",
            "runner-exits-early",
        ),
    ],
)
def test_what_the_controller_was_doing_is_a_hint_where_its_reason_is_missing(findings, cause):
    assert [(one.cause, one.confidence) for one in findings] == [(cause, "possible")]


@pytest.mark.parametrize("paste", ['{"log": "Must\u00a0not run interactively with sudo", "stream": "stderr"}'])
def test_a_line_copied_from_a_web_page_means_the_same(findings):
    assert [one.cause for one in findings] == ["runner-exits-early"]
