from dataclasses import replace

import pytest

from forensics.reviewing.changes import best_changes, with_replayed_remedies
from tests.reviewing.examples import LIMITS, MEND, PREVENT, capacity, lost


def told(changes):
    return [(one.cause, one.scale_sets, one.seconds) for one in changes]


def test_a_fault_is_one_change_for_all_the_scale_sets_that_have_the_same_remedy():
    same = [
        lost(seconds=400),
        lost(scale_set="ci/b", seconds=300, state="ongoing", fix=[MEND, PREVENT], if_it_returns=[]),
    ]
    other = lost(scale_set="ci/c", seconds=500, if_it_returns=[replace(MEND, why="Rename the secret.")])
    assert told(best_changes([other, *same], [])) == [
        ("secret-unavailable", ["ci/b", "ci/build"], 700),
        ("secret-unavailable", ["ci/c"], 500),
    ]


def test_a_fault_of_the_controller_is_one_incident_for_all_the_scale_sets_that_it_held():
    shared = [lost("controller-absent", name, 400, is_shared=True, fix=[replace(MEND, why=name)]) for name in "ab"]
    (change,) = best_changes(shared, [])
    assert (change.scale_sets, change.seconds, change.incidents) == (["a", "b"], 800, 1)


def test_advice_that_adds_no_slot_is_no_remedy_for_time_at_the_limit():
    raised = capacity("ci/docs")
    same_slots = replace(raised, recommendation=replace(raised.recommendation, adds_slots=False))
    at_limit = [lost("max-runners-reached", "ci/docs")]
    (step,) = with_replayed_remedies(at_limit, [raised])[0].fix
    assert (step.why, step.warning, step.values) == ("Raise both limits.", "Check room.", LIMITS)
    assert with_replayed_remedies(at_limit, [same_slots])[0].fix[0].why.startswith("Leave maxRunners")


def test_time_lost_at_a_limit_is_promised_once():
    at_limit = [lost("max-runners-reached", name, 1200) for name in ("ci/docs", "ci/web")]
    assert told(best_changes(at_limit, [capacity("ci/docs", saved=900)])) == [
        ("max-runners-reached", ["ci/web"], 1200),
        (None, ["ci/docs"], 900),
    ]


def test_limits_that_only_save_idle_runners_give_no_time_back():
    assert best_changes([], [capacity(saved=-20)]) == []


@pytest.mark.parametrize(
    ("outcome", "remedy", "is_a_change"),
    [("keep", "Leave maxRunners", False), ("no-room", "Add nodes", True), ("unsure", "Rotate", True)],
)
def test_the_remedy_for_time_at_a_limit_never_contradicts_the_replay(outcome, remedy, is_a_change):
    replays = [replace(capacity("ci/docs"), outcome=outcome, recommendation=None)]
    at_limit, other = with_replayed_remedies(
        [lost("max-runners-reached", "ci/docs"), lost(scale_set="ci/docs")], replays
    )
    assert at_limit.fix[0].why.startswith(remedy)
    assert other == lost(scale_set="ci/docs")
    assert bool(best_changes([at_limit], replays)) == is_a_change
