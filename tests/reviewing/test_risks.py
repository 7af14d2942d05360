"""Each risk on made-up settings, and what a user is told about it."""

from datetime import datetime
from itertools import product
from pathlib import Path

import polars as pl
import pytest
import yaml

from forensics.analysis.case import open_case
from forensics.importer.run import import_paths
from forensics.intake import Intake
from forensics.queries import QUERIES
from forensics.question import Question
from forensics.reviewing.risks.finding import find_risks
from forensics.store.location import Store
from tests.reviewing.risk_examples import EXAMPLES, UNIQUE

AUTUMN = datetime(2026, 10, 1)
NAMED = [(risk, name) for risk, examples in EXAMPLES.items() for name in examples]


class ClusterPerFolder(Intake):
    def add(self, table, rows):
        super().add(table, rows.with_columns(cluster=pl.col("source").str.extract("([^/]+)/[^/]+$")))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    root = tmp_path_factory.mktemp("settings")
    for (risk, name), letters in zip(NAMED, product("bcdfgh", repeat=len(UNIQUE)), strict=False):
        (folder := root / "input" / f"{risk}.{name}").mkdir(parents=True)
        for number, content in enumerate(EXAMPLES[risk][name][1:]):
            text = content if isinstance(content, str) else yaml.dump(content, sort_keys=False)
            (folder / f"{number}.yaml").write_text(text.replace(UNIQUE, "".join(letters)))
    store = Store.at(str(root / "store"))
    with ClusterPerFolder(store) as intake:
        assert not [one.problem for one in import_paths([str(root / "input")], intake) if one.problem]
    return store


def risks_in(store, **question):
    with open_case(store, Question(**question)) as case:
        return find_risks(case)


@pytest.fixture(scope="module")
def risks(store):
    return risks_in(store, until=AUTUMN)


def of(risks, example):
    found = [risk for risk in risks.found if Path(risk.evidence[0].source).parent.name == example]
    if example.startswith(("no-requests.", "defaults.")):
        return found
    # To stay short, the examples of other risks leave out their requests.
    return [risk for risk in found if (risk.risk, risk.confidence) != ("no-requests", "possible")]


@pytest.mark.parametrize(("risk", "name"), NAMED)
def test_an_example_holds_its_risk_and_no_other(risks, risk, name):
    confidence = EXAMPLES[risk][name][0]
    found = {(one.risk, one.confidence) for one in of(risks, f"{risk}.{name}")}
    assert found == ({(risk, confidence)} if confidence else set())


@pytest.mark.parametrize("path", sorted((QUERIES / "risks").glob("*.sql")), ids=lambda path: path.stem)
def test_every_risk_has_a_match_and_a_near_miss(path):
    assert {bool(confidence) for confidence, *_ in EXAMPLES[path.stem].values()} == {True, False}


def test_every_risk_is_told_whole_and_the_surest_first(risks):
    for risk in risks.found:
        assert risk.fix and risk.references
        assert not [text for text in (risk.summary, *(step.why for step in risk.fix)) if "{" in text]
        assert all(yaml.safe_load(step.values) for step in risk.fix if step.values)
    assert [risk.confidence for risk in risks.found] == sorted(risk.confidence for risk in risks.found)


@pytest.mark.parametrize("example", ["values", "manifests", "overlay", "umbrella", "flux"])
def test_evidence_is_the_line_that_it_names(store, risks, example):
    files = Path(store.address).with_name("input")
    [risk] = of(risks, f"listener-deadlock.{example}")
    quoted = [(one.text, (files / one.source).read_text().splitlines()[one.line - 1].strip()) for one in risk.evidence]
    assert len(quoted) >= 2 and all(text == line for text, line in quoted)


def test_a_release_names_its_scale_set_and_a_plain_file_does_not(risks):
    assert [risk.scale_set for risk in of(risks, "listener-deadlock.argo")] == ["ci/build"]
    [unnamed] = of(risks, "listener-deadlock.values")
    assert unnamed.scale_set is None and f"The scale set in {unnamed.evidence[1].source} has" in unnamed.summary


@pytest.mark.parametrize(
    ("example", "fits"),
    [
        ("pods", [10]),
        ("cpu", [4]),
        ("limit-as-request", [8]),
        ("sidecar", [3]),
        ("dind-by-default", [4]),
        ("together", [5, 5]),
        ("both-unbounded", [5, 5]),
        ("one-unbounded", [6]),
    ],
)
def test_the_advised_maximum_is_a_number_that_fits(risks, example, fits):
    advised = [step.values for risk in of(risks, f"quota-too-small.{example}") for step in risk.fix if step.values]
    assert list(map(yaml.safe_load, advised)) == [{"maxRunners": number} for number in fits]


@pytest.mark.parametrize(
    ("day", "confidence"), [("2025-10-13", []), ("2025-10-14", ["possible"]), ("2025-11-13", ["likely"])]
)
def test_a_runner_ages_from_the_next_release(store, day, confidence):
    risks = risks_in(store, until=datetime.fromisoformat(day))
    assert [risk.confidence for risk in of(risks, "runner-too-old.pinned")] == confidence


def test_no_fix_replaces_a_teams_own_containers(risks):
    [[own], [default]] = (of(risks, f"no-requests.{name}")[0].fix for name in ("own-image", "many"))
    assert own.values is None and "replaces a list whole" in own.why
    assert yaml.safe_load(default.values)["template"]["spec"]["containers"][0]["resources"]["requests"]


def test_what_could_not_be_checked_is_said(risks):
    notes = "\n".join(risks.notes)
    assert "listener deadlock is not ruled out" in notes and "newer than any" in notes and "were laid over" in notes
    assert "ignores a minRunners that is not a plain number" in notes
