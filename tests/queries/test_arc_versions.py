"""Findings and advice follow ARC's version. Each story has a scale set of its own in one shared scenario."""

import json
import re

import pytest

from forensics.analysis.rules.catalogue import load_causes
from forensics.analysis.rules.versions import ANY_VERSION, Versions, versions_named
from forensics.analysis.rules.wording import wordings
from forensics.parsers.rows.kubernetes import guess_kind
from tests.queries.scenario import SECRET_ERROR, WITHHELD, ScaleSet, Scenario, at, confident, stamp

ARS, ERS = "AutoscalingRunnerSet", "EphemeralRunnerSet"
END = 900
JIT = 'failed to generate JIT config: Post "https://broker.actions.githubusercontent.com/x": '
BAD_TOKEN = "failed to get runner registration token: Bad credentials"
STILL_ACTIVE = "Ephemeral runner set spec changed but runners are still active; deleting listener to stop new jobs"
NO_COUNT = 'EphemeralRunnerSet.actions.github.com "a" is invalid: status.currentReplicas: Required value'
OLD_FINALIZER = "ephemeralrunner.actions.github.com/finalizer"


class VersionedSet(ScaleSet):
    def __init__(self, scenario, name, version):
        super().__init__(scenario, name, "ci")
        self.version = version
        if versions_named(version).first >= (0, 15, 0):
            self.runner_set = name
        self.labels["app.kubernetes.io/version"] = version

    def controller(self, seconds, message, **more):
        super().controller(seconds, message, **{"version": self.version} | more)

    def object(self, seconds, kind, name, change="MODIFIED", spec=None, **metadata):
        metadata = {"name": name, "namespace": "ci", "labels": self.labels} | metadata
        self.scenario.watched(seconds, kind, metadata, change, spec=spec or {})

    def delete_runner(self, seconds, change="MODIFIED", **status):
        metadata = {"deletionTimestamp": stamp(300), "creationTimestamp": stamp(100), "finalizers": [OLD_FINALIZER]}
        self.runner_status(seconds, change=change, metadata=metadata, runnerId=3, **status)


def fails(error, **more):
    return lambda s: s.error(600, error, **more)


def no_listener(s, **status):
    s.declare(600, status={"phase": "Pending"})
    s.object(600, ERS, s.runner_set, spec={"replicas": 1})
    s.runner_status(600, runnerId=3, **{"phase": "Pending"} | status)


def update_waits(s, takes_job_at=None):
    s.start_runner(590)
    for seconds in (600, 630):
        s.controller(seconds, STILL_ACTIVE, logger=ARS)
    if takes_job_at:
        s.take_job(takes_job_at, 77)


def throttled(s):
    error = "failed to generate JIT config: rate limited (retry after 1m0s)"
    s.error(600, error)
    s.error(600, error, "Actions service request failed; honoring rate-limit cooldown")


def times_out(s):
    s.error(600, JIT + "context deadline exceeded")
    about = {"EphemeralRunner": {"name": s.runner(), "namespace": "ci"}, "error": JIT + "context deadline exceeded"}
    s.scenario.controller(600, f"{stamp(600)}\tERROR\tReconciler error\t{json.dumps(about)}")


def check_fails(s):
    message = "Failed to confirm the runner scale set exists before creating the listener"
    s.error(600, BAD_TOKEN, message, logger=ARS)
    s.start_runner(610)
    s.controller(700, "Created a new AutoscalingListener resource", logger=ARS)


def parked(s):
    s.object(600, "AutoscalingListener", f"{s.name}-5c7d9f46-listener", spec={"phase": "Stopped"})


def unparked(s):
    parked(s)
    s.controller(700, "Started the stopped listener", logger=ARS)


def secret_returns(s):
    s.error(600, SECRET_ERROR, logger=ARS)
    s.controller(700, "Creating listener pod", logger=ARS)


def late_id(s):
    s.runner_status(500, change="ADDED")
    s.pod(501, change="ADDED")
    s.error(600, SECRET_ERROR, runner=1)
    s.runner_status(700, phase="Pending", runnerId=3)


def terminating(s, run_id):
    s.declare()
    s.delete_runner(300, phase="Pending")
    s.queue(run_id, 400)


def terminated_late(s):
    s.delete_runner(300, phase="Pending")
    s.delete_runner(700, "DELETED", phase="Pending")


