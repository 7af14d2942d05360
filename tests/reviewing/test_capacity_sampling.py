"""Which stretches of a month are replayed."""

from random import Random

import pytest

from forensics.reviewing.capacity.sampling import MOST_JOBS, Hour, allowances, choose_stretches

HOUR = 3600
MONTH = 720 * HOUR


def month(busiest=200):
    """Busy days and quiet nights. A busy hour's backlog reaches into the next."""
    random, hours = Random(1), []
    for number in range(720):
        jobs = random.randint(busiest // 4, busiest) if 8 <= number % 24 < 18 else random.randint(1, busiest // 10)
        is_full = jobs > busiest * 0.9
        waited = jobs * (random.randint(100, 900) if is_full else 20)
        hours.append(Hour(number * HOUR, jobs, jobs, waited, (number + 1.2) * HOUR if is_full else None))
    return hours


def within(hours, stretch):
    return [hour for hour in hours if stretch.since <= hour.since < stretch.until]


@pytest.mark.parametrize("allowance", [1500, 10_000])
def test_the_stretches_keep_to_the_allowance_hold_the_peak_and_add_up_to_the_month(allowance):
    hours = month()
    stretches = choose_stretches(hours, allowance, 0, MONTH)
    chosen = [(one.weight, hour) for one in stretches for hour in within(hours, one)]
    assert sum(hour.jobs for _, hour in chosen) == pytest.approx(allowance, rel=0.4)
    assert sum(weight * hour.jobs for weight, hour in chosen) == pytest.approx(sum(hour.jobs for hour in hours))
    waited = sum(hour.sound_seconds for hour in hours)
    assert sum(weight * hour.sound_seconds for weight, hour in chosen) == pytest.approx(waited, rel=0.02)
    assert max(sum(hour.sound_seconds for hour in within(hours, one)) for one in stretches) >= max(
        hour.sound_seconds for hour in hours
    )
    assert stretches[0].since < MONTH / 3 < MONTH * 2 / 3 < stretches[-1].since


def test_a_stretch_does_not_begin_within_a_backlog():
    hours = month()
    for stretch in choose_stretches(hours, 10_000, 0, MONTH):
        assert all((hour.held_until or 0) <= stretch.since for hour in hours if hour.since < stretch.since)
        assert not stretch.is_cut


def test_an_endless_backlog_is_cut_and_remembers_its_fault():
    hours = [Hour(number * HOUR, 100, 99 if number == 360 else 100, 9000, MONTH) for number in range(720)]
    stretches = choose_stretches(hours, 1200, 0, MONTH)
    assert sum(len(within(hours, one)) for one in stretches) <= 16
    assert all(one.is_cut == (one.since > 0) for one in stretches)
    assert {(one.since > 360 * HOUR, one.follows_fault) for one in stretches} == {(False, False), (True, True)}


def test_the_allowance_goes_where_the_waiting_is_and_none_is_wasted():
    slow = [hour._replace(sound_seconds=hour.sound_seconds * 10) for hour in month()]
    allowed = allowances({"slow": slow, "quick": month(), "small": [Hour(0, 400, 400, 10**9, None)]})
    assert allowed["small"] == 400
    assert allowed["slow"] > 5 * allowed["quick"]
    assert sum(allowed.values()) == MOST_JOBS
