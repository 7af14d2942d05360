"""A queued run, from its URL to the verdict."""

import json
import subprocess

import pytest

from tests.conftest import SAMPLES

RUN = 20626131682
URL = f"https://github.localhost/example-org/shop/actions/runs/{RUN}"
JOBS = json.loads((SAMPLES / f"deadlock/github/{RUN}.json").read_text())["jobs"]


@pytest.fixture
def explain(forensics):
    forensics("import", SAMPLES / "deadlock/pods", SAMPLES / "deadlock/watch")
    return lambda *arguments: forensics("explain", "--format", "json", *arguments)


def test_githubs_answer_is_stored_for_later(hub, explain, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "secret")
    hub.serve_jobs("example-org/shop", RUN, JOBS)
    assert json.loads(explain(RUN, "--offline").stdout)["verdict"] == "inconclusive"
    assert hub.requests == []
    online = json.loads(explain(URL).stdout)
    assert online["findings"][0]["cause"] == "listener-deadlock"
    assert hub.tokens == {"Bearer secret"}
    hub.requests.clear()
    assert json.loads(explain(RUN, "--offline").stdout)["findings"] == online["findings"]
    assert hub.requests == []


def test_the_repository_is_guessed_and_named(hub, explain):
    subprocess.run("git init -q && git remote add origin git@github.localhost:example-org/shop", shell=True, check=True)
    hub.serve_jobs("example-org/shop", RUN, JOBS)
    done = explain(RUN)
    assert json.loads(done.stdout)["verdict"] == "diagnosed"
    assert "example-org/shop comes from the git remote" in done.stdout + done.stderr


def test_when_github_refuses_it_says_so_and_goes_on(hub, explain):
    hub.routes["/repos/example-org/mobile-app/actions/runs/20626100406/jobs"] = (429, {}, {})
    done = explain(20626100406)
    assert "rate limit" in done.stdout + done.stderr
    assert json.loads(done.stdout)["subject"]["scale_sets"] == ["ci/build"]


def test_a_run_that_github_holds_back_has_that_cause_until_it_has_jobs(hub, explain):
    hub.serve_jobs("example-org/shop", RUN, [])
    run = {"id": RUN, "name": "CI", "run_attempt": 1, "status": "pending", "created_at": JOBS[0]["created_at"]}
    hub.routes[f"/repos/example-org/shop/actions/runs/{RUN}"] = run

    def causes():
        return [finding["cause"] for finding in json.loads(explain(URL).stdout)["findings"]]

    assert causes() == ["waiting-on-github-gate"]
    hub.serve_jobs("example-org/shop", RUN, JOBS)
    assert causes() == ["listener-deadlock"]
    hub.serve_jobs("example-org/shop", RUN, [job | {"status": "completed", "conclusion": "skipped"} for job in JOBS])
    run["run_attempt"] = 2
    assert causes() == ["waiting-on-github-gate"]
