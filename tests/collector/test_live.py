"""The quick look behind `explain --live`."""

import threading
from datetime import timedelta

import pytest

from forensics.cli.options import KubeOptions
from forensics.collector.running import live
from forensics.collector.running.triage import dying_scale_sets
from forensics.times import now
from tests.collector.fake_cluster import whole_second
from tests.lab.cluster import wait_for
from tests.lab.manifests import arc_object, controller_pod, listener_pod, runner_pod, scale_set_labels


def runner(name, **status):
    made = arc_object("EphemeralRunner", "ci", name, status=status)
    made["metadata"]["labels"] = scale_set_labels("ci", "build", "runner")
    return made


@pytest.fixture
def look(kubeconfig, stored):
    return lambda choose: (
        live.snapshot(stored.store, KubeOptions(kubeconfig), cluster=None, redact=None, choose_scale_sets=choose).notes
    )


def test_only_the_subjects_telling_logs_are_read(api, look, stored):
    api.start(controller_pod("arc", ""), "controller")
    for scale_set in ("build", "web"):
        api.start(listener_pod("arc", "ci", "", scale_set), f"{scale_set} listener")
        api.start(dead := runner_pod("ci", f"{scale_set}-dead", "", scale_set), f"{scale_set} dead")
        api.exit(dead)
    for number in range(150):
        api.start(runner_pod("ci", f"runner-{number}", ""), "idle" if number < 10 else "busy")
        api.put(runner(f"runner-{number}", workflowRunId=0 if number < 10 else 42))

    def choose():
        assert len(stored.rows("objects", kind="Pod")) == 155
        assert stored.texts() == []
        return ["ci/build"]

    assert look(choose) == ["Looked at kube context fake."]
    assert sorted(stored.texts()) == ["build dead", "build listener", "controller", "idle", "idle", "idle"]


def test_dying_runners_are_followed_until_one_is_caught(api, pod, look, stored, capsys):
    api.start(controller_pod("arc", ""))
    api.put(runner(pod["metadata"]["name"], failures={"uid": whole_second()}))

    def die():
        wait_for(lambda: api.seen("follow") or api.seen("log"))
        api.start(pod, "last words")
        wait_for(lambda: any(one.name == pod["metadata"]["name"] for one in api.seen("follow")))
        api.exit(pod)
        api.delete(pod)

    threading.Thread(target=die, daemon=True).start()
    notes = look(list)
    assert stored.texts() == ["last words"]
    assert notes[1].endswith("so they were followed.")
    assert "following them for up to 90 s" in capsys.readouterr().err


def test_it_says_when_no_runner_died_in_time(api, look, monkeypatch):
    monkeypatch.setattr(live, "FOLLOW_SECONDS", 0.2)
    api.put(runner("waiting", failures={"uid": whole_second()}))
    assert "No runner of ci/build died" in look(list)[1]


@pytest.mark.parametrize(
    ("pods", "age", "dying"),
    [
        (["build-x7k2p-runner-bbbbb", "build-x7k2p-runner-ccccc"], 10, {"ci/build"}),
        (["build-x7k2p-runner-bbbbb", "build-x7k2p-runner-bbbbb"], 100, {"ci/build"}),
        (["build-x7k2p-runner-bbbbb", "build-x7k2p-runner-ccccc"], 100, set()),
        (["build-x7k2p-runner-bbbbb"], 10, set()),
        (["web-x7k2p-runner-bbbbb", "web-x7k2p-runner-ccccc"], 10, set()),
    ],
)
def test_events_tell_a_loop_from_jobs_that_finished(pods, age, dying):
    metadata = {"creationTimestamp": whole_second(now() - timedelta(seconds=age))}
    events = [
        {
            "metadata": metadata,
            "reason": "Started",
            "involvedObject": {"namespace": "ci", "name": name, "uid": str(uid)},
        }
        for uid, name in enumerate(pods)
    ]
    assert dying_scale_sets([], [], events, [arc_object("AutoscalingRunnerSet", "ci", "build")]) == dying
