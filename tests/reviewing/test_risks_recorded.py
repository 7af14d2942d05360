"""Risks in recordings of real ARC, a team's own risks, and `review --check` on a pull request's files."""

import json
from datetime import timedelta

import pytest
import yaml

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.analysis.digests import periods
from forensics.errors import ForensicsError
from forensics.parsers.base.values import merged
from forensics.question import Question
from forensics.report.anonymize import anonymizer_for
from forensics.reviewing.risks.finding import find_risks
from forensics.store.location import Store
from tests.analysis.recordings import FOLDER, load, retimed, start_of, write
from tests.docs import DOCS
from tests.in_process import run
from tests.reviewing.risk_examples import SET, flux, quota, values

OWN = """/*
title = "Too many runners"
cause = "{cause}"
summary = "{{scale_set}} may have {{max_runners}} runners."
*/
{sql}
"""
OVER_FIVE = """
SELECT settings_id, max_runners, 'likely' AS confidence, [quote_setting(origin, 'maxRunners', max_runners)] AS evidence
FROM configured_scale_sets WHERE max_runners > 5"""


def risks_in(store, **question):
    with open_case(store, Question(**question)) as case:
        return find_risks(case)


def found(risks):
    return [(risk.risk, risk.scale_set, risk.confidence) for risk in risks.found]


@pytest.fixture(scope="module")
def deadlock(sample_store):
    return Store.at(sample_store("deadlock"))


def test_the_deadlock_is_foreseen_from_the_settings_of_the_moment(deadlock):
    [(began,)] = query(deadlock, "SELECT min(started_at) FROM incidents WHERE cause = 'listener-deadlock'").rows
    before = risks_in(deadlock, until=began - timedelta(seconds=5), context="prod")
    assert found(before) == [("listener-deadlock", "ci/build", "confirmed")]
    assert all(quotation.time < began for quotation in before.found[0].evidence)
    assert before.found[0].fix[1].command.startswith("kubectl --context prod get pods -n arc-systems ")
    assert risks_in(deadlock, until=began - timedelta(days=1)).examined == []


def test_a_healthy_installation_has_no_risk(sample_store):
    risks = risks_in(Store.at(sample_store("healthy")))
    assert (risks.found, risks.examined) == ([], ["the controller", "ci/build"])


def test_a_fleet_is_judged_by_its_last_settings_wherever_its_periods_are_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(periods, "MOST_SHARED_ROWS", 0)
    rows = load(FOLDER / "fleet-b")
    store = write(tmp_path / "store", retimed(rows, start_of(rows).replace(minute=55)))
    with open_case(store, Question()) as case:
        assert len(case.reading.ledger.periods) > 1
        risks = find_risks(case)
        anonymized = anonymizer_for(case, with_settings=True).text(risks.found[-1].summary)
    assert "team-budget" in risks.found[-1].summary and "team-budget" not in anonymized
    assert found(risks) == [
        ("listener-deadlock", "ci/arc-runner-set", "confirmed"),
        ("listener-deadlock", "ci/e2e", "confirmed"),
        ("quota-too-small", "restricted/scan", "likely"),  # only its refusals show the quota
    ]
    assert not [name for name in risks.examined if name.endswith("/build-large")]  # it was deleted
    assert found(risks_in(store, scale_set="e2e")) == [("listener-deadlock", "ci/e2e", "confirmed")]
    assert risks_in(store, scale_set="nowhere").examined == []


