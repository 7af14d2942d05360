"""Jobs that meet several faults, a gate, a re-run or another clock, and where their chains stop, all in one store."""

from datetime import timedelta

import polars as pl
import pytest

from forensics.analysis.database import query
from forensics.intake import Intake
from forensics.render.folding import job_groups
from tests import in_process
from tests.queries.scenario import SECRET_ERROR, Scenario, at, confident, stamp

END = 1500
PULL = 'Failed to pull image "ghcr.io/acme/runner:9": not found'
ODD = "FailedSomehow", "The widget driver is thinking it over"


def polls(s, since, until, assigned=0, limit=10):
    for seconds in range(since, until, 50):
        s.poll(seconds, assigned, limit)


def pod_is_placed(s, seconds, runner=0):
    s.controller(seconds, "Created ephemeral runner pod", runner=runner)
    s.event(seconds + 1, "Scheduled", "Successfully assigned it to node-1", runner, severity="Normal")


def cannot_pull(s, since, until, runner=0):
    pod_is_placed(s, since, runner)
    for seconds in range(since + 5, until, 60):
        s.event(seconds, "Failed", PULL, runner)


def runs(s, run_id, queued, offered, runner=0, start=4, clock=0, **more):
    """A job that runs for 20 s. GitHub's clock is `clock` seconds behind the cluster's."""
    started = offered + start
    s.poll(offered, 1)
    pod_is_placed(s, offered, runner)
    s.event(started - 2, "Started", "Started container runner", runner, severity="Normal")
    s.says(started - 1, f"{at(started - 1)}Z: Listening for Jobs", runner)
    s.says(started, f"{at(started)}Z: Running job: compile", runner)
    s.take_job(started, run_id, runner)
    s.controller(started + 20, "Finalizing ephemeral runner", runner=runner)
    times = {"completed": started + 20 - clock} | more
    s.scenario.job(run_id, [s.name], queued - clock, started - clock, s.runner(runner), "success", **times)


def unforeseen(s, run_id):
    for number in (1, 2, 3):
        runs(s, run_id + 100 * number, 100 * number, 100 * number, runner=number, start=13)
    polls(s, 330, 900)
    polls(s, 900, END, assigned=1)
    pod_is_placed(s, 900)
    s.event(905, *ODD)
    s.queue(run_id, 900)


def unrecorded_runner(s, run_id):
    polls(s, 900, END, assigned=1)
    pod_is_placed(s, 900)
    s.event(903, "Started", "Started container runner", severity="Normal")
    s.queue(run_id, 900)


def in_a_gap(s, run_id):
    polls(s, 0, 900)
    s.queue(run_id, 1000)


def approved(s, run_id):
    polls(s, 0, 300)
    polls(s, 300, 700, assigned=1)
    cannot_pull(s, 300, 700, runner=1)
    polls(s, 700, 1200)
    runs(s, run_id, 10, 1200)
    polls(s, 1230, END)


def awaits_approval(s, run_id):
    polls(s, 300, END, assigned=1)
    cannot_pull(s, 300, END)
    s.queue(run_id, 400, status="waiting")


def approved_into_a_fault(s, run_id):
    polls(s, 0, 1200)
    polls(s, 1200, END, assigned=1)
    cannot_pull(s, 1200, END)
    s.queue(run_id, 10)


def never_offered(s, run_id):
    """Another job comes and goes, and a spare runner fails all the while."""
    polls(s, 0, 600)
    runs(s, run_id + 100, 600, 600, runner=1)
    polls(s, 630, END)
    cannot_pull(s, 5, END)
    s.queue(run_id, 10)


def overtaken(s, run_id):
    """The one job that the listener hears of is a later one."""
    polls(s, 0, 1200)
    polls(s, 1200, END, assigned=1)
    cannot_pull(s, 1200, END)
    s.queue(run_id, 10)
    s.queue(run_id + 100, 1199)


