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
def test_a_paste_gets_its_cause_or_none(scenario, paste, causes):
    scenario.write("paste.txt", 0, paste)
    assert confident(scenario.explain().findings) == causes