def awaits_job(s):
    s.delete_runner(300)
    s.controller(END - 10, "Runner is still running a job, keeping its pod")


def left_behind(s):
    s.declare(400)
    labels = s.labels | {"app.kubernetes.io/version": "0.14.2"}
    s.object(300, ERS, f"{s.name}-x7k2p", labels=labels, deletionTimestamp=stamp(300), finalizers=[OLD_FINALIZER])


def old_crds(s):
    s.start_runner(100)
    s.error(600, NO_COUNT, logger=ERS)


def upgraded(s):
    s.controller(100, WITHHELD, logger=ARS, running=2, pending=0, version="0.14.2")
    s.controller(400, "Created a new AutoscalingListener resource", logger=ARS)


def chart_lags(s):
    s.declare(END, metadata={"labels": s.labels | {"app.kubernetes.io/version": "0.15.0"}})
    s.error(600, "failed to get runner registration token: API rate limit exceeded")


def listener_loops(s):
    for seconds in (600, 620, 640):
        s.controller(seconds, "Listener pod dependency changed, recreating listener pod", logger=ARS)


def shape_only(s):
    del s.labels["app.kubernetes.io/version"]
    no_listener(s)


STORIES = {
    "snapshot-old": ("0.14.2", no_listener, ["listener-deadlock"]),
    "snapshot-idle": ("0.15.1", no_listener, []),
    "snapshot-busy": ("0.15.1", lambda s: no_listener(s, phase="Running", workflowRunId=5), []),
    "snapshot-unlabelled": ("0.15.1", shape_only, []),
    "waits-for-idle": ("0.15.0", update_waits, ["listener-deadlock"]),
    "waits-for-busy": ("0.15.0", lambda s: update_waits(s, 595), ["listener-draining"]),
    "waits-for-starting": ("0.15.0", lambda s: update_waits(s, 610), ["listener-draining"]),
    "token-old": ("0.14.2", fails(BAD_TOKEN), ["github-auth-failed"]),
    "token-new": ("0.15.1", fails(BAD_TOKEN), ["github-auth-failed"]),
    "jit-limit": ("0.15.0", fails("failed to generate JIT config: StatusCode 429"), ["github-rate-limited"]),
    "cooldown": ("0.15.1", throttled, ["github-rate-limited"]),
    "chart-lags": ("0.15.1", chart_lags, ["github-rate-limited"]),
    "deadline-old": ("0.14.2", times_out, ["github-unreachable"]),
    "deadline-new": ("0.15.1", times_out, ["github-service-error"]),
    "no-route": ("0.15.1", fails(JIT + "dial tcp 192.0.2.1:443: i/o timeout"), ["github-unreachable"]),
    "check-fails": ("0.15.1", check_fails, ["github-auth-failed"]),
    "outdated-old": ("0.14.2", lambda s: s.runner_status(600, phase="Outdated"), ["runner-outdated"]),
    "parked": ("0.15.1", parked, ["runner-outdated"]),
    "unparked": ("0.15.1", unparked, ["runner-outdated"]),
    "stale-id-old": ("0.14.2", fails("No runner scale set found with identifier 3"), ["scale-set-misregistered"]),
    "stale-id-new": ("0.15.1", fails("No runner scale set found with identifier 3"), ["scale-set-misregistered"]),
    "secret-old": ("0.14.2", fails(SECRET_ERROR), ["secret-unavailable"]),
    "secret-returns": ("0.15.1", secret_returns, ["secret-unavailable"]),
    "late-id": ("0.15.1", late_id, ["secret-unavailable"]),
    "terminating-old": ("0.14.2", lambda s: terminating(s, 1), ["finalizer-stuck"]),
    "terminating-new": ("0.15.1", lambda s: terminating(s, 2), ["finalizer-stuck"]),
    "terminated-late": ("0.15.1", terminated_late, ["finalizer-stuck"]),
    "awaits-job": ("0.15.1", awaits_job, []),
    "left-behind": ("0.15.1", left_behind, ["finalizer-stuck"]),
    "no-count-yet": ("0.15.0", fails(NO_COUNT, logger=ERS), []),
    "old-crds": ("0.15.1", old_crds, ["version-mismatch"]),
    "failed-runner": ("0.15.1", lambda s: s.runner_status(600, phase="Failed"), []),
    "listener-loops": ("0.15.1", listener_loops, []),
    "quota-unknown": ("0.15.1", fails('pods "a" is forbidden: status unknown for quota: cpu'), ["pod-rejected"]),
    "newer": ("0.16.0", fails('pods "a" is forbidden: status unknown for quota: cpu'), ["pod-rejected"]),
    "upgraded": ("0.15.1", upgraded, ["listener-deadlock"]),
    "canary": ("canary", lambda s: s.declare().listener_dies(600, BAD_TOKEN), ["github-auth-failed"]),
    # Names whose last part looks like a generated suffix.
    "token-new-xxlrg": ("0.15.1", fails(SECRET_ERROR), ["secret-unavailable"]),
    "my-runner-large": ("0.15.1", fails(SECRET_ERROR, logger=ERS), ["secret-unavailable"]),
}


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("versions"))
    for name, (version, act, _) in STORIES.items():
        act(VersionedSet(scenario, name, version))
    scenario.last_until(END)
    return scenario


