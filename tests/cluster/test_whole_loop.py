"""From a job that is queued on a broken scale set to the people who wait, and back. The test plays ARC's part."""

import re
import time
from datetime import timedelta

import pytest
from joserfc.jwk import RSAKey
from playwright.sync_api import expect

from forensics.times import format_time, now
from tests.lab.cluster import wait_for
from tests.lab.manifests import FOREVER, IMAGE, arc_object, controller_pod, listener_pod, runner_pod, scale_set_labels
from tests.lab.serving import SECRET, ServeProcess, free_port
from tests.serving.issuer import CLIENT_ID, CLIENT_SECRET, Issuer
from tests.telling.servers import Chat, CheckHub

pytestmark = pytest.mark.cluster

RUN, JOB, COMMIT, RUNNER = 17000000042, 58000000007, "c0ffee" * 6 + "c0ff", "build-x7k2p-runner-9qz4b"
SET_TIME, ALLOWED_DELAY = 20, 120
DECISION = 'Calculated target runner count\t{"assigned job": 1, "decision": 1, "min": 0, "max": 5}'
ASKS = f"while true; do echo $(date -u +%FT%TZ)'\tINFO\tlistener-app.worker\t{DECISION}'; sleep 15; done"
WORKS = "".join(f"echo $(date -u '+%F %TZ'): {said}; " for said in ("Listening for Jobs", "Running job: test"))


class AppHub(CheckHub):
    def answer(self, method, path, query, body):
        if path.endswith("/installation"):
            return 200, {"id": 5}
        if path == "/app/installations/5/access_tokens":
            return 201, {"token": "installed", "expires_at": stamp(now() + timedelta(hours=1))}
        return super().answer(method, path, query, body)


def stamp(moment):
    return format_time(moment.replace(microsecond=0))


@pytest.fixture
def world(stored, tmp_path, monkeypatch):
    """GitHub, the chat, and a way to start the server between them and the login."""
    key, started, port = tmp_path / "app.pem", [], free_port()
    key.write_bytes(RSAKey.generate_key(2048).as_pem(private=True))
    with AppHub() as hub, Chat() as chat, Issuer() as issuer:
        monkeypatch.setenv("GITHUB_API_URL", hub.url)
        flags = ["--public-url", f"http://localhost:{port}", "--login", issuer.url, "--client-id", CLIENT_ID]
        flags += ["--allow", "platform", "--notify", chat.notify_url, "--notify-after", f"{SET_TIME}s"]
        flags += ["--github-checks", "--github-app-id", "1", "--github-app-key", key]
        secrets = {"FORENSICS_WEBHOOK_SECRET": SECRET, "FORENSICS_CLIENT_SECRET": CLIENT_SECRET}

        def serve():
            started.append(ServeProcess(stored.path, *flags, port=port, **secrets))
            return started[-1]

        yield hub, chat, serve
        for server in started:
            server.kill()


def test_people_hear_once_of_a_fault_that_holds_a_job_and_once_of_its_repair(
    cluster, new_namespace, collector, world, browser
):
    (hub, chat, serve), system, runners = world, new_namespace(), new_namespace()
    scale_set = arc_object(
        "AutoscalingRunnerSet", runners, "build", spec={"githubConfigUrl": "https://github.com/acme"}
    )
    scale_set["metadata"]["labels"] = scale_set_labels(runners, "build", "autoscaling-runner-set")
    cluster.create(scale_set, controller_pod(system, FOREVER))
    collector("-n", runners, "-n", system)
    server = serve()

    queued_at, url = time.monotonic(), f"https://github.com/acme/shop/actions/runs/{RUN}"
    hub.queue(JOB, RUN, COMMIT, name="test", labels=["build"], created_at=stamp(now()), html_url=f"{url}/job/{JOB}")
    server.deliver(hub.jobs[JOB]).raise_for_status()
    runner = runner_pod(runners, RUNNER, WORKS + FOREVER)
    runner["spec"]["containers"][0]["image"] = "127.0.0.1:1/no-such-image:9"
    cluster.create(listener_pod(system, runners, ASKS), runner)

    wait_for(lambda: chat.messages and hub.checks, SET_TIME + ALLOWED_DELAY)
    assert time.monotonic() - queued_at >= SET_TIME - 1
    (message,), (check,) = chat.messages, hub.checks
    assert "image cannot be pulled" in message["title"] and f"kubectl describe pod -n {runners}" in message["message"]
    assert (check["head_sha"], check["status"], check["conclusion"]) == (COMMIT, "completed", "neutral")
    assert hub.titles == ["Waiting for a runner: the image cannot be pulled. This is not your change."]
    assert runners not in str(check) and "token=" not in str(check)

    server.kill()
    server = serve()
    guest, member = browser.new_page(), browser.new_page()
    guest.goto(re.search(r"http://localhost\S+token=\w+", message["message"])[0], timeout=120_000)
    expect(guest.locator("#causes")).to_contain_text("no-such-image")
    assert guest.context.cookies() == []
    member.goto(check["details_url"], timeout=120_000)  # by way of the login
    expect(member.locator("#causes")).to_contain_text("image-pull-failed")
    member.get_by_role("link", name="The fleet").click(timeout=60_000)
    expect(member.locator("#waiting")).to_contain_text(str(RUN), timeout=60_000)

    cluster.kubectl("set", "image", "-n", runners, f"pod/{RUNNER}", f"runner={IMAGE}")
    cluster.wait_for_phase(runners, RUNNER, "Running")
    hub.jobs[JOB] |= {"status": "in_progress", "started_at": stamp(now()), "runner_name": RUNNER}
    server.deliver(hub.jobs[JOB]).raise_for_status()

    wait_for(lambda: chat.messages[1:] and hub.writes[1:], 2 * ALLOWED_DELAY)  # an end must last before it is told
    expect(member.locator("h1")).to_have_text("No incident is known to be open. No job is known to wait.")
    server.stop()
    print(chat.messages, hub.checks)
    assert [one["type"] for one in chat.messages] == [message["type"], "success"]
    assert [method for method, _ in hub.writes] == ["POST", "PATCH"]
    assert hub.titles == ["The wait is over: the job started."] and check["conclusion"] == "neutral"
