"""A kubelet that refuses the API server. The lab's API server has no certificate for it, so it comes as nobody."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.lab.cluster import wait_for
from tests.lab.manifests import FOREVER, runner_pod

pytestmark = pytest.mark.cluster

STRICTER = {
    "(401: ": ("anonymous: {enabled: true}", "anonymous: {enabled: false}"),
    "(403: ": ("AlwaysAllow", "Webhook"),
}


def test_the_node_is_named_and_the_log_is_read_once_it_relents(cluster, namespace, collector, stored, restart):
    cluster.create(runner_pod(namespace, "runner", f"echo hello; {FOREVER}"))
    cluster.wait_for_phase(namespace, "runner", "Running")
    running, settings = None, Path(os.environ["LAB"], "kubelet.yaml")
    usual = settings.read_text()
    try:
        for status, change in STRICTER.items():
            settings.write_text(usual.replace(*change))
            subprocess.run(["lab-restart", "kubelet", "0.2"], check=True)
            running = running or collector("-n", namespace)
            wait_for(lambda status=status, running=running: status in running.said)
    finally:
        settings.write_text(usual)
        restart("kubelet", 0.2)
    running.stop()
    warnings = [line for line in running.said.splitlines() if line.startswith("warning")]
    assert ["the kubelet of node lab refuses the API server" in line for line in warnings] == [True, True], warnings
    assert stored.texts() == ["hello"]
    assert "kubelet-api-admin" not in running.said, "that would be granted to the anonymous user"
