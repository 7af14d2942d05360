from datetime import timedelta
from itertools import pairwise

import pytest

from tests.queries.scenario import DAY, SECRET_ERROR, WITHHELD, Scenario, at, confident, stamp
from tests.queries.sharing import Fleet, Stories

END = 2100
STORIES = Stories()


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    return Fleet(STORIES, tmp_path_factory.mktemp("fleet"), until=END)


def stages(job):
    return [(span.stage, round((span.until - span.since).total_seconds())) for span in job.wait]


def test_an_old_error_and_another_scale_sets_are_listed_elsewhere(scenario):
    build, docs = scenario.scale_set().declare(-4 * DAY), scenario.scale_set("docs").declare()
    build.error(-3 * DAY, SECRET_ERROR)
    build.error(-9 * DAY, "etcdserver: request timed out")
    docs.error(150, SECRET_ERROR)
    build.queue(1, 100)
    scenario.last_until(600)
    answer = scenario.explain(1)
    assert (answer.verdict, answer.findings) == ("inconclusive", [])
    assert [(one.cause, one.scale_set) for one in answer.elsewhere] == [
        ("secret-unavailable", "ci/build"),
        ("secret-unavailable", "ci/docs"),
    ]
    assert answer.next_steps


@STORIES.add
def late_secret(build, run_id):
    build.declare()
    for seconds in (101, 141, 182):
        build.error(seconds, SECRET_ERROR)
    build.run(run_id, queued=100, started=268)


def test_a_late_secret_says_from_when_to_when_and_what_was_only_retry_delay(fleet):
    (finding,) = (answer := fleet.explain(late_secret)).findings
    assert (finding.state, finding.evidence[0].count) == ("recovered", 3)
    assert "from 10:01:41 to 10:03:02 and worked at 10:04:24; the last 1m 22s may be only" in finding.summary
    assert [step.step for step in finding.fix] == ["verify", "prevent"]
    wait = answer.jobs[0].wait
    assert ("registering", 163) in stages(answer.jobs[0])
    assert all(earlier.until == later.since for earlier, later in pairwise(wait))
    assert (wait[0].since, wait[-1].until) == (at(100), at(268))


@STORIES.add
def earlier_error(build, run_id):
    build.declare().error(END - 700, SECRET_ERROR)
    build.queue(run_id, END - 100)


def test_a_secret_error_minutes_older_than_the_wait_still_counts(fleet):
    assert confident(fleet.explain(earlier_error).findings) == ["secret-unavailable"]


@STORIES.add
def brief_fault(build, run_id):
    build.declare().error(110, SECRET_ERROR)
    build.controller(140, "Removed runner from the service", runner=3)
    for seconds in range(150, 1900, 50):
        build.poll(seconds, assigned=1)
    build.run(run_id, queued=100, started=1900)


def test_a_fault_that_explains_little_of_a_long_wait_is_only_possible(fleet):
    answer = fleet.explain(brief_fault)
    assert answer.verdict == "inconclusive"
    assert [(one.cause, one.confidence) for one in answer.findings] == [("secret-unavailable", "possible")]


@STORIES.add
def slow_start(build, run_id):
    build.declare().run(run_id + 1, queued=10, runner=1)
    build.event(90, "FailedScheduling", "0/2 nodes are available", runner=2)
    build.start_runner(100, connects_after=95)
    build.take_job(196, run_id)
    build.scenario.job(run_id, [build.name], 100, 196, build.runner(), "success")


def test_a_slow_start_is_healthy_beside_another_pods_fault_and_shows_the_usual_time(fleet):
    answer = fleet.explain(slow_start)
    assert answer.verdict == "healthy"
    assert "1m 35s in the stage pod-starting (usually 3s on this scale set)" in answer.summary


@STORIES.add
def failed_step(build, run_id):
    build.declare().run(run_id, queued=10, conclusion="failure")


def test_a_users_failed_step_says_that_arc_did_its_part(fleet):
    answer = fleet.explain(failed_step)
    assert answer.verdict == "healthy"
    assert answer.summary == 'ARC did its part: the job started normally, then its own step "Run make" failed.'


