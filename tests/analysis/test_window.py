"""A large store is read in part. That must not change a verdict."""

import pytest

from forensics.analysis import loading
from tests.queries.scenario import DAY, SECRET_ERROR, WITHHELD, Scenario


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("week"))
    build, docs, web, quiet = (scenario.scale_set(name) for name in ("build", "docs", "web", "quiet"))
    for hour in (-4 * 24, 0):
        for scale_set in (build, docs, web, quiet):
            scale_set.declare(hour * 3600, "ADDED" if hour else "MODIFIED")
    docs.error(-3 * DAY, SECRET_ERROR)
    docs.runner_status(-3 * DAY + 100, runnerId=1)
    docs.runner_status(-3 * DAY + 104, runnerId=1, workflowRunId=9)
    web.controller(-5 * 3600, WITHHELD, "AutoscalingRunnerSet", running=2, pending=0)
    web.queue(2, 100)
    build.error(101, SECRET_ERROR)
    build.run(1, queued=100, started=200)
    quiet.run(3, queued=100)
    scenario.last_until(DAY)
    scenario.save()
    return scenario


def gist(answer):
    return answer.verdict, [
        [(one.cause, one.scale_set, one.state) for one in findings] for findings in (answer.findings, answer.elsewhere)
    ]


@pytest.mark.parametrize(("run_id", "verdict"), [(1, "diagnosed"), (2, "diagnosed"), (3, "healthy")])
def test_reading_a_window_gives_the_answer_that_reading_everything_gives(week, monkeypatch, run_id, verdict):
    whole = week.explain(run_id)
    monkeypatch.setattr(loading, "SMALL_STORE_BYTES", 0)
    assert gist(week.explain(run_id)) == gist(whole)
    assert whole.verdict == verdict
    assert ("secret-unavailable", "ci/docs", "recovered") in gist(whole)[1][1]


def test_with_no_run_a_large_store_says_what_it_examined(week, monkeypatch):
    monkeypatch.setattr(loading, "SMALL_STORE_BYTES", 0)
    answer = week.explain()
    assert "listener-deadlock" in [finding.cause for finding in answer.findings]
    assert any("--since" in note for note in answer.notes)
