"""The replay against queueing theory, and against ARC played second by second."""

from itertools import accumulate
from math import exp, factorial, inf, log
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.reviewing.capacity.limits import Limits, Schedule
from forensics.reviewing.capacity.replay import Job, Load, replay
from tests.reviewing.small_arc import play

JOBS = 200_000


def poisson_load(rate, duration, start_up=0.0, patience=lambda _: inf):
    random = Random(1)
    arrivals = list(accumulate(random.expovariate(rate) for _ in range(JOBS)))
    jobs = [Job(time, time, 0, duration(random), 0, time + patience(random)) for time in arrivals]
    return Load(0, arrivals[-1], jobs, arrivals, [start_up])


def under(load, least, most):
    return replay(load, Schedule(Limits(least, most)))


def erlang_c(servers, traffic):
    all_busy = traffic**servers / factorial(servers) * servers / (servers - traffic)
    return all_busy / (sum(traffic**busy / factorial(busy) for busy in range(servers)) + all_busy)


@pytest.mark.parametrize(("servers", "traffic"), [(1, 0.5), (4, 3), (20, 16)])
def test_waits_follow_erlang_c(servers, traffic):
    waits = under(poisson_load(traffic, lambda random: random.expovariate(1)), 0, servers).waits
    chance, drain = erlang_c(servers, traffic), servers - traffic
    assert fmean(wait > 0 for wait in waits) == pytest.approx(chance, rel=0.05)
    assert fmean(waits) == pytest.approx(chance / drain, rel=0.05)
    assert sorted(waits)[JOBS * 95 // 100] == pytest.approx(log(chance / 0.05) / drain, rel=0.05)


@pytest.mark.parametrize(
    ("duration", "mean_square"), [(lambda _: 1, 1), (lambda random: random.uniform(0, 2), 4 / 3)], ids=["fixed", "even"]
)
def test_one_slot_follows_pollaczek_khinchine(duration, mean_square):
    rate = 0.7
    waits = under(poisson_load(rate, duration), 0, 1).waits
    assert fmean(waits) == pytest.approx(rate * mean_square / (2 * (1 - rate)), rel=0.03)


def test_a_start_up_holds_the_slot_and_a_spare_runner_spares_the_job_its_own():
    """One slot is M/D/1 with the start-up in the service time. A spare runner starts up after the job before."""
    rate, start_up, service = 0.5, 0.4, 1.4
    load = poisson_load(rate, lambda _: service - start_up, start_up)
    queueing = rate * service**2 / (2 * (1 - rate * service))
    assert fmean(under(load, 0, 1).waits) == pytest.approx(queueing + start_up, rel=0.03)
    assert fmean(under(load, 1, 1).waits) == pytest.approx(queueing, rel=0.03)


def test_idle_runners_follow_littles_law():
    servers, traffic = 4, 3
    load = poisson_load(traffic, lambda random: random.expovariate(1))
    assert under(load, servers, servers).idle_seconds / load.until == pytest.approx(servers - traffic, rel=0.03)


@pytest.mark.parametrize("spare", [1, 3, 6])
def test_spare_runners_follow_the_base_stock_model(spare):
    """With no maxRunners, the runners that are starting are a Poisson count, and a job waits if `spare` or more are."""
    starting = 3
    load = poisson_load(1, lambda random: random.expovariate(0.1), start_up=starting)
    chances = [exp(-starting) * starting**count / factorial(count) for count in range(spare)]
    idle = sum((spare - count) * chance for count, chance in enumerate(chances))
    waits, idle_seconds = under(load, spare, None)
    assert fmean(wait > 0 for wait in waits) == pytest.approx(1 - sum(chances), rel=0.03)
    assert idle_seconds / load.until == pytest.approx(idle, rel=0.03)
    assert fmean(waits) == pytest.approx(starting - spare + idle, rel=0.05)


def both_ways(arrivals, limits, start_ups, until):
    """The first runners start long before the first job."""
    played = play(arrivals, limits, start_ups, until, since=-100)
    jobs = [Job(job.queued, job.queued + 2, 1, job.duration, 2, job.cancelled) for job in played.jobs]
    load = Load(-100, until, jobs, [job.arrives + 2 for job in jobs], start_ups)
    (_, first), *changes = ((time, Limits(*pair)) for time, pair in limits.items())
    return played, replay(load, Schedule(first, tuple(changes)))


@given(
    st.lists(st.tuples(st.integers(0, 200), st.integers(1, 60)), min_size=1, max_size=20).map(sorted),
    st.integers(0, 4),
    st.none() | st.integers(1, 5),
    st.lists(st.integers(1, 40), min_size=1, max_size=5),
)
def test_every_wait_is_as_when_arc_is_played_second_by_second(arrivals, least, most, start_ups):
    played, outcome = both_ways(arrivals, {-100: (least, most)}, start_ups, until=2500)
    assert outcome.waits == played.waits
    head_start = sum(runner.ready + 100 for runner in played.runners if runner.created == -100)
    assert outcome.idle_seconds == played.idle_seconds + head_start


BURST = [(0, 100)] * 6


@pytest.mark.parametrize(
    ("arrivals", "limits"),
    [
        (BURST, {-100: (0, 1), 50: (0, 4)}),
        (BURST, {-100: (0, 3), 50: (0, 1)}),
        (BURST, {-100: (0, 0), 50: (0, None)}),
        ([(0, 5), (200, 5), (201, 5), (202, 5)], {-100: (0, 5), 100: (2, 5)}),
        ([(0, 5), (300, 5), (301, 5)], {-100: (3, 5), 100: (1, 5)}),
        ([(0, 100), (1, 100, 40), (2, 100), (3, 100, 150), (4, 100)], {-100: (0, 1)}),
        ([(0, 100, 5), (20, 100), (400, 100)], {-100: (0, 5)}),
        ([(0, 100, 5), (200, 100)], {-100: (0, 5)}),
    ],
    ids=["raised", "lowered", "paused", "more-spare", "fewer-spare", "cancelled", "runner-left", "runner-removed"],
)
def test_changed_limits_and_cancelled_jobs_are_as_when_played_second_by_second(arrivals, limits):
    played, outcome = both_ways(arrivals, limits, [10], until=1000)
    assert outcome.waits == played.waits


def test_with_no_slot_a_job_waits_until_it_gives_up():
    assert replay(Load(0, 100, [Job(10, 10, 0, 5, 0, 70)], [10], [1]), Schedule(Limits(2, 0))) == ([60], 0)
