"""The limits of what is asked after a run's job list, and what a refusal costs."""

import pytest

from forensics.github import excerpt, follow_up
from forensics.github.holds import GroupInUse
from forensics.github.lookup import fetch_jobs
from forensics.question import Question
from forensics.times import now
from tests.github import answers
from tests.github.answers import EXITED, GROUPS, LOST, REPO, UNFINISHED
from tests.queries.scenario import at, stamp

QUESTION = Question(run_id=7, repository="acme/shop")
OF_ORGANIZATION = [GroupInUse("https://github.com/ACME", None)]
KEY = ["-----BEGIN RSA PRIVATE KEY-----", *["MIIEowIBAAKCAQEA" + "x7Qk" * 12] * 20, "-----END RSA PRIVATE KEY-----"]


def job(number, status="completed", **more):
    ended = {"conclusion": "failure", "runner_name": "r", "completed_at": stamp(60)} if status == "completed" else {}
    return {"id": number, "run_id": 7, "status": status, "created_at": stamp(0), "labels": ["build"], **ended, **more}


@pytest.fixture
def ask(hub, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "dummy")

    def ask(*jobs, groups=OF_ORGANIZATION, question=QUESTION):
        hub.serve_jobs("acme/shop", 7, jobs)
        answer = fetch_jobs(question, [], [])
        hub.requests.clear()
        return follow_up.follow_up(answer.origin, follow_up.troubled(answer.rows.to_dicts(), question), {}, groups, ())

    return ask


@pytest.mark.parametrize("status", [403, 404])
def test_each_missing_permission_costs_one_note_that_names_it(hub, ask, status):
    answers.serve_run(hub, 7)
    paths = [GROUPS, f"{REPO}/actions/runs/7/pending_deployments"]
    paths += [f"{REPO}/{path}" for n in (1, 2) for path in (f"check-runs/{n}/annotations", f"actions/jobs/{n}/logs")]
    hub.routes |= dict.fromkeys(paths, (status, {}, {}))
    lines, notes = ask(job(1), job(2), job(3, "waiting"), job(4, "queued"), job(5, "queued"))
    # A log that is not there is no refusal.
    needed = ["Checks: read", *["Actions: read"] * (2 if status == 403 else 1), "Self-hosted runners: read"]
    assert lines == []
    assert all(permission in note for permission, note in zip(needed, notes, strict=True))


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        ((429, {}, {}), "rate limit"),
        ((500, {}, {}), "answered 500"),
        ((403, {}, {"message": "An IP allow list is enabled."}), "(403: An IP allow list is enabled); ask from"),
        ({}, "as GitHub's API does"),
    ],
)
def test_other_trouble_costs_one_note_and_nothing_that_did_arrive(hub, ask, refusal, words):
    answers.serve_annotations(hub, 1, LOST)
    hub.routes |= {f"{REPO}/check-runs/{n}/annotations": refusal for n in (2, 3)}
    lines, (note,) = ask(job(1), job(2), job(3))
    assert [(line["logger"], line["text"]) for line in lines] == [("job/1", LOST)]
    assert words in note


@pytest.mark.parametrize("is_down", [False, True])
def test_a_logs_host_is_named_without_the_signature(hub, new_hub, ask, is_down):
    blobs = new_hub()
    answers.serve_annotations(hub, 1)
    answers.serve_log(hub, blobs, 1, (403, {}, b"<Error><Code>AuthenticationFailed</Code>?sig=signed"))
    if is_down:
        blobs.stop()
    _, (note,) = ask(job(1))
    assert blobs.url in note
    assert is_down or "AuthenticationFailed" in note
    assert "signed" not in note


def test_nothing_is_asked_once_the_time_is_up(hub, ask, monkeypatch):
    monkeypatch.setattr(follow_up, "_MOST_SECONDS", -1)
    _, notes = ask(job(1), job(2))
    assert (len(notes), hub.requests) == (2, [])


def test_of_many_jobs_those_that_failed_are_asked_about_before_the_cancelled(hub, ask):
    _, notes = ask(*(job(n, conclusion="cancelled") for n in range(1, 30)), job(30))
    assert len(hub.requests) == 2 * follow_up.MOST_FAILED_JOBS
    assert any("/30/logs" in path for path, _ in hub.requests)
    assert "10 of the 30 jobs" in notes[-1]


def test_jobs_that_are_well_or_not_ours_cost_no_request(hub, ask):
    just_queued = job(2, "queued", created_at=f"{now().isoformat()}Z")
    hosted = [job(3, runner_group_name="GitHub Actions"), job(4, "queued", labels=["ubuntu-24.04"])]
    never_ran = job(5, conclusion="cancelled", runner_name="")
    assert ask(job(1, conclusion="success"), just_queued, *hosted, never_ran, job(6, "in_progress")) == ([], [])
    assert hub.requests == []
    elsewhere = ["https://github.com/acme/shop", "https://github.com/other", "https://ghe.example.org/acme"]
    assert ask(job(1, "queued"), groups=[GroupInUse(url, None) for url in elsewhere]) == ([], [])
    assert hub.requests == []


def test_a_users_repository_has_no_runner_groups(hub, ask):
    answers.serve_run(hub, 7, owner="User")
    assert ask(job(1, "queued"), groups=[GroupInUse("https://github.com/enterprises/big", None)]) == ([], [])


def test_the_steps_of_a_job_that_has_just_ended_are_not_trusted_yet(hub):
    hub.serve_jobs(
        "acme/shop", 7, [job(1, steps=UNFINISHED), job(2, steps=UNFINISHED, completed_at=f"{now().isoformat()}Z")]
    )
    answer = fetch_jobs(QUESTION, [], [])
    assert [line["logger"] for line in answer.lines] == ["job/1"]
    assert "ask again" in answer.notes[0]


def test_a_long_log_keeps_what_led_to_its_error_and_no_part_of_a_key(hub, new_hub, ask):
    texts = [
        "##[group]Run make",
        *["ok"] * 3000,
        *KEY,
        *["ok"] * 190,
        "reason",
        EXITED,
        "##[group]Run dump",
        *["ok"] * 3000,
    ]
    answers.serve_annotations(hub, 1)
    answers.serve_log(hub, new_hub(), 1, answers.log(*((900, text) for text in texts)))
    lines, (note,) = ask(job(1))
    kept = {line["line"]: line["text"] for line in lines}
    assert "was cut" in note
    assert len(kept) < 700
    assert all(kept[texts.index(text) + 1].endswith(text) for text in ("reason", EXITED, "##[group]Run dump"))
    assert kept[101] == "[forensics left out 2,914 lines]"
    assert not any("x7Qk" in text for text in kept.values())
    assert {line["time"] for line in lines} == {at(60)}, "a runner's clock cannot move a line out of its job"


def test_of_a_huge_log_the_end_is_read_with_its_true_line_numbers(monkeypatch):
    monkeypatch.setattr(excerpt, "_MOST_BYTES_READ", 100_000)
    lines, total = excerpt.excerpt((f"line {number} {'.' * 90}\n".encode() for number in range(1, 5001)), ())
    assert total == 5000
    assert 300 < len(lines) < 400
    assert all(text.startswith(f"line {number} ") for number, text in lines.rows())
