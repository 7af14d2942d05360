from datetime import datetime

import polars as pl
import pytest

from forensics.parsers.base.stamps import parse_stamp, parse_stamps
from forensics.parsers.formats.lines import parse_lines

AT = datetime(2026, 3, 2, 10, 0, 7)
Z = "2026-03-02T10:00:07Z"


def parsed(*texts, capture="one", time=None):
    return parse_lines(pl.DataFrame({"text": texts, "capture": capture, "time": time})).to_dicts()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f'{Z}\tINFO\tEphemeralRunner\tPod is gone\t{{"a": 1}}', ("zap", "INFO", "EphemeralRunner", "Pod is gone")),
        (f'{Z}\tERROR\tReconciler error\t{{"error": "x"}}', ("zap", "ERROR", None, "Reconciler error")),
        (f"{Z}\tINFO\tlistener-app\tÜber √", ("zap", "INFO", "listener-app", "Über √")),
        (f'{Z}\tINFO\tÜber √√√\t{{"a": "b"}}', ("zap", "INFO", None, "Über √√√")),
        (
            f'{Z}   INFO   EphemeralRunnerSet Scaling up  {{"a": 1}}',
            ("zap", "INFO", "EphemeralRunnerSet", "Scaling up"),
        ),
        (f'{Z}\tINFO\tEphemeralRunner Pod is gone {{"a": 1}}', ("zap", "INFO", "EphemeralRunner", "Pod is gone")),
        (
            f"{Z} INFO AutoscalingListener logging parameters changed",
            ("zap", "INFO", None, "AutoscalingListener logging parameters changed"),
        ),
        ("2026-03-02T05:00:07-05:00\tDEBUG\tevents\tSeen", ("zap", "DEBUG", "events", "Seen")),
        ("1.772445607e+09\tINFO\tsetup\tstarting", ("zap", "INFO", "setup", "starting")),
        (
            f'{{"severity":"info","ts":"{Z}","logger":"L","message":"Said \\"no\\"","message":"later"}}',
            ("zap-json", "INFO", "L", 'Said "no"'),
        ),
        (f'{{"message": "Sorted", "severity": "warn", "ts": "{Z}"}}', ("zap-json", "WARN", None, "Sorted")),
        (f'{{"severity":"error","ts":"{Z}","message":"Cut sh', ("zap-json", "ERROR", None, "Cut sh")),
        (f'time={Z} level=INFO msg="A \\"b\\"" component=worker "a b"=1', ("slog", "INFO", "worker", 'A "b"')),
        (f"Mar 02 11:00:07 node-1 manager | {Z} INFO setup Hello", ("zap", "INFO", "setup", "Hello")),
        (f'time="{Z}" level=warning msg=done', ("slog", "WARN", None, "done")),
        (
            f'{{"time":"{Z}","level":"INFO","source":{{"line":1}},"msg":"Next","component":"listener"}}',
            ("slog-json", "INFO", "listener", "Next"),
        ),
        ("2026/03/02 10:00:07 Application returned an error: EOF", ("go", "FATAL", None, None)),
        (f'{Z}ERROREphemeralRunnerIt failed{{"a": 1}}', ("zap", "ERROR", "EphemeralRunner", "It failed")),
        (f'{Z}  EphemeralRunner  It failed  {{"error": "cu', ("zap", None, "EphemeralRunner", "It failed")),
        ('{"ts":1772445607000,"msg":"Synced"}', ("zap-json", None, None, "Synced")),
        (f'{{"level":"ERROR","time":"{Z}","message":"No capacity"}}', ("json", "ERROR", None, None)),
        (f'ts={Z} caller="a b" level=warn msg=slow', ("logfmt", "WARN", None, None)),
        (f"ERRO[{Z}] failed to mount", ("logrus", "ERROR", None, None)),
        (f"{Z} error HelmRelease/runners.ci - Reconciler error", ("flux", "ERROR", None, None)),
        ("2026/03/02 10:00:07 [ERR] GET https://x failed", ("go", "ERROR", None, None)),
        ("[RUNNER 2026-03-02 10:00:07Z ERR  Terminal] WRITE ERROR: x", ("runner", "ERROR", "Terminal", None)),
        ("[2026-03-02 10:00:07Z VERB Worker] x", ("runner", "DEBUG", "Worker", None)),
        ("2026-03-02 10:00:07Z: Listening for Jobs", ("console", None, None, None)),
        ("2026-03-02T10:00:07.0000000Z ##[error]It broke", ("job-log", "ERROR", None, None)),
    ],
)
def test_each_format(text, expected):
    (row,) = parsed(text)
    assert (row["format"], row["level"], row["logger"], row["message"]) == expected
    assert (row["logged_at"], row["time"], row["text"]) == (AT, AT, text)


