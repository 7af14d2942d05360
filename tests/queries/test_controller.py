"""The controller serves a whole cluster, so each story here has a cluster of its own, in one store."""

import pytest

from forensics.store.location import Store
from tests.queries.scenario import SECRET_ERROR, Scenario, at, confident

END = 900
LABELS = {"app.kubernetes.io/component": "controller-manager", "app.kubernetes.io/part-of": "gha-rs-controller"}
FIRST, SECOND = "arc-gha-rs-controller-5c7d9f46b-q2xlt", "arc-gha-rs-controller-5c7d9f46b-z8wmn"
WAITS_FOR_LEASE = "I0302 10:00:00.000001       1 leaderelection.go:257] attempting to acquire leader lease arc/arc..."
HAS_LEASE = "I0302 10:00:00.000001       1 leaderelection.go:271] successfully acquired lease arc/arc"


def pod(s, seconds, change="MODIFIED", name=FIRST, ready=True, phase="Running", **container):
    metadata = {"name": name, "namespace": "arc", "labels": LABELS, "uid": s.name + name}
    status = {
        "phase": phase,
        "conditions": [{"type": "Ready", "status": str(ready)}],
        "containerStatuses": [{"name": "manager", "ready": ready} | container],
    }
    s.scenario.watched(seconds, "Pod", metadata, change, spec={}, status=status)


def logs(s, seconds, name, text):
    s.scenario.pod_log(
        "arc", name, "manager", seconds, text, uid=f"{len(s.name):08x}-0000-0000-0000-{name[-5:].encode().hex()}00"
    )


def job_waits(s, run_id, queued=300, assigned=1, limit=10, until=END):
    for seconds in range(queued, until, 50):
        s.poll(seconds, assigned, limit)
    s.queue(run_id, queued)


def scaled_to_zero(s, run_id):
    pod(s, 0, "ADDED")
    pod(s, 200, "DELETED")
    job_waits(s, run_id, assigned=3, limit=1)


def scaled_up_again(s, run_id):
    pod(s, 0, "ADDED")
    pod(s, 200, "DELETED")
    pod(s, 500, "ADDED", SECOND)
    s.run(run_id, 300, started=506)
    s.poll(506, 1)
    s.listener(507, "Listener stopped")


def never_ready(s, run_id):
    pod(s, 0, "ADDED")
    pod(s, 200, "DELETED")
    pod(s, 200, "ADDED", SECOND, ready=False, phase="Pending")
    job_waits(s, run_id)


def leaderless(s, run_id):
    pod(s, 0, "ADDED")
    pod(s, 0, "ADDED", SECOND)
    logs(s, 1, SECOND, WAITS_FOR_LEASE)
    pod(s, 200, "DELETED")
    job_waits(s, run_id)


def standby_takes_over(s, run_id):
    pod(s, 0, "ADDED")
    pod(s, 0, "ADDED", SECOND)
    logs(s, 1, SECOND, WAITS_FOR_LEASE)
    pod(s, 200, "DELETED")
    logs(s, 218, SECOND, HAS_LEASE)
    s.run(run_id, 880, completed=END)


def rolled(s, run_id):
    pod(s, 0, "ADDED")
    pod(s, 200, "ADDED", SECOND, ready=False, phase="Pending")
    pod(s, 320, name=SECOND)
    pod(s, 321, "DELETED")
    s.run(run_id, 880, completed=END)


def node_hiccup(s, run_id):
    pod(s, 0, "ADDED")
    s.scenario.watched(
        200,
        "Pod",
        {"name": FIRST, "namespace": "arc", "labels": LABELS, "uid": s.name + FIRST},
        spec={},
        status={
            "phase": "Running",
            "conditions": [{"type": "Ready", "status": "False"}],
            "containerStatuses": [{"name": "manager", "ready": True}],
        },
    )
    pod(s, 280)
    s.run(run_id, 880, completed=END)


def crash_loop(s, run_id):
    pod(s, 0, "ADDED")
    pod(s, 200, ready=False, state={"waiting": {"reason": "CrashLoopBackOff", "message": "back-off 5m0s"}})
    job_waits(s, run_id)


