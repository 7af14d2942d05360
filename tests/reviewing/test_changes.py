from dataclasses import replace

import pytest

from forensics.reviewing.changes import best_changes, with_replayed_remedies
from tests.reviewing.examples import capacity, lost


def told(changes):
    return [(one.cause, one.scale_sets, one.seconds) for one in changes]


def test_a_fault_of_the_controller_is_one_change_for_all_the_scale_sets_that_it_held():
    shared = [lost("controller-absent", name, 400, is_shared=True) for name in ("ci/a", "ci/b")]
    own = [lost(scale_set=name, seconds=500) for name in ("ci/a", "ci/b", "ci/c")]
    assert told(best_changes(own + shared, [])) == [
        ("controller-absent", ["ci/a", "ci/b"], 800),
        ("secret-unavailable", ["ci/a"], 500),
        ("secret-unavailable", ["ci/b"], 500),
    ]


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
    [("keep", "Leave the limits", False), ("no-room", "Add nodes", True), ("unsure", "Rotate", True)],
)
def test_the_remedy_for_time_at_a_limit_never_contradicts_the_replay(outcome, remedy, is_a_change):
    replays = [replace(capacity("ci/docs"), outcome=outcome, recommendation=None)]
    at_limit, other = with_replayed_remedies(
        [lost("max-runners-reached", "ci/docs"), lost(scale_set="ci/docs")], replays
    )
    assert at_limit.fix[0].why.startswith(remedy)
    assert other == lost(scale_set="ci/docs")
    assert bool(best_changes([at_limit], replays)) == is_a_change
