"""Every example plays out at once, each on its own scale set, so each is also tested against all the others' noise."""

import pytest

from forensics.analysis.rules.catalogue import load_causes
from tests.queries.examples import END, MATCHES, NEAR_MISSES
from tests.queries.scenario import Scenario, confident

EXAMPLES = {f"{cause}-{n}": (act, [cause]) for cause, acts in MATCHES.items() for n, act in enumerate(acts)} | {
    f"not-{cause}-{n}": miss for cause, misses in NEAR_MISSES.items() for n, miss in enumerate(misses)
}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("fleet"))
    for name, (act, _) in EXAMPLES.items():
        act(scenario.scale_set(name))
    scenario.last_until(END)
    return scenario.explain()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gets_its_own_cause_and_no_other(fleet, name):
    own = [finding for finding in fleet.findings if finding.scale_set == f"ci/{name}"]
    assert sorted(set(confident(own))) == EXAMPLES[name][1]


def test_every_cause_has_a_match_and_a_near_miss():
    ids = {cause.id for cause in load_causes().causes}
    of_the_whole_cluster = {"controller-absent", "controller-backlog"}  # test_controller.py has theirs
    assert ids - of_the_whole_cluster == set(MATCHES) == set(NEAR_MISSES)


def test_every_finding_has_proof_a_fix_and_no_placeholder_left(fleet):
    for finding in fleet.findings:
        assert finding.evidence, finding.cause
        assert all(quote.line for quote in finding.evidence), finding.cause
        assert finding.fix, finding.cause
        wording = [finding.summary, *(f"{step.why} {step.command}" for step in finding.fix)]
        assert not any(f"{{{name}}}" in text for text in wording for name in ("name", "detail", "scale_set", "pod"))


def test_no_finding_escapes_its_scale_set(fleet):
    assert confident([finding for finding in fleet.findings if finding.scale_set is None]) == []
