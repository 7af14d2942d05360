"""A real server on a fleet in which two teams share a scale set, and a third has a broken one."""

import json
import re
import shutil
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from forensics.analysis.fleet_now import fleet_now
from forensics.explanation import DAMAGED_FILE, Gap
from forensics.fleet import ScaleSetState
from forensics.question import Question
from forensics.render.fleet_page import STATES, to_fleet_html
from forensics.serving.links import Links
from forensics.serving.settings import Settings
from forensics.store.location import Store
from tests.lab.serving import SECRET, ServeProcess
from tests.queries.scenario import Scenario, at, stamp
from tests.serving.conftest import KEY
from tests.telling import fleets

HELD, THEIRS, ELSEWHERE, RAN = 4100000001, 4100000002, 4100000003, 4100000004
PULL = 'Failed to pull image "registry.example.test/{}:9": not found'
HOSTILE = "<img src=x onerror=alert(1)>"
NOT_OURS = ["payroll", "their-build-output", str(THEIRS), "secret-lab", "9qz4c"]


def write_fleet(scenario):
    shared, lab = scenario.scale_set().declare(maxRunners=5), scenario.scale_set("gpu", "secret-lab").declare()
    theirs = "https://github.com/acme/payroll"
    shared.run(RAN, 20, runner=2)
    shared.says(30, "our-build-output", runner=2)
    shared.start_runner(20, runner=1)
    told = {"ownerName": "acme", "repoName": "payroll", "workflowRunId": THEIRS, "jobDisplayName": "compile"}
    shared.listener(305, "Updating job info for the runner", runnerName=shared.runner(1), **told)
    scenario.job(THEIRS, ["build"], 295, 305, shared.runner(1), site=theirs)
    for second in (26, 400):
        shared.says(second, "their-build-output: Error: cannot reach the ledger", runner=1)
    for scale_set, run_id, site in ((shared, HELD, "https://github.com/acme/shop"), (lab, ELSEWHERE, theirs)):
        scale_set.queue(run_id, 300, site=site, name=HOSTILE)
        scale_set.poll(301, assigned=2)
        scale_set.pod(303, change="ADDED")
        scale_set.event(310, "Failed", PULL.format(scale_set.namespace))
    shared.queue(HELD, 320)
    shared.queue(HELD, 330, status="waiting")
    scenario.job(4100000005, ["ubuntu-latest"], 300)
    scenario.job(4100000006, ["build"], -2 * 86400)
    scenario.last_until(600)
    scenario.save()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    write_fleet(scenario := Scenario(tmp_path_factory.mktemp("fleet")))
    return Path(scenario.store.root)


@pytest.fixture(scope="module")
def fleet(store):
    return fleet_now(Store.at(str(store)), Question())


@pytest.fixture(scope="module")
def server(store, fleet):
    """Its --notify makes it sign with the given key. Nothing is sent, since this cluster is no longer recorded."""
    flags = ["--offline", "--notify", "json://127.0.0.1:1"]
    started = ServeProcess(store, *flags, FORENSICS_SIGNING_KEY=KEY, FORENSICS_WEBHOOK_SECRET=SECRET)
    yield started
    started.stop()


def test_the_fleet_has_who_waits_for_a_runner_and_why(fleet):
    assert sorted((job.run_id, job.scale_set, job.stage, job.cause) for job in fleet.waiting) == [
        *[(HELD, "ci/build", "pod-starting", "image-pull-failed")] * 2,
        (ELSEWHERE, "secret-lab/gpu", "pod-starting", "image-pull-failed"),
    ]
    holds = {hold.finding.scale_set: (len(hold.jobs), hold.since) for hold in fleet.holds}
    assert holds == {"ci/build": (2, at(310)), "secret-lab/gpu": (1, at(310))}
    counts = [(one.name, one.waiting, one.running, one.max_runners) for one in fleet.scale_sets]
    assert counts == [("ci/build", 2, 1, 5), ("secret-lab/gpu", 1, 0, None)]


def test_the_page_says_whether_the_cluster_is_still_recorded(fleet):
    live, stale = (to_fleet_html(replace(fleet, looked_at=at(600) + timedelta(minutes=late))) for late in (1, 10))
    assert "3 jobs wait, for up to 6m 0s." in live and "not been recorded" not in live
    assert "not recording" in stale and "has not been recorded since 10:10:00" in stale
    assert "for up to 5m 0s." in to_fleet_html(fleet)  # months later, nothing says that they still wait


@pytest.mark.parametrize(
    ("waited", "gaps", "trouble", "standing"),
    [
        (1, [], None, 'healthy">no known fault'),
        (90, [], None, 'inconclusive">long wait'),
        (1, [Gap("logs/a.parquet", None, None, DAMAGED_FILE)], None, "a fault may be hidden"),
        (1, [], "The store cannot be read.", 'inconclusive">out of date'),
    ],
)
def test_the_page_is_green_only_if_nothing_speaks_against_it(waited, gaps, trouble, standing):
    quiet = fleets.fleet(fleets.at(waited), [fleets.job(), fleets.recovered(fleets.finding(), 0)])
    page = to_fleet_html(replace(quiet, explanation=replace(quiet.explanation, gaps=gaps)), trouble)
    assert standing in page
    assert ("verdict healthy" in page) == standing.startswith("healthy")


def test_a_listeners_word_for_no_maximum_is_no_figure():
    unbounded = ScaleSetState("ci/build", 0, 2**31 - 1, [], 0, 0)
    assert "2147483647" not in to_fleet_html(fleets.fleet(at(0), [], scale_sets=[unbounded]))


