"""What `review` says that the waiting cost, on two made-up days whose answers are known."""

import json
from collections import Counter

import pytest

from forensics.analysis.case import open_case
from forensics.question import Question
from forensics.reviewing.reviewer import review_of
from forensics.store.location import Store
from tests.analysis.recordings import FOLDER, load, write
from tests.in_process import run
from tests.queries.scenario import DAY, SECRET_ERROR, Scenario, stamp

PULL = 'Failed to pull image "registry.example.test/ci:9": not found'
SECOND_DAY = ("--since", stamp(DAY))


def ran(scale_set, run_id, queued, waited=4, runner=0, conclusion="success", **more):
    scale_set.start_runner(queued + waited - 4, runner)
    scale_set.scenario.job(
        run_id, [scale_set.name], queued, queued + waited, scale_set.runner(runner), conclusion, **more
    )


def without_secret(scale_set, run_id, queued, seconds, runner=0, **more):
    for second in range(0, seconds, 50):
        scale_set.error(queued + second, SECRET_ERROR, runner=runner)
    ran(scale_set, run_id, queued, seconds + 4, runner, **more)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("days"))
    build, gpu, web, docs = (scenario.scale_set(name).declare() for name in ("build", "gpu", "web", "docs"))
    without_secret(build, 1, 1000, 100)
    without_secret(docs, 2, 2000, 60)
    without_secret(web, 3, DAY - 50, 100)  # it waits across midnight

    without_secret(build, 4, DAY + 1000, 200, runner=1)
    without_secret(build, 5, DAY + 9000, 300, runner=2, site="https://github.com/acme/payroll")
    ran(build, 6, DAY + 20000, runner=3, conclusion="failure", run_attempt=2)  # in a step of its own
    gpu.queue(7, DAY + 30000, conclusion="cancelled", completed=DAY + 30900)
    gpu.pod(DAY + 30000, change="ADDED")
    for second in range(0, 901, 100):
        gpu.event(DAY + 30000 + second, "Failed", PULL)
    ran(docs, 8, DAY + 40000, runner=1, conclusion="failure", completed=DAY + 40604)
    docs.pod_exits(DAY + 40600, 137, "OOMKilled", runner=1)
    docs.queue(9, 2 * DAY - 5000, status="waiting")
    # No job asks for these two, which have one name.
    unused, _ = (scenario.scale_set("spare", namespace).declare() for namespace in ("ci", "lab"))
    for second in range(2 * DAY - 300, 2 * DAY, 50):
        unused.error(second, SECRET_ERROR)
    scenario.last_until(2 * DAY)
    scenario.save()
    return scenario.store.address


def asked(command, store, *flags):
    return json.loads(run(command, "--offline", "--store", store, "--format", "json", *flags).stdout)


@pytest.fixture(scope="module")
def second_day(store):
    return asked("review", store, *SECOND_DAY)


def test_each_cause_has_its_time_its_jobs_and_its_worst_run_the_dearest_first(second_day):
    keys = ("cause", "scale_set", "seconds", "jobs", "failed_jobs", "run_id")
    assert [tuple(row[key] for key in keys) for row in second_day["lost_time"]] == [
        ("waiting-on-github-gate", "ci/docs", 5000, 1, 0, 9),
        ("image-pull-failed", "ci/gpu", 900, 1, 1, 7),
        ("secret-unavailable", "ci/build", 500, 2, 0, 5),
        ("secret-unavailable", "ci/web", 100, 1, 0, 3),
        ("oom-killed", "ci/docs", 0, 1, 1, 8),
    ]
    assert all(row["fix"] or row["if_it_returns"] for row in second_day["lost_time"])
    assert second_day["totals"]["failed_jobs"] == 2
    assert second_day["lost_time"][2]["started_at"] == stamp(DAY + 9000)


def test_the_period_before_is_as_long_and_shares_no_job(second_day):
    assert second_day["window_before"] == {"since": stamp(0), "until": stamp(DAY)}
    before = {row["scale_set"]: row["before"]["seconds"] for row in second_day["lost_time"]}
    assert before == {"ci/build": 100, "ci/web": 0, "ci/gpu": 0, "ci/docs": 0}
    assert [(row["scale_set"], row["before"]["seconds"]) for row in second_day["ceased"]] == [("ci/docs", 60)]
    assert (second_day["before"]["jobs"], second_day["totals"]["jobs"]) == (2, 7)


def test_the_changes_count_killed_work_and_leave_out_a_wait_for_approval(second_day):
    changes = [(one["cause"], one["seconds"]) for one in second_day["changes"]]
    assert changes == [("image-pull-failed", 900), ("oom-killed", 600), ("secret-unavailable", 600)]


