"""What a page says of one scale set, and of its bounds."""

from dataclasses import replace

import pytest

from forensics.analysis.answers.narrowing import narrowed
from forensics.analysis.case import open_case
from forensics.explanation import DAMAGED_FILE, Environment, Gap, NextStep, ScaleSet
from forensics.question import Question
from forensics.render.markdown import to_markdown
from forensics.render.page_data import PageData
from forensics.store.location import Store
from tests.render.examples import diagnosed, finding, fleet


@pytest.mark.parametrize(
    "doubt",
    [{"unlisted_incidents": 3}, {"healthy_scale_sets": []}, {"gaps": [Gap("logs/a", None, None, DAMAGED_FILE)]}],
)
def test_a_scale_set_is_not_called_healthy_for_want_of_an_incident(doubt):
    assert narrowed(fleet(), "ci/docs").verdict == "healthy"
    assert narrowed(replace(fleet(), **doubt), "ci/docs").verdict == "inconclusive"


def test_a_job_that_no_scale_set_serves_is_no_scale_sets_incident():
    unserved = finding(cause="no-matching-scale-set", scale_set=None, job_ids=[9])
    whole = replace(fleet(), findings=[unserved], next_steps=[NextStep("Look at the labels.", None, unserved.cause)])
    answer = narrowed(whole, "ci/build")
    assert (answer.findings, answer.next_steps) == ([], [])


@pytest.mark.parametrize("sample", ["healthy", "secret-delay", "deadlock"])
def test_a_real_page_narrows_to_its_own_answer_and_has_every_repeat(sample_store, sample):
    with open_case(Store.at(sample_store(sample)), Question()) as case:
        whole, story = case.explain(), case.story(every_line=True, limit=10_000)
    (name,) = whole.subject.scale_sets
    answer = narrowed(whole, name)
    assert (answer.verdict, answer.findings) == (whole.verdict, whole.findings)
    data = PageData(whole, story).to_json()
    assert len(data["cited"]) == sum(one.count for found in whole.findings for one in found.evidence)
    assert {data["scaleSet"]["values"][data["scaleSet"]["rows"][place]] for place in data["cited"]} <= {name}


@pytest.mark.parametrize(
    ("least", "most", "has_whole_spec", "expected"),
    [
        (0, None, True, "ci/build: min 0, max not set"),
        (0, 2**31 - 1, False, "ci/build: min 0, max not set"),
        (2, None, False, "ci/build: min 2"),
        (None, 5, False, "ci/build: max 5"),
        (None, None, False, ""),
    ],
)
def test_only_a_bound_that_was_seen_is_stated(shown, least, most, has_whole_spec, expected):
    answer = diagnosed(environment=Environment(scale_sets=[ScaleSet("ci/build", least, most, has_whole_spec)]))
    for text in (shown(answer, columns=200, verbose=True), to_markdown(answer, [])):
        assert expected in text
        assert ("not set" in text) == ("not set" in expected)


def test_a_pasted_part_of_a_spec_shows_no_default(forensics):
    paste = (
        "apiVersion: actions.github.com/v1alpha1\nkind: AutoscalingRunnerSet\n"
        "metadata:\n  name: build\n  namespace: ci\nspec:\n  maxRunners: 5\n"
    )
    done = forensics("explain", "--from", "-", "--scale-set", "build", "--offline", "--format", "html", stdin=paste)
    assert "<dd>ci/build: max 5</dd>" in done.stdout
