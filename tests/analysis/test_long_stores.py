"""What spans many periods."""

import shutil

import pyarrow.parquet as pq
import pytest

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.analysis.digests import periods
from forensics.question import Question
from forensics.store.location import Store
from tests.queries.scenario import DAY, SECRET_ERROR, WITHHELD, Scenario, at, stamp

HOUR = 3600


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("week"))
    build, docs, web, loop, long = (scenario.scale_set(name) for name in ("build", "docs", "web", "loop", "long"))
    for scale_set in (build, docs, web, loop, long):
        scale_set.declare(-4 * DAY)
    docs.error(-3 * DAY, SECRET_ERROR)
    docs.runner_status(-3 * DAY + 100, runnerId=1)
    docs.runner_status(-3 * DAY + 104, runnerId=1, workflowRunId=9)
    web.controller(-2 * DAY, WITHHELD, "AutoscalingRunnerSet", running=2, pending=0)
    web.queue(2, 100)
    for number in range(4):
        loop.pod(-DAY + 20 * number, runner=number, change="ADDED")
        loop.pod_exits(-DAY + 20 * number + 2, 0, "Completed", runner=number)
    long.run(3, queued=-5 * HOUR, completed=HOUR)
    long.says(-4 * HOUR, "##[error]write /tmp/cache: no space left on device")
    build.error(101, SECRET_ERROR)
    build.run(1, queued=100, started=200)
    later_changes(scenario)
    scenario.last_until(3 * HOUR)
    scenario.save()
    return scenario


def later_changes(scenario):
    full, moved, silent, going = (scenario.scale_set(name) for name in ("full", "moved", "silent", "going"))
    full.declare(-4 * DAY, maxRunners=1)
    for runner, (queued, started) in enumerate([(0, 5), (20, 610)]):
        full.start_runner(started - 5, runner)
        full.take_job(started, 10 + runner, runner)
        scenario.job(10 + runner, ["full"], queued, started, full.runner(runner), "success", completed=started + 595)
    full.says(600, f"{at(600)}Z: Job compile completed with result: Succeeded")
    full.declare(HOUR, "MODIFIED", maxRunners=10)

    moved.declare(-4 * DAY)
    moved.error(10, SECRET_ERROR)
    scenario.job(12, ["moved"], 0, conclusion="cancelled", completed=500)
    moved.declare(HOUR, "MODIFIED", githubConfigUrl="https://github.com/others")

    scenario.job(13, ["late"], 0, conclusion="cancelled", completed=500)
    scenario.scale_set("late").declare(HOUR, metadata={"creationTimestamp": stamp(HOUR)})

    silent.start_runner(-DAY)
    silent.take_job(-DAY + 5, 14)
    silent.pod_exits(0, 137, "OOMKilled")

    for seconds in (-3 * DAY, -3 * DAY + 1000, 0, 1000):
        going.controller(seconds, "Waiting for ephemeral runner sets to be deleted", "AutoscalingRunnerSet")


def told(findings):
    return [(one.cause, one.scale_set, one.state) for one in findings]


def test_a_fault_that_began_days_ago_and_still_holds_is_found(week, hourly):
    answer = week.explain(2)
    assert told(answer.findings) == [("listener-deadlock", "ci/web", "ongoing")]
    assert answer.findings[0].started_at == at(-2 * DAY)


def test_elsewhere_has_the_weeks_silent_and_recovered_faults(week, hourly):
    answer = week.explain(1)
    assert told(answer.findings) == [("secret-unavailable", "ci/build", "recovered")]
    assert {("secret-unavailable", "ci/docs", "recovered"), ("runner-exits-early", "ci/loop", "unknown")} <= set(
        told(answer.elsewhere)
    )


def test_a_job_that_succeeds_hours_later_survived_what_it_printed(week, hourly):
    assert week.explain(3).verdict == "healthy"
    assert "disk-full" not in [one.cause for one in week.explain().findings]


@pytest.mark.parametrize(
    ("run", "causes"), [(11, ["max-runners-reached"]), (12, ["secret-unavailable"]), (13, ["no-matching-scale-set"])]
)
def test_a_job_is_judged_by_the_scale_sets_of_its_own_time(week, hourly, run, causes):
    assert [one.cause for one in week.explain(run).findings] == causes


def test_a_scale_set_that_was_made_before_its_cluster_was_watched_may_have_replaced_another(tmp_path):
    east, west = Scenario(tmp_path / "east"), Scenario(tmp_path / "west")
    east.scale_set("build-a").declare(-DAY)
    east.save(cluster="east")
    west.scale_set("build-b").declare(2 * HOUR, metadata={"creationTimestamp": stamp(HOUR)})
    west.job(1, ["build-b"], 0, conclusion="cancelled", completed=500)
    west.save(east.store, "west")
    assert east.explain(1).findings == []


def test_the_listeners_limit_outranks_an_older_spec(tmp_path):
    scenario = Scenario(tmp_path)
    build = scenario.scale_set().declare(-DAY, maxRunners=1)
    build.poll(-5, assigned=1, limit=10)
    for runner, (queued, started) in enumerate([(0, 5), (20, 105)]):
        build.start_runner(started - 5, runner)
        build.take_job(started, runner + 1, runner)
        scenario.job(runner + 1, ["build"], queued, started, build.runner(runner), "success", completed=600)
    assert "max-runners-reached" not in [one.cause for one in scenario.explain(2).findings]


