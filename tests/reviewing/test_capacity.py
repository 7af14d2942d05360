"""Capacity, end to end, on one made-up fleet. Its truth is ARC played second by second under the limits in question."""

from itertools import accumulate, count, takewhile
from math import inf, log, pi, sin
from random import Random
from statistics import fmean, median_low

import pytest
import yaml

from forensics.analysis.case import open_case
from forensics.analysis.digests import periods
from forensics.question import Question
from forensics.review.window import Window
from forensics.reviewing.capacity import sampling
from forensics.reviewing.capacity.planning import plan_capacity
from tests.analysis.recordings import FOLDER, load, write
from tests.queries.scenario import DAY, SECRET_ERROR, Scenario, at, stamp
from tests.reviewing.busy_scale_set import BusyScaleSet
from tests.reviewing.small_arc import play
from tests.sweeps import only_with_everything

END = 4 * 3600
WEEK = 7 * DAY
WHOLE = Window(at(0), at(END))
OUTAGE = (3000, 4200)
GAP = (6000, 7200)


def steady(apart, duration, seed):
    random = Random(seed)
    times = takewhile(lambda time: time < END - 1200, accumulate(random.expovariate(1 / apart) for _ in count()))
    return [(100 + int(time), random.randint(duration // 2, duration * 3 // 2)) for time in times]


def slow(seconds):
    return Random(seconds).choices(range(seconds * 3 // 4, seconds * 5 // 4 + 1), k=97)


MATRICES = [(200 + 1500 * run + job, 200 + 10 * job) for run in range(9) for job in range(8)]
STORIES = {
    "tight": {"arrivals": MATRICES, "limits": {0: (0, 3)}, "start_ups": slow(8)},
    "cold": {"arrivals": steady(60, 100, 1), "limits": {0: (0, None)}, "start_ups": slow(80)},
    "lavish": {"arrivals": steady(150, 60, 2), "limits": {0: (8, 20)}, "start_ups": slow(12)},
    "right": {"arrivals": steady(150, 60, 3), "limits": {0: (0, 10)}, "start_ups": slow(4)},
    "sluggish": {"arrivals": MATRICES, "limits": {0: (0, 20)}, "start_ups": slow(8), "handover": 70},
    "faulty": {"arrivals": steady(100, 200, 4), "limits": {0: (0, 6)}, "start_ups": slow(4), "outage": OUTAGE},
    "raised": {"arrivals": MATRICES, "limits": {0: (0, 2), 6300: (0, 10)}, "start_ups": slow(4)},
    "impatient": {
        "arrivals": [(time, length, time + 150 if time % 4 == 3 else inf) for time, length in MATRICES]
        + [(END - 60 + job, 500) for job in range(4)],
        "limits": {0: (0, 2)},
        "start_ups": slow(8),
    },
    "crowded": {"arrivals": steady(150, 60, 5), "limits": {0: (0, 10)}, "start_ups": [8, 9, 10, 400]},
    "unlisted": {"arrivals": MATRICES, "limits": {0: (0, 3)}, "start_ups": slow(8)},
    "undeclared": {"arrivals": steady(1500, 60, 6), "limits": {0: (0, 10)}, "start_ups": slow(8)},
    "repeated": {"arrivals": steady(1500, 60, 7), "limits": {0: (0, 10)}, "start_ups": slow(8)},
    "deleted": {"arrivals": MATRICES, "limits": {0: (0, 3)}, "start_ups": slow(8)},
    "patchy": {"arrivals": steady(150, 60, 8), "limits": {0: (1, 10)}, "start_ups": slow(8)},
    "unused": {"arrivals": [], "limits": {0: (2, 5)}, "start_ups": slow(8)},
}


def truth(name, trial=None):
    limits = {"limits": {0: (trial.min_runners, trial.max_runners)}} if trial else {}
    return play(**STORIES[name] | limits, until=END)


def record(scenario, name, first_run_id):
    scale_set, played = BusyScaleSet(scenario, name, "ci"), truth(name)
    scale_set.record_runners(played)
    if name != "undeclared":
        scale_set.record_limits(played, STORIES[name]["limits"])
    scale_set.record_jobs(played, first_run_id, END, with_github=name != "unlisted")
    return scale_set


class Excerpt(Scenario):
    """What the cluster said for a time, and all of GitHub's jobs."""

    def __init__(self, folder, since, until):
        super().__init__(folder)
        self.since, self.until = since, until

    def write(self, path, seconds, text):
        if self.since <= seconds < self.until:
            super().write(path, seconds, text)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    scenario = Scenario(tmp_path_factory.mktemp("fleet"))
    names = (name for name in STORIES if name != "patchy")
    sets = {name: record(scenario, name, number * 1000) for number, name in enumerate(names, 1)}
    for time in range(*OUTAGE, 60):
        sets["faulty"].error(time, SECRET_ERROR, "Failed to get actions client", logger="EphemeralRunnerSet")
    sets["deleted"].declare(END - 10, "DELETED", minRunners=0, maxRunners=3)
    repeated, first = sets["repeated"], truth("repeated").jobs[0]
    copy = {"run_attempt": 2, "started": first.started, "completed": first.ended, "conclusion": "success"}
    repeated.queue(list(sets).index("repeated") * 1000 + 1000, END - 500, runner=repeated.runner(first.runner), **copy)
    repeated.queue(1, END - 3000, status="waiting")
    scenario.controller(0, f'{stamp(0)}\tINFO\tUpdate strategy set to:\t{{"updateStrategy": "eventual"}}')
    scenario.last_until(END)
    scenario.save(cluster="main")
    for since, until in ((0, GAP[0]), (GAP[1], END)):
        part = Excerpt(tmp_path_factory.mktemp("part"), since, until)
        record(part, "patchy", 100_000)
        part.save(scenario.store, cluster="edge")
    return scenario.store


def planned(store, window=WHOLE, **question):
    with open_case(store, Question(**question)) as case:
        return {one.scale_set.removeprefix("ci/"): one for one in plan_capacity(case, window)}


@pytest.fixture(scope="module")
def fleet(store):
    return planned(store)


def assert_true_to(trial, played):
    waits = sorted(played.waits)
    assert trial.median_seconds == pytest.approx(median_low(waits), rel=0.15, abs=2)
    assert trial.p95_seconds == pytest.approx(waits[len(waits) * 95 // 100], rel=0.15, abs=2)
    assert trial.waited_seconds / len(waits) == pytest.approx(fmean(waits), rel=0.1, abs=1.5)
    assert trial.idle_runner_hours == pytest.approx(played.idle_seconds / 3600, rel=0.05, abs=0.1)


@pytest.mark.parametrize("name", ["tight", "cold", "lavish", "right"])
def test_each_trial_is_what_arc_would_have_done(fleet, name):
    capacity = fleet[name]
    assert capacity.jobs == capacity.replayed_jobs == len(STORIES[name]["arrivals"])
    assert capacity.real.waited_seconds == sum(truth(name).waits)
    assert capacity.real.idle_runner_hours == pytest.approx(truth(name).idle_seconds / 3600, abs=0.01)
    assert capacity.error < 0.05
    assert 5 <= len(capacity.trials) <= 10
    for trial in capacity.trials:
        assert_true_to(trial, truth(name, trial))


def test_a_full_scale_set_gets_more_slots_with_a_word_on_room(fleet):
    advice = fleet["tight"].recommendation
    assert yaml.safe_load(advice.values) == {"minRunners": advice.trial.min_runners, "maxRunners": 6}
    saved = sum(truth("tight").waits) - sum(truth("tight", advice.trial).waits)
    assert advice.saved_seconds == pytest.approx(saved, rel=0.02)
    assert "have room for 6 runners" in fleet["tight"].summary


def test_slow_starts_get_spare_runners_and_no_limit_is_added(fleet):
    advice = fleet["cold"].recommendation
    assert yaml.safe_load(advice.values) == {"minRunners": advice.trial.min_runners}
    assert sum(truth("cold", advice.trial).waits) < sum(truth("cold").waits) / 3


def test_spare_runners_go_only_where_nobody_waits_for_that(fleet):
    advice = fleet["lavish"].recommendation
    assert 0 < advice.trial.min_runners < 8
    assert fmean(truth("lavish", advice.trial).waits) < fmean(truth("lavish").waits) + 1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("right", "The limits are right as they are"),
        ("sluggish", "the replay is off by more than a fifth"),
        ("crowded", "the nodes are the limit"),
        ("unlisted", "known only as lower bounds"),
        ("undeclared", "the limits are unknown"),
        ("deleted", "the scale set has been deleted"),
        ("unused", "no job asked for a runner"),
    ],
)
def test_nothing_is_recommended_and_the_summary_says_why(fleet, name, words):
    assert fleet[name].recommendation is None
    assert fleet[name].outcome == {"right": "keep", "crowded": "no-room"}.get(name, "unsure")
    assert words in fleet[name].summary


def test_a_delay_that_the_replay_does_not_know_shows_in_its_error(fleet):
    assert fleet["sluggish"].error > 0.8
    assert not fleet["sluggish"].trials


def test_a_fault_and_its_backlog_are_left_out(fleet):
    capacity, jobs = fleet["faulty"], truth("faulty").jobs
    assert any(job.queued > OUTAGE[1] and job.wait > 60 for job in jobs)
    undisturbed = [job for job in jobs if job.wait < 30]
    assert capacity.replayed_jobs == pytest.approx(len(undisturbed), abs=3)
    assert capacity.real.p95_seconds < 10
    assert capacity.recommendation is None
    assert "held up by a fault or its backlog" in capacity.summary


def test_limits_that_changed_are_replayed_as_they_were_and_judged_as_they_are(fleet):
    capacity = fleet["raised"]
    assert capacity.real.p95_seconds > 400
    assert capacity.error <= 0.1
    assert capacity.recommendation is None
    assert [point.max_runners for point in capacity.usage if point.time in (at(6000), at(6600))] == [2, 10]


def test_jobs_that_were_cancelled_or_still_wait_are_replayed(fleet):
    capacity, jobs = fleet["impatient"], truth("impatient").jobs
    assert {job.ended == inf for job in jobs if job.started is None} == {True, False}
    assert capacity.replayed_jobs == len(jobs)
    assert capacity.error < 0.05
    waits = [min(job.wait, END - job.queued) for job in truth("impatient", capacity.recommendation.trial).jobs]
    assert capacity.recommendation.trial.waited_seconds == pytest.approx(sum(waits), rel=0.05)


def test_a_re_runs_copy_and_a_job_at_its_gate_ask_for_no_runner(fleet):
    assert fleet["repeated"].jobs == len(STORIES["repeated"]["arrivals"])
    assert fleet["repeated"].real.waited_seconds == sum(truth("repeated").waits)


def test_a_gap_in_the_recording_has_no_usage_no_idle_time_and_no_jobs_that_count(fleet):
    capacity, jobs = fleet["patchy"], truth("patchy").jobs
    assert not [point for point in capacity.usage if at(GAP[0]) <= point.time < at(GAP[1])]
    assert len(capacity.usage) == (END - GAP[1] + GAP[0]) / WHOLE.slot.total_seconds()
    in_gap = [job for job in jobs if GAP[0] + 120 < job.queued < GAP[1] - 120]
    assert capacity.replayed_jobs == len(jobs) - len(in_gap) < len(jobs)
    assert capacity.replayed.idle_runner_hours == pytest.approx(capacity.real.idle_runner_hours, rel=0.05)


def test_advice_warns_where_a_change_can_deadlock_the_listener(fleet):
    assert "flags.updateStrategy to immediate" in fleet["tight"].summary
    assert "flags.updateStrategy to immediate" in fleet["tight"].recommendation.values


def test_an_unused_scale_set_says_what_its_spare_runners_cost(fleet):
    assert "runners stood idle for 8.0 hours" in fleet["unused"].summary


def test_the_most_waiting_comes_first(fleet):
    waited = [sum(min(job.wait, END - job.queued) for job in truth(name).jobs) for name in fleet if name != "unlisted"]
    assert waited == sorted(waited, reverse=True)
    assert set(fleet) == set(STORIES)


@pytest.mark.parametrize("window", [WHOLE, Window(at(-20 * 86400), at(END))], ids=["minutes", "hours"])
def test_usage_adds_up_to_the_runners_time_and_has_no_point_outside_the_recording(store, window):
    usage, played = planned(store, window, scale_set="lavish")["lavish"].usage, truth("lavish")
    lengths = [(min(one.time + window.slot, at(END)) - max(one.time, at(0))).total_seconds() for one in usage]
    assert sum(lengths) == END
    assert fmean([one.busy for one in usage], lengths) == pytest.approx(played.busy_seconds / END, abs=0.01)
    assert fmean([one.idle for one in usage], lengths) == pytest.approx(played.idle_seconds / END, abs=0.01)


def test_a_window_that_begins_in_a_backlog_starts_with_that_backlog(store):
    capacity = planned(store, Window(at(1704), at(9000)), scale_set="ci/tight")["tight"]
    waits = [job.wait for job in truth("tight").jobs if 1704 <= job.queued <= 9000]
    assert (capacity.replayed_jobs, capacity.real.waited_seconds) == (len(waits), sum(waits))
    assert capacity.error < 0.05


def test_a_window_within_a_backlog_has_nothing_to_replay(store):
    capacity = planned(store, Window(at(1800), at(1810)), scale_set="tight")["tight"]
    assert capacity.jobs == 5
    assert capacity.summary == "Nothing is recommended, because every job was queued before the window began."


def test_a_scale_set_narrows_the_answer_and_a_repository_does_not(store, fleet):
    assert planned(store, scale_set="cold", repository="acme/other") == {"cold": fleet["cold"]}


def test_stretches_stand_for_a_window_with_too_many_jobs(store, fleet, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_JOBS", 0)
    monkeypatch.setattr(sampling, "_LEAST_ALLOWANCE", 120)
    monkeypatch.setattr(sampling, "_LEAST_DRAWS", 2)
    whole, sampled = fleet["cold"], planned(store, scale_set="cold")["cold"]
    assert f"{sampled.replayed_jobs} of {whole.jobs} jobs" in sampled.summary
    assert sampled.replayed_jobs < whole.jobs
    assert sampled.real.waited_seconds == pytest.approx(whole.real.waited_seconds, rel=0.05)
    assert sampled.recommendation.saved_seconds == pytest.approx(whole.recommendation.saved_seconds, rel=0.15)


def working_week(random):
    """Runs of one to eight jobs, most of them by day and from Monday to Friday."""
    for time in takewhile(lambda time: time < WEEK - 9000, accumulate(random.expovariate(1 / 72) for _ in count())):
        hour = time % DAY / 3600
        share = (0.08 + 0.92 * sin((hour - 6) / 14 * pi) * (6 < hour < 20)) * (0.2 if time > 5 * DAY else 1)
        for _ in range(random.choice([1, 1, 1, 2, 4, 8]) * (random.random() < share)):
            yield 200 + int(time), 1 + int(random.lognormvariate(log(240), 0.7))


@pytest.mark.parametrize("limits", [only_with_everything((0, 18)), only_with_everything((3, 16))])
def test_a_week_saves_what_was_promised_whether_all_is_replayed_or_a_part(tmp_path, monkeypatch, limits):
    random, scenario = Random(1), Scenario(tmp_path)
    start_ups = [random.randint(60, 150) if random.random() < 0.15 else random.randint(12, 30) for _ in range(1001)]
    arrivals, scale_set = list(working_week(random)), BusyScaleSet(scenario, "build", "ci")
    played = play(arrivals, {0: limits}, start_ups, WEEK)
    scale_set.record_runners(played)
    scale_set.record_limits(played, {0: limits})
    scale_set.record_jobs(played, 1, WEEK)
    scenario.save()
    for most_jobs, tolerance in ((len(arrivals), 0.02), (len(arrivals) // 8, 0.1)):
        monkeypatch.setattr(sampling, "MOST_JOBS", most_jobs)
        capacity = planned(scenario.store, Window(at(0), at(WEEK)))["build"]
        best = capacity.recommendation.trial
        better = play(arrivals, {0: (best.min_runners, best.max_runners)}, start_ups, WEEK)
        saved = sum(played.waits) - sum(better.waits)
        assert capacity.recommendation.saved_seconds == pytest.approx(saved, rel=tolerance)
        assert best.idle_runner_hours == pytest.approx(better.idle_seconds / 3600, rel=tolerance)


def recorded(folder, name):
    with open_case(write(folder, load(FOLDER / name)), Question()) as case:
        window = Window(*case.query("SELECT since, as_of FROM extent").rows[0])
        full = case.query("SELECT DISTINCT scale_set FROM job_waits WHERE cause = 'max-runners-reached'").rows
        return plan_capacity(case, window), {name for (name,) in full}


@pytest.mark.parametrize("name", ["fleet-a", "stories"])
def test_recorded_incidents_at_max_runners_are_replayed_within_a_tenth(tmp_path, name):
    plans, full = recorded(tmp_path, name)
    at_limit = [one for one in plans if one.scale_set in full]
    assert at_limit
    for one in at_limit:
        assert one.real.p95_seconds > 100
        assert one.error < 0.1
        assert "the jobs are too few" in one.summary
    assert not any(one.recommendation for one in plans)


def test_the_answer_does_not_depend_on_where_periods_are_cut(tmp_path, monkeypatch):
    whole = recorded(tmp_path / "whole", "stories")
    monkeypatch.setattr(periods, "MOST_SHARED_ROWS", 0)
    assert recorded(tmp_path / "cut", "stories") == whole
    assert len(list(tmp_path.glob("cut/cache/digest-*"))) > 1