def approved_before_another(s, run_id):
    polls(s, 0, 1000)
    polls(s, 1000, 1200, assigned=1)
    polls(s, 1200, END, assigned=2)
    cannot_pull(s, 1000, END)
    s.queue(run_id, 10)
    s.queue(run_id + 100, 1199)


def soon_cancelled_unoffered(s, run_id):
    polls(s, 0, END)
    cannot_pull(s, 5, END)
    s.queue(run_id, 10, conclusion="cancelled", completed=205, steps=[])


def approved_and_cancelled_on_a_later_clock(s, run_id):
    polls(s, 0, 300)
    polls(s, 300, 1000, assigned=1)
    cannot_pull(s, 300, 1000)
    s.controller(1000, "Finalizing ephemeral runner")
    polls(s, 1000, END)
    s.queue(run_id, 40, conclusion="cancelled", completed=1030, steps=[])


def cancelled_unoffered(s, run_id):
    polls(s, 0, END)
    s.queue(run_id, 10, conclusion="cancelled", completed=900, steps=[])


def cancelled_at_once(s, run_id):
    polls(s, 300, END, assigned=1)
    cannot_pull(s, 300, END)
    s.queue(run_id, 900, conclusion="cancelled", completed=902, steps=[])


def cancelled_on_a_later_clock(s, run_id):
    polls(s, 300, 700, assigned=1)
    cannot_pull(s, 300, 700)
    s.controller(700, "Finalizing ephemeral runner")
    polls(s, 700, END)
    s.queue(run_id, 360, conclusion="cancelled", completed=760, steps=[])


def slow_pull_named_by_github(s, run_id):
    """The listener is silent on the job's start, so only GitHub says when the runner began to work."""
    polls(s, 300, 1000, assigned=1)
    pod_is_placed(s, 300)
    s.event(995, "Started", "Started container runner", severity="Normal")
    s.controller(1020, "Finalizing ephemeral runner")
    polls(s, 1020, END)
    s.scenario.job(run_id, [s.name], 300, 1000, s.runner(), "cancelled", completed=1020)
    s.queue(run_id + 100, 400, conclusion="cancelled", completed=900, steps=[])


def on_a_static_runner(s, run_id):
    s.scenario.job(run_id, ["big-iron"], 300, 900, "vm-7", "success")


def listener_was_away(s, run_id):
    s.listener_dies(
        100, 'could not patch ephemeral runner set, error: ephemeralrunnersets.actions.github.com "old" not found'
    )
    s.listener_dies(
        500, 'could not patch ephemeral runner set, error: ephemeralrunnersets.actions.github.com "old" not found'
    )
    s.poll(700)
    runs(s, run_id, 150, 750)
    polls(s, 780, END)


def secret_then_image(s, run_id):
    polls(s, 0, END, assigned=1)
    for seconds in range(2, 1300, 100):
        s.error(seconds, SECRET_ERROR)
    s.controller(1380, "Created ephemeral runner JIT config")
    cannot_pull(s, 1380, END)
    s.queue(run_id, 0)


def crash_then_image(s, run_id):
    polls(s, 1000, END, assigned=2)
    pod_is_placed(s, 1000, runner=1)
    for seconds in (1010, 1100, 1250):
        s.controller(seconds, "Ephemeral runner container failed", runner=1, exitCode=2)
    s.declare(
        1290, "MODIFIED", template={"spec": {"containers": [{"name": "runner", "image": "ghcr.io/acme/runner:9"}]}}
    )
    s.controller(1295, "Finalizing ephemeral runner", runner=1)
    cannot_pull(s, 1300, END)
    s.queue(run_id, 1320)


def slots_cannot_start(s, run_id):
    polls(s, 900, END, assigned=5, limit=2)
    for runner in (0, 1):
        pod_is_placed(s, 900, runner)
    s.queue(run_id, 900)


def slots_work(s, run_id):
    polls(s, 900, END, assigned=5, limit=2)
    for runner in (0, 1):
        s.start_runner(900, runner)
        s.take_job(905, run_id + 100, runner)
    s.queue(run_id, 901)