def test_a_deletion_that_ended_does_not_make_the_next_one_old(tmp_path, hourly):
    scenario = Scenario(tmp_path)
    ended, lasting = scenario.scale_set("ended"), scenario.scale_set("lasting")
    for build in (ended, lasting):
        for seconds in (0, 2 * HOUR):
            build.controller(seconds, "Waiting for ephemeral runner sets to be deleted", "AutoscalingRunnerSet")
        build.controller(HOUR, "Creating a new AutoscalingListener resource", "AutoscalingRunnerSet")
    ended.controller(5, "Deleted the runner scale set from Actions service", "AutoscalingRunnerSet")
    assert {one.scale_set for one in scenario.explain().findings if one.cause == "finalizer-stuck"} == {"ci/lasting"}


def test_a_job_that_is_silent_for_a_day_is_one_job(week, hourly):
    answer = week.explain(14)
    assert [job.causes for job in answer.jobs] == [["oom-killed"]]


def test_a_scale_set_that_two_clusters_only_log_has_one_name_throughout(tmp_path, hourly):
    east, west = Scenario(tmp_path / "east"), Scenario(tmp_path / "west")
    build = east.scale_set()
    build.controller(0, WITHHELD, "AutoscalingRunnerSet", running=2, pending=0)
    build.run(1, queued=100, started=4 * HOUR, runner=1)
    east.save(cluster="east")
    west.scale_set().run(2, 3 * HOUR)
    west.save(east.store, "west")
    assert told(east.explain(1).findings)[0] == ("listener-deadlock", "east:ci/build", "recovered")


def test_a_run_that_left_no_trace_has_only_the_last_period_digested_again(week, hourly):
    week.explain()
    before = set(week.folder.glob("store/cache/digest-*"))
    assert told(week.explain(78, scale_set="web").findings) == [("listener-deadlock", "ci/web", "ongoing")]
    assert len(set(week.folder.glob("store/cache/digest-*")) - before) == 1


def test_the_users_word_for_a_run_that_left_no_trace_holds_across_periods(week, hourly):
    answer = week.explain(77, scale_set="web", since=at(0))
    assert told(answer.findings) == [("listener-deadlock", "ci/web", "ongoing")]
    assert week.explain(77).jobs == []


def test_every_view_and_the_story_are_the_same_however_the_store_is_cut(week, monkeypatch, tmp_path):
    def said(store, most_shared_rows):
        monkeypatch.setattr(periods, "MOST_SHARED_ROWS", most_shared_rows)
        columns = {
            "lines": "time, component, scale_set, runner, source, line",
            "signals": "time, signal, scale_set, runner, source, line",
            "scale_sets": "scale_set, config_url, min_runners, max_runners",
            **dict.fromkeys(("runner_attempts", "job_waits", "wait_spans", "incidents"), "*"),
        }
        views = [query(store, f"SELECT {names} FROM {view} ORDER BY ALL").rows for view, names in columns.items()]
        with open_case(store, Question(run_id=2)) as case:
            return [*views, case.story(every_line=True, limit=1000)]

    shutil.copytree(week.store.root, tmp_path / "whole", ignore=shutil.ignore_patterns("cache"))
    whole = said(Store.at(str(tmp_path / "whole")), 10**9)
    assert all(whole)
    assert said(week.store, 0) == whole
    assert len(list(tmp_path.glob("whole/cache/digest-*"))) == 1 < len(list(week.folder.glob("store/cache/digest-*")))


def test_a_rule_that_returns_only_the_required_columns_finds_lines_of_any_period(hourly, tmp_path):
    scenario = Scenario(tmp_path)
    build = scenario.scale_set()
    build.run(3, queued=0, completed=HOUR)
    build.says(HOUR, "##[error]write /tmp/cache: no space left on device")
    scenario.last_until(3 * HOUR)
    rules = {
        "whole-line": "text FROM lines WHERE contains(text, '/tmp/cache')",
        "own-words": "'full: ' || text AS text FROM logs WHERE contains(text, '/tmp/cache')",
        "job": "name AS text FROM jobs WHERE run_id = 3",
    }
    for name, rest in rules.items():
        (tmp_path / f"{name}.sql").write_text(f"/*\ntitle = 'Ours'\n*/\nSELECT 'likely' AS confidence, source, {rest}")
    answer = scenario.explain(rules=(tmp_path,))
    counts = {one.cause: [line.count for line in one.evidence] for one in answer.findings if one.cause in rules}
    assert counts == {name: [1] for name in rules}
    assert not any("skipped" in note for note in answer.notes)
    assert len(list(tmp_path.glob("store/cache/digest-*"))) == 3


def test_a_storm_of_one_error_is_counted_whole_and_handed_on_thin(tmp_path, hourly):
    scenario = Scenario(tmp_path)
    build = scenario.scale_set().declare(-60)
    for number in range(1000):
        build.error(number / 10, SECRET_ERROR)
        build.error(number / 10, f"request {number:032x} found the widget broken", message="Failed to polish", runner=1)
    scenario.last_until(2 * HOUR)
    answer = scenario.explain()
    ((line,),) = (finding.evidence for finding in answer.findings)
    assert (line.count, line.time, line.last_time) == (1000, at(0), at(99.9))
    assert [odd.count for odd in answer.unclaimed_errors] == [1000]
    assert query(scenario.store, "SELECT count(*) FROM signals WHERE origin = 'log'").rows == [(2000,)]
    carried = [pq.read_metadata(path).num_rows for path in tmp_path.glob("store/cache/*/carried_logs")]
    assert 0 < max(carried) < 30


def test_late_and_old_rows_move_only_the_cuts_near_them():
    hour = 3600 // periods.TICK_SECONDS
    busy = dict.fromkeys(range(40 * hour, 44 * hour), periods.MOST_SHARED_ROWS)
    cuts = periods.cuts(busy)
    assert [cut / 3600 for cut in cuts] == [41, 42, 43, 43.5, 43.75, 43.875]
    assert periods.cuts({-5: 1} | busy) == [40 * 3600, *cuts]
    assert periods.cuts(dict.fromkeys(range(1000), 1)) == []