def test_a_failed_job_is_not_called_healthy_without_the_clusters_side(scenario):
    scenario.job(1, ["build"], 10, 12, "build-x7k2p-runner-9qz4b", "failure")
    assert scenario.explain(1).verdict == "inconclusive"


@STORIES.add
def killed_runner(build, run_id):
    build.declare().run(run_id, queued=END - 190, conclusion="failure")
    build.pod_exits(END - 140, 137, "OOMKilled")
    build.queue(run_id + 1, END - 150)


def test_a_killed_runner_is_blamed_for_its_own_job_only(fleet):
    assert confident(fleet.explain(killed_runner).findings) == ["oom-killed"]
    waiting = fleet.explain(killed_runner, later_run=1)
    assert (len(waiting.jobs), waiting.findings) == (1, [])


@STORIES.add
def chain(build, run_id):
    build.declare().event(100, "Evicted", "The node was low on resource: memory.")
    build.says(110, "A session for this runner already exists.")
    build.controller(200, "EphemeralRunner has failed more than 5 times. Marking it as failed")
    build.queue(run_id, END - 100)


def test_a_chain_puts_its_root_first_and_names_all_that_followed(fleet):
    findings = fleet.explain(chain).findings
    assert [one.cause for one in findings] == ["pod-disrupted", "runner-registration-lost", "backoff-exhausted"]
    assert findings[0].led_to == ["backoff-exhausted", "runner-registration-lost"]


@STORIES.add
def unknown_deaths(build, _):
    build.declare()
    for runner in range(3):
        build.says(END - 20 + runner, "flux capacitor missing", runner)
        build.pod_exits(END - 19 + runner, 42, runner=runner)
    build.error(END - 10, "the moon is in the wrong phase")
    build.error(END, "the moon is in the wrong phase")


def test_pods_that_die_of_something_unknown_show_their_last_lines_codes_and_count(fleet):
    answer = fleet.explain_scale_set(unknown_deaths)
    assert answer.summary == "3 pods of ci/unknown-deaths exited early with code 42."
    assert ("flux capacitor missing", 3) in [(quote.text, quote.count) for quote in answer.findings[0].evidence]
    assert [("moon" in one.text, one.count) for one in answer.unclaimed_errors] == [(True, 2)]


@STORIES.add
def two_sets(build, run_id):
    gpu = build.scenario.scale_set("gpu").declare()
    build.declare().run(run_id, queued=10)
    gpu.queue(run_id, 10, conclusion="cancelled", completed=300, id=404)
    gpu.event(12, "FailedScheduling", "0/2 nodes are available")
    gpu.pod(310, change="DELETED")
    gpu.run(run_id, queued=400, runner=1, run_attempt=2)


def test_a_run_is_explained_job_by_job_across_scale_sets_and_attempts(fleet):
    answer = fleet.explain(two_sets)
    assert sorted((job.attempt, job.scale_set, job.causes) for job in answer.jobs) == [
        (1, "ci/gpu", ["pod-unschedulable"]),
        (1, "ci/two-sets", []),
        (2, "ci/gpu", []),
    ]
    assert answer.findings[0].job_ids == [404]
    assert fleet.explain(two_sets, attempt=2).verdict == "healthy"


@pytest.fixture(scope="module")
def namesakes(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("namesakes"))
    scenario.scale_set("build", "red").declare(githubConfigUrl="https://github.com/red")
    scenario.scale_set("build", "blue").declare(githubConfigUrl="https://github.com/blue/app")
    scenario.scale_set("arm-64").declare(runnerScaleSetName="Arm_64", runnerScaleSetLabels=["linux", "arm"])
    scenario.scale_set("all").declare(githubConfigUrl="https://ghe.acme.test/enterprises/acme")
    scenario.job(1, ["build"], 10, site="https://github.com/red/shop")
    scenario.job(2, ["BUILD"], 10, site="https://github.com/blue/app")
    scenario.job(3, ["build"], 10, site="https://github.com/blue/other")
    scenario.job(4, ["arm_64"], 10)
    scenario.job(5, ["linux", "arm"], 10)
    scenario.job(6, ["linux", "gpu"], 10)
    scenario.job(7, ["all"], 10, site="https://ghe.acme.test/any/repo")
    scenario.job(8, ["all"], 10)
    scenario.job(9, ["ubuntu-latest"], 10, 12, "GitHub Actions 1000", "success")
    scenario.last_until(300)
    return scenario


