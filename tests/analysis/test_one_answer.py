"""An answer depends on the evidence alone: not on what else is stored, how it came, or where the store is cut."""

import shutil
from datetime import datetime, timedelta
from random import Random

import polars as pl
import pytest

from forensics.analysis.digests import periods
from tests.analysis.recordings import FOLDER, answers, dealt, load, retimed, start_of, write
from tests.sweeps import only_with_everything

MIDNIGHT = datetime(2026, 3, 2)
NOON = MIDNIGHT + timedelta(hours=12)


def chosen_runs(rows, random):
    return random.sample(sorted(set(rows["jobs"]["run_id"])), 3)


def gist(said, start):
    """The findings, with their times as distances from the recording's start."""

    def since(moment):
        return moment and moment - start

    return {
        run: [
            (
                *(one[key] for key in ("cause", "confidence", "scale_set", "state", "led_to", "run_ids")),
                since(one["started_at"]),
                since(one["ended_at"]),
                [(line["source"], line["line"], line["count"]) for line in one["evidence"]],
            )
            for one in answer["findings"] + answer["elsewhere"]
        ]
        for run, answer in said.items()
        if isinstance(answer, dict)
    }


def unrelated_lines(random, count):
    """Another program's log, from weeks before."""
    times = sorted(MIDNIGHT - timedelta(days=20, seconds=random.randrange(3 * 3600)) for _ in range(count))
    texts = [f"served request {random.getrandbits(64):x}" for _ in times]
    pod = {"namespace": "shop", "pod": "web-0", "pod_uid": "web", "container": "web", "capture": "web", "source": "web"}
    return {"logs": pl.DataFrame({**pod, "line": range(count), "time": times, "text": texts})}


@pytest.mark.parametrize(
    ("name", "slower", "seed"),
    [("stories", 1, 1), only_with_everything("stories", 12, 2), only_with_everything("mixed", 25, 3)],
)
def test_the_answers_do_not_depend_on_cuts_files_order_lateness_or_the_cache(tmp_path, monkeypatch, name, slower, seed):
    random, rows = Random(seed), load(FOLDER / name)
    length = (rows["logs"]["time"].max() - start_of(rows)) * slower
    rows = retimed(rows, MIDNIGHT - timedelta(seconds=random.randrange(int(length.total_seconds()))), slower)
    runs = chosen_runs(rows, random)
    monkeypatch.setattr(periods, "MOST_SHARED_ROWS", 10**9)
    whole = answers(write(tmp_path / "whole", rows), runs)
    assert len({row[0] for row in whole["incidents"]}) >= 3

    monkeypatch.setattr(periods, "MOST_SHARED_ROWS", 0)
    *early, late = dealt(rows, random, hands=3)
    assert answers(write(tmp_path / "cut", *early), runs) != whole
    store = write(tmp_path / "cut", late)
    assert answers(store, runs) == whole
    assert len(list(tmp_path.glob("cut/cache/digest-*"))) > 2
    assert answers(store, runs) == whole
    if slower == 1:  # the others have many periods, and the late rows had nearly all of them digested anew
        shutil.rmtree(tmp_path / "cut/cache")
        assert answers(store, runs) == whole


@pytest.mark.parametrize(
    ("name", "edge", "seed"),
    [only_with_everything("stories", MIDNIGHT, 4), ("mixed", MIDNIGHT + timedelta(hours=7), 5)],
)
def test_the_findings_do_not_depend_on_the_time_of_day_or_on_unrelated_rows(tmp_path, name, edge, seed):
    random, rows = Random(seed), load(FOLDER / name)
    runs = chosen_runs(rows, random)
    expected = gist(answers(write(tmp_path / "alone", retimed(rows, NOON)), runs), NOON)
    assert expected[None]
    start = edge - timedelta(seconds=random.randrange(30, 240))
    store = write(tmp_path / "moved", unrelated_lines(random, 2 * periods.MOST_SHARED_ROWS), retimed(rows, start))
    assert gist(answers(store, runs), start) == expected
    assert len(list(tmp_path.glob("moved/cache/digest-*"))) > 1
