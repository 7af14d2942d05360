"""Whatever wrote the file, the rows are those of the kubelet's own."""

import json
from collections import Counter
from datetime import datetime, timedelta
from functools import cache

import pytest

from forensics.parsers.base import paging
from tests.conftest import SAMPLES
from tests.importer import rewrites
from tests.importer.recording import Imported, pick

SAMPLE = SAMPLES / "secret-delay"  # it has stack traces, and runners' multi-line records
MEANING = ("logged_at", "format", "level", "logger", "message", "run_id")


@cache
def clean(sample=SAMPLE):
    return Imported(sample / "pods")


def rewritten_logs(write, folder):
    folder.mkdir()
    for number, text in enumerate(write(rewrites.lines_of(SAMPLE))):
        (folder / str(number)).write_text(text, newline="")
    return Imported(folder)


def counted(rows, *columns):
    # k9s pads each line, and an export can't tell a blank line from none.
    rows = [{**row, "text": row["text"].rstrip()} for row in rows if row["text"].strip()]
    return Counter(pick([row for row in rows if not row["text"].startswith(("====", "┌"))], *columns))


def placed(rows):
    # Elasticsearch and Splunk keep milliseconds.
    rows = [{**row, "time": row["time"].isoformat(timespec="milliseconds")} for row in rows]
    return counted(rows, "time", "namespace", "pod", "pod_uid", "container", "text")


@pytest.mark.parametrize("name", rewrites.WRAPPERS)
def test_a_wrapper_changes_no_line(name, tmp_path):
    imported = rewritten_logs(rewrites.WRAPPERS[name], tmp_path / "in")
    columns = ("text", *MEANING, *(["pod"] if name in rewrites.NAMING_THE_POD else []))
    assert counted(imported.logs, *columns) == counted(clean().logs, *columns)
    if name in rewrites.NAMING_THE_UID:
        assert placed(imported.logs) == placed(clean().logs)
    assert not any(result.problem for result in imported.results)
    stated = [row for row in imported.logs if row["format"] == "zap"]
    assert all(timedelta(0) <= row["time"] - row["logged_at"] < timedelta(seconds=2) for row in stated)


@pytest.mark.parametrize("name", rewrites.PASTES)
def test_a_paste_changes_no_record(name, tmp_path):
    def records(rows):
        return counted([row for row in rows if row["format"]], *MEANING)

    assert records(rewritten_logs(rewrites.PASTES[name], tmp_path / "in").logs) == records(clean().logs)


@pytest.mark.parametrize("name", ["CRI", "kubectl", "stern"])
def test_where_a_large_file_is_cut_into_pages_changes_nothing(name, tmp_path, monkeypatch):
    whole = rewritten_logs(rewrites.WRAPPERS[name], tmp_path / "whole")
    monkeypatch.setattr(paging, "PAGE_CHARACTERS", 30_000)
    paged = rewritten_logs(rewrites.WRAPPERS[name], tmp_path / "paged")
    columns = ("source", "line", "pod", "time", "text", *MEANING)
    assert Counter(pick(paged.logs, *columns)) == Counter(pick(whole.logs, *columns))


@pytest.mark.parametrize("name", rewrites.SAVED)
def test_how_a_file_was_saved_changes_no_row(name, tmp_path):
    sample = SAMPLES / "deadlock"
    imported, plain = Imported(rewrites.saved(sample, rewrites.SAVED[name], tmp_path / "in")), Imported(sample)
    for table in ("logs", "objects", "events", "jobs"):
        columns = [column for column in plain.tables[table][0] if column != "capture"]
        assert Counter(map(str, pick(imported.tables[table], *columns))) == Counter(
            map(str, pick(plain.tables[table], *columns))
        )


