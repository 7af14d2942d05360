"""What spans many periods."""

import shutil

import pytest

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.analysis.digests import periods
from forensics.question import Question
from tests.queries.scenario import DAY, SECRET_ERROR, WITHHELD, Scenario, at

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
    scenario.last_until(3 * HOUR)
    scenario.save()
    return scenario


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


def test_the_users_word_for_a_run_that_left_no_trace_holds_across_periods(week, hourly):
    answer = week.explain(77, scale_set="web", since=at(-DAY))
    assert told(answer.findings) == [("listener-deadlock", "ci/web", "ongoing")]
    assert week.explain(77).jobs == []


def test_every_view_and_the_story_are_the_same_however_the_store_is_cut(week, monkeypatch):
    def said(most_shared_rows):
        monkeypatch.setattr(periods, "MOST_SHARED_ROWS", most_shared_rows)
        shutil.rmtree(week.folder / "store/cache", ignore_errors=True)
        columns = {
            "lines": "time, component, scale_set, runner, source, line",
            "signals": "time, signal, scale_set, runner, source, line",
            "scale_sets": "scale_set, config_url, min_runners, max_runners",
            **dict.fromkeys(("runner_attempts", "job_waits", "wait_spans", "incidents"), "*"),
        }
        views = [query(week.store, f"SELECT {names} FROM {view} ORDER BY ALL").rows for view, names in columns.items()]
        with open_case(week.store, Question(run_id=2)) as case:
            return [*views, case.story(every_line=True, limit=1000)]

    whole = said(10**9)
    assert all(whole)
    assert said(0) == whole


def test_a_rule_that_returns_only_the_required_columns_finds_lines_of_any_period(week, hourly, tmp_path):
    (tmp_path / "full-cache.sql").write_text(
        "/*\ntitle = 'Full'\n*/\n"
        "SELECT 'likely' AS confidence, source, text FROM lines WHERE contains(text, '/tmp/cache')"
    )
    answer = week.explain(rules=(tmp_path,))
    (finding,) = (one for one in answer.findings if one.cause == "full-cache")
    assert [(line.count, "/tmp/cache" in line.text) for line in finding.evidence] == [(1, True)]
    assert not any("skipped" in note for note in answer.notes)


def test_late_and_old_rows_move_only_the_cuts_near_them():
    hour = 3600 // periods.TICK_SECONDS
    busy = dict.fromkeys(range(40 * hour, 44 * hour), periods.MOST_SHARED_ROWS)
    cuts = periods.cuts(busy)
    assert [cut / 3600 for cut in cuts] == [41, 42, 43, 43.5, 43.75, 43.875]
    assert periods.cuts({-5: 1} | busy) == [40 * 3600, *cuts]
    assert periods.cuts(dict.fromkeys(range(1000), 1)) == []
