import csv
import io
import json
import re
import shutil

import pytest

from tests.github.conftest import gh, hub, new_hub  # noqa: F401
from tests.listings.conftest import line, store_unredacted
from tests.render.examples import at

DAY = 86400


def job(run_id, wait, *, queued=0, conclusion="success", number=0, repository="acme/shop"):
    times = {"created_at": at(queued), "started_at": at(queued + wait), "completed_at": at(queued + wait + 5)}
    names = {"repository": repository, "name": f"job {number}", "runner": f"runner-{run_id}-{number}", "labels": ["x"]}
    state = {"status": "completed", "conclusion": conclusion, "time": times["completed_at"]}
    return {"run_id": run_id, "job_id": run_id * 100 + number, "attempt": 1} | times | names | state


def test_runs_come_longest_wait_first_with_their_worst_outcome(run):
    store_unredacted("jobs", [job(1, 5), job(2, 10), job(2, 90, conclusion="failure", number=1), job(3, 30)])
    printed = run("runs", "--format=json")
    listed = [(one["run_id"], one["jobs"], one["wait_seconds"], one["outcome"]) for one in json.loads(printed.out)]
    assert listed == [(2, 2, 90, "failure"), (3, 1, 30, "success"), (1, 1, 5, "success")]
    assert "started jobs only" in printed.err
    assert "2 longest waits of 3 runs" in run("runs", "--limit=2").err


def test_runs_name_the_cause(run, sample):
    assert re.search(r"20300052389 +4m \d+s +queued +runner-exits-early +ci/build", run("runs", sample("backoff")).out)


def test_another_scale_set_has_no_runs_and_says_so(run, sample):
    printed = run("runs", sample("backoff"), "--scale-set=ci/other")
    assert printed.out == ""
    assert "No job was found" in printed.err


def test_with_a_repository_and_no_github_it_says_so_and_lists_what_is_stored(run):
    store_unredacted("jobs", [job(1, 5), job(2, 5, repository="acme/other")])
    printed = run("runs", "--repo=ACME/shop", "--format=csv")
    assert [row["run_id"] for row in csv.DictReader(io.StringIO(printed.out))] == ["1"]
    assert "GitHub could not be asked" in printed.err


def test_with_a_repository_the_runs_that_never_started_are_listed(run, sample, hub, tmp_path):  # noqa: F811
    shutil.copytree(sample("healthy").removeprefix("--store="), tmp_path / ".forensics")
    queued = {"id": 70, "run_id": 7, "run_attempt": 1, "status": "queued", "created_at": "2026-03-02T10:00:00Z"}
    hub.routes["/repos/acme/shop/actions/runs"] = {"total_count": 1, "workflow_runs": [{"id": 7}]}
    hub.serve_jobs("acme/shop", 7, [queued | {"name": "test", "labels": ["gpu"]}])
    printed = run("runs", "--repo=acme/shop", "--format=json")
    assert [(one["run_id"], one["outcome"]) for one in json.loads(printed.out)] == [(7, "queued")]
    assert "started jobs only" not in printed.err


def test_percentiles_are_waits_that_happened(run):
    store_unredacted("jobs", [job(number, number) for number in range(1, 101)])
    [whole] = [row for row in json.loads(run("stats", "--format=json").out) if row["measure"] == "wait"]
    figures = [whole[f"{name}_seconds"] for name in ("p50", "p90", "p99", "max", "total")]
    assert (whole["jobs"], figures) == (100, [50, 90, 99, 100, 5050])


def test_stages_add_up_to_the_wait_and_lost_time_goes_to_its_cause(run, sample):
    rows = json.loads(run("stats", sample("secret-delay"), "--format=json").out)
    total = {kind: sum(row["total_seconds"] for row in rows if row["measure"] == kind) for kind in ("wait", "stage")}
    assert total["stage"] == pytest.approx(total["wait"], abs=0.1)
    assert re.search(r"\nsecret-unavailable +ci/build +1 +2m \d+s", run("stats", sample("secret-delay")).out)


def test_the_default_window_is_the_whole_store(run):
    store_unredacted("logs", [line(1, "old", at(0)), line(2, "new", at(5 * DAY))])
    store_unredacted("jobs", [job(1, 5), job(2, 5, queued=5 * DAY - 60)])
    printed = run("runs", "--format=json")
    assert [one["run_id"] for one in json.loads(printed.out)] == [1, 2]
    assert [one["run_id"] for one in json.loads(run("runs", "--format=json", "--since", at(DAY)).out)] == [2]