@pytest.fixture(scope="module")
def answer(scene):
    return scene.explain()


@pytest.fixture(scope="module")
def found(answer):
    return {finding.scale_set.removeprefix("ci/"): finding for finding in reversed(answer.findings)}


def words(finding):
    steps = (f"{step.why} {step.command} {step.warning}" for step in finding.fix)
    return " ".join([finding.summary, finding.explanation, *steps])


@pytest.mark.parametrize("name", STORIES)
def test_a_story_gets_its_own_cause_and_no_other(answer, name):
    assert confident([one for one in answer.findings if one.scale_set == f"ci/{name}"]) == STORIES[name][2]


def test_hints_and_harmless_lines(answer, found):
    hints = {name: finding.cause for name, finding in found.items() if finding.confidence == "possible"}
    assert hints == {"failed-runner": "backoff-exhausted", "listener-loops": "gitops-conflict"}
    assert [line.text for line in answer.unclaimed_errors] == []
    assert set(answer.subject.scale_sets) == {f"ci/{name}" for name in STORIES}


@pytest.mark.parametrize(
    ("name", "says", "avoids"),
    [
        ("snapshot-old", "Set flags.updateStrategy", "On ARC"),
        ("waits-for-idle", '"replicas":0.*Install a release', "updateStrategy"),
        ("token-old", "With updateStrategy eventual", "On ARC"),
        ("token-new", "delete autoscalinglistener", "updateStrategy"),
        ("canary", "On ARC before 0.15: With updateStrategy eventual", "On ARC 0"),
        ("jit-limit", "Upgrade in place to 0.15.1", "On ARC"),
        ("cooldown", r"asked for \(1m0s\)", "rollout restart|doubles"),
        ("chart-lags", "as long as GitHub asks", "rollout restart|Upgrade"),
        ("deadline-new", "githubstatus", "On ARC"),
        ("deadline-old", "egress", "only seconds"),
        ("outdated-old", "delete autoscalingrunnerset", "same tag"),
        ("parked", "new tag or digest", "delete autoscalingrunnerset|removes its listener"),
        ("stale-id-old", "delete autoscalingrunnerset", "delete autoscalinglistener"),
        ("stale-id-new", "delete autoscalinglistener", "delete autoscalingrunnerset"),
        ("secret-old", "16m 40s", "On ARC"),
        ("late-id", "delay that doubles", "16m 40s"),
        ("left-behind", "patch ephemeralrunnerset -n ci left-behind-x7k2p", "Put back|patch autoscalingrunnerset"),
        ("old-crds", "do not upgrade in place", "On ARC"),
        ("upgraded", "under updateStrategy eventual", "Set flags"),
    ],
)
def test_advice_follows_the_version(found, name, says, avoids):
    assert re.search(says, words(found[name]))
    assert not re.search(avoids, words(found[name]))


def test_a_bug_is_claimed_only_for_its_versions(found):
    claims = {name: one.known_bug.url.rpartition("/")[2] for name, one in found.items() if one.known_bug}
    assert claims == {
        "snapshot-old": "4432",
        "upgraded": "4432",
        "outdated-old": "4595",
        "jit-limit": "4699",
        "left-behind": "4706",
        "quota-unknown": "4712",
    }


def test_a_newer_arc_gets_a_note(answer):
    (note,) = answer.notes
    assert "ARC 0.16.0 is newer than this release knows" in note