def test_a_job_belongs_to_a_scale_set_by_host_scope_and_labels(namesakes):
    served = {job.id // 100: job.scale_set for job in namesakes.explain().jobs if job.scale_set}
    assert served == {1: "red/build", 2: "blue/build", 4: "ci/arm-64", 5: "ci/arm-64", 7: "ci/all"}


def test_no_matching_scale_set_is_at_most_likely_and_says_what_to_check_on_github(namesakes):
    answer = namesakes.explain(3)
    assert [(one.cause, one.confidence) for one in answer.findings] == [("no-matching-scale-set", "likely")]
    assert "On GitHub" in answer.next_steps[0].why


def test_a_job_on_githubs_own_runners_is_named_as_such(namesakes):
    answer = namesakes.explain(9)
    assert (answer.verdict, answer.summary) == ("healthy", "The job ran on GitHub's own runners, not on ARC.")


def test_an_unknown_run_gets_the_likely_reasons_and_commands(namesakes):
    answer = namesakes.explain(404)
    assert answer.verdict == "inconclusive"
    reasons = " ".join(step.why for step in answer.next_steps)
    assert all(words in reasons for words in ("another repository", "no access", "run number"))
    assert all(step.command for step in answer.next_steps)


def test_a_queued_run_is_reached_through_its_scale_set_and_window(scenario):
    scenario.scale_set().controller(50, WITHHELD, "AutoscalingRunnerSet", running=2, pending=0)
    scenario.scale_set("docs").error(120, SECRET_ERROR)
    scenario.last_until(400)
    answer = scenario.explain(1, scale_set="build", since=at(100))
    assert confident(answer.findings) == ["listener-deadlock"]
    assert stages(answer.jobs[0]) == [("no-listener", 300)]


def test_a_started_run_is_joined_through_the_listeners_line_alone(scenario):
    build = scenario.scale_set()
    build.poll(100, assigned=1)
    build.error(101, SECRET_ERROR)
    build.start_runner(200)
    build.take_job(204, 1)
    answer = scenario.explain(1)
    assert (confident(answer.findings), answer.jobs[0].runner) == (["secret-unavailable"], build.runner())


def listener_starts_after(error, build, run_id):
    build.error(10, f"github api error: {error}", logger="AutoscalingRunnerSet")
    build.controller(200, "Created/Reused a runner scale set", "AutoscalingRunnerSet")
    build.listener(203, "Handling initial session statistics", totalAssignedJobs=1)
    build.poll(203, assigned=1)
    build.start_runner(203)
    build.take_job(207, run_id)


@STORIES.add
def after_a_known_error(build, run_id):
    listener_starts_after("API rate limit exceeded", build, run_id)


@STORIES.add
def after_an_unknown_error(build, run_id):
    listener_starts_after("unheard of", build, run_id)


def test_a_job_that_was_waiting_when_the_listener_started_is_never_called_healthy(fleet):
    assert fleet.explain(after_a_known_error).verdict == "diagnosed"
    unexplained = fleet.explain(after_an_unknown_error)
    assert (len(unexplained.jobs), unexplained.verdict) == (1, "inconclusive")


def test_a_fragment_counts_in_full_with_no_run_and_is_only_possible_with_one(scenario):
    scenario.write("paste.txt", 0, SECRET_ERROR)
    scenario.scale_set().declare().queue(1, 100)
    assert confident(scenario.explain().findings) == ["secret-unavailable"]
    assert [one.confidence for one in scenario.explain(1).findings] == ["possible"]


def test_a_crashed_controller_holds_up_every_scale_set(scenario):
    scenario.scale_set().declare().queue(1, 100)
    scenario.controller(90, "flag provided but not defined: -fast")
    scenario.last_until(300)
    (finding,) = scenario.explain(1).findings
    assert (finding.cause, finding.scale_set, finding.state) == ("controller-crashed", None, "ongoing")


def test_an_incident_shows_what_changed_and_its_known_bug_and_safe_command(scenario):
    build = scenario.scale_set().declare(maxRunners=4)
    scenario.controller(1, f'{stamp(1)}\tINFO\tstarting manager\t{{"version": "0.12.1"}}')
    build.declare(100, "MODIFIED", maxRunners=6)
    build.start_runner(20)
    build.controller(101, WITHHELD, "AutoscalingRunnerSet", running=1, pending=0)
    (finding,) = scenario.explain().findings
    assert {(one.what, one.before, one.after) for one in finding.changes} == {
        ("spec.maxRunners", "4", "6"),
        ("controller version", "0.12.1", "0.13.0"),
    }
    assert finding.known_bug.url.endswith("/4432")
    patch = (
        """kubectl patch ephemeralrunnerset -n ci build-x7k2p --type merge -p '{"spec":{"replicas":0,"patchID":0}}'"""
    )
    assert finding.fix[0].command == patch


@STORIES.add
def hostile_name(build, _):
    build.error(END, 'failed to get kubernetes secret: "ci/a;touch $(b)"')


def test_a_hostile_name_is_quoted_in_a_command(fleet):
    step = fleet.explain_scale_set(hostile_name).findings[0].fix[0]
    assert step.command == "kubectl get secret -n ci 'a;touch $(b)'"


def test_legacy_mode_is_named(scenario):
    scenario.write("old.log", 0, f"{stamp(0)}\tINFO\trunnerdeployment\tCreated runnerreplicaset\t{{}}")
    answer = scenario.explain()
    assert answer.verdict == "inconclusive"
    assert any("legacy mode" in note for note in answer.notes)


def test_namesakes_in_two_clusters_keep_their_own_faults(tmp_path):
    east, west = Scenario(tmp_path / "east"), Scenario(tmp_path / "west")
    east.scale_set().declare().error(20, SECRET_ERROR)
    west.scale_set().declare().run(1, queued=25)
    east.save(cluster="east")
    west.save(east.store, cluster="west")
    assert [(one.scale_set, one.state) for one in east.explain().findings] == [("east:ci/build", "ongoing")]
    assert [one.scale_set for one in east.explain(cluster="east").findings] == ["ci/build"]
    assert east.explain(1).verdict == "healthy"


SILENCES = {600: "confirmed", 7200: "likely", 3 * DAY: "possible"}


@pytest.fixture(scope="module")
def silent(tmp_path_factory):
    """A run is queued after each silence, and has its length as its ID."""
    scenario = Scenario(tmp_path_factory.mktemp("silent"))
    for silence in SILENCES:
        build = scenario.scale_set(f"after-{silence}s").declare()
        build.start_runner(0)
        build.controller(20, WITHHELD, "AutoscalingRunnerSet", running=1, pending=0)
        build.queue(silence, queued=silence)
    return scenario


@pytest.mark.parametrize(("silence", "expected"), SILENCES.items())
def test_unwatched_silence_weakens_a_lasting_fault(silent, silence, expected):
    answer = silent.explain(silence, until=at(silence) + timedelta(minutes=5))
    assert [one.confidence for one in answer.findings] == [expected]
    assert answer.gaps


@STORIES.add
def later_job(build, run_id):
    build.poll(100, assigned=1)
    build.controller(100, "Creating ephemeral runner JIT config")
    build.error(101, SECRET_ERROR)
    for seconds in range(150, 750, 50):
        build.poll(seconds, assigned=1 + (seconds == 700))
    build.start_runner(740)
    build.take_job(745, run_id)


def test_without_github_a_later_job_does_not_hide_an_earlier_ones_wait(fleet):
    assert confident(fleet.explain(later_job).findings) == ["secret-unavailable"]


@STORIES.add
def failed_clean_up(build, run_id):
    build.declare(maxRunners=2)
    build.error(END - 560, "actions error: StatusCode 503", "Failed to clean up runner from service")
    for seconds in range(END - 550, END + 1, 50):
        build.poll(seconds, assigned=3, limit=2)
    build.queue(run_id, END - 550)


def test_an_error_in_cleaning_up_does_not_hide_a_full_scale_set(fleet):
    assert confident(fleet.explain(failed_clean_up).findings) == ["max-runners-reached"]


@STORIES.add
def own_pod(build, run_id):
    queued = END - 280
    build.declare()
    build.controller(-3 * DAY, "EphemeralRunner has failed more than 5 times. Marking it as failed", runner=1)
    build.pod(queued - 20, change="ADDED", runner=2)
    build.pod_exits(queued - 10, 1, runner=2)
    build.queue(run_id, queued)
    build.pod(queued + 1, change="ADDED")
    build.event(queued + 2, "FailedScheduling", "0/2 nodes are available")


def test_a_queued_job_with_a_pod_of_its_own_is_not_held_by_other_runners(fleet):
    assert confident(fleet.explain(own_pod).findings) == ["pod-unschedulable"]


def test_a_stale_answer_is_not_blamed_on_a_fault_of_days_later(scenario):
    build = scenario.scale_set().declare()
    build.queue(1, 100)
    build.error(2 * DAY, SECRET_ERROR)
    scenario.last_until(2 * DAY + 100)
    assert scenario.explain(1).verdict == "inconclusive"


def pod_is_deleted(build, run_id, job_completed):
    build.declare().run(run_id, queued=10, conclusion="failure", completed=job_completed)
    build.pod(300, {"running": {}}, metadata={"deletionTimestamp": stamp(300)})
    build.pod_exits(330, 137)


@STORIES.add
def deleted_in_mid_job(build, run_id):
    pod_is_deleted(build, run_id, job_completed=900)


@STORIES.add
def deleted_afterwards(build, run_id):
    pod_is_deleted(build, run_id, job_completed=200)


def test_a_pod_deleted_in_mid_job_is_to_blame_and_one_deleted_afterwards_is_not(fleet):
    assert confident(fleet.explain(deleted_in_mid_job).findings) == ["pod-disrupted"]
    assert confident(fleet.explain(deleted_afterwards).findings) == []


def test_two_runners_plain_logs_keep_the_lines_that_they_share(scenario):
    for number in range(2):
        prefix = "[RUNNER 2026-03-02 10:00:00Z INFO Listener]"
        scenario.write(f"{number}.log", 0, f'{prefix} "AgentName": "{scenario.scale_set().runner(number)}",')
        scenario.write(f"{number}.log", 0, "Must not run interactively with sudo")
    assert scenario.explain().findings[0].evidence[0].count == 2


def test_scale_sets_are_told_apart_by_their_runners_names_alone(scenario):
    unsuffixed = scenario.scale_set("linux-x86v2")
    unsuffixed.runner_set = unsuffixed.name
    unsuffixed.controller(1, "Created/Reused a runner scale set", "AutoscalingRunnerSet")
    others = [scenario.scale_set("my-runner-set"), scenario.scale_set("build", "red")]
    for scale_set in (unsuffixed, *others):
        scale_set.error(10, SECRET_ERROR)
    scenario.scale_set("build", "blue").run(1, queued=20)
    assert {(one.scale_set, one.state) for one in scenario.explain().findings} == {
        (name, "ongoing") for name in ("ci/linux-x86v2", "ci/my-runner-set", "red/build")
    }


def test_a_mistyped_scale_set_is_not_given_the_fleets_verdict(namesakes):
    answer = namesakes.explain(scale_set="biuld")
    assert (answer.summary, answer.subject.scale_sets) == ("The data shows no known fault for biuld.", ["biuld"])
    assert "blue/build" in answer.next_steps[0].why


def test_a_cluster_that_was_last_seen_days_before_does_not_prove_a_mistyped_label(scenario):
    scenario.scale_set().declare()
    scenario.last_until(600)
    scenario.job(1, ["biuld"], 300, conclusion="cancelled", completed=600)
    scenario.job(2, ["biuld"], 5 * DAY, conclusion="cancelled", completed=5 * DAY + 300)
    found = [(one.cause, one.confidence) for run_id in (1, 2) for one in scenario.explain(run_id).findings]
    assert found == [("no-matching-scale-set", "likely"), ("no-matching-scale-set", "possible")]
