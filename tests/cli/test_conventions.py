"""What every command line is expected to do: short help, completion, closed pipes and Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from forensics.cli.app import COMMANDS, with_commands
from tests.conftest import SAMPLES

FORENSICS = [sys.executable, "-m", "forensics"]


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_h_is_help(command):
    short, long = (CliRunner().invoke(with_commands(), [*command, flag]) for flag in ("-h", "--help"))
    assert (short.exit_code, short.output) == (0, long.output)
    assert short.output.startswith("Usage: ")


def test_bash_completes_commands_flags_and_choices(monkeypatch):
    Path("forensics").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m forensics "$@"\n')
    Path("forensics").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}")
    script = """
        source <(forensics --show-completion; :)
        offer() { COMP_WORDS=(forensics "$@"); COMP_CWORD=$#; _forensics_completion forensics; echo "${COMPREPLY[@]}"; }
        offer sta; offer explain --che; offer explain --format j
    """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["stats status", "--check", "json"], done.stderr


def unread(*arguments):
    """Runs a command whose reader has gone already."""
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*FORENSICS, *map(str, arguments)], stdout=writing, stderr=subprocess.PIPE, timeout=120)
    os.close(writing)
    return done.returncode, done.stderr


def test_a_listing_ends_well_as_soon_as_nobody_reads_it(sample_store):
    endless = "SELECT range FROM range(10000000000)"
    assert unread("sql", endless, "--format", "csv", "--store", sample_store("backoff")) == (0, b"")
    assert unread("sql", "SELECT 1", "--store", sample_store("backoff")) == (0, b"")


def test_a_check_keeps_its_verdict_when_nobody_reads_it(sample_store):
    arguments = ("explain", "20300052389", "--offline", "--check", "--format", "html")
    assert unread(*arguments, "--store", sample_store("backoff")) == (3, b"")


def test_an_import_is_finished_when_nobody_reads_it(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    assert unread("import", SAMPLES / "backoff") == (0, b"")
    assert {path.parent.parent.name for path in Path(".forensics").rglob("*.parquet")} >= {"logs", "coverage"}


def test_ctrl_c_in_a_query_is_a_quiet_130(sample_store, monkeypatch):
    monkeypatch.setenv("FORENSICS_PROGRESS_AFTER", "1s")
    endless = "SELECT sum(hash(range)) FROM range(1000000000000)"
    command = [*FORENSICS, "sql", endless, "--store", sample_store("backoff")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        assert running.stderr.readline()  # progress: the work is under way
        running.send_signal(signal.SIGINT)
        out, err = running.communicate(timeout=60)
    assert (running.returncode, out, err) == (130, "", "")
