"""`collect --github`, against a cluster and a GitHub on loopback."""

import asyncio
import socket
import time
from itertools import pairwise

import httpx
import pytest

from forensics.cli.options import KubeOptions
from forensics.collector.running.polling import Polled
from forensics.collector.running.recorder import Assignment
from forensics.collector.running.service import Plan, collect
from forensics.github.budget import Budget
from forensics.github.chores import Intervals
from forensics.github.deliveries import row_of
from forensics.github.scopes import Scope, parse_polled
from forensics.times import now
from tests.collector.conftest import BRISK
from tests.github.answers import UNFINISHED
from tests.github.loopback import APP_ID, GitHub, delivery
from tests.github.test_deliveries import store_rows
from tests.lab.cluster import wait_for

QUICK = Intervals(active=0.2, running=0.2, quiet=0.4, rare=1, retry=0.05)
DAY = 86400


@pytest.fixture(autouse=True)
def github(monkeypatch, api, pod):
    api.put(pod)
    with GitHub() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GH_TOKEN", "mine")
        yield server


def plan(*scopes, share=0.2, **more):
    return Plan(github=Polled([parse_polled(scope) for scope in scopes], share, QUICK), **more)


@pytest.fixture
def poll_once(kubeconfig, stored):
    def run(*scopes, **more):
        assignment = Assignment(stored.store, KubeOptions(kubeconfig), pace=BRISK)
        asyncio.run(collect(assignment, plan(*scopes, once=True, **more), asyncio.Event()))

    return run


def states(stored, job):
    return [row["status"] for row in sorted(stored.rows("jobs", job_id=job["id"]), key=lambda row: row["time"])]


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("acme", Scope(None, "acme")),
        ("acme/shop.js", Scope(None, "acme", "acme/shop.js")),
        ("git.acme.example/acme", Scope("git.acme.example", "acme")),
        ("ghes/acme/shop", Scope("ghes", "acme", "acme/shop")),
        ("https://github.com/acme/", Scope("github.com", "acme")),
        ("https://acme.ghe.com/acme/shop.git", Scope("acme.ghe.com", "acme", "acme/shop")),
        *((text, None) for text in ("", "a b", "acme/..", "a/b/c/d", "github.com", "https://github.com/enterprises/x")),
    ],
)
def test_scopes(text, scope):
    if scope:
        assert parse_polled(text) == scope
    else:
        with pytest.raises(ValueError, match=r"write it as|each of its organizations"):
            parse_polled(text)


def test_a_job_is_followed_to_its_end_and_stored_only_when_it_changes(github, following, stored):
    job = github.queue(status="waiting")
    with following(plan("acme/shop")):
        for step in (lambda job: github.change(job, status="queued"), github.start, github.finish):
            wait_for(lambda: job["status"] in states(stored, job))
            github.change(job, steps=[{"name": str(time.time())}])
            unchanged = len(github.asked("/jobs", 304))
            wait_for(lambda before=unchanged: len(github.asked("/jobs", 304)) > before)
            step(job)
        with github.lock:
            brief = github.finish(github.queue())
        wait_for(lambda: states(stored, brief) and "completed" in states(stored, job))
        used, asked, listed = github.used, len(github.asked("/jobs")), len(github.asked("runs$"))
        wait_for(lambda: len(github.asked("runs$")) > listed + 2)
    assert states(stored, job) == ["waiting", "queued", "in_progress", "completed"]
    assert (github.used, len(github.asked("/jobs"))) == (used, asked)
    assert {row["cluster"] for row in stored.rows("jobs")} == {None}


def test_it_fills_what_was_missed_and_asks_for_nothing_twice(github, poll_once, stored):
    forgotten, deleted = github.queue(age=5 * DAY), github.queue(age=5 * DAY)
    store_rows(stored.store, [row_of(delivery(job), "", now()) for job in (forgotten, deleted)])
    github.finish(forgotten, "cancelled", age=4 * DAY)
    del github.runs[deleted["run_id"]]
    held = github.queue(age=4 * DAY, status="waiting")
    old = [github.finish(github.queue(age=3 * DAY), age=3 * DAY) for _ in range(110)]
    lost = github.finish(github.start(github.queue(age=900), age=800), "failure", age=100, steps=UNFINISHED)
    pending = github.add_run(status="pending")
    poll_once("acme/shop")
    assert states(stored, forgotten) == ["queued", "completed"]
    assert (states(stored, held), states(stored, lost), states(stored, old[-1])) == (["waiting"], ["completed"], [])
    assert [row["status"] for row in stored.rows("jobs", run_id=pending["id"])] == ["pending"]
    assert "Run make" in stored.texts(logger=f"job/{lost['id']}")[0]

    before = len(stored.rows("jobs"))
    while_down = github.finish(github.queue(age=2 * DAY), age=2 * DAY)
    poll_once("acme/shop")
    assert states(stored, while_down) == ["completed"]
    assert len(stored.rows("jobs")) == before + 1
    assert len(github.asked(f"{lost['run_id']}/jobs")) == 1


