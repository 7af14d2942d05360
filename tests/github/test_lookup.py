import shutil
import socket
import ssl
import subprocess
from datetime import datetime

import httpx
import pytest

from forensics.github import client, lookup
from forensics.github.lookup import fetch_jobs, fetch_recent_jobs
from forensics.question import Question

RUN = 17000000042
JOBS = f"/repos/acme/web/actions/runs/{RUN}/jobs"
NAMED = Question(run_id=RUN, repository="acme/web")


def job(number, run_id=RUN):
    return {"id": number, "run_id": run_id, "status": "queued", "created_at": "2026-03-02T10:00:00Z", "labels": ["a"]}


def ask(question=NAMED, config_urls=(), known=()):
    return fetch_jobs(question, list(config_urls), list(known))


def test_every_page_of_every_attempt_and_no_link_leads_elsewhere(hub, new_hub, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "secret")
    other = new_hub()

    def page(query):
        assert query["filter"] == "all"
        number = int(query.get("page", 1))
        link = {"Link": f'<{other.url}/repositories/1/jobs?page={number + 1}>; rel="next"'} if number < 3 else {}
        return 200, link, {"jobs": [job(number)]}

    hub.routes[JOBS] = page
    answer = ask()
    assert answer.rows.select("host", "repository", "job_id", "runner").rows() == [
        ("github.com", "acme/web", number, None) for number in (1, 2, 3)
    ]
    assert (answer.notes, hub.tokens, other.requests) == ([], {"Bearer secret"}, [])
    assert hub.requests[0][1]["User-Agent"].startswith("forensics/")


def test_a_redirect_keeps_the_token_only_on_the_same_host(hub, new_hub, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "secret")
    other = new_hub()
    hub.routes[JOBS] = (301, {"Location": "/renamed"}, {})
    hub.routes["/renamed"] = (302, {"Location": f"{other.url}/jobs"}, {})
    other.routes["/jobs"] = {"jobs": [job(1)]}
    assert len(ask().rows) == 1
    assert (hub.tokens, other.tokens) == ({"Bearer secret"}, {None})


def test_a_job_leads_to_its_run(hub):
    hub.routes["/repos/acme/web/actions/jobs/2"] = job(2)
    hub.serve_jobs("acme/web", RUN, [job(1), job(2)])
    assert ask(Question(job_id=2, repository="acme/web")).rows["run_id"].to_list() == [RUN, RUN]


@pytest.mark.parametrize(
    ("config_urls", "known", "remote", "origin"),
    [
        (["https://github.com/acme"], ["acme/api", "acme/web"], None, "github.com/acme/web comes from the stored"),
        (["https://git.example/acme/web/"], [], None, "git.example/acme/web comes from a scale set's"),
        ([], [f"acme/r{n}" for n in range(50)], "git@github.com:acme/web.git", "comes from the git remote"),
    ],
)
def test_a_guessed_repository_is_named(hub, config_urls, known, remote, origin):
    if remote:
        subprocess.run(f"git init -q && git remote add origin {remote}", shell=True, check=True)
    hub.serve_jobs("acme/web", RUN, [job(1)])
    answer = ask(Question(run_id=RUN), config_urls, known)
    assert answer.repository == "acme/web" and origin in answer.notes[0]


def test_with_no_repository_github_is_not_asked(hub):
    subprocess.run("git init -q && git remote add origin git@gitlab.example:acme/web", shell=True, check=True)
    answer = ask(Question(run_id=RUN), ["https://github.com/enterprises/acme"])
    assert "--repo" in answer.notes[0] and hub.requests == []


def test_an_unknown_run_gets_its_likely_reasons(hub):
    [note] = ask(Question(run_id=42, repository="acme/web")).notes
    assert all(reason in note for reason in ("run number", "another repository", "private", "GH_TOKEN"))


def test_a_run_with_no_jobs_yet(hub):
    hub.serve_jobs("acme/web", RUN, [])
    hub.routes[JOBS.removesuffix("/jobs")] = {"id": RUN, "status": "pending", "conclusion": None}
    answer = ask()
    assert answer.repository == "acme/web" and "concurrency group" in answer.notes[0]


