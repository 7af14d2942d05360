"""Rows that are dated in the future."""

from datetime import datetime

import pytest

from forensics.analysis.case import open_case
from forensics.analysis.digests.misdating import misdated_since
from forensics.analysis.digests.periods import TICK_SECONDS
from forensics.question import Question
from tests.analysis import recordings

NOW = datetime(1970, 1, 2)
TODAY, YEAR = 86400 // TICK_SECONDS, 365 * 86400 // TICK_SECONDS


@pytest.mark.parametrize(
    ("lines", "collector", "first_misdated"),
    [
        pytest.param([-99, 0], [], None, id="nothing ahead"),
        pytest.param([-99, YEAR], [], YEAR, id="one line"),
        pytest.param([0, 8, 9, 10], [], 8, id="an hour ahead"),
        pytest.param(range(-9, 70), [], None, id="logs in a time zone to the east"),
        pytest.param(range(-9, 9), range(-9, 1), 1, id="a node that is always ahead of the collector"),
        pytest.param([*range(-9, 9), YEAR], range(-9, 8), YEAR, id="our clock is behind the collector's"),
        pytest.param([YEAR, YEAR + 999, 5 * YEAR], [], 5 * YEAR, id="our clock is years behind"),
    ],
)
def test_where_belief_ends(lines, collector, first_misdated):
    ticks = {TODAY + tick: tick in collector for tick in (*lines, *collector)}
    assert misdated_since(ticks, NOW) == (first_misdated and (TODAY + first_misdated) * TICK_SECONDS)


def test_they_neither_age_a_fault_nor_end_it(sample_store, tmp_path):
    rows = recordings.load(sample_store("deadlock"))
    all_is_well = recordings.retimed(recordings.load(sample_store("healthy")), datetime(2131, 1, 1))
    with open_case(recordings.write(tmp_path / "store", rows, all_is_well), Question()) as case:
        after = case.explain()
    assert after.as_of == max(rows[table]["time"].max() for table in ("logs", "events", "objects"))
    assert [(one.cause, one.confidence, one.state) for one in after.findings] == [
        ("listener-deadlock", "confirmed", "ongoing")
    ]
    assert any("dated in the future, up to 2131" in note for note in after.notes)