def test_a_large_owner_is_read_most_recent_first_within_the_share(github, poll_once, stored, capsys):
    for number in range(230):
        github.add_repository(f"acme/r{number}", pushed=(300 - number) * DAY, archived=number == 228)
    job, github.limit = github.queue("acme/r229"), 200
    poll_once("acme", "acme/r229")
    assert states(stored, job) == ["queued"]
    assert github.used == 40
    assert [one.path.split("/")[3] for one in github.asked("runs$")][:3] == ["r229", "r227", "r226"]
    assert capsys.readouterr().err.count("(40 of 200 requests an hour), so some runs were left out") == 1


def test_a_users_private_repositories_are_polled(github, poll_once, stored):
    github.users.add("ann")
    for name in ("ann/diary", "bob/diary"):
        github.add_repository(name, private=True)
    own, foreign = github.queue("ann/diary"), github.queue("bob/diary")
    poll_once("ann")
    assert (states(stored, own), states(stored, foreign)) == (["queued"], [])


def test_trouble_is_told_once_spares_the_rest_and_ends(github, following, stored, capsys):
    jobs = [github.queue(f"acme/{name}") for name in ("shop", "closed", "failing")]
    faults = {"closed": (403, {}, {"message": "Resource not accessible by token"}), "failing": (500, {}, {})}
    github.intercept = lambda seen: next((fault for name, fault in faults.items() if name in seen.path), None)
    with following(plan("acme")):
        wait_for(lambda: states(stored, jobs[0]) and len(github.asked(status=500)) > 2 and stored.rows("objects"))
        faults.clear()
        wait_for(lambda: all(states(stored, job) for job in jobs))
    said = capsys.readouterr().err
    assert said.count("cannot poll GitHub for acme/closed") == said.count("cannot poll GitHub for acme/failing") == 1
    assert "needs Actions: read" in said and "--offline" not in said
    assert said.count("works again") == 2


def test_retry_after_is_obeyed(github, following, stored):
    job, times = github.queue(), []

    def limited_at_first(seen):
        times.append(time.time())
        return (403, {"Retry-After": "1"}, {"message": "secondary rate limit"}) if len(times) == 1 else None

    github.intercept = limited_at_first
    with following(plan("acme/shop")):
        wait_for(lambda: states(stored, job))
    assert times[1] - times[0] >= 1


def test_an_hours_share_lasts_the_hour_and_spares_the_last_tenth():
    clock, request = [0.0], httpx.Request("GET", "http://github.localhost", headers={"Authorization": "Bearer x"})
    budget, sent = Budget(0.2, clock=lambda: clock[0]), []

    def see(status, remaining=4000):
        figures = {"limit": 5000, "remaining": remaining, "reset": 1_800_003_600 + int(clock[0]) // 3600 * 3600}
        headers = {f"x-ratelimit-{name}": str(value) for name, value in figures.items()}
        budget.see(
            httpx.Response(status, headers=headers | {"date": str(1_800_000_000 + int(clock[0]))}, request=request)
        )

    while clock[0] < 7200:
        if (pause := budget.pause()) > 0:
            clock[0] += pause + 0.001
        else:
            see(304)
            see(200)
            sent.append(clock[0])
    assert 990 <= sum(moment < 3600 for moment in sent) <= 1000
    assert 990 <= sum(moment >= 3600 for moment in sent) <= 1000
    assert max(later - earlier for earlier, later in pairwise(sent)) < 10
    see(304, remaining=500)
    assert budget.pause() > 3000


def test_the_command_polls_as_an_app_and_has_metrics(github, spawn, stored, tmp_path):
    github.users.add("ann")
    github.add_repository("ann/diary", private=True)
    github.install_app(tmp_path / "app.pem", "acme", "ann")
    jobs = [github.queue(name) for name in ("acme/shop", "ann/diary")]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    app = ("--github-app-id", APP_ID, "--github-app-key", "app.pem")
    collector = spawn("--github", "https://github.com/acme", "--github", "ann", *app, "--metrics-port", str(port))
    collector.wait_until_following()
    wait_for(lambda: all(states(stored, job) for job in jobs))
    metrics = httpx.get(f"http://127.0.0.1:{port}/metrics").text
    collector.stop()
    for line in ('requests_total{result="changed"} 7.0', 'lag_seconds{of="github"} ', "spooled_rows 0.0"):
        assert line in metrics
    assert "within 20% of GitHub's rate limit" in collector.said
    assert "warning" not in collector.said
