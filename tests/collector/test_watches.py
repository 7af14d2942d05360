"""Lists and watches under faults."""

import time
from datetime import timedelta

import pytest

from forensics.collector.running.service import Plan
from forensics.times import now
from tests.collector.fake_cluster import whole_second
from tests.lab.cluster import wait_for
from tests.lab.manifests import arc_object, controller_pod, runner_pod


def event(namespace, name, kind="Pod"):
    return {
        "kind": "Event",
        "metadata": {"namespace": namespace, "name": f"{name}.1"},
        "involvedObject": {"kind": kind, "namespace": namespace, "name": name},
        "reason": "Started",
        "lastTimestamp": whole_second(),
    }


def changes(stored, name):
    return [row["change"] for row in sorted(stored.rows("objects", name=name), key=lambda row: row["time"])]


def expire_by_status(api):
    def fault(request, reply):
        old = request.kind == "watch" and int(request.query["resourceVersion"]) < api.oldest
        return old and reply.refuse(410, "too old resource version")

    api.faults.append(fault)


@pytest.mark.parametrize("expire", [expire_by_status, lambda api: None], ids=["http-410", "error-in-the-stream"])
def test_an_expired_watch_relists_and_records_what_it_could_not_see(api, pod, following, stored, expire):
    api.start(pod, "hello")
    with following():
        stored.wait_for_text("hello")
        api.down = True
        api.cut()
        time.sleep(0.1)
        unseen, missed_at = runner_pod("ci", "build-x7k2p-runner-bcd24", ""), now()
        api.start(unseen, "never read")
        api.put(event("ci", "build-x7k2p-runner-bcd24"))
        api.delete(unseen)
        api.delete(pod)
        api.start(runner_pod("ci", "survivor", ""), "read late")
        api.forget_history()
        expire(api)
        api.down = False
        stored.wait_for_text("read late")
        wait_for(lambda: stored.rows("events"))
    [gap] = stored.gaps(source="runner-pods")
    assert gap["since"] < missed_at < gap["until"]
    assert changes(stored, pod["metadata"]["name"]) == ["LISTED", "DELETED"]
    assert [row["name"] for row in stored.rows("events")] == ["build-x7k2p-runner-bcd24"]


def test_a_watch_that_resumes_misses_no_revision(api, following, stored, capsys):
    runner = api.put(arc_object("EphemeralRunner", "ci", "runner", status={}))
    with following():
        wait_for(lambda: api.seen("watch", "ephemeralrunners"))
        api.down = True
        api.cut()
        wait_for(lambda: len(api.seen("watch", "ephemeralrunners")) > 2)
        api.put(runner | {"status": {"workflowRunId": 42}})
        api.delete(runner)
        api.down = False
        wait_for(lambda: "DELETED" in changes(stored, "runner"))
    assert changes(stored, "runner") == ["LISTED", "MODIFIED", "DELETED"]
    assert stored.rows("objects", run_id=42)[0]["source"] == "EphemeralRunner/ci/runner"
    assert not stored.gaps()
    said = capsys.readouterr().err
    assert (said.count("lost the API server"), said.count("answers again")) == (1, 1)


def test_429_waits_as_long_as_it_is_told(api, pod, following, stored):
    api.start(pod, "hello")
    throttled = {}

    def throttle(request, reply):
        key = (request.kind, request.query.get("limit"), request.query.get("labelSelector"))
        first = request.plural == "pods" and throttled.setdefault(key, request) is request
        return first and reply.answer(429, b"Too many requests, please try again later.\n", [("Retry-After", "1")])

    api.faults.append(throttle)
    with following():
        stored.wait_for_text("hello")
    first, second = api.seen("follow")[:2]
    assert second.at - first.at >= 1
    assert stored.texts() == ["hello"]


def test_a_list_whose_page_token_expires_starts_again(api, once, stored):
    api.page_size, expiries = 2, [410]
    for number in range(5):
        api.put(arc_object("EphemeralRunner", "ci", f"runner-{number}"))
    api.faults.append(lambda ask, reply: "continue" in ask.query and expiries and reply.refuse(expiries.pop(), "old"))
    once()
    assert sorted(row["name"] for row in stored.rows("objects")) == [f"runner-{number}" for number in range(5)]


def test_only_what_concerns_arc_is_kept_and_no_secret_is_asked_for(api, pod, once, stored):
    pod["spec"]["nodeName"] = "used"
    api.start(pod)
    api.start(runner_pod("other", "not-asked-for", ""), "hello")
    api.start(controller_pod("arc", ""), "found anyway")
    for node in ("used", "idle"):
        api.put({"kind": "Node", "metadata": {"name": node}})
        api.put(event("default", node, "Node"))
    for namespace in ("ci", "arc", "shop"):
        api.put(event(namespace, f"in-{namespace}"))
    once("ci", cluster="east")
    assert stored.texts(cluster="east") == ["found anyway"]
    assert {row["name"] for row in stored.rows("events")} == {"in-ci", "in-arc", "used"}
    assert [row["source"] for row in stored.rows("objects", kind="Node")] == ["Node/used"]
    assert not {"secrets", "configmaps"} & {request.plural for request in api.requests}


def test_a_namespace_that_holds_nothing_is_named(api, once, capsys):
    api.start(controller_pod("arc", ""))
    once("arc", "cj")
    assert "nothing of ARC's in namespace cj;" in capsys.readouterr().err


def test_arc_is_found_when_it_is_installed_later(api, pod, following, stored, capsys):
    api.faults.append(lambda ask, reply: ask.plural.startswith(("auto", "ephemeral")) and reply.refuse(404, "no"))
    with following():
        wait_for(lambda: api.seen("watch"))
        api.faults.clear()
        api.put(event("ci", "early"))
        api.put(arc_object("AutoscalingRunnerSet", "ci", "build"))
        wait_for(lambda: stored.rows("objects", kind="AutoscalingRunnerSet") and stored.rows("events"))
    assert capsys.readouterr().err.count("found none of ARC's pods or objects") == 1


def test_retention_prunes_old_lines_and_unchanged_objects_are_stored_again(api, pod, once, following, stored):
    api.start(pod, "ancient", at=now() - timedelta(days=20))
    api.exit(pod)
    api.put(arc_object("AutoscalingRunnerSet", "ci", "build"))
    once()
    api.delete(pod)
    assert stored.texts() == ["ancient"]
    with following(Plan(retain=timedelta(days=14)), watch=1, snapshot=0.5):
        wait_for(lambda: len(changes(stored, "build")) > 2 and not stored.texts())
    assert set(changes(stored, "build")) == {"LISTED"}


def test_a_restart_reports_the_time_between_and_what_went_in_it(api, pod, once, stored):
    listener = api.put(arc_object("AutoscalingListener", "arc", "listener"))
    api.start(pod, "hello")
    api.start(controller_pod("arc", ""))
    once()
    between = now()
    api.delete(listener)
    api.delete(pod)
    once()
    assert changes(stored, "listener") == ["LISTED", "DELETED"]
    for source in ("autoscalinglisteners", f"ci/{pod['metadata']['name']}/runner"):
        [gap] = stored.gaps(source=source)
        assert gap["since"] < between < gap["until"]