def test_a_newest_first_export_keeps_its_physical_lines(load):
    stamps = ["2026-03-02T10:00:09.3Z", "2026-03-02T10:00:09.2Z", "2026-03-02T10:00:09.1Z"]
    texts = ["\tx.io/y/z.go:12", "x.io/y.(*Z).Run", "2026-03-02T10:00:09Z\tERROR\tReconciler error"]
    export = json.dumps(
        [{"timestamp": stamp, "line": text} for stamp, text in zip(stamps, texts, strict=True)], indent=1
    )
    logged = datetime(2026, 3, 2, 10, 0, 9)
    assert pick(load(export).logs, "line", "format", "logged_at") == [
        (10, "zap", logged),
        (6, "continuation", logged),
        (2, "continuation", logged),
    ]


def test_a_viewers_local_time_counts_only_where_a_record_reveals_its_zone(load):
    plain = "2026-03-02 19:00:09.500\tExiting"
    assert load(plain).logs[0]["time"] is None
    anchored = load(f"2026-03-02 19:00:07.250\t2026-03-02 10:00:07Z: Listening for Jobs\n{plain}")
    assert anchored.logs[1]["time"] == datetime(2026, 3, 2, 10, 0, 9, 500_000)


def test_the_pieces_of_a_long_line_are_joined_around_the_other_pipe(load):
    imported = load(
        "2026-03-02T10:00:01.1Z stdout P one \n"
        "2026-03-02T10:00:01.2Z stderr F other\n"
        "2026-03-02T10:00:01.3Z stdout P long \n"
        "2026-03-02T10:00:01.4Z stdout F line\n"
        "2026-03-02T10:00:01.5Z stdout P cut"
    )
    assert pick(imported.logs, "line", "text") == [(1, "one long line"), (2, "other"), (5, "cut")]


@pytest.mark.parametrize("indent", [None, 1])
def test_docker_splits_a_long_line_too(load, indent):
    pieces = [{"log": log, "stream": "stdout", "time": "2026-03-02T10:00:01Z"} for log in ("a" * 16384, "b\n", "c\n")]
    assert load("\n".join(json.dumps(piece, indent=indent) for piece in pieces)).texts == ["a" * 16384 + "b", "c"]


def test_a_record_that_google_cloud_parsed_is_put_together_again(load):
    payload = {"error": "no", "logger": "EphemeralRunner", "message": "It failed", "ts": "2026-03-02T10:00:01Z"}
    entry = {"jsonPayload": payload, "severity": "ERROR", "timestamp": "2026-03-02T10:00:01.5Z"}
    (row,) = load(json.dumps([entry])).logs
    assert pick([row], "format", "level", "logger", "message") == [
        ("zap-json", "ERROR", "EphemeralRunner", "It failed")
    ]
    assert json.loads(row["text"])["error"] == "no"


def test_a_record_that_fluent_bit_merged_keeps_its_fields_and_its_pod(load):
    record = {"severity": "info", "ts": "2026-03-02T10:00:01Z", "message": "Scaled", "namespace": "ci"}
    shipped = {**record, "kubernetes": {"pod_name": "a-listener", "namespace_name": "arc"}, "stream": "stderr"}
    (row,) = load(json.dumps(shipped)).logs
    assert (json.loads(row["text"]), row["namespace"], row["pod"]) == (record, "arc", "a-listener")


@pytest.mark.parametrize(
    "shipped",
    [
        {"_msg": "It failed", "_time": "2026-03-02T10:00:01.5Z", "kubernetes.pod_name": "a"},
        {"message": "It failed", "log": {"offset": 1}, "agent": {"id": "x"}, "kubernetes": {"pod": {"name": "a"}}},
        {"message": "It failed", "log.offset": 1, "@timestamp": "2026-03-02T10:00:01.5Z", "kubernetes.pod.name": "a"},
    ],
)
def test_a_record_that_a_store_parsed_keeps_its_error(load, shipped):
    fields = {"severity": "error", "ts": "2026-03-02T10:00:01Z", "error": "no", "pod": "b"}
    (row,) = load(json.dumps({**shipped, **fields})).logs
    assert (json.loads(row["text"]), row["pod"], row["level"]) == ({**fields, "message": "It failed"}, "a", "ERROR")


