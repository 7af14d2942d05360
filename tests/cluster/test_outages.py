"""A busy pod's every line is stored once, or lies in a recorded gap, whatever is killed meanwhile."""

import time
from itertools import pairwise

import pytest

from tests.lab.cluster import wait_for
from tests.lab.manifests import FOREVER, runner_pod

pytestmark = pytest.mark.cluster

BURSTS = 70


def writer(namespace, name, *, burst, width):
    """Writes numbered lines for about 15 s."""
    lines = f"seq $((n * {burst} + 1)) $((n * {burst} + {burst})) | sed 's/$/ {'x' * width}/'"
    return runner_pod(namespace, name, f"for n in $(seq 0 {BURSTS - 1}); do {lines}; sleep 0.2; done; echo end {name}")


def start_writers(cluster, namespace, stored):
    """The loud one's log rotates every few seconds; the quiet one's never."""
    cluster.create(writer(namespace, "loud", burst=200, width=250), writer(namespace, "quiet", burst=10, width=10))
    wait_for(lambda: {"loud", "quiet"} <= {row["pod"] for row in stored.rows("coverage")})


def check_writers(stored, running):
    wait_for(lambda: len(stored.rows("coverage", reason="complete")) >= 2, 90, every=1)
    running.stop()
    numbers = "SELECT [split_part(text, ' ', 1)::INT, epoch_us(time)] FROM logs WHERE text NOT LIKE 'end%' AND pod = "
    assert sorted(number for number, _ in stored.shown(f"{numbers} 'quiet'")) == list(range(1, BURSTS * 10 + 1))
    assert not stored.gaps(pod="quiet")

    loud = sorted(stored.shown(f"{numbers} 'loud'"))
    gaps = stored.shown("SELECT [epoch_us(since), epoch_us(until)] FROM coverage WHERE gap AND pod = 'loud'")
    assert len({number for number, _ in loud}) == len(loud)
    assert (loud[0][0], loud[-1][0]) == (1, BURSTS * 200)
    holes = [(before, after) for (number, before), (following, after) in pairwise(loud) if following > number + 1]
    for before, after in holes:
        assert any(since <= before and after == until for since, until in gaps), (holes, gaps)
    for since, until in gaps:
        assert sum(since < stamp < until for _, stamp in loud) < 300  # at most the lines since a checkpoint


def test_log_rotation_alone_loses_nothing(cluster, namespace, collector, stored):
    running = collector("-n", namespace)
    start_writers(cluster, namespace, stored)
    check_writers(stored, running)
    assert len(stored.texts(pod="loud")) == BURSTS * 200 + 1


@pytest.mark.parametrize("component", ["kubelet", "apiserver"])
def test_a_restart(cluster, namespace, collector, stored, restart, component):
    running = collector("-n", namespace)
    start_writers(cluster, namespace, stored)
    time.sleep(1)
    restart(component, 3)
    check_writers(stored, running)
    assert len(stored.texts(pod="quiet")) == BURSTS * 10 + 1
    assert "not allowed" not in running.said


def test_kill_9_and_a_pod_that_vanishes_meanwhile(cluster, namespace, collector, stored):
    running = collector("-n", namespace)
    cluster.create(runner_pod(namespace, "doomed", f"echo before the kill; {FOREVER}"))
    start_writers(cluster, namespace, stored)
    stored.wait_for_text("before the kill")
    running.kill()
    cluster.kubectl("delete", "-n", namespace, "pod/doomed", "--force", "--grace-period=0")
    running = collector("-n", namespace)
    time.sleep(1.3)
    running.kill()
    check_writers(stored, collector("-n", namespace))
    assert stored.texts(pod="doomed") == ["before the kill"]
    assert stored.gaps(pod="doomed")
    assert len(stored.texts(pod="quiet")) < 1.5 * BURSTS * 10  # it resumed, and did not start again each time
