"""The cache may change how long an answer takes, and nothing else."""

import functools
import json
import os
import shutil
import signal
import subprocess
import sys
from datetime import timedelta
from itertools import product

import duckdb
import pytest

from forensics.analysis.case import open_case
from forensics.analysis.digests import digesting, periods
from forensics.question import Question
from forensics.store import prune
from forensics.store.cache import Cache, key_of
from forensics.store.location import Store
from tests.queries.scenario import DAY, SECRET_ERROR, Scenario, at
from tests.store.harms import harm

_DIE_WHILE_WRITING = """
import os, sys
from forensics.analysis.digests.period import Period
from forensics.cli.app import main
whole = Period.digest
Period.digest = lambda *given: (whole(*given), os.kill(os.getpid(), 9))
main()
"""


def three_days(folder):
    scenario = Scenario(folder)
    build = scenario.scale_set().declare(-2 * DAY)
    build.error(-2 * DAY + 10, f"{SECRET_ERROR} long ago")
    for number, queued in enumerate((-2 * DAY + 20, -DAY)):
        build.run(number + 1, queued, runner=number)
    build.error(101, SECRET_ERROR)
    build.run(3, queued=100, started=200, runner=2)
    scenario.save()
    return scenario


@pytest.fixture
def days(tmp_path):
    return three_days(tmp_path)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Those days, digested once for each way to cut them. Tests change only copies."""

    @functools.cache
    def cut_at(most_shared_rows):
        scenario = three_days(tmp_path_factory.mktemp("original"))
        scenario.explain()
        return scenario

    return lambda: cut_at(periods.MOST_SHARED_ROWS)


@pytest.fixture
def digested(original, tmp_path):
    """A copy with its cache. To have a period for each day, name `hourly` before this."""
    shutil.copytree(original().folder / "store", tmp_path / "store")
    return Scenario(tmp_path)


def entries(scenario, kind):
    return {path.name for path in scenario.folder.glob(f"store/cache/{kind}-*")}


def add(scenario, name, seconds):
    more = Scenario(scenario.folder / name)
    more.last_until(seconds)
    more.save(scenario.store)


def test_new_rows_redo_their_own_period_and_leave_no_pile(hourly, digested):
    before = entries(digested, "digest")
    add(digested, "late", -DAY + 30)
    digested.explain()
    assert len(entries(digested, "digest") - before) == 1 < len(before)
    for number in range(3):
        add(digested, f"new-{number}", 210 + number)
        digested.explain()
    assert (len(entries(digested, "ledger")), len(entries(digested, "census"))) == (2, 2)
    assert len(entries(digested, "digest")) == len(before) + 1


def test_runners_whose_ends_were_missed_are_not_busy_once_github_says_their_jobs_ended(original, request):
    whole = original().explain(3)
    request.getfixturevalue("hourly")
    assert original().explain(3).broken_link == whole.broken_link
    assert whole.broken_link.owner == "controller"


def test_a_second_question_digests_nothing_until_the_release_or_a_rule_changes(days, monkeypatch, tmp_path):
    rules = tmp_path / "rules"
    rules.mkdir()

    def causes(wanted):
        rule = f"/*\ntitle = 'Ours'\n*/\nSELECT *, 'likely' AS confidence FROM lines WHERE contains(text, '{wanted}')"
        (rules / "ours.sql").write_text(rule)
        return {one.cause for one in days.explain(rules=(rules,)).findings}

    assert "ours" in causes("long ago")
    assert "ours" in causes("long ago")
    assert len(entries(days, "digest")) == 1
    assert "ours" not in causes("never said")
    monkeypatch.setattr(digesting, "__version__", "99")
    causes("never said")
    assert len(entries(days, "digest")) == 3


def test_a_damaged_entry_is_made_again(digested):
    expected = digested.explain(3)
    harms = (
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[:20]),
        lambda path: path.write_bytes(bytes(path.stat().st_size)),
    )
    # Harm to a summary costs a whole digest, so it is done one way.
    for pattern, spoil in [
        *product(("waits-*/judged_jobs", "ledger-*/incident_details"), harms),
        ("*/summary.json", harms[1]),
    ]:
        for path in digested.folder.glob(f"store/cache/{pattern}"):
            spoil(path)
        assert digested.explain(3) == expected


def test_a_flipped_bit_in_an_entry_is_noticed_before_it_is_read(tmp_path):
    cache = Cache(Store.at(str(tmp_path / "store")), tmp_path)
    entry = cache.get(f"digest-{key_of()}", lambda folder: {"size": (folder / "rows").write_bytes(bytes(99))})
    assert cache.file_of(entry.name, "rows", thorough=True) == entry.folder / "rows"
    harm(entry.folder / "rows")
    assert not cache.find(entry.name, thorough=True)
    with pytest.raises(OSError, match="damaged"):
        cache.file_of(entry.name, "rows", thorough=True)


def test_the_cache_may_be_deleted_in_the_middle_of_a_question(digested):
    expected = digested.explain(3)
    with open_case(digested.store, Question(run_id=3)) as case:
        case.query("FROM subject_scope")
        shutil.rmtree(digested.folder / "store/cache")
        assert case.explain() == expected


def test_a_killed_writer_and_writers_at_once_leave_the_right_answer(days):
    arguments = ["explain", "3", "--offline", "--format", "json", "--store", days.store.address]
    assert subprocess.run([sys.executable, "-c", _DIE_WHILE_WRITING, *arguments]).returncode == -signal.SIGKILL
    assert not entries(days, "digest")
    command = [sys.executable, "-m", "forensics", *arguments]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    (printed,) = {writer.communicate()[0] for writer in writers}
    assert json.loads(printed)["findings"][0]["cause"] == "secret-unavailable"
    assert subprocess.run(command, capture_output=True).stdout == printed


def test_a_read_only_store_is_cached_for_its_reader_alone(days, original, tmp_path):
    (days.folder / "store").chmod(0o555)
    answer = days.explain(3)
    assert not (days.folder / "store/cache").exists()
    assert list(tmp_path.glob("cache/forensics/*/ledger-*"))
    assert not (tmp_path / "cache/forensics").stat().st_mode & 0o077
    assert original().explain(3) == answer


def test_with_nowhere_to_keep_a_cache_there_is_still_an_answer(days, monkeypatch):
    (days.folder / "store/cache").write_text("a file in its way")
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    assert days.explain(3).verdict == "diagnosed"


def test_pruning_takes_the_copies_of_what_it_removes(hourly, digested, monkeypatch):
    def quoting():
        paths = [
            *digested.folder.glob("store/cache/*/settled_sightings"),
            *digested.folder.glob("store/cache/*/incident_details"),
        ]
        return [path for path in paths if "long ago" in str(duckdb.read_parquet(str(path)).fetchall())]

    digested.explain()
    assert quoting()
    monkeypatch.setattr(prune, "now", lambda: at(0))
    prune.prune(digested.store, timedelta(days=10))
    assert entries(digested, "digest")
    prune.prune(digested.store, timedelta(hours=36))
    assert not quoting()
    assert [one.started_at for one in digested.explain().findings if one.cause == "secret-unavailable"] == [at(101)]


def test_a_pruned_revision_leaves_the_periods_that_were_handed_it(tmp_path, hourly, monkeypatch):
    scenario = Scenario(tmp_path)
    build = scenario.scale_set().declare(-4 * DAY, githubConfigSecret="old-name")
    scenario.last_until(-DAY)
    build.declare(0, "MODIFIED")
    scenario.last_until(DAY)
    scenario.save()

    def carrying():
        paths = scenario.folder.glob("store/cache/*/carried_objects")
        return [path for path in paths if "old-name" in str(duckdb.read_parquet(str(path)).fetchall())]

    scenario.explain()
    assert len(carrying()) > 1
    monkeypatch.setattr(prune, "now", lambda: at(0))
    prune.prune(scenario.store, timedelta(days=2))
    assert not carrying()


def test_what_else_is_in_the_caches_folder_is_left_alone(days, monkeypatch):
    theirs = [days.folder / "store/cache" / name for name in ("mine", "digest-notes", ".git")]
    for folder in theirs:
        folder.mkdir(parents=True)
        os.utime(folder, (0, 0))
    days.explain()
    monkeypatch.setattr(prune, "now", lambda: at(0))
    assert prune.prune(days.store, timedelta(hours=36)).files
    assert all(folder.is_dir() for folder in theirs)
