"""The views that show each row once."""

import re
from collections import Counter
from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.errors import ForensicsError
from forensics.importer.run import import_paths
from forensics.intake import Intake
from forensics.question import Question
from forensics.store.location import Store
from tests.conftest import ROOT, SAMPLES
from tests.queries.scenario import START, at

LINE = st.tuples(st.integers(0, 2), st.sampled_from(["a", "b", ""]))
SLICE = st.tuples(st.integers(0, 3), st.integers(0, 3), st.sampled_from(["uid", "pod", "text"]))


def capture(name, lines, knows="uid", pod="build-x7k2p-runner-9qz4m"):
    return pl.DataFrame(
        {
            "capture": name,
            "line": range(1, len(lines) + 1),
            "pod": pl.Series([None if knows == "text" else pod] * len(lines), dtype=pl.String),
            "pod_uid": pl.Series([f"{pod}-uid" if knows == "uid" else None] * len(lines), dtype=pl.String),
            "logged_at": [at(second) for second, _ in lines],
            "time": [at(second) + timedelta(milliseconds=5 * (knows != "text")) for second, _ in lines],
            "text": [text for _, text in lines],
        }
    )


def stored(folder, *captures):
    store = Store.at(str(folder))
    with Intake(store) as intake:
        for rows in captures:
            intake.add("logs", rows)
    return store


@settings(max_examples=25)
@given(lines=st.lists(LINE, min_size=1, max_size=8).map(sorted), slices=st.lists(SLICE, max_size=3), whole=SLICE)
def test_any_overlap_of_captures_shows_each_line_as_often_as_it_was_written(tmp_path_factory, lines, slices, whole):
    parts = [([line for line in lines if first <= line[0] < last], knows) for first, last, knows in slices]
    captures = [capture(f"part-{n}", part, knows) for n, (part, knows) in enumerate(parts) if part]
    complete = capture(f"part-{whole[0]}-whole", lines, whole[2])
    store = stored(tmp_path_factory.mktemp("store"), *captures, complete, complete)
    shown = query(store, "SELECT logged_at, text FROM logs").rows
    assert Counter(((time - START).seconds, text) for time, text in shown) == Counter(lines)


def test_equal_lines_of_different_pods_are_all_kept(tmp_path):
    store = stored(tmp_path / "store", *(capture(pod, [(0, "a")], "pod", pod) for pod in ("one", "two")))
    assert query(store, "SELECT pod FROM logs ORDER BY pod").rows == [("one",), ("two",)]


@pytest.mark.parametrize("sql", ["DROP VIEW logs", "SELECT 1; SELECT 2", "COPY (SELECT 1) TO 'out.csv'", "SELEC 1", ""])
def test_sql_may_only_read(tmp_path, sql):
    with pytest.raises(ForensicsError) as refusal:
        query(stored(tmp_path / "store", capture("one", [(0, "a")])), sql)
    assert "\n" not in str(refusal.value)
    assert not (tmp_path / "out.csv").exists()


def test_every_documented_view_has_its_documented_columns_and_rows(tmp_path):
    store = Store.at(str(tmp_path / "store"))
    with Intake(store) as intake:
        import_paths([str(SAMPLES / "backoff")], intake)
    documented = re.findall(r"^\| `(\w+)` \|.*\| (`.*`) \|$", (ROOT / "docs/sql.md").read_text(), re.MULTILINE)
    with open_case(store, Question()) as case:
        empty = [
            view
            for view, columns in documented
            if not case.query(f"SELECT {columns.replace('`', chr(34))} FROM {view}").rows
        ]
    assert (len(documented), empty) == (13, ["gaps"])


def test_each_attempt_without_jobs_has_its_own_stand_in(tmp_path):
    store = Store.at(str(tmp_path / "store"))
    rows = {"capture": "a", "run_id": 7, "attempt": [1, 2], "status": ["completed", "pending"], "created_at": START}
    with Intake(store) as intake:
        intake.add("jobs", pl.DataFrame(rows))
    assert query(store, "SELECT attempt, status FROM jobs ORDER BY 1").rows == [(1, "completed"), (2, "pending")]
