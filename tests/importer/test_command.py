import json
import signal
import subprocess
import sys
import time
from functools import partial

from tests.conftest import SAMPLES

LOG = '2026-03-02T10:00:07Z\tINFO\tOne\t{"team": "blue-7"}\n2026-03-02T10:05:00Z\tINFO\tTwo\nsome words\n'


def rows(forensics, query):
    return json.loads(forensics("sql", query, "--format", "json").stdout)


def test_a_line_for_each_file_and_the_bad_one_stops_nothing(forensics, tmp_path):
    (tmp_path / "a.log").write_text(LOG)
    (tmp_path / "b\x1b[2J.png").write_bytes(b"\x89PNG" + bytes(range(32)) * 9)
    (tmp_path / "c").write_text("")
    lines = forensics("import", ".").stdout.splitlines()
    assert (
        lines[0] == "a.log: zap; 2026-03-02T10:00:07Z to 2026-03-02T10:05:00Z; 2 lines understood, 1 kept as plain text"
    )
    assert "png: not read: it is not text" in lines[1]
    assert "\x1b" not in lines[1]
    assert lines[2:] == [
        "c: empty",
        "Imported 3 log lines, 0 objects, 0 events, 0 jobs into .forensics; 1 file not read in full.",
    ]


def test_standard_input_with_a_cluster_and_a_pattern_to_redact(forensics):
    forensics("import", "-", "--cluster", "prod", "--redact", "blue-[0-9]", stdin=LOG)
    stored = rows(forensics, "SELECT cluster, source, line, text FROM logs ORDER BY line")
    assert [(row["cluster"], row["source"], row["line"]) for row in stored] == [
        ("prod", "stdin", line) for line in (1, 2, 3)
    ]
    assert "blue-7" not in stored[0]["text"]


def test_a_missing_path_is_one_line_and_nothing_is_created(forensics, tmp_path):
    done = forensics("import", SAMPLES / "deadlock", "nowhere.log", code=1)
    assert done.stderr.count("\n") == 1
    assert "'nowhere.log': No such file" in done.stderr
    assert not list(tmp_path.rglob("*.parquet"))


def test_nothing_to_import_is_a_failure(forensics):
    assert "nothing was imported" in forensics("import", "-", stdin="", code=1).stderr


def test_as_says_when_the_file_is_not_that(load):
    imported = load(LOG, as_format="yaml")
    assert "it holds no yaml" in imported.result.problem
    assert len(imported.logs) == 3


def test_ctrl_c_on_a_followed_log_keeps_what_was_read():
    command = [sys.executable, "-m", "forensics", "import", "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored
    with subprocess.Popen(command, **pipes, preexec_fn=heed_ctrl_c) as process:
        process.stdin.write(LOG * 5000)  # more than a pipe holds, so this returns once the command is reading
        process.stdin.flush()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)  # closes the pipe, as kubectl does on the same Ctrl-C
    assert "Imported 15,000 log lines" in output
