"""Check runs, against a GitHub on loopback."""

import json
import os
from pathlib import Path

import pytest

from forensics import queries
from forensics.explanation import FixStep
from forensics.telling.check_text import NEVER_THE_CHANGE
from tests.telling.fleets import COMMAND, Scene, finding, hold, job, link, recovered
from tests.telling.servers import CheckHub

WAITS = "Waiting for a runner: the image cannot be pulled. This is not your change."
HELD = hold(finding(), job())


@pytest.fixture
def hub(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GH_", "GITHUB_", "FORENSICS_GITHUB_"))]:
        monkeypatch.delenv(name)
    with CheckHub() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GH_TOKEN", "dummy")
        server.queue(1, 70)
        yield server


@pytest.fixture
def scene(tmp_path, hub):
    return Scene(tmp_path, checks=True)


def test_one_neutral_check_run_follows_the_wait_across_restarts(scene, hub):
    scene.until(4.75, HELD)
    assert hub.reads == []
    scene.until(6, HELD)
    scene.restart()
    scene.until(8, HELD)
    assert hub.titles == [WAITS]
    scene.until(10.5, recovered(finding(), 8), job())
    assert hub.titles == [WAITS]  # the next pod may fail too
    scene.until(11, recovered(finding(), 8), job())
    assert hub.titles == ["The fault is repaired. A runner should start soon."]
    hub.queue(1, 70, status="in_progress")
    scene.restart()
    scene.until(80, recovered(finding(), 8), every=60)
    assert hub.titles == ["The wait is over: the job started."]
    assert [method for method, _ in hub.writes] == ["POST", "PATCH", "PATCH"]
    assert {(body["status"], body["conclusion"]) for _, body in hub.writes} == {("completed", "neutral")}
    assert (scene.folder / "checks.json").read_text() == "[]"


def test_it_quotes_nothing_of_the_cluster(scene, hub):
    scene.until(6, HELD)
    posted = json.dumps(hub.writes)
    assert [
        word for word in ("prod-eu", "linux", "arc-runners", "registry", "kubectl", "signature") if word in posted
    ] == []
    assert hub.checks[0]["details_url"] == link(70, False)


def test_without_a_public_address_it_has_no_link(tmp_path, hub):
    Scene(tmp_path, checks=True, link=lambda *_: None).until(6, HELD)
    assert hub.titles == [WAITS]
    assert "details_url" not in hub.checks[0]


def test_details_are_inert_markdown(tmp_path, hub):
    fault = finding(summary="On linux: @acme/all <img> #12", fix=[FixStep("now", "Look.", COMMAND, "Careful.")])
    Scene(tmp_path, checks=True, check_details=True).until(6, hold(fault, job()))
    summary = hub.checks[0]["output"]["summary"]
    assert "On linux: `@acme/all` `<img>` `#12`" in summary
    assert f"> **Warning:** Careful.\n\n```sh\n{COMMAND}\n```" in summary
    assert hub.checks[0]["details_url"] == link(70, True)


@pytest.mark.parametrize(
    "cause", ["no-matching-scale-set", "job-not-assigned", "job-pod-failed", "oom-killed", "users-own"]
)
def test_a_cause_that_may_be_the_change_is_not_excused(scene, hub, cause):
    hub.queue(2, 70)
    scene.until(6, HELD, hold(finding(cause), job(2)))
    assert hub.titles == ["Waiting for a runner: the image cannot be pulled."]


def test_the_excused_causes_exist():
    assert {path.stem for path in (Path(queries.__file__).parent / "causes").glob("*.sql")} > NEVER_THE_CHANGE


def test_a_gate_and_a_job_whose_start_was_missed_get_none(scene, hub):
    hub.queue(1, 70, status="in_progress")
    hub.queue(2, 71)
    scene.until(20, HELD, hold(finding("waiting-on-github-gate"), job(2, 71)))
    assert (hub.checks, len(hub.reads)) == ([], 1)


def test_nobody_is_told_of_a_job_at_a_gate_that_the_store_missed_until_it_is_let_through(tmp_path, hub, chat):
    scenes = [Scene(tmp_path, checks=True), Scene(tmp_path, [chat.notify_url], offline=False)]
    for status, minutes, told in (("waiting", 10, 0), ("queued", 13, 1)):
        hub.queue(1, 70, status=status)
        for scene in scenes:
            scene.until(minutes, HELD)
        assert len(hub.checks) == len(chat.messages) == told


def test_no_message_is_about_a_job_whose_end_was_missed(tmp_path, hub, chat):
    hub.queue(1, 70, status="completed", conclusion="cancelled")
    hub.queue(2, 71)
    scene = Scene(tmp_path, [chat.notify_url], offline=False)
    scene.until(20, HELD)
    assert (chat.messages, len(hub.reads)) == ([], 1)
    scene.until(25, hold(finding(), job(), job(2, 71, since=20)))
    assert '1 job has waited for 5m 0s: "build" in run 71' in chat.messages[0]["message"]


@pytest.mark.parametrize(("token", "reads"), [("dummy", 1), ("", 0)])
def test_without_githubs_word_the_store_is_believed(tmp_path, hub, chat, monkeypatch, token, reads):
    monkeypatch.setattr("forensics.github.client.token_for", lambda *_, **__: token or None)
    hub.jobs.clear()
    Scene(tmp_path, [chat.notify_url], offline=False).until(6, HELD)
    assert (len(chat.messages), len(hub.reads)) == (1, reads)


def test_the_end_is_told_as_github_has_it_though_webhooks_were_lost(scene, hub):
    hub.queue(2, 71)
    held = hold(finding(), job(), job(2, 71))
    scene.until(6, held)
    hub.queue(1, 70, status="completed", conclusion="cancelled")
    scene.until(9, held)
    assert hub.titles == [WAITS]
    hub.queue(2, 71, status="completed", conclusion="failure", runner_name="r")
    scene.until(12, held)
    assert hub.titles == ["The wait is over: 1 job started and 1 job was cancelled."]


@pytest.mark.parametrize(("fault", "is_current"), [(finding(state="unknown"), True), (recovered(finding(), 6), False)])
def test_a_repair_that_is_not_known_is_not_told(scene, hub, fault, is_current):
    scene.until(6, HELD)
    scene.until(12, fault, job(), is_current=is_current)
    assert hub.titles == [WAITS]


@pytest.mark.parametrize("loses_file", [False, True])
def test_a_check_run_whose_id_was_lost_is_found_again(scene, hub, loses_file):
    hub.loses_answers = True
    scene.until(5, HELD)
    hub.loses_answers = False
    if loses_file:
        (scene.folder / "checks.json").unlink()
    scene.restart()
    scene.until(6, HELD)
    hub.queue(1, 70, status="completed", conclusion="cancelled")
    scene.until(7, finding())
    assert hub.titles == ["The wait is over: the job was cancelled."]


def test_a_rerun_reuses_the_commits_check_run(scene, hub):
    scene.until(6, HELD)
    del hub.jobs[1]
    hub.queue(2, 70)
    scene.until(7, finding())
    assert hub.titles == ["The wait is over: the job is no longer queued."]
    scene.until(13, hold(finding(), job(2, since=7)))
    assert hub.titles == [WAITS]


def test_500_commits_are_paced_and_delay_no_message(tmp_path, hub, chat):
    for number in range(500):
        hub.queue(number, 1000 + number, sha=f"{number:040x}")
    held = hold(finding(), *(job(number, 1000 + number) for number in range(500)))
    scene = Scene(tmp_path, [chat.notify_url], checks=True)
    scene.until(5.75, held)
    assert (len(hub.writes), len(chat.messages)) == (40, 1)
    scene.until(6, held)
    assert len(hub.writes) == len({check["head_sha"] for check in hub.checks}) == 80


def test_a_refusal_is_one_line_and_holds_up_no_other_repository(scene, hub):
    hub.refusals["acme/shop"] = 403, {"message": "You must authenticate via a GitHub App."}
    hub.queue(2, 71)
    scene.until(15, hold(finding(), job(), job(2, 71, repository="acme/docs")))
    [warning] = scene.warnings
    assert "only a GitHub App may write checks" in warning
    assert [check["repository"] for check in hub.checks] == ["acme/docs"]
    assert 1 < scene.teller.sends["check", "failed"] < 10


def test_a_rate_limit_pauses_everything_until_its_end(scene, hub):
    hub.refusals["acme/shop"] = 403, {"message": "secondary rate limit"}, ("Retry-After", "600")
    scene.until(5, HELD)
    hub.refusals.clear()
    hub.reads.clear()
    scene.until(14.5, HELD)
    assert hub.reads == hub.checks == []
    scene.until(16, HELD)
    assert hub.titles == [WAITS]


def test_offline_asks_github_nothing(tmp_path, hub):
    scene = Scene(tmp_path, checks=True, offline=True)
    scene.until(6, HELD)
    assert (hub.reads, len(scene.warnings)) == ([], 1)