def assert_agrees_with_stats(review, stats):
    def seconds(measure):
        sums = Counter()
        for row in (row for row in stats if row["measure"] == measure):
            sums[row["name"], row["scale_set"]] += row["total_seconds"]
        return sums

    def close(value):
        return pytest.approx(value, abs=0.1)

    totals, lost, other = review["totals"], review["lost_time"], review["other_waiting"]
    assert totals["jobs"] == sum(row["jobs"] for row in stats if row["measure"] == "wait") > 0
    assert totals["waited_seconds"] == close(seconds("wait").total())
    assert {(row["cause"], row["scale_set"]): row["seconds"] for row in lost if row["seconds"]} == close(
        seconds("cause")
    )
    everything = close(totals["waited_seconds"] + totals["gate_seconds"])
    assert sum(row["seconds"] for row in lost + other) == everything
    assert sum(stage["seconds"] for slot in review["waits"] for stage in slot["stages"]) == everything


@pytest.mark.parametrize(
    "flags",
    [(), SECOND_DAY, ("--until", stamp(DAY)), ("--scale-set", "build"), ("--repo", "acme/payroll")],
    ids=["all", "since", "until", "scale-set", "repo"],
)
def test_every_second_is_counted_once_and_agrees_with_stats(store, flags):
    assert_agrees_with_stats(asked("review", store, *flags), asked("stats", store, *flags))


def test_a_recorded_fleet_gets_its_faults_its_risk_and_its_replays_error(tmp_path):
    store = write(tmp_path / "store", load(FOLDER / "mixed")).address
    review = asked("review", store)
    assert_agrees_with_stats(review, asked("stats", store))
    injected = ["secret-unavailable", "listener-deadlock", "listener-draining", "runner-exits-early"]
    assert [row["cause"] for row in review["lost_time"]] == injected
    assert [one["cause"] for one in review["changes"]] == injected[:3]
    deadlocked = {row["scale_set"] for row in review["lost_time"] if row["cause"] == "listener-deadlock"}
    assert deadlocked <= {risk["scale_set"] for risk in review["risks"] if risk["cause"] == "listener-deadlock"}
    errors = [one["error"] for one in review["capacity"] if one["replayed"]]
    assert errors and max(errors) < 0.2


def test_a_runner_stands_for_its_scale_set_and_an_attempt_for_its_jobs(store):
    review = asked("review", store, "--runner", "build-x7k2p-runner-9qz4b", "--attempt", "1")
    assert (review["totals"]["jobs"], review["before"]) == (3, None)


def test_a_window_outside_the_data_is_empty(store):
    review = asked("review", store, "--since", stamp(9 * DAY), "--scale-set", "build")
    assert (review["window"], review["totals"]["jobs"], review["lost_time"]) == (None, 0, [])
    assert review["notes"][0].startswith(f"The window lies outside the data, which runs from {stamp(0)}")


def test_a_fault_that_has_held_up_no_job_yet_is_named(store, second_day):
    assert second_day["uncounted_faults"] == [
        {"cause": "secret-unavailable", "scale_set": "ci/spare", "still_holds": True}
    ]
    assert asked("review", store, "--until", stamp(DAY))["uncounted_faults"] == []
    assert asked("review", store, "--scale-set", "build")["uncounted_faults"] == []


def test_a_fault_is_named_in_a_paste_with_no_job_and_no_time(tmp_path):
    (paste := tmp_path / "paste.txt").write_text(f"ERROR Reconciler error {SECRET_ERROR}")
    done = run("review", "--offline", "--format", "json", "--from", paste)
    assert [one["cause"] for one in json.loads(done.stdout)["uncounted_faults"]] == ["secret-unavailable"]


def test_a_name_of_two_scale_sets_means_both_however_it_is_spelled(store):
    with open_case(Store.at(store), Question(scale_set="SPARE")) as case:
        review_of(case)
        assert case.question.scale_set == "spare"


def test_a_repository_gets_no_advice_on_scale_sets_that_it_does_not_use(store):
    review = asked("review", store, "--repo", "acme/payroll")
    assert [one["scale_set"] for one in review["capacity"]] == ["ci/build"]
    assert any("cover all of a scale set's jobs" in note for note in review["notes"])


def test_the_period_before_begins_no_earlier_than_the_data(store):
    before = asked("review", store, "--since", stamp(DAY // 2))["window_before"]
    assert before == {"since": stamp(0), "until": stamp(DAY // 2)}


def test_anonymized_it_names_no_team(store):
    for form in ("json", "html"):
        said = run("review", "--offline", "--store", store, "--anonymize", "--format", form).stdout
        assert "secret-unavailable" in said
        assert not [name for name in ("acme", "payroll", "ci/gpu", store) if name in said]


def test_a_runner_that_is_not_in_the_data_is_refused_in_one_line(store, forensics):
    done = forensics("review", "--store", store, "--runner", "nobody", code=1)
    assert done.stderr == "forensics: the data does not say whose runner nobody is; pass --scale-set instead\n"


def test_a_scale_set_that_two_clusters_have_is_not_taken_for_one_without_jobs(tmp_path, forensics):
    store = Store.at(str(tmp_path / "store"))
    for cluster in ("east", "west"):
        scenario = Scenario(tmp_path / cluster)
        scenario.scale_set().declare(metadata={"uid": cluster}).poll(10)
        scenario.save(store, cluster)
    done = forensics("review", "--store", store.address, "--scale-set", "ci/build", code=1)
    assert done.stderr == "forensics: ci/build may be east:ci/build or west:ci/build; pass one of those, or --cluster\n"