def half_the_slots_are_stuck(s, run_id):
    polls(s, 300, END, assigned=5, limit=2)
    s.start_runner(300)
    s.take_job(305, run_id + 100)
    pod_is_placed(s, 300, runner=1)
    s.queue(run_id, 900)


def uninstalled(s, run_id):
    s.declare(200, "DELETED")
    s.declare(600, metadata={"uid": "again", "creationTimestamp": stamp(600)})
    runs(s, run_id, 300, 605)
    polls(s, 630, END)


def re_run(s, run_id):
    runs(s, run_id, 100, 100)
    s.scenario.job(run_id, [s.name], 500, 104, s.runner(), "success", completed=124, run_attempt=2)
    runs(s, run_id, 500, 500, runner=1, run_attempt=2, name="test")
    polls(s, 530, END)


def clock_ahead(s, run_id):
    """By GitHub's clock, this job's wait was over before the fault that held it began."""
    polls(s, 600, 700, assigned=1)
    for seconds in (601, 640):
        s.error(seconds, SECRET_ERROR)
    s.controller(700, "Created ephemeral runner JIT config")
    runs(s, run_id, 600, 700, clock=180)
    polls(s, 730, END)


def clock_behind(s, run_id):
    """By GitHub's clock, this job was waiting during a fault that began after it had ended."""
    runs(s, run_id, 600, 600, start=30, clock=-120)
    polls(s, 700, END, assigned=1)
    s.error(701, SECRET_ERROR, runner=1)


def crashes_on_a_clock_ahead(s, run_id):
    """By GitHub's clock, the runner had its job before its pods died."""
    polls(s, 600, 700, assigned=1)
    pod_is_placed(s, 600)
    for seconds in (605, 620, 660):
        s.controller(seconds, "Ephemeral runner container failed", exitCode=2)
    runs(s, run_id, 600, 700, clock=120)
    polls(s, 730, END)


def unknown_to_github(s, run_id):
    s.poll(200, 1)
    s.start_runner(200, 1, connects_after=8)
    s.take_job(210, run_id, 1)
    s.controller(230, "Finalizing ephemeral runner", runner=1)
    s.poll(231)
    runs(s, run_id + 100, 250, 250)
    polls(s, 280, END)


STORIES = [
    *(unforeseen, unrecorded_runner, in_a_gap, approved, awaits_approval, listener_was_away, secret_then_image),
    *(crash_then_image, slots_cannot_start, slots_work, uninstalled, re_run, clock_ahead, clock_behind),
    *(unknown_to_github, approved_into_a_fault, never_offered, cancelled_unoffered, cancelled_at_once),
    *(cancelled_on_a_later_clock, slow_pull_named_by_github, on_a_static_runner, half_the_slots_are_stuck),
    *(crashes_on_a_clock_ahead, overtaken, approved_before_another, soon_cancelled_unoffered),
    approved_and_cancelled_on_a_later_clock,
]


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("fleet"))
    for run_id, story in enumerate(STORIES, start=1):
        story(scenario.scale_set(story.__name__.replace("_", "-")).declare(), run_id)
    scenario.last_until(END)
    scenario.save()
    pod = "in-a-gap-2c7d9f46-listener"
    hole = {"source": f"arc/{pod}/listener", "kind": "logs", "namespace": "arc", "pod": pod, "gap": True}
    with Intake(scenario.store) as intake:
        intake.add("coverage", pl.DataFrame([hole | {"since": at(860), "until": at(END), "reason": "log rotated"}]))
    return scenario


@pytest.fixture
def explain(fleet):
    return lambda story, **question: fleet.explain(STORIES.index(story) + 1, **question)