def test_a_mistyped_label_holds_its_job_and_another_clusters_label_does_not(tmp_path):
    scenario = Scenario(tmp_path)
    scenario.scale_set("build-eu").declare()
    scenario.job(1, ["build-us"], 10, 15, "build-us-q8x2v-runner-7hk2d", "success")
    scenario.job(2, ["build-us"], 100)
    scenario.job(3, ["biuld-eu"], 110)
    scenario.last_until(900)
    scenario.save()
    waiting = fleet_now(scenario.store, Question()).waiting
    assert [(job.run_id, job.cause) for job in waiting] == [(2, None), (3, "no-matching-scale-set")]


def test_failing_pods_hold_a_job_and_deliveries_after_the_collector_has_died_hide_no_incident(tmp_path):
    scenario = Scenario(tmp_path)
    shutil.copytree(Path(__file__).parents[1] / "analysis/recorded/mixed", scenario.store.root)
    recorded = fleet_now(scenario.store, Question())
    assert [job.cause for job in recorded.waiting] == ["secret-unavailable", "runner-exits-early"]

    scenario.job(4100000007, ["ubuntu-latest"], (recorded.watched_until - at(0)).total_seconds() // 1 + 3 * 3600)
    scenario.save()
    later = fleet_now(scenario.store, Question())
    assert sorted(one.cause for one in later.open_incidents) == ["runner-exits-early", "secret-unavailable"]
    assert later.explanation.as_of - later.watched_until > timedelta(hours=2)


def test_every_state_of_a_scale_set_has_words():
    states = Path(__file__).parents[2].joinpath("queries/answers/chain_states.sql").read_text()
    of_a_job = {"at-gate", "refused", "no-scale-set", "out-of-sight", "runner-lost", "runner-troubled"}
    assert {one for one in re.findall(r"\('([\w-]+)'", states) if not one.startswith("own-")} - of_a_job == set(STATES)


def test_a_runs_json_is_that_of_explain(server, store, forensics):
    explained = forensics("explain", HELD, "--store", store, "--offline", "--format", "json").stdout
    assert server.http.get(f"/api/runs/{HELD}").json() == json.loads(explained)


def test_a_signed_link_holds_the_cause_and_its_proof_and_nothing_of_other_teams(server):
    def opened(run_id):
        return server.http.get(Links(Settings(port=server.http.base_url.port), KEY).to(run_id, signed=True)).text

    whole, held, ran = server.http.get(f"/runs/{HELD}").text, opened(HELD), opened(RAN)
    assert [word for word in NOT_OURS if word in whole] == NOT_OURS
    assert [word for word in NOT_OURS if word in held + ran] == []
    assert "image-pull-failed" in held and "registry.example.test/ci:9&#34;: not found" in held
    assert "kubectl get pods -n ci " in held
    assert "our-build-output" in ran


def test_the_metrics_count_the_waiting_jobs(server):
    answer = server.http.get("/")
    assert (answer.headers["referrer-policy"], answer.headers["cache-control"]) == ("no-referrer", "no-store")
    metrics = server.http.get("/metrics").text
    assert 'forensics_waiting_jobs{cause="image-pull-failed",scale_set="ci/build",stage="pod-starting"} 2.0' in metrics
    assert 'forensics_longest_wait_seconds{scale_set="ci/build"} 300.0' in metrics
    assert 'forensics_stage_wait_seconds{percentile="90",scale_set="ci/build",stage="pod-starting"} 297.0' in metrics
    assert 'forensics_open_incidents{cause="image-pull-failed",scale_set="secret-lab/gpu"} 1.0' in metrics


@pytest.mark.parametrize(
    ("flags", "way_out"),
    [
        (["--address", "0.0.0.0"], "pass --login"),
        (["--port", "PORT"], "pass another --port"),
        (["--port", "0", "--notify", "json://127.0.0.1:1"], "another `forensics serve` tells people"),
    ],
)
def test_a_server_that_cannot_start_says_why_in_one_line(server, store, forensics, flags, way_out):
    flags = [server.http.base_url.port if flag == "PORT" else flag for flag in flags]
    (line,) = forensics("serve", "--store", store, *flags, code=1).stderr.splitlines()
    assert way_out in line


@pytest.mark.services
def test_the_page_updates_without_a_reload_and_leads_to_a_run(server, fleet, browser):
    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type != "error" or trouble.append(message.text))
    page.goto(server.url)
    expect(page.locator("#waiting")).to_contain_text(HOSTILE)
    page.locator("#broken summary").first.click()
    page.locator("#run").fill(f"https://github.com/acme/shop/actions/runs/{HELD}")

    (theirs,) = (job for job in fleet.waiting if job.run_id == ELSEWHERE)
    ended = {"status": "completed", "conclusion": "cancelled", "created_at": stamp(300), "completed_at": stamp(500)}
    server.deliver({"id": theirs.job_id, "run_id": ELSEWHERE, "labels": ["gpu"]} | ended).raise_for_status()
    expect(page.locator("h1")).to_contain_text("2 jobs wait", timeout=120_000)
    expect(page.locator("#waiting")).not_to_contain_text(str(ELSEWHERE))
    assert page.locator("#broken .cause[open]").count() == 0
    assert page.locator("#run").input_value().endswith(str(HELD))

    page.locator("#run").press("Enter")
    expect(page.locator("#causes")).to_contain_text("image-pull-failed", timeout=120_000)
    assert trouble == []


def test_the_review_is_served_as_json_and_as_a_page_that_links_its_runs(server):
    review = server.http.get("/api/review?days=1").json()
    assert review["window"] == {"since": stamp(600 - 86400), "until": stamp(600)}
    assert {"cause": "image-pull-failed", "scale_set": "ci/build", "jobs": 2}.items() <= review["lost_time"][0].items()
    assert f'<a href="/runs/{HELD}">' in server.http.get("/review").text
    assert 'href="/review"' in server.http.get("/").text
