import json
from datetime import datetime, timedelta

import polars as pl
import pytest

from forensics.report.scratch import scratch_space
from forensics.report.text_files import write_log_files, write_object_files
from forensics.store.schema import conform

HOSTILE = "../../\x1b]0;title\x07"
START = datetime(2026, 3, 2)


@pytest.fixture
def scratch():
    with scratch_space(batch_rows=2) as scratch:
        yield scratch


def rows(scratch, table, component="runner", owner="ci/build", **values):
    frame = pl.DataFrame(conform(table, pl.DataFrame(values).to_arrow()))
    return scratch.keep_table(frame.with_columns(rank=1, component=pl.lit(component), owner=pl.lit(owner)).to_arrow())


def object_files(objects, events, folder, scratch):
    return write_object_files(objects, scratch.select("last_revisions", objects=objects), events, folder, scratch)


def test_a_hostile_row_gives_a_plain_file_with_a_plain_name(scratch, tmp_path):
    logs = rows(scratch, "logs", source=HOSTILE, text=HOSTILE, owner=HOSTILE)
    objects = rows(scratch, "objects", kind=HOSTILE, name="a", body=json.dumps({"note": HOSTILE}))
    events = rows(scratch, "events", kind=HOSTILE, name="a", message=HOSTILE)
    names = write_log_files(logs, tmp_path, scratch) + object_files(objects, events, tmp_path, scratch)
    assert names == ["logs/runner_0_title_.log", "objects/_0_title_s.yaml"]
    for name in names:
        text = (tmp_path / name).read_text()
        assert text.count("]0;title") == 2
        assert "\x1b" not in text


def test_a_streams_captures_stay_together_and_streams_come_as_they_began(scratch, tmp_path):
    times = [START + timedelta(seconds=second) for second in (2, 1, 3, 0)]
    logs = rows(scratch, "logs", source=[*"babb"], capture=[*"xyxz"], line=[1, 1, 2, 1], time=times, text=[*"2130"])
    (name,) = write_log_files(logs, tmp_path, scratch)
    assert (tmp_path / name).read_text() == "==> b <==\n0\n2\n3\n\n==> a <==\n1\n"


def test_only_the_latest_objects_of_a_kind_are_described(scratch, tmp_path):
    names = [f"pod-{number}" for number in range(502)]
    times = [START + timedelta(seconds=second) for second in range(502)]
    objects = rows(scratch, "objects", kind="Pod", name=names, time=times, body=[json.dumps([one]) for one in names])
    (name,) = object_files(objects, rows(scratch, "events", kind="Pod"), tmp_path, scratch)
    documents = (tmp_path / name).read_text().split("---\n")
    assert documents[0].endswith("- pod-2\n")
    assert documents[500:] == ["# 2 older ones are only in store/\n"]
