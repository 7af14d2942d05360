import json
import signal
import subprocess
import sys

import pytest

from forensics.store.location import Store
from forensics.store.spool import spool_root
from tests.lab.cluster import wait_for
from tests.lab.manifests import FOREVER, runner_pod
from tests.store.bucket import Server

pytestmark = pytest.mark.cluster


def test_a_collector_that_starts_and_stops_while_the_bucket_is_down_loses_nothing(
    cluster, namespace, forensics, tmp_path, monkeypatch
):
    server = Server(tmp_path)
    monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
    monkeypatch.setenv("FORENSICS_STORE", "s3://bucket/fleet")
    collect = ["collect", "--kubeconfig", str(cluster.kubeconfig), "--cluster", "eu", "-n", namespace]
    cluster.create(runner_pod(namespace, "gone", f"seq 100; {FOREVER}"))
    cluster.wait_for_phase(namespace, "gone", "Running")
    with subprocess.Popen([sys.executable, "-m", "forensics", *collect], stderr=subprocess.PIPE, text=True) as first:
        try:
            wait_for(lambda: any(spool_root(Store.at("s3://bucket/fleet")).glob("*/logs/*/*.parquet")))
        finally:
            first.send_signal(signal.SIGTERM)
        assert "The rows wait in" in first.communicate()[1]
    assert first.returncode == 0
    cluster.kubectl("delete", "pod", "-n", namespace, "gone")
    cluster.create(runner_pod(namespace, "later", f"seq 5; {FOREVER}"))
    cluster.wait_for_phase(namespace, "later", "Running")

    server.start()
    try:
        forensics(*collect, "--once")
        counts = forensics("sql", "--format", "json", "SELECT pod, count(*) AS n FROM logs GROUP BY ALL").stdout
    finally:
        server.stop()
    assert {row["pod"]: row["n"] for row in json.loads(counts)} == {"gone": 100, "later": 5}
