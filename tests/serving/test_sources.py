"""The server beside GitHub, and on a bucket."""

import json

import pytest

from tests.conftest import SAMPLES
from tests.github.conftest import hub, new_hub  # noqa: F401
from tests.lab.cluster import wait_for
from tests.lab.collecting import StoreReader
from tests.lab.serving import SECRET
from tests.store.bucket import Server

RUN = 20626131682
(JOB,) = json.loads((SAMPLES / f"deadlock/github/{RUN}.json").read_text())["jobs"]


def test_a_pasted_run_is_asked_of_github_and_not_stored(hub, serve, forensics, tmp_path):  # noqa: F811
    stored = StoreReader(tmp_path / "store")
    forensics("import", "--store", stored.path, SAMPLES / "deadlock/pods", SAMPLES / "deadlock/watch")
    hub.serve_jobs("example-org/shop", RUN, [JOB])
    answer = serve(stored.path).http.get(f"/api/runs/{RUN}?repo=example-org/shop").json()
    assert answer["findings"][0]["cause"] == "listener-deadlock"
    assert stored.rows("jobs") == []


@pytest.mark.services
def test_a_delivery_waits_on_disk_for_a_bucket_that_is_down_even_across_a_kill(serve, forensics, tmp_path, monkeypatch):
    bucket, store = Server(tmp_path), "s3://bucket/fleet"
    monkeypatch.setenv("AWS_ENDPOINT_URL", bucket.url)
    first = serve(store, FORENSICS_WEBHOOK_SECRET=SECRET)
    first.deliver(JOB).raise_for_status()
    first.kill()
    second = serve(store, FORENSICS_WEBHOOK_SECRET=SECRET)
    assert "forensics_spooled_rows 1.0" in second.http.get("/metrics").text
    bucket.start()
    try:
        wait_for(lambda: "forensics_spooled_rows 0.0" in second.http.get("/metrics").text)
        assert str(JOB["id"]) in forensics("sql", "--store", store, "SELECT job_id FROM jobs").stdout
    finally:
        bucket.stop()
