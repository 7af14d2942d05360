import sys

import pyarrow as pa
import pytest

from forensics.cli.app import app
from forensics.errors import ForensicsError
from forensics.store.location import Store
from forensics.store.writer import Writer


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a command in this process, to spare the start-up. Not through main(), which ends the process."""

    def call(*arguments, fails=False):
        monkeypatch.setenv("COLUMNS", "140")
        with pytest.raises(ForensicsError if fails else SystemExit) as stopped:
            app([str(argument) for argument in arguments])
        if fails:
            print(stopped.value, file=sys.stderr)
        printed = capsys.readouterr()
        assert fails or stopped.value.code == 0, printed.err
        return printed

    return call


@pytest.fixture
def sample(sample_store):
    """The --store option for a sample."""
    return lambda name: f"--store={sample_store(name)}"


def store_unredacted(table, rows):
    """Adds rows to the default store as a release with fewer redaction rules would have."""
    writer = Writer(Store.at(".forensics"))
    keys = dict.fromkeys(key for row in rows for key in row)
    writer.add(table, pa.table({key: [row.get(key) for row in rows] for key in keys}))
    writer.close()


def line(number, text, time, **columns):
    where = {"namespace": "ci", "pod": "runner-a", "pod_uid": "first", "container": "runner", "restart": 0}
    return (
        {"capture": "one", "source": "ci/runner-a/runner", "line": number, "time": time, "text": text} | where | columns
    )