@pytest.mark.parametrize(
    ("response", "said"),
    [
        ((401, {}, {}), "needs a token"),
        ((403, {}, {}), "refused access"),
        ((403, {"X-GitHub-SSO": "required"}, {}), "single sign-on"),
        ((403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1772445600"}, {}), "until 2026-03-02T10:00:00Z"),
        ((429, {"retry-after": "600"}, {}), "rate limit"),
        ((502, {}, b"<html>"), "502 Bad Gateway"),
        ((200, {}, b"<html>Sign in to the guest network"), "did not answer as GitHub's API"),
        ((200, {}, {"jobs": None}), "did not answer as GitHub's API"),
        ((302, {"Location": JOBS}, {}), "redirects"),
    ],
)
def test_a_refusal_becomes_a_note(hub, response, said):
    hub.routes[JOBS] = response
    answer = ask()
    assert answer.rows.is_empty() and said in answer.notes[0]


@pytest.mark.parametrize(
    ("status", "reason", "blames_permissions"),
    [
        (403, "The `acme` organization has an IP allow list enabled, and your IP address is not permitted", False),
        (403, "`acme` forbids access via a personal access token (classic)", False),
        (403, "Sorry. Your account was suspended", False),
        (403, "Resource not accessible by personal access token", True),
        (401, "Bad credentials", False),
        (451, "Repository access blocked", False),
        (503, "Down for maintenance", False),
        (403, b"<html><title>Blocked by\nthe firewall</title><p>Ask for access", False),
    ],
)
def test_the_servers_own_reason_is_kept(hub, monkeypatch, status, reason, blames_permissions):
    monkeypatch.setenv("GH_TOKEN", "hunter2")
    is_page = isinstance(reason, bytes)
    hub.routes[JOBS] = (status, {}, reason if is_page else {"message": f"{reason} (hunter2)"})
    [note] = ask().notes
    assert ("Blocked by the firewall" if is_page else reason) in note
    assert ("Actions: read" in note, "hunter2" in note) == (blames_permissions, False)


@pytest.mark.parametrize(
    ("attempts", "run", "stored", "said"),
    [
        ([1], {"run_attempt": 1, "status": "completed"}, [(1, "completed")], None),
        ([1], {"run_attempt": 1, "status": "in_progress"}, [(1, "completed")], "more jobs may follow"),
        ([1], {"run_attempt": 2, "status": "pending"}, [(1, "completed"), (2, "pending")], "concurrency group"),
        ([1], {"run_attempt": 2, "status": "queued"}, [(1, "completed"), (2, "queued")], "Attempt 2 of run"),
        ([1, 2], {"run_attempt": 2, "status": "waiting"}, [(1, "completed"), (2, "waiting")], "approval"),
        ([1], (502, {}, {}), [(1, "completed")], "did not say whether"),
    ],
)
def test_an_older_attempt_does_not_speak_for_one_with_no_jobs(hub, attempts, run, stored, said):
    ended = {"status": "completed", "conclusion": "success", "completed_at": "2026-03-02T10:05:00Z"}
    hub.serve_jobs("acme/web", RUN, [job(number) | ended | {"run_attempt": number} for number in attempts])
    started = {"run_started_at": "2026-03-02T11:00:00Z"}
    hub.routes[JOBS.removesuffix("/jobs")] = run | started if isinstance(run, dict) else run
    answer = ask()
    assert answer.rows.select("attempt", "status").rows() == stored
    assert [said in note for note in answer.notes] == ([True] if said else [])


def test_a_brief_refusal_is_tried_again(hub):
    answers = iter([(429, {"retry-after": "0"}, {}), {"jobs": [job(1)]}])
    hub.routes[JOBS] = lambda query: next(answers)
    assert len(ask().rows) == 1


def test_a_silent_server_becomes_a_note(monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", httpx.Timeout(0.05))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "did not answer in time" in ask().notes[0]


def test_a_malformed_token_is_not_repeated(hub, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "hunter2\nmore")
    [note] = ask().notes
    assert "stray characters" in note and "hunter2" not in note


@pytest.mark.parametrize(
    ("host", "settings", "is_proxied"),
    [
        ("0.0.0.0", {}, True),  # reaches a loopback listener too, but is not exempt
        ("0.0.0.0", {"NO_PROXY": "fd00::/8,::1,[::1]:80"}, True),
        ("0.0.0.0", {"NO_PROXY": "fd00::/8,0.0.0.0/8", "ALL_PROXY": "socks5://127.0.0.1:1"}, False),
        ("127.0.0.1", {}, False),
    ],
)
def test_the_proxy_is_the_one_that_gh_would_use(hub, new_hub, monkeypatch, host, settings, is_proxied):
    proxy = new_hub()
    usual = {"GITHUB_API_URL": f"http://{host}:{hub.server_port}", "HTTP_PROXY": proxy.url.removeprefix("http://")}
    for name, value in (usual | settings).items():
        monkeypatch.setenv(name, value)
    for one in (hub, proxy):
        one.serve_jobs("acme/web", RUN, [job(1)])
    assert len(ask().rows) == 1
    assert (len(proxy.requests), len(hub.requests)) == ((1, 0) if is_proxied else (0, 1))


@pytest.mark.parametrize("proxy", ["socks5://me:hunter2@127.0.0.1:1", "http://me:hunter2@127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named_but_not_quoted(hub, monkeypatch, proxy):
    monkeypatch.setenv("GITHUB_API_URL", f"http://0.0.0.0:{hub.server_port}")
    monkeypatch.setenv("HTTP_PROXY", proxy)
    [note] = ask().notes
    assert "HTTP_PROXY" in note and "hunter2" not in note and hub.requests == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_private_ca_is_refused_until_it_is_trusted(new_hub, monkeypatch):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test"
    subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert", "key")
    hub = new_hub(tls)
    hub.serve_jobs("acme/web", RUN, [job(1)])
    monkeypatch.setenv("GITHUB_API_URL", hub.url)
    assert "is not trusted" in ask().notes[0]
    monkeypatch.setenv("SSL_CERT_FILE", "cert")
    assert len(ask().rows) == 1


def test_recent_runs_that_never_started_come_first(hub, monkeypatch):
    monkeypatch.setattr(lookup, "MOST_RUNS_OPENED", 2)
    searches = {
        "queued": [{"id": 1}],
        "2026-03-02T00:00:00Z..2026-03-03T00:00:00Z": [
            {"id": 2, "conclusion": "success"},
            {"id": 3, "conclusion": "cancelled"},
        ],
    }
    hub.routes["/repos/acme/web/actions/runs"] = lambda query: {
        "workflow_runs": searches.get(query.get("status", query["created"]), [])
    }
    for run_id in (1, 2, 3):
        hub.serve_jobs("acme/web", run_id, [job(run_id, run_id)])
    answer = fetch_recent_jobs("acme/web", None, datetime(2026, 3, 2), datetime(2026, 3, 3))
    assert answer.rows["run_id"].to_list() == [1, 3] and "Only 2 of" in answer.notes[0]
    assert "no repository acme/gone" in fetch_recent_jobs("acme/gone", None, None, None).notes[0]
