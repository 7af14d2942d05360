"""Signing in as an App, and writing."""

import os
import time
from contextlib import closing

import pytest

from forensics.cli.options import AppOptions
from forensics.errors import ForensicsError
from forensics.github import app
from forensics.github.client import Client
from forensics.github.lookup import fetch_jobs
from forensics.github.refusals import Forbidden, GitHubError, RateLimited
from forensics.question import Question
from tests.github.loopback import APP_ID, app_key

RUNS, CHECKS = "repos/acme/shop/actions/runs", "repos/acme/shop/check-runs"


@pytest.fixture(autouse=True)
def variables(monkeypatch):
    """So that what `apply` sets is undone."""
    for name in (app.ID_VARIABLE, app.KEY_VARIABLE, app.INSTALLATION_VARIABLE):
        monkeypatch.setenv(name, "")


@pytest.fixture
def key_file(github, tmp_path):
    github.install_app(tmp_path / "app.pem", "acme", "other")
    github.add_repository("acme/shop")
    AppOptions(APP_ID, "app.pem").apply()
    return tmp_path / "app.pem"


def ask(path=RUNS, method="get", *body):
    with closing(Client("github.com", host_chosen=False)) as client:
        return getattr(client, method)(path, *body)


def test_each_owner_has_one_token_for_the_whole_process(github, key_file):
    jobs = [github.queue(name) for name in ("acme/shop", "acme/blog", "other/shop")]
    for job, name in zip(jobs, ("acme/shop", "acme/blog", "other/shop"), strict=True):
        answer = fetch_jobs(Question(run_id=job["run_id"], repository=name), [], [])
        assert answer.rows["job_id"].to_list() == [job["id"]]
    assert len(github.asked("/installation$")) == len(github.asked("access_tokens")) == 2
    assert os.environ[app.KEY_VARIABLE] == str(key_file)


def test_a_given_installation_is_not_looked_up(github, key_file):
    AppOptions(github_app_installation_id=str(github.installations["acme"])).apply()
    ask()
    assert not github.asked("/installation$")
    AppOptions(github_app_installation_id="7").apply()
    with pytest.raises(GitHubError, match="has no installation 7"):
        ask()


def test_a_token_is_renewed_before_it_expires(github, key_file, monkeypatch):
    ask()
    later = time.time() + 3400
    monkeypatch.setattr(time, "time", lambda: later)
    ask()
    assert len(github.asked("access_tokens")) == 2
    assert not github.asked(status=401)


def test_it_outlives_a_revoked_token_a_rotated_key_and_a_new_installation(github, key_file):
    ask()
    github.tokens.clear()
    github.install_app(key_file, "acme", key=app_key(1))
    assert ask()["workflow_runs"] == []


def test_a_wrong_key_is_named_without_its_jwt(github, key_file):
    github.key = app_key(1)
    with pytest.raises(GitHubError, match=r"rejected the GitHub App.*id and key") as refusal:
        ask()
    assert "eyJ" not in str(refusal.value)


def test_where_the_app_is_not_installed_the_users_token_serves(github, key_file, monkeypatch):
    with pytest.raises(GitHubError, match="not installed on third/shop"):
        ask("repos/third/shop/actions/runs")
    monkeypatch.setenv("GH_TOKEN", "mine")
    github.tokens["mine"] = None, time.time() + 60
    github.add_repository("third/shop")
    assert ask("repos/third/shop/actions/runs")["workflow_runs"] == []


@pytest.mark.parametrize(
    ("settings", "own"),
    [
        ({}, "github.com"),
        ({"GH_HOST": "git.acme.example"}, "git.acme.example"),
        ({"GH_HOST": "acme.ghe.com"}, "acme.ghe.com"),
        ({"GITHUB_API_URL": "https://git.acme.example/api/v3"}, "git.acme.example"),
        ({"GITHUB_SERVER_URL": "https://acme.ghe.com"}, "acme.ghe.com"),
    ],
)
def test_the_app_belongs_to_one_host_even_if_another_is_chosen(key_file, monkeypatch, settings, own):
    monkeypatch.delenv("GITHUB_API_URL")
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    hosts = ("github.com", "git.acme.example", "acme.ghe.com", "stranger.ghe.com", "stranger.example")
    assert [host for host in hosts if Client(host, host_chosen=True).is_app] == [own]


def test_no_token_follows_a_redirect(github, key_file, new_hub):
    elsewhere = new_hub()
    github.intercept = lambda seen: (307, {"Location": elsewhere.url}, {}) if seen.path.endswith("n") else None
    with pytest.raises(GitHubError):
        ask()
    assert elsewhere.tokens == {None}


@pytest.mark.parametrize(
    ("app_id", "content", "said"),
    [
        (APP_ID, None, "key is missing"),
        (None, b"x", "id is missing"),
        ("4 2", b"x", "id is not valid"),
        (APP_ID, b"", "not an RSA private key"),
        (APP_ID, b"\xff\x00", "not an RSA private key"),
        (APP_ID, "public", "not an RSA private key"),
        (APP_ID, "encrypted", "not an RSA private key"),
        (APP_ID, "pasted", "cannot read the GitHub App's key file"),
    ],
)
def test_wrong_settings_get_one_line(tmp_path, app_id, content, said):
    key, path = app_key(), tmp_path / "key"
    made = {"public": key.as_pem(private=False), "encrypted": key.as_pem(private=True, password="x"), "pasted": b""}
    path.write_bytes(made.get(content, content) or b"")
    given = {None: None, "pasted": key.as_pem(private=True).decode()}.get(content, str(path))
    with pytest.raises(ForensicsError, match=said) as error:
        AppOptions(app_id, given).apply()
    assert "\n" not in str(error.value)


def test_writes_carry_their_body(github, key_file):
    github.intercept = lambda seen: (201, {}, {seen.method: seen.body}) if "check-runs" in seen.path else None
    assert ask(CHECKS, "post", {"name": "ü"}) == {"POST": {"name": "ü"}}
    assert ask(f"{CHECKS}/1", "patch", {"name": "x"}) == {"PATCH": {"name": "x"}}


@pytest.mark.parametrize(
    ("status", "headers", "kind", "said"),
    [
        (502, {}, GitHubError, "answered 502.*try again later$"),
        (403, {"Retry-After": "1"}, RateLimited, "used up until 20"),
        (403, {}, Forbidden, "the GitHub App needs Checks: write"),
        (403, {"X-Accepted-GitHub-Permissions": "pull_requests=write"}, Forbidden, "needs Pull requests: write"),
    ],
)
def test_a_refused_write_is_not_repeated(github, key_file, status, headers, kind, said):
    refused = status, headers, {"message": "Resource not accessible by integration"}
    github.intercept = lambda seen: refused if "check-runs" in seen.path else None
    with pytest.raises(kind, match=said):
        ask(CHECKS, "post", {})
    assert len(github.asked("check-runs")) == 1
