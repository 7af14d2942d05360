"""What an answer says where a file of the store is damaged."""

from datetime import datetime, timedelta

import polars as pl
import pytest

from forensics.analysis.case import open_case
from forensics.question import Question
from forensics.render.html import to_html
from forensics.render.markdown import to_markdown
from forensics.render.text import print_explanation
from tests.analysis import recordings
from tests.store.harms import harm


@pytest.fixture(scope="module")
def damaged(sample_store, tmp_path_factory):
    """A healthy fleet, watched for ten minutes after its last line. The file of those minutes is lost."""
    rows = recordings.load(sample_store("healthy"))
    end = rows["logs"]["time"].max()
    later = end + timedelta(minutes=10)
    rows["coverage"] = rows["coverage"].with_columns(until=pl.lit(later))
    store = recordings.write(tmp_path_factory.mktemp("damaged"), rows)
    sound = store.files("logs")
    recordings.write(store.root, {"logs": pl.DataFrame({"time": [end, later], "text": ["polled", "polled"]})})
    (lost,) = set(store.files("logs")).difference(sound)
    harm(lost.path)
    return store, str(lost.name)


def explain(store, **question):
    with open_case(store, Question(**question)) as case:
        return case.explain()


def test_it_is_not_called_healthy_and_the_lost_lines_are_not_taken_for_silence(damaged, capsys):
    store, name = damaged
    explanation = explain(store)
    assert explanation.verdict == "inconclusive" and "damaged" in explanation.summary
    assert [(one.cause, one.confidence) for one in explanation.findings] == [("listener-stalled", "possible")]
    assert [gap.source for gap in explanation.gaps] == [name]
    print_explanation(explanation)
    for page in (capsys.readouterr().out, to_markdown(explanation, []), to_html(explanation, [])):
        assert name.rpartition("/")[2] in page


def test_a_run_from_before_the_loss_keeps_its_verdict(damaged):
    store, name = damaged
    explanation = explain(store, run_id=20032160623)
    assert explanation.verdict == "healthy" and any(name in note for note in explanation.notes)


def test_check_cannot_answer_unless_the_loss_is_outside_the_window(damaged, forensics):
    asking = ("explain", "--offline", "--store", damaged[0].root)
    done = forensics(*asking, "--check", code=1)
    assert "damaged" in done.stdout and "could not answer" in done.stderr.splitlines()[-1]
    forensics(*asking)
    forensics(*asking, "--check", 20032160623)


def test_a_fault_whose_recovery_may_be_lost_keeps_its_cause_but_is_not_called_ongoing(sample_store, tmp_path):
    rows, cut = recordings.load(sample_store("secret-delay")), pl.col("time") < datetime(2026, 12, 25, 11, 27, 30)
    earlier = {table: rows[table].filter(cut) for table in ("logs", "objects")}
    store = recordings.write(tmp_path / "cut", earlier)
    sound = [file for table in earlier for file in store.files(table)]
    recordings.write(store.root, {table: rows[table].filter(~cut) for table in earlier})
    for lost in {file for table in earlier for file in store.files(table)}.difference(sound):
        harm(lost.path)  # its footer still says that it begins after the rest ends
    explanation = explain(store)
    assert [(one.cause, one.confidence, one.state) for one in explanation.findings] == [
        ("secret-unavailable", "confirmed", "unknown")
    ]
    assert "2 files of the store are damaged" in explanation.summary
