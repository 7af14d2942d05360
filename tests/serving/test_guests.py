"""What a signed link shows, where names are alike and where the proof lies among other teams' lines."""

import html
import json

import pytest

from forensics.gathering.sources import Sources
from forensics.question import Question
from forensics.serving.answers import Asking, answer_about_run
from tests.queries.scenario import Scenario

LARGE, MISTYPED, BEHIND, HOGGING = 4200000001, 4200000002, 4200000003, 4200000004
HOURS = 3600


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("guests"))
    begin = -5 * HOURS
    scenario.scale_set("linux-x64").declare(begin)
    scenario.scale_set("e2e").declare(begin)
    scenario.job(10, ["ubuntu-latest"], 0, site="https://github.com/acme/shop")  # as in every line's time
    large = scenario.scale_set("linux-x64-large").declare(begin)
    large.queue(LARGE, 300, site="https://github.com/acme/shop-api", name="e2e (1)")
    large.poll(301, assigned=1)
    large.pod(303, change="ADDED")
    large.event(310, "Failed", 'Failed to pull image "registry.example.test/runner:9": not found')
    scenario.job(MISTYPED, ["linux-x46"], 300)

    full = scenario.scale_set("gpu").declare(begin, maxRunners=1)
    full.poll(begin + 10, assigned=1, limit=1)
    full.start_runner(begin + 10)
    told = {"ownerName": "acme", "repoName": "payroll", "workflowRunId": HOGGING, "jobDisplayName": "train-on-salaries"}
    full.listener(begin + 15, "Updating job info for the runner", runnerName=full.runner(), **told)
    scenario.job(HOGGING, ["gpu"], begin + 10, begin + 15, full.runner(), site="https://github.com/acme/payroll")
    full.queue(BEHIND, 100)
    for second in range(begin + 60, 600, 50):
        full.poll(second, assigned=1, limit=1)
    scenario.last_until(600)
    scenario.save()
    return scenario.store.address


def answer(store, run_id, is_guest=True, as_json=False):
    asking = Asking(Question(run_id=run_id), as_json, is_guest)
    return html.unescape(answer_about_run(Sources(store, offline=True), asking).decode())


def test_the_runs_own_names_stay_where_they_hold_another_teams(store):
    page = answer(store, LARGE)
    assert "another team" not in page
    kept = ["acme/shop-api", "e2e (1)", 'runner:9": not found', "ci/linux-x64-large"]
    assert [text for text in kept if text not in page] == []


def test_a_mistyped_label_is_told_the_name_that_it_meant(store):
    assert "the nearest is ci/linux-x64)" in answer(store, MISTYPED)


def test_a_job_that_has_held_the_slot_for_hours_is_not_named(store):
    theirs = ["payroll", "train-on-salaries", str(HOGGING)]
    whole, page = answer(store, BEHIND, is_guest=False, as_json=True), answer(store, BEHIND)
    assert [word for word in theirs if word in whole] == theirs
    assert [word for word in theirs if word in page] == []
    assert "max-runners-reached" in page and "Calculated target runner count" in page


def test_proof_that_a_rule_reads_from_an_object_stays(sample_store):
    store = sample_store("deadlock")
    (finding,) = json.loads(answer(store, None, is_guest=False, as_json=True))["findings"]
    page = answer(store, finding["run_ids"][0])
    of_objects = [one["text"] for one in finding["evidence"] if one["text"].startswith("EphemeralRunnerSet ")]
    assert of_objects and all(text in page for text in of_objects)
