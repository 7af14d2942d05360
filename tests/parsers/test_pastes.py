import json
import re
import textwrap
from datetime import datetime

import pytest

from tests.importer.recording import pick

RECORD = (
    "2026-03-02T10:00:07Z\tERROR\tEphemeralRunner\tFailed to create the pod\t"
    '{"ephemeralrunner": {"name":"build-x7k2p-runner-9qz4m","namespace":"ci"}, "error": "pods is forbidden: no quota"}'
)
SPACED = RECORD.replace("\t", "  ")
MEANING = ("zap", "ERROR", "EphemeralRunner", "Failed to create the pod")
FATAL = "2026/03/02 10:00:09 Application returned an error: a | b"


def meanings(imported):
    return pick([row for row in imported.logs if row["format"]], "format", "level", "logger", "message")


@pytest.mark.parametrize(
    "paste",
    [
        f"`{SPACED}`",
        f"- ```{SPACED}```",
        f"> > {SPACED}",
        f"<pre><code>{SPACED}</code></pre>",
        f"│ manager {SPACED}     │",
        f"| {SPACED} |",
        f"ERROR 2026-03-02T10:00:07.123456789Z [resource.labels.containerName: manager] {SPACED}",
        f"Mon, 02 Mar 2026 10:00:07 GMT {SPACED}",
        f"  |   | 2026-03-02 05:00:07.123 | {SPACED} |  ",
        f"2026-03-02 05:00:07.123 {SPACED}",
        SPACED.replace(" ", "\xa0"),
        re.sub('"([^"]*)"', r"“\1”", SPACED),
        f"{SPACED}     \n",
        SPACED.replace("ERROR", "\x1b[31mERROR\x1b[0m"),
        SPACED.replace("ERROR", "^[[31mERROR^[[0m"),
        SPACED.replace("ERROR", "[1;31mERROR[0m"),
    ],
)
def test_a_record_is_taken_out_of_its_frame(load, paste):
    imported = load(paste)
    assert imported.texts == [SPACED]
    assert meanings(imported) == [MEANING]
    assert imported.logs[0]["time"].replace(microsecond=0) == datetime(2026, 3, 2, 10, 0, 7)


@pytest.mark.parametrize("cut", [11, 22])
def test_a_record_whose_time_was_cut_keeps_its_level(load, cut):
    assert meanings(load(SPACED.replace("EphemeralRunner  ", "")[cut:])) == [("zap", "ERROR", None, MEANING[3])]


def test_a_record_whose_tabs_became_cells(load):
    assert load(f"| {RECORD.replace(chr(9), ' | ')} |").texts == [RECORD]


def test_bars_and_links_of_a_line_are_as_they_were_written(load):
    assert load(f"{FATAL}\n-- | --\nGET [https://x.test/a](https://x.test/a)").texts[::2] == [
        FATAL,
        "GET https://x.test/a",
    ]