def test_a_fault_that_no_rule_knows_gets_a_place_an_owner_and_a_usual_time(explain):
    answer = explain(unforeseen)
    link = answer.broken_link
    assert answer.verdict == "inconclusive"
    assert answer.jobs[0].broken_link == link
    assert (link.held, link.next, link.owner, link.seen) == ("scheduled", "started", "kubelet", True)
    assert (link.since, link.until, link.usual_seconds, link.overdue_since) == (at(901), None, 10, at(921))
    assert link.summary in answer.summary
    assert answer.next_steps[0].command.startswith("kubectl get events -n ci ")
    assert ODD[1] in answer.unclaimed_errors[0].text


@pytest.mark.parametrize(
    ("story", "link", "reason"),
    [(unrecorded_runner, "connected", "the runner's log is not in the data"), (in_a_gap, "offered", "(log rotated)")],
)
def test_what_was_not_recorded_is_not_said_to_be_missing(explain, story, link, reason):
    found = explain(story).broken_link
    assert (found.next, found.seen) == (link, False)
    assert found.summary.startswith("We could not see")
    assert reason in found.summary


def test_time_behind_an_approval_is_no_wait_for_a_runner_and_no_fault_of_the_cluster(fleet, explain):
    answer = explain(approved)
    assert "image-pull-failed" not in [finding.cause for finding in answer.findings]
    assert confident(answer.findings) == []
    assert (answer.broken_link.next, answer.broken_link.owner) == ("offered", "github")
    assert job_groups(answer.jobs)[0].waited == "waited 4s, after 19m 50s at GitHub's gate"
    waits = query(fleet.store, "SELECT wait_seconds, gate_seconds FROM job_waits WHERE scale_set = 'ci/approved'")
    assert waits.rows == [(4, 1190)]


def test_a_job_at_its_gate_has_no_other_cause(explain):
    answer = explain(awaits_approval)
    assert [finding.cause for finding in answer.findings] == ["waiting-on-github-gate"]
    assert job_groups(answer.jobs)[0].waited == "spent 18m 20s at GitHub's gate"


