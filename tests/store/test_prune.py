import errno
import os
import shutil
import time
from datetime import timedelta
from pathlib import Path

import pytest

from forensics.errors import ForensicsError
from forensics.store.prune import prune
from forensics.times import now
from tests.store.rows import lines, read, write

WEEK = timedelta(days=7)


def ago(days):
    return now() - timedelta(days=days)


def revision(name, days, change="MODIFIED", namespace="ci", kind="Pod"):
    return {"kind": kind, "namespace": namespace, "name": name, "uid": name, "time": ago(days), "change": change}


def age(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)


def test_only_rows_older_than_the_cutoff_go(store):
    for number, days in enumerate([30, 7.001, 6.999, 0]):
        write(store, logs=lines([number], ago(days)))
    assert prune(store, WEEK).files == 2
    assert read(store) == [2, 3]
    assert not Path(store.root, f"logs/day={ago(30).date()}").exists()


def test_rows_without_a_time_age_from_when_they_were_stored(store):
    write(store, logs=lines([1], None))
    age(store.files("logs")[0].path, 8)
    write(store, logs=lines([2], None))
    prune(store, WEEK)
    assert read(store) == [2]


def test_the_only_copy_of_a_live_object_stays(store):
    history = [
        revision("quiet", 21, "ADDED", kind="AutoscalingRunnerSet"),
        revision("quiet", 20, kind="AutoscalingRunnerSet") | {"body": "last"},
        revision("deleted", 21),
        revision("deleted", 20, "DELETED"),
        revision("missing-from-snapshot", 20),
        revision("elsewhere", 20, namespace="other") | {"body": "only"},
        revision("listed", 20),
        revision("listed", 1, "LISTED") | {"body": "new"},
    ]
    write(store, objects=[{"body": None} | row for row in history])
    assert prune(store, WEEK).kept_objects == 2
    assert read(store, "objects", "name || ' ' || body") == ["elsewhere only", "listed new", "quiet last"]
    assert prune(store, WEEK).files == 0
    write(store, objects=[revision("quiet", 0, "LISTED", kind="AutoscalingRunnerSet")])
    assert prune(store, WEEK).kept_objects == 1
    assert read(store, "objects", "name") == ["elsewhere", "listed", "quiet"]


def test_coverage_stops_vouching_for_what_was_removed(store):
    recent = ago(2)
    intervals = [(ago(20), ago(19)), (ago(20), ago(1)), (recent, ago(1))]
    write(store, logs=lines([1], ago(10)), coverage=[{"since": since, "until": until} for since, until in intervals])
    done = prune(store, WEEK)
    assert read(store, "coverage", "since") == [done.cutoff, recent]


def test_what_a_crash_left_goes_and_a_write_in_progress_stays(store):
    write(store, logs=lines([1], now()))
    small = Path(store.files("logs")[0].path)
    sealed = Path(shutil.copy(small, str(small).replace("000001.parquet", "000004.parquet")))
    abandoned, in_progress = (small.with_name(f".{small.name}.{tag}.tmp") for tag in "ab")
    abandoned.touch()
    in_progress.touch()
    age(small, 1)
    age(abandoned, 1)
    prune(store, WEEK)
    assert set(small.parent.iterdir()) == {sealed, in_progress}


def test_the_command_says_what_it_did(store, forensics):
    assert "no store at" in forensics("prune", "--older-than", "7d", code=1).stderr
    assert "not a duration" in forensics("prune", "--older-than", "7", code=2).stderr
    write(store, logs=lines([1], ago(8)), objects=[revision("quiet", 8)])
    said = forensics("prune", "--older-than", "7d", "--store", store.root).stdout
    assert said.startswith("Removed 1 file (") and "only copy of 1 live object." in said


def test_a_snapshot_dated_in_the_future_replaces_no_live_object_and_ages_from_when_it_was_stored(store):
    write(store, objects=[revision("quiet", 20), revision("quiet", 21), revision("other", -2000, "LISTED")])
    assert prune(store, WEEK).kept_objects == 1
    assert read(store, "objects", "name") == ["other", "quiet"]
    age(store.files("objects")[-1].path, 8)
    prune(store, WEEK)
    assert read(store, "objects", "name") == ["quiet"]


def test_a_clock_that_is_ahead_of_the_disks_removes_nothing_current(store, monkeypatch):
    write(store, logs=lines([1], now()))
    monkeypatch.setattr("forensics.store.prune.now", lambda: ago(-2000))
    assert prune(store, WEEK).files == 0


@pytest.mark.parametrize("room_appears", [True, False])
def test_on_a_full_disk_it_frees_space_first_and_loses_nothing_that_must_stay(store, monkeypatch, room_appears):
    write(store, logs=lines([1], ago(9)), objects=[revision("quiet", 9), revision("quiet", 9.01)])
    write(store, logs=lines([2], ago(1)), coverage=[{"since": ago(9), "until": ago(1)}])
    old, sync = Path(store.files("logs")[0].path), os.fsync

    def full_until_pruned(descriptor):
        if old.exists() or not room_appears:
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", full_until_pruned)
    if room_appears:
        cutoff = prune(store, WEEK).cutoff
        assert read(store, "coverage", "since") == [cutoff]
    else:
        with pytest.raises(ForensicsError, match="still too full"):
            prune(store, WEEK)
    assert (read(store), set(read(store, "objects", "name"))) == ([2], {"quiet"})