def late_pods(s, run_id):
    for runner in range(9):
        s.runner_status(701, runner, "ADDED")
    for runner in range(8):
        s.start_runner(730 + 22 * runner, runner)
    job_waits(s, run_id, queued=700, assigned=12, limit=9)


def late_runners(s, run_id):
    s.poll(700, 1)
    s.poll(750, 1)
    s.poll(800, 1)
    for runner, seconds in enumerate(range(705, 850, 20), start=1):
        s.scenario.scale_set("busy").controller(seconds, "Finalizing ephemeral runner", runner=runner)
    s.start_runner(846)
    s.take_job(850, run_id)
    s.poll(850, 1)
    s.scenario.job(run_id, [s.name], 700, 850, s.runner())


def forgotten_runner(s, run_id):
    s.runner_status(701, 0, "ADDED")
    for runner in range(1, 9):
        s.scenario.scale_set("busy").start_runner(710 + 22 * runner, runner)
    job_waits(s, run_id, queued=700)


def retrying_runner(s, run_id):
    s.runner_status(701, 0, "ADDED")
    s.error(702, SECRET_ERROR)
    for runner, seconds in enumerate(range(705, 890, 20)):
        s.scenario.scale_set("busy").controller(seconds, "Finalizing ephemeral runner", runner=runner)
    job_waits(s, run_id, queued=700)


def never_offered(s, run_id):
    """Other clusters' controllers are away meanwhile."""
    pod(s, 0, "ADDED")
    job_waits(s, run_id, assigned=0)


STORIES = {
    scaled_to_zero: (["controller-absent"], "ongoing", "it had no pod"),
    scaled_up_again: (["controller-absent"], "recovered", "it had no pod"),
    never_ready: (["controller-absent"], "ongoing", "not ready"),
    leaderless: (["controller-absent"], "ongoing", "leader lease"),
    crash_loop: (["controller-crashed"], "ongoing", "crashed"),
    late_pods: (["controller-backlog"], "ongoing", "waited over a minute for their pods"),
    late_runners: (["controller-backlog"], "recovered", "after the listener asked"),
    retrying_runner: (["secret-unavailable"], "ongoing", "secret"),
    never_offered: (["job-not-assigned"], "ongoing", "did not offer"),
    standby_takes_over: ([], None, "started normally"),
    rolled: ([], None, "started normally"),
    node_hiccup: ([], None, "started normally"),
    forgotten_runner: ([], None, "possible"),
}
RUN_IDS = {story: number for number, story in enumerate(STORIES, start=1)}


@pytest.fixture(scope="module")
def clusters(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clusters")
    store = Store.at(str(folder / "store"))
    for story, run_id in RUN_IDS.items():
        scenario = Scenario(folder / story.__name__)
        name = story.__name__.replace("_", "-")
        story(scenario.scale_set(name).declare(), run_id)
        scenario.scale_set("idle").listener(END, "refreshing token")
        scenario.save(store, cluster=name)
    return Scenario(folder)


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story.__name__)
def test_a_run_gets_what_became_of_its_controller(clusters, story):
    causes, state, words = STORIES[story]
    answer = clusters.explain(RUN_IDS[story])
    assert confident(answer.findings) == causes
    assert words in answer.summary
    assert not causes or answer.findings[0].state == state


def test_an_absence_is_dated_by_the_pod_and_owned_by_the_controller(clusters):
    answer = clusters.explain(RUN_IDS[scaled_up_again])
    (finding,) = answer.findings
    assert (finding.started_at, finding.ended_at) == (at(200), at(500))
    assert finding.evidence[0].text == f"Pod {FIRST}: DELETED"
    assert (answer.broken_link.next, answer.broken_link.owner) == ("registered", "controller")


def test_routine_changes_of_the_controller_are_no_incidents(clusters):
    absences = [one for one in clusters.explain().findings if one.cause == "controller-absent"]
    assert len(absences) == 4