@pytest.mark.parametrize(
    ("story", "causes", "owner"),
    [
        (approved_into_a_fault, ["image-pull-failed"], "kubelet"),
        (never_offered, ["job-not-assigned"], "github"),
        (overtaken, ["job-not-assigned"], "github"),
        (approved_before_another, ["image-pull-failed"], "kubelet"),
        (soon_cancelled_unoffered, [], "github"),
        (approved_and_cancelled_on_a_later_clock, ["image-pull-failed"], "kubelet"),
        (cancelled_unoffered, [], "github"),
        (cancelled_at_once, [], None),
        (cancelled_on_a_later_clock, ["image-pull-failed"], "kubelet"),
        (half_the_slots_are_stuck, [], "kubelet"),
        (crashes_on_a_clock_ahead, ["runner-exits-early"], "runner"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_only_what_held_the_job_is_blamed(explain, story, causes, owner):
    answer = explain(story)
    assert confident(answer.findings) == causes
    assert (answer.broken_link and answer.broken_link.owner) == owner


def test_a_gate_is_inferred_once_the_job_is_offered_though_it_has_not_started(explain):
    assert job_groups(explain(approved_into_a_fault).jobs)[0].waited == "waited 5m 0s, after 19m 50s at GitHub's gate"


def test_a_runner_is_not_busy_before_github_starts_its_job(fleet):
    assert fleet.explain(STORIES.index(slow_pull_named_by_github) + 101).broken_link.owner == "kubelet"


def test_a_job_that_ran_elsewhere_did_not_lack_a_scale_set(explain):
    link = explain(on_a_static_runner).broken_link
    assert (link.owner, link.seen) == (None, False)


def test_one_empty_poll_after_an_outage_does_not_excuse_it(explain):
    assert confident(explain(listener_was_away).findings) == ["listener-stale-runner-set"]


def test_a_repaired_fault_gives_way_to_the_one_that_holds_the_job_now(explain):
    answer = explain(secret_then_image)
    assert confident(answer.findings) == answer.jobs[0].causes == ["image-pull-failed", "secret-unavailable"]
    assert answer.summary.startswith("First, at 10:00:02: The GitHub config secret")
    assert f"(until 10:23:00). Then, at 10:23:05: {answer.findings[0].summary}" in answer.summary
    assert answer.broken_link.owner == "kubelet"


def test_a_crash_loop_ends_with_the_change_that_brought_the_next_fault(explain):
    answer = explain(crash_then_image)
    assert confident(answer.findings) == ["image-pull-failed"]
    earlier = [one for one in answer.elsewhere if one.scale_set == "ci/crash-then-image"]
    assert [(one.cause, one.state) for one in earlier] == [("runner-exits-early", "recovered")]


def test_the_limit_is_a_cause_only_when_the_slots_do_work(explain):
    stuck, working = explain(slots_cannot_start), explain(slots_work)
    assert (stuck.findings, stuck.broken_link.owner) == ([], "kubelet")
    assert (confident(working.findings), working.broken_link.next) == (["max-runners-reached"], "scaled")


def test_a_scale_set_that_was_away_is_the_cause_though_it_is_back(explain):
    answer = explain(uninstalled)
    (finding,) = answer.findings
    assert answer.next_steps == []
    assert (finding.cause, finding.confidence, finding.state) == ("no-matching-scale-set", "likely", "recovered")
    assert (finding.started_at, finding.ended_at) == (at(300), at(600))


def test_a_listener_without_a_log_is_not_said_to_stay_down(scenario):
    s = scenario.scale_set().declare()
    labels = s.labels | {"app.kubernetes.io/component": "runner-scale-set-listener"}
    died = {"terminated": {"exitCode": 1, "reason": "Error", "finishedAt": stamp(100)}}
    for seconds, state in ((100, died), (110, {"running": {"startedAt": stamp(110)}})):
        metadata = {"name": "build-2c7d9f46-listener", "namespace": "arc", "labels": labels, "uid": f"pod-{seconds}"}
        status = {"containerStatuses": [{"name": "listener", "state": state}]}
        scenario.watched(seconds, "Pod", metadata, spec={}, status=status)
    s.queue(1, 600)
    scenario.last_until(END)
    assert not scenario.explain(1).broken_link.seen


def test_a_job_that_a_re_run_carried_over_counts_once(fleet, explain):
    assert [(job.name, job.attempt) for job in explain(re_run).jobs] == [("compile", 1), ("test", 2)]
    second = explain(re_run, attempt=2)
    assert second.verdict == "healthy"
    assert {job.name: bool(job.wait) for job in second.jobs} == {"compile": False, "test": True}
    assert query(fleet.store, "SELECT count(*) FROM job_waits WHERE scale_set = 'ci/re-run'").rows == [(2,)]


@pytest.mark.parametrize(
    ("story", "causes", "note", "seconds"),
    [(clock_ahead, ["secret-unavailable"], "3m 0s ahead of", 104), (clock_behind, [], "2m 0s behind", 30)],
)
def test_a_job_is_measured_on_the_clock_that_dates_the_faults(explain, story, causes, note, seconds):
    answer = explain(story)
    assert confident(answer.findings) == causes
    assert any(note in one for one in answer.notes)
    lengths = [span.until - span.since for span in answer.jobs[0].wait]
    assert min(lengths) > timedelta(0)
    assert sum(lengths, timedelta()) == timedelta(seconds=seconds)


def test_a_wait_that_only_the_cluster_saw_is_a_lower_bound_everywhere(fleet, explain):
    answer = explain(unknown_to_github)
    assert answer.jobs[0].at_least
    assert job_groups(answer.jobs)[0].waited == "waited at least 10s"
    chosen = ["--store", fleet.store.address, "--scale-set", "ci/unknown-to-github"]
    rows = [" ".join(line.split()) for line in in_process.run("stats", *chosen).stdout.splitlines()]
    assert "ci/unknown-to-github 1 4s 4s 4s 4s 4s" in rows
    assert "ci/unknown-to-github, at least 1 10s 10s 10s 10s 10s" in rows
    assert in_process.run("runs", *chosen).stdout.count("at least") == 1
