"""Reviews made by hand, for the tests of their formats."""

from dataclasses import replace

from forensics.explanation import Evidence, FixStep
from forensics.review.capacity import Capacity, Recommendation, Trial, Usage
from forensics.review.costs import Ceased, Cost, Costs, LostTime, OtherWaiting, StageTime, Totals, Waits
from forensics.review.risks import Risk, Risks
from forensics.review.whole import Review
from forensics.review.window import Window
from forensics.reviewing.changes import best_changes
from tests.render.examples import at

LIMITS = "minRunners: 2\nmaxRunners: 12"
PREVENT = FixStep("prevent", "Rotate the secret in place.", None)
MEND = FixStep("now", "Create the secret.", "kubectl get secrets -n ci", warning="Running jobs may die.")


def lost(cause="secret-unavailable", scale_set="ci/build", seconds=600, **changes):
    known = LostTime(
        *(cause, scale_set, seconds, 3, 0, 0, False, Cost(60, 1, 0), 1, "The secret is missing", "It was not there."),
        *("recovered", 17000000042, "acme/shop", [PREVENT], [MEND]),
    )
    return replace(known, **changes)


def capacity(scale_set="ci/docs", saved=900):
    real, better = Trial(0, 4, 30, 300, 2000, 0.5), Trial(2, 12, 3, 40, 2000 - saved, 2.0)
    return Capacity(
        scale_set,
        jobs=250,
        summary="Two warm runners would shorten the waits. The replay misses by 7%.",
        outcome="change",
        real=real,
        replayed=replace(real, p95_seconds=280),
        error=0.07,
        trials=[better],
        recommendation=Recommendation(
            better, saved, LIMITS, "Raise both limits.", "Waits shrink.", "Check room.", True
        ),
        usage=[Usage(at(0), 2, 1, 1, 4), Usage(at(60), 4, 0, 1, 4), Usage(at(1800), 1, 0, 1, 4)],
    )


def risk(scale_set="ci/build"):
    return Risk(
        *("eventual-update", "listener-deadlock", "A change would deadlock the listener", "confirmed", scale_set),
        "It keeps idle runners.",
        [Evidence(None, "values.yaml", 7, None, "minRunners: 2", 1, None)],
        [FixStep("prevent", "Update at once.", None, values="flags:\n  updateStrategy: immediate")],
        ["https://github.com/actions/actions-runner-controller/issues/4432"],
        called=scale_set,
    )


def review(**changes):
    costs = Costs(
        Totals(250, 3000, 1800, 0, 1),
        Totals(200, 1000, 120),
        [lost("max-runners-reached", "ci/docs", 1200), lost(failed_jobs=1)],
        [Ceased("oom-killed", "ci/web", Cost(60, 1, 1))],
        [OtherWaiting("ci/docs", "pod-starting", 1200)],
        [
            Waits(at(0), 150, 15, 60, [StageTime("no-capacity", 1200), StageTime("pod-starting", 600)]),
            Waits(at(1800), 100, 30, 120, [StageTime("pod-starting", 1200)]),
        ],
    )
    whole = Review(
        Window(at(0), at(3600)),
        Window(at(-3600), at(0)),
        best_changes(costs.lost_time, [capacity()]),
        costs,
        [],
        [capacity()],
        Risks([risk(), risk("ci/web")], ["the controller", "ci/build", "ci/web"]),
        ["GitHub did not answer."],
    )
    return replace(whole, **changes)


def of_settings_alone():
    return review(window=None, window_before=None, changes=[], capacity=[], costs=Costs(Totals(), None, [], [], [], []))
