"""Fragments with no time and no names around them."""

import pytest

from tests.queries.scenario import confident

EVENTS = """\
Events:
  Type     Reason            Age   From               Message
  ----     ------            ----  ----               -------
  Warning  FailedScheduling  9m5s  default-scheduler  0/3 nodes are available: {why}.
"""
SCHEDULED = "  Normal   Scheduled         44s   default-scheduler  Successfully assigned ci/a-x7k2p-runner-9qz4m to n1"
LONG = "[RUNNER 2026-03-02 10:00:00Z ERR  Terminal] Runner version v2.300.0 is deprecated and cannot receive messages"
WORKER = "[WORKER 2026-03-02 10:00:00Z INFO JobServerQueue] Try to append 2 batches"
STARTED_AND_STOPPED = (
    "2026-03-02T10:00:00Z\tINFO\tlistener-app\tStarting listener\n"
    '2026-03-02T%sZ\tERROR\tlistener-app\tRetryable client error\t{"error": "context canceled"}'
)
PANIC = "panic: boom\n\ngoroutine 1 [running]:\n{package}.(*Reconciler).Reconcile(0x1)\n\t/src/main.go:12 +0x1"


@pytest.mark.parametrize(
    ("paste", "causes"),
    [
        (EVENTS.format(why="3 Insufficient cpu"), ["pod-unschedulable"]),
        (EVENTS.format(why="3 Insufficient cpu") + SCHEDULED, []),
        (EVENTS.format(why="pod has unbound immediate PersistentVolumeClaims"), ["volume-unavailable"]),
        (PANIC.format(package="github.com/actions/actions-runner-controller/controllers/x"), ["controller-crashed"]),
        (PANIC.format(package="example.com/shop"), []),
        ("failed to get next message: 502 - had issue communicating with Actions backend", ["github-service-error"]),
        ("dial tcp: lookup api.github.com on 10.0.0.10:53: no such host", ["github-unreachable"]),
        ("Error: GET https://api.github.com/repos/acme/shop: 403 API rate limit exceeded", []),
    ],
)
def test_a_paste_gets_its_cause_or_none(findings, causes):
    assert confident(findings) == causes


@pytest.mark.parametrize(("other_lines", "causes"), [(2, ["crd-missing"]), (40, [])])
def test_part_of_an_error_is_enough_only_in_a_short_paste(scenario, other_lines, causes):
    lines = [f"step {number} done." for number in range(other_lines)]
    scenario.write(
        "paste.txt", 0, "\n".join([*lines, "metadata.annotations: Too long: must have at most 262144 bytes"])
    )
    answer = scenario.explain()
    assert confident(answer.findings) == causes
    assert len(answer.unclaimed_errors) == 1 - len(causes)


@pytest.mark.parametrize("paste", [f"{LONG[:cut]}\n{LONG[cut:]}" for cut in (70, 78)])
def test_a_line_that_a_terminal_wrapped_is_read_whole(findings):
    assert confident(findings) == ["runner-outdated"]


def test_an_event_whose_age_was_cut_still_names_its_pod(scenario):
    scenario.write(
        "paste.txt", 0, "Warning  Evicted  pod/build-x7k2p-runner-9qz4b  The node was low on resource: memory."
    )
    assert [(one.cause, one.scale_set) for one in scenario.explain().findings] == [("pod-disrupted", "build")]


@pytest.mark.parametrize("paste", [f"{WORKER}\nExiting runner...\n{WORKER} more"])
def test_a_start_script_that_ends_before_its_worker_was_signalled(findings):
    assert [(one.cause, one.confidence) for one in findings] == [("pod-disrupted", "possible")]


@pytest.mark.parametrize(
    ("paste", "causes"),
    [(STARTED_AND_STOPPED % "10:01:30", ["gitops-conflict"]), (STARTED_AND_STOPPED % "11:30:00", [])],
)
def test_a_listener_that_is_stopped_soon_after_its_start_hints_at_pruning(findings, causes):
    assert [one.cause for one in findings] == causes