@pytest.mark.parametrize(
    ("name", "ended"),
    [("unparked", 700), ("secret-returns", 700), ("check-fails", 700), ("terminated-late", 700), ("late-id", None)],
)
def test_what_ends_a_fault(found, name, ended):
    assert found[name].ended_at == (ended and at(ended))


def test_a_cooldown_repeats_its_error(found):
    assert [(line.count, "honoring" in line.text) for line in found["cooldown"].evidence] == [(1, False)]


def test_a_terminating_runner_holds_up_a_job_only_from_0_15(scene, found):
    assert (found["terminating-old"].run_ids, found["terminating-new"].run_ids) == ([], [2])
    assert confident(scene.explain(2).findings) == ["finalizer-stuck"]


def test_the_tables_of_0_15_show_no_deadlock_and_choose_the_advice(scenario):
    record = json.dumps({ARS: {"name": "build", "namespace": "ci"}, "error": BAD_TOKEN})
    paste = f"""\
$ kubectl get autoscalingrunnersets -n ci
NAME    MINIMUM RUNNERS   MAXIMUM RUNNERS   PHASE
build   1                                   Pending
$ kubectl get ephemeralrunnersets -n ci
NAME    DESIREDREPLICAS   PHASE
build   2                 Running
$ kubectl get ephemeralrunners -n ci
NAME                 GITHUB CONFIG URL         RUNNERID   PHASE     JOBREPOSITORY   AGE
build-runner-k2m9x   https://github.com/acme   7          Pending                   5m
build-runner-p4w7z   https://github.com/acme                                        5m
2026-03-02T10:00:00Z\tERROR\tReconciler error\t{record}"""
    scenario.write("paste.txt", 0, paste)
    answer = scenario.explain()
    (finding,) = answer.findings
    assert (finding.cause, answer.environment.arc_version) == ("github-auth-failed", None)
    assert "updateStrategy" not in words(finding)


def test_a_paste_may_name_the_version_in_a_chart(scenario):
    scenario.write("paste.txt", 0, f"build  ci  3  deployed  gha-runner-scale-set-0.15.1  0.15.1\n{BAD_TOKEN}")
    answer = scenario.explain()
    assert answer.environment.arc_version == "0.15.1"
    assert "updateStrategy" not in words(answer.findings[0])


@pytest.mark.parametrize(
    ("holds", "running", "text"),
    [
        (Versions(before=(0, 15, 0)), None, "On ARC before 0.15: Do it."),
        (Versions(before=(0, 15, 0)), "v0.14.1-fork.3", "Do it."),
        (Versions((0, 15, 0)), "canary", "On ARC 0.15 or later: Do it."),
        (Versions((0, 15, 0)), "0.15", "Do it."),
        (Versions((0, 15, 0), (0, 15, 1)), "0.15", "On ARC 0.15.0: Do it."),
        (Versions((0, 14, 0), (0, 15, 0)), None, "On ARC from 0.14 and before 0.15: Do it."),
        (ANY_VERSION, None, "Do it."),
    ],
)
def test_a_text_names_its_versions_unless_they_are_sure(holds, running, text):
    assert holds.qualified("Do it.", versions_named(running)) == text


def test_no_text_for_0_15_speaks_of_what_it_lacks():
    running, causes = versions_named("0.15.1"), load_causes().causes
    written = [*(one for cause in causes for one in cause.steps), *(one for row in wordings() for one in row.fix)]
    steps = [one.worded_for(running) for one in written if one.condition.versions.overlaps(running)]
    texts = [f"{step.why} {step.warning} {step.values}" for step in steps]
    texts += [f"{cause.summary} {cause.explanation_for(running)}" for cause in causes]
    assert [text for text in texts if re.search("updateStrategy|eventual\\b|16m|runner stays Running", text)] == []


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        ({"phase": "Running", "observedGeneration": 3}, ARS),
        ({"phase": "Outdated"}, ARS),
        ({"phase": "Running", "appliedActionableRevision": 2}, ERS),
        ({"phase": "Outdated", "reason": "Outdated"}, "EphemeralRunner"),
        ({"phase": "Running", "observedGeneration": 3, "qosClass": "Burstable"}, "Pod"),
        ({"observedGeneration": 3, "replicas": 1}, None),
    ],
)
def test_a_status_without_counts_keeps_its_kind(status, kind):
    assert guess_kind({"status": status}) == kind
