"""--rules, on the reading commands other than `explain`."""

import pytest

from tests import in_process
from tests.conftest import ROOT

COMMANDS = [["runs"], ["stats"], ["sql", "SELECT cause FROM incidents"]]


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """A built-in cause under a name of the team's own, and two broken rules, of which one replaces the original."""
    folder = tmp_path_factory.mktemp("rules")
    (folder / "our-own.sql").write_text((ROOT / "queries/causes/listener-deadlock.sql").read_text())
    (folder / "listener-deadlock.sql").write_text('/*\ntitle = "Fails when run"\n*/\nFROM hunter2')
    (folder / "no-header.sql").write_text("SELECT 1")
    return folder


@pytest.mark.parametrize("command", [*COMMANDS, ["timeline"]])
def test_a_teams_rules_are_used_and_the_broken_ones_named(sample_store, rules, command):
    done = in_process.run(*command, "--store", sample_store("deadlock"), "--rules", rules, "--redact", "hunter2")
    assert "our-own" in done.stdout or command == ["timeline"]
    assert done.stderr.count("listener-deadlock.sql was skipped") == 1
    assert done.stderr.count("no-header.sql was skipped") == 1
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_missing_folder_is_one_line(forensics, command):
    [line] = forensics(*command, "--from", "-", "--rules", "nowhere", stdin="hello", code=1).stderr.splitlines()
    assert "--rules nowhere is not a folder" in line
