import io
import os
import pty
import subprocess
import sys
import time
from contextlib import suppress

import duckdb
import pytest

from forensics import progress
from forensics.progress import working
from forensics.render.terminal import warn
from tests.conftest import SAMPLES

ERASED = "\r\x1b[K"


@pytest.fixture
def shown(monkeypatch):
    """Switches progress on, and returns the stderr that it writes to."""

    def switch_on(*, terminal=False, after=0):
        stderr = io.StringIO()
        stderr.isatty = lambda: terminal
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stderr", stderr)
        monkeypatch.setattr(progress, "_display", None)
        monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0.01)
        progress.switch_on(after)
        return stderr

    return switch_on


def wait_for(text, stderr):
    deadline = time.monotonic() + 30
    while text not in stderr.getvalue():
        assert time.monotonic() < deadline, stderr.getvalue()
        time.sleep(0.01)


def test_a_library_caller_is_shown_nothing(capsys):
    with working("Counting", total=2) as work:
        work.advance()
        assert progress._display is None
    assert capsys.readouterr() == ("", "")


def test_quick_work_shows_nothing(shown):
    stderr = shown(after=600)
    with working("Counting"):
        time.sleep(0.05)
    assert not stderr.getvalue()


def test_the_innermost_work_is_shown_in_plain_lines(capsys, shown):
    stderr = shown()
    with working("Outer"):
        with working("Inner", total=4) as work:
            work.advance(3)
            wait_for("Inner: 75%, ", stderr)
        stderr.truncate(0)
        wait_for("Outer: ", stderr)
    written = stderr.getvalue()
    time.sleep(0.05)
    assert stderr.getvalue() == written
    assert "\x1b" not in written
    assert not capsys.readouterr().out


def test_it_goes_on_during_a_long_query(shown):
    stderr = shown()
    with duckdb.connect() as connection, working("Querying"):
        connection.execute("SELECT sleep_ms(1000)").fetchall()
    assert stderr.getvalue().count("Querying") > 2


def test_a_bar_makes_way_for_a_warning_and_goes_when_the_work_fails(shown):
    stderr = shown(terminal=True)
    with suppress(ValueError), working("Counting", total=0):
        wait_for("Counting", stderr)
        warn("mind this")
        wait_for("mind this\n\r", stderr)
        raise ValueError
    assert f"{ERASED}mind this\n" in stderr.getvalue()
    assert stderr.getvalue().count("\n") == 1
    assert stderr.getvalue().endswith(ERASED)


@pytest.mark.parametrize("command", [["explain"], ["timeline"], ["sql", "FROM incidents"]])
def test_a_command_shows_progress_on_a_terminal_and_erases_it(command, monkeypatch):
    monkeypatch.setenv("FORENSICS_PROGRESS_AFTER", "0s")
    monkeypatch.setenv("TERM", "xterm")
    reader, writer = pty.openpty()
    arguments = [sys.executable, "-m", "forensics", *command, "--from", SAMPLES / "deadlock"]
    screen = b""
    with subprocess.Popen(arguments, stdout=writer, stderr=writer) as process:
        os.close(writer)
        with suppress(OSError):  # how a terminal ends
            while chunk := os.read(reader, 65536):
                screen += chunk
    os.close(reader)
    bars, _, answer = screen.decode().rpartition(ERASED)
    assert process.returncode == 0
    assert "━" in bars
    assert "\n" not in bars
    assert answer.strip()


def test_an_import_says_how_far_it_is(forensics, monkeypatch):
    monkeypatch.setenv("FORENSICS_PROGRESS_AFTER", "0s")
    assert forensics("import", SAMPLES / "deadlock").stderr.startswith(("Importing: ", "Storing: "))


def test_a_wrong_delay_is_one_line(forensics, monkeypatch):
    monkeypatch.setenv("FORENSICS_PROGRESS_AFTER", "soon")
    assert "such as 30s, or never" in forensics("causes", code=1).stderr