def test_a_structured_otlp_body_is_a_record_dated_when_it_was_seen(load):
    fields = {"level": "ERROR", "msg": "It failed", "error": "no"}
    body = {"kvlistValue": {"values": [{"key": key, "value": {"stringValue": one}} for key, one in fields.items()]}}
    record = {"timeUnixNano": "0", "observedTimeUnixNano": "1772445601000000000", "body": body}
    (row,) = load(json.dumps({"resourceLogs": [{}, {"scopeLogs": [{"logRecords": [record]}]}]})).logs
    assert pick([row], "time", "level", "message") == [(datetime(2026, 3, 2, 10, 0, 1), "ERROR", "It failed")]
    assert json.loads(row["text"])["error"] == "no"


def test_a_search_answer_cites_each_hit_keeps_an_odd_one_and_says_that_it_is_partial(load):
    hits = [{"_source": {"@timestamp": "2026-03-02T10:00:01Z", "message": "one"}}, {"_source": {"said": "two"}}]
    imported = load(json.dumps({"timed_out": True, "hits": {"hits": hits}}, indent=1))
    assert pick(imported.logs, "line", "text") == [(5, "one"), (11, '{"_source":{"said":"two"}}')]
    assert "lines may be missing" in imported.result.problem


def test_a_zones_name_is_not_taken_for_utc(load):
    texts = ["2026-03-02 10:00:07Z: Listening for Jobs", "Exiting"]
    results = [{"result": {"_time": "2026-03-02 04:00:07.000 CST", "_raw": text}} for text in texts]
    assert pick(load("\n".join(map(json.dumps, results))).logs, "time") == [(datetime(2026, 3, 2, 10, 0, 7),)] * 2


def test_words_that_only_look_like_a_stern_prefix_stay(load):
    lines = ["docker-compose up failed with exit 1", "runner stopped", "non-zero exit code"]
    assert pick(load("\n".join(lines)).logs, "pod", "container", "text") == [(None, None, line) for line in lines]


def test_stern_is_believed_where_it_announced_the_pod_or_the_user_says_so(load):
    assert pick(load("+ web-1 › app\nweb-1 app hello").logs, "pod", "text")[1] == ("web-1", "hello")
    assert pick(load("web-1 app hello", as_format="stern").logs, "pod", "text") == [("web-1", "hello")]


def test_a_job_log_keeps_its_stamps_and_loses_the_columns_that_gh_adds(load):
    line = "2026-03-02T10:00:01.1234567Z ERROR the build broke"
    imported = load(f"build\tRun tests\t\ufeff{line}\n{line}")
    assert pick(imported.logs, "format", "text") == [("job-log", line)] * 2


def test_a_csv_row_that_does_not_fit_is_kept_as_it_is(load):
    imported = load('Date,Content\n2026-03-02T10:00:01Z,"two\nlines"\n(1000 of 5000 rows)\n')
    assert pick(imported.logs, "line", "text") == [(2, "two"), (3, "lines"), (4, "(1000 of 5000 rows)")]


@pytest.mark.parametrize(
    ("path", "identity"),
    [
        ("ci_a-b_0a1b2c3d-0000-4000-8000-000000000001/dind/2.log.20260302-100000", ("ci", "a-b", "dind", 2)),
        (f"containers/a-b_ci_init-x-{'f' * 64}.log", ("ci", "a-b", "init-x", None)),
        ("cluster-resources/pods/logs/ci/a-b/runner-previous.log", ("ci", "a-b", "runner", None)),
        ("ci/a-b/listener.log", (None, None, None, None)),
    ],
)
def test_a_known_layout_names_the_pod(load, path, identity):
    imported = load("hello", path)
    assert pick(imported.logs + imported.coverage, "namespace", "pod", "container", "restart") == [identity] * 2