def test_a_teams_risk_is_found_and_its_faulty_ones_are_skipped(deadlock, tmp_path):
    (folder := tmp_path / "rules" / "risks").mkdir(parents=True)
    (tmp_path / "private.csv").write_text("a\n1\n")
    files = {
        "too-many": ("max-runners-reached", OVER_FIVE),
        "listener-deadlock": ("listener-deadlock", f"{OVER_FIVE} AND false"),
        "no-cause": ("gremlins", OVER_FIVE),
        "no-column": ("oom-killed", "SELECT 'likely' AS confidence"),
        "odd-confidence": ("oom-killed", OVER_FIVE.replace("likely", "sure")),
        "odd-evidence": ("oom-killed", "SELECT 'likely' AS confidence, ['a line'] AS evidence"),
        "reads-a-file": ("oom-killed", f"SELECT 'likely' AS confidence, [] AS evidence FROM '{tmp_path}/private.csv'"),
        "writes": ("oom-killed", "DROP TABLE configured_scale_sets"),
    }
    for name, (cause, sql) in files.items():
        (folder / f"{name}.sql").write_text(OWN.format(cause=cause, sql=sql))
    (folder / "documented.sql").write_text((DOCS / "risks.md").read_text().split("```sql")[1].split("```")[0])
    risks = risks_in(deadlock, rules=(folder.parent,))
    assert [(risk.risk, risk.summary) for risk in risks.found] == [("too-many", "ci/build may have 6 runners.")]
    skipped = {note.split()[2] for note in risks.notes if "was skipped" in note}
    assert skipped == {f"{name}.sql" for name in list(files)[2:]} and not risks.is_complete


def test_check_fails_a_pull_request_that_invites_the_deadlock(tmp_path):
    files = {
        "arc/values.yaml": "USER-SUPPLIED VALUES:\nflags:\n  updateStrategy: eventual\n",
        "lint/values.yaml": '{"githubConfigUrl": "https://github.com/acme", "minRunners": 0}',
        "build/values.yaml": '{"githubConfigUrl": "https://github.com/acme", "minRunners": 1}',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    said = run("review", *(f"--from={name}" for name in files), "--check", "--format", "json", code=3)
    [risk] = json.loads(said.stdout)["risks"]
    assert risk["cause"] == "listener-deadlock"
    cited = [(one["source"], one["line"]) for one in risk["evidence"]]
    assert cited == [("arc/values.yaml", 3), ("build/values.yaml", 1)]


def test_an_overlay_of_the_controllers_values_keeps_the_strategy_that_it_does_not_state(tmp_path):
    flags = {"arc": "updateStrategy: eventual", "arc/prod": "runnerMaxConcurrentReconciles: 4"}
    flags |= {"arc/dev": "updateStrategy: immediate", "lab": "runnerMaxConcurrentReconciles: 4"}
    for folder, flag in flags.items():
        (tmp_path / "all" / folder).mkdir(parents=True)
        (tmp_path / "all" / folder / "controller.yaml").write_text(f"flags:\n  {flag}\n")
    for folder in list(flags)[1:]:
        (tmp_path / "all" / folder / "build.yaml").write_text(yaml.dump(values(minRunners=1)))
    [risk] = json.loads(run("review", "--from=all", "--format", "json").stdout)["risks"]
    assert [one["source"] for one in risk["evidence"]] == ["arc/controller.yaml", "arc/prod/build.yaml"]


def test_check_does_not_pass_a_file_that_it_could_not_read(tmp_path):
    (tmp_path / "controller.yaml").write_text("flags:\n  updateStrategy: eventual\n")
    (tmp_path / "build.yaml").write_text('githubConfigUrl: https://github.com/acme\nminRunners: "2\n')
    with pytest.raises(ForensicsError, match="a file could not be used"):
        run("review", "--from=controller.yaml", "--from=build.yaml", "--check")


def test_anonymizing_covers_the_names_of_releases_and_quotas(tmp_path):
    (tmp_path / "heron.yaml").write_text("maxRunners: [\n")
    release = merged(flux(SET, "0.14.2", values(maxRunners=20)), {"metadata": {"name": "narwhal"}})
    budget = merged(quota({"pods": 10}), {"metadata": {"name": "ocelot"}})
    (tmp_path / "all.yaml").write_text(yaml.dump_all([release, budget]))
    said = run("review", "--from=all.yaml", "--from=heron.yaml", "--anonymize", "--format", "json").stdout
    assert "quota-too-small" in said and "may have been missed" in said
    assert not [name for name in ("narwhal", "ocelot", "heron") if name in said]