@pytest.mark.parametrize(
    ("text", "run_id"),
    [
        ('{"workflowRunId": 17000000042}', 17000000042),
        ('json="{\\"workflowRunId\\":42}"', 42),
        ("workflowRunId=42", 42),
        ("workflowRunId=0", None),
        ("workflowRunId=9999999999999999999", None),
    ],
)
def test_run_id(text, run_id):
    assert parsed(text)[0]["run_id"] == run_id


def test_traces_and_bodies_take_the_time_of_their_own_stream():
    rows = parsed(
        "2026/03/02 10:00:07 Application returned an error: {",
        "plain",
        '  "message": "Bad credentials"',
        "example.org/x.(*Y).Run(0x1, {0x2})",
        "\texample.org/x/y.go:12 +0x1f",
        capture=["a", "b", "a", "a", "a"],
    )
    assert [(row["format"], row["logged_at"]) for row in rows] == [
        ("go", AT),
        (None, None),
        *[("continuation", AT)] * 3,
    ]


@pytest.mark.parametrize("start", ["", "<time> ", "00:07Z\t"])
def test_a_record_whose_time_was_cut_or_masked(start):
    (row,) = parsed(f'{start}INFO\tEphemeralRunner\tPod is gone\t{{"a": 1}}')
    assert (row["logger"], row["message"], row["time"]) == ("EphemeralRunner", "Pod is gone", None)


def test_klog_takes_its_year_from_a_neighbour_even_across_new_year():
    line = "E1231 23:59:59.000000       1 reflector.go:1] failed"
    assert parsed(line, "2027-01-01T00:00:01Z\tINFO\tx")[0]["logged_at"] == datetime(2026, 12, 31, 23, 59, 59)
    assert parsed(line)[0]["logged_at"] is None


def test_a_plain_go_line_is_in_the_zone_of_its_neighbours():
    assert parsed("2026-03-02T06:00:00-04:00\tINFO\tx", "2026/03/02 06:00:07 stopped")[1]["logged_at"] == AT


def test_the_wrappers_stamp_is_kept_beside_the_stated_time():
    (row,) = parsed(f"{Z}\tINFO\tx", time=AT.replace(microsecond=5))
    assert (row["time"], row["logged_at"]) == (AT.replace(microsecond=5), AT)


@pytest.mark.parametrize("stamp", [Z, "2026-03-02 10:00:07", "2026-03-02T15:30:07,000+0530", "1772445607"])
def test_stamps(stamp):
    assert parse_stamps(pl.Series([stamp]))[0] == parse_stamp(stamp) == AT


@pytest.mark.parametrize("stamp", [1772445607000, "3/2/2026, 10:00:07.000 AM", "Mon, 02 Mar 2026 03:00:07 -0700"])
def test_stamps_of_documents(stamp):
    assert parse_stamp(stamp) == AT


@pytest.mark.parametrize("stamp", ["0001-01-01T00:00:00Z", "2026-13-45T10:00:07Z", "soon", "", "1e999"])
def test_nonsense_is_no_time(stamp):
    assert parse_stamps(pl.Series([stamp]))[0] is parse_stamp(stamp) is None
