"""A sample keeps its verdict however it reached us, and a second copy adds nothing.

test_wrappers.py shows that every form gives the same rows, so by default only a few are explained here.
FORENSICS_TEST_EVERYTHING=1 explains every form of every sample.
"""

import tempfile
from functools import cache

import pytest

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.importer.run import import_paths
from forensics.intake import Intake
from forensics.question import Question
from forensics.store.location import Store
from tests.conftest import SAMPLES
from tests.importer import rewrites
from tests.importer.recording import Imported
from tests.sweeps import EVERYTHING

NAMES = ["backoff", "deadlock", "healthy", "secret-delay"]
WRITERS = rewrites.WRAPPERS | rewrites.PASTES


def pairs(forms, every_nth=1):
    if EVERYTHING:
        return [(sample, form) for sample in NAMES for form in forms]
    return [(NAMES[turn % len(NAMES)], form) for turn, form in enumerate(list(forms)[::every_nth])]


def stored(folder, *paths):
    store = Store.at(str(folder))
    with Intake(store) as intake:
        import_paths([str(path) for path in paths], intake)
    return store


@cache
def longest_waiting_run(sample):
    jobs = Imported(SAMPLES / sample / "github").jobs
    return max(jobs, key=lambda job: (job["status"] == "queued", job["started_at"] - job["created_at"]))["run_id"]


def verdict(sample, store):
    with open_case(store, Question(run_id=longest_waiting_run(sample))) as case:
        explanation = case.explain()
    return explanation.verdict, [(one.cause, one.scale_set, one.state) for one in explanation.findings]


@pytest.fixture
def clean_verdict(sample_store):
    return lambda sample: verdict(sample, Store.at(sample_store(sample)))


def test_the_samples_differ(clean_verdict):
    assert len({str(clean_verdict(sample)) for sample in NAMES}) == len(NAMES)


@pytest.mark.parametrize(("sample", "form"), pairs(WRITERS, every_nth=20))
def test_a_wrapper_keeps_the_verdict(sample, form, clean_verdict, tmp_path):
    folder = rewrites.rewritten(SAMPLES / sample, WRITERS[form], tmp_path / "in")
    assert verdict(sample, stored(tmp_path / "store", folder)) == clean_verdict(sample)


@pytest.mark.parametrize(("sample", "form"), pairs(rewrites.SAVED, every_nth=8))
def test_a_way_of_saving_keeps_the_verdict(sample, form, clean_verdict, tmp_path):
    folder = rewrites.saved(SAMPLES / sample, rewrites.SAVED[form], tmp_path / "in")
    assert verdict(sample, stored(tmp_path / "store", folder)) == clean_verdict(sample)


def counts(store):
    tables = ("logs WHERE text != ''", "objects", "events", "jobs")
    return query(store, "SELECT " + ", ".join(f"(SELECT count(*) FROM {table})" for table in tables)).rows


@cache
def clean_counts(sample):
    with tempfile.TemporaryDirectory() as folder:
        return counts(stored(folder, SAMPLES / sample))


def test_importing_again_doubles_nothing(tmp_path):
    sample = SAMPLES / "backoff"
    archive = tmp_path / "copy.zip"
    files = [path for path in sample.rglob("*") if path.is_file()]
    archive.write_bytes(rewrites.zipped({str(path.relative_to(sample)): path.read_bytes() for path in files}))
    stored(tmp_path / "store", sample)
    assert counts(stored(tmp_path / "store", sample, sample, archive)) == clean_counts("backoff")


# With no stamps, nothing says which of a name's several pods wrote an undated line.
UNSTAMPED = ("kubectl", "kubectl --prefix", "stern", "stern in colour", "k9s", "cluster-info dump")
# Rows that name a pod's UID are copies only if their times are equal, and these stores cut theirs to milliseconds.
CUT = tuple(name for name in rewrites.NAMING_THE_UID if name.startswith(("Filebeat", "Elasticsearch", "Splunk")))


@pytest.mark.parametrize(
    ("sample", "form"), pairs([name for name in rewrites.WRAPPERS if name not in UNSTAMPED + CUT], 9)
)
def test_the_same_lines_in_another_wrapper_double_nothing(sample, form, tmp_path):
    copy = rewrites.rewritten(SAMPLES / sample, rewrites.WRAPPERS[form], tmp_path / "in")
    assert counts(stored(tmp_path / "store", SAMPLES / sample, copy)) == clean_counts(sample)


def test_an_unstamped_copy_doubles_no_line_that_follows_a_record(tmp_path):
    copy = rewrites.rewritten(SAMPLES / "secret-delay", rewrites.WRAPPERS["stern"], tmp_path / "in")
    assert counts(stored(tmp_path / "store", SAMPLES / "secret-delay", copy)) == clean_counts("secret-delay")


def test_overlapping_files_give_each_line_once_and_true_repeats_survive(tmp_path):
    lines = [f"2026-03-02T10:00:0{second}Z\tINFO\tPolling\n" for second in (1, 2, 2, 3, 4)]
    (tmp_path / "early").write_text("".join(lines[:4]))
    (tmp_path / "late").write_text("".join(lines[1:]))
    store = stored(tmp_path / "store", tmp_path / "early", tmp_path / "late")
    assert query(store, "SELECT second(time) FROM logs ORDER BY 1").rows == [(1,), (2,), (2,), (3,), (4,)]


def test_a_store_is_imported_as_its_own_rows(tmp_path):
    first = stored(tmp_path / "first", SAMPLES / "deadlock")
    everything = "FROM logs ORDER BY ALL"
    assert query(stored(tmp_path / "second", tmp_path / "first"), everything).rows == query(first, everything).rows
