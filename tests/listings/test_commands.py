"""`timeline`, `status`, `sql` and `causes`."""

import io
import json
import re
import sys

from forensics.analysis.rules.catalogue import load_causes
from tests.listings.conftest import line, store_unredacted
from tests.render.examples import at


def test_the_timeline_folds_repeats_unless_every_line_is_wanted(run, sample):
    command = ("timeline", "20300052389", "--offline", sample("backoff"))
    assert re.findall(r"Must not run interactively with sudo +\((\d+) times", run(*command).out) == ["11"]
    assert run(*command, "--all").out.count("Must not run interactively with sudo\n") == 11


def test_a_cut_timeline_says_so(run, sample):
    printed = run("timeline", sample("backoff"), "--all", "--limit=5", "--format=json")
    assert len(json.loads(printed.out)) == 5
    assert "--limit" in printed.err


def test_status_shows_recorded_gaps_and_the_time_between_collectors(run):
    watch = {"cluster": "east", "kind": "pods", "source": "pods", "gap": False}
    spans = [watch | {"since": at(since), "until": at(until)} for since, until in ((0, 30), (30, 60), (600, 660))]
    hole = watch | {"kind": "logs", "source": "ci/a/runner", "gap": True, "since": at(5), "until": at(9)}
    store_unredacted("coverage", [*spans, hole | {"reason": "rotated"}])
    store_unredacted("logs", [line(1, "a", at(1)), line(2, "b", at(2))])
    text = run("status").out
    assert "2 known gaps" in text
    assert re.search(r"logs +2 +[\d.]+ kB +2026-03-02 10:00:01 +2026-03-02 10:00:02", text)
    assert re.search(r"east +2026-03-02 10:01:00 +2026-03-02 10:10:00 +everything +no collector was running", text)
    gaps = [row["reason"] for row in json.loads(run("status", "--format=json").out) if row["what"] == "gap"]
    assert gaps == ["no collector was running", "rotated"]


def test_sql_prints_each_format(run, sample, monkeypatch):
    query = "SELECT text, count(*) AS n FROM logs WHERE container = 'runner' GROUP BY text"
    said = "Must not run interactively with sudo"
    assert run("sql", query, sample("backoff")).out.splitlines()[1] == f"{said}  11"
    assert run("sql", query, sample("backoff"), "--format=csv").out == f"text,n\n{said},11\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(query))
    assert json.loads(run("sql", "-", sample("backoff"), "--format=json").out) == [{"text": said, "n": 11}]


def test_a_long_result_loses_no_row(run, sample):
    lines = run("sql", "SELECT range AS n FROM range(25000)", sample("backoff")).out.split()
    assert [word for word in lines if word != "N"] == [str(number) for number in range(25000)]


def test_bad_sql_gets_one_line(run, sample):
    printed = run("sql", "SELECT nothing_here FROM logs", sample("backoff"), fails=True)
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_causes_lists_the_catalogue_and_shows_one(run):
    ids = [cause.id for cause in load_causes().causes]
    assert re.findall(r"^  ([a-z-]+) ", run("causes").out, re.MULTILINE) == ids
    assert [one["id"] for one in json.loads(run("causes", "--format=json").out)] == ids
    assert "kubectl patch ephemeralrunnerset" in run("causes", "listener-deadlock").out
    assert "did you mean listener-deadlock?" in run("causes", "deadlock", fails=True).err


def test_causes_names_a_broken_rule_and_lists_the_rest(run, tmp_path):
    (tmp_path / "broken.sql").write_text("SELECT 1")
    (tmp_path / "our-proxy.sql").write_text('/*\ntitle = "The proxy is down"\n*/\nFROM signals')
    printed = run("causes", "--rules", tmp_path)
    assert re.search("our-proxy +The proxy is down", printed.out)
    assert "broken.sql" in printed.err
