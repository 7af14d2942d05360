"""Fixtures for tests marked `cluster`. Run them with `tests/lab/with-cluster pytest -m cluster`."""

import os
import shutil
import subprocess
import uuid
from pathlib import Path

import pytest

from tests.lab.cluster import Cluster, wait_for
from tests.lab.collecting import CollectProcess, StoreReader


@pytest.fixture(scope="session")
def cluster():
    """The cluster that FORENSICS_TEST_KUBECONFIG names, never the default context, with ARC's kinds installed."""
    kubeconfig = os.environ.get("FORENSICS_TEST_KUBECONFIG")
    if not kubeconfig:
        pytest.fail("set FORENSICS_TEST_KUBECONFIG, or run under tests/lab/with-cluster", pytrace=False)
    found = Cluster(Path(kubeconfig))
    found.install_crds()
    return found


@pytest.fixture
def new_namespace(cluster):
    """Makes namespaces. Their pods are gone before the next test starts."""
    names = []

    def make():
        names.append(f"test-{uuid.uuid4().hex[:8]}")
        cluster.create_namespace(names[-1])
        return names[-1]

    yield make
    for name in names:
        cluster.kubectl("delete", "pods", "--all", "-n", name, "--force", "--grace-period=0")
        cluster.kubectl("delete", "namespace", name, "--wait=false")


@pytest.fixture
def namespace(new_namespace):
    return new_namespace()


@pytest.fixture
def restart(cluster):
    """Kills `apiserver` or `kubelet`, and returns once it serves again."""
    if not shutil.which("lab-restart"):
        pytest.skip("only the cluster of tests/lab/with-cluster can be restarted")

    def run(component, seconds_down):
        subprocess.run(["lab-restart", component, str(seconds_down)], check=True)
        wait_for(lambda: cluster.succeeds("get", "--raw", "/api/v1/nodes/lab/proxy/healthz"))

    return run


@pytest.fixture
def stored(tmp_path):
    return StoreReader(tmp_path / "store")


@pytest.fixture
def collector(cluster, stored):
    """Starts `collect`, and returns once it follows."""
    started = []

    def start(*arguments, kubeconfig=cluster.kubeconfig):
        started.append(CollectProcess(kubeconfig, stored.path, *arguments))
        return started[-1].wait_until_following()

    yield start
    for one in started:
        one.kill()