@pytest.mark.parametrize("width", [40, 72, 100])
def test_a_record_wrapped_between_words_is_one_row(load, width):
    lines = textwrap.wrap(SPACED, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    imported = load("\n".join(["Seen:", *lines, FATAL]))
    assert pick(imported.logs, "line", "text") == [(1, "Seen:"), (2, "\n".join(lines)), (2 + len(lines), FATAL)]
    assert meanings(imported)[0] == MEANING


@pytest.mark.parametrize("width", [70, 80, 101, 150])
def test_a_record_that_a_terminal_cut_inside_words_is_restored(load, width):
    pieces = [SPACED[start : start + width] for start in range(0, len(SPACED), width)]
    assert load("\n".join(pieces * 2)).texts == [SPACED] * 2


@pytest.mark.parametrize(
    "fragment",
    [
        "failed to resolve app config:\nfailed to get kubernetes secret",
        "Application returned an error: could not patch,\npatch JSON: {},\nerror: not found",
        'error: failed to refresh:\n  request POST https://x.test\n  failed(status="401 Unauthorized")',
        'ERROR: "failed to refresh\ngithub api error: StatusCode 403"',
        "failed to create the session: failed to do the\n    session request: StatusCode 409",
        "Application returned an error: createSession failed: failed to\ncreate session: StatusCode 409",
        'time=2026-03-02T10:00:07Z level=INFO msg="Calculated target runner count"\n"assigned job"=6 max=6',
    ],
)
def test_a_wrapped_fragment_is_one_row_and_no_problem(load, fragment):
    imported = load(fragment)
    assert (imported.texts, imported.result.problem) == ([fragment], None)


@pytest.mark.parametrize(
    "lines",
    [
        ["ERROR\tEphemeralRunner\tFailed to start", 'Scaling up {"by": 1}'],
        ["Here is the error:", "failed to get the secret"],
        ["Must not run interactively with sudo", "Exiting runner..."],
        ["cp: cannot stat 'a': No such file or directory", "cp: cannot stat 'b': No such file or directory"],
        ["Error: the step failed:", "Error: Process completed with exit code 1."],
        ["[RUNNER 2026-03-02 10:00:07Z INFO Terminal] WRITE LINE:", "√ Connected to GitHub"],
        ["2026/03/02 10:00:09 Application returned an error: {", '  "message": "error",', '  "status": "401"', "}"],
        [RECORD[:-9], "Must not run interactively with sudo"],
        ['{"severity":"error","ts":"2026-03-02T10:00:07Z","message":"Cut sh', '{"error": "boom"}'],
        [RECORD, "example.org/x.(*Y).Run", "\texample.org/x/y.go:12"],
    ],
)
def test_separate_lines_stay_apart(load, lines):
    assert load("\n".join(lines)).texts == lines


@pytest.mark.parametrize("end", ["\n}", ',\n  "stacktrace": "exam', ",\n  ...\n}"])
def test_a_pretty_printed_record_is_one_row_with_both_of_a_repeated_key(load, end):
    record = (
        '{\n  "severity": "info",\n  "ts": "2026-03-02T10:00:07Z",\n  "message": "Evicted",\n  "message": "why"' + end
    )
    imported = load(f"Before\n{record}\nAfter")
    assert imported.texts == ["Before", record, "After"]
    assert pick(imported.logs, "line", "format", "message")[1] == (2, "zap-json", "Evicted")


def test_two_records_on_one_line_are_two_rows(load):
    assert pick(load(f"{SPACED} {SPACED}{FATAL}").logs, "line", "text") == [(1, SPACED), (1, SPACED), (1, FATAL)]


def test_an_issue_with_prose_logs_a_table_and_yaml(load):
    imported = load(
        "### Describe the bug\n"
        "Status: jobs stay queued, and the log says:\n"
        f"```\n{SPACED[90:]}\n{SPACED}\n```\n"
        "$ kubectl get pods -n ci\n"
        "NAME                       READY   STATUS    RESTARTS   AGE\n"
        "build-x7k2p-runner-9qz4m   0/1     Pending   0          5m\n"
        "```yaml\nstatus:\n  phase: Failed\n  reason: TooManyPodFailures\n```\n"
        "```yaml\ngithubConfigUrl: <redacted>\nminRunners: 1\n```\n"
    )
    assert meanings(imported) == [MEANING]
    assert pick(imported.objects, "line", "kind", "namespace") == [(9, "Pod", "ci"), (11, "EphemeralRunner", None)]
    assert [row["line"] for row in imported.logs] == [*range(1, 8), 10, *range(14, 19)]
    assert (imported.result.understood_lines, imported.result.plain_lines) == (6, 12)


def test_a_container_named_above_each_line(load):
    assert pick(load("runner\nExiting\ndind\nStopped").logs, "line", "container", "text") == [
        (2, "runner", "Exiting"),
        (4, "dind", "Stopped"),
    ]


def test_as_text_takes_every_line_as_it_is(load):
    lines = ["> kind: Pod", "2026-03-02T10:00:07.1Z stdout F failed:", "more"]
    assert load("\n".join(lines), as_format="text").texts == lines


def test_a_colour_that_json_escapes_stays_whole(load):
    text = "\x1b[31mNo luck\x1b[0m"
    assert load(json.dumps({"kind": "Pod", "status": {"message": text}})).bodies[0]["status"]["message"] == text
