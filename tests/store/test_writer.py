import subprocess
import sys
import threading
import time
from datetime import timedelta
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from forensics.errors import ForensicsError
from forensics.store import parquet, sealing
from forensics.store import writer as writer_module
from forensics.store.writer import Writer
from tests.conftest import ROOT
from tests.store.rows import NOON, eventually, lines, read, write

_ENDLESS_WRITER = """
import itertools, sys
from forensics.store import sealing
from forensics.store.location import Store
from forensics.store.writer import Writer
from tests.store.rows import NOON, lines
sealing.FAN_IN, sealing.ROUND_SECONDS, sealing.GRACE_SECONDS = 2, 0.001, 0
writer = Writer(Store.at(sys.argv[1]))
for number in itertools.count():
    writer.add("coverage", lines([number], until=NOON))
    writer.add("logs", lines([number]))
    writer.flush()
    print(number, flush=True)
"""


def flush_each(writer, numbers):
    for number in numbers:
        writer.add("logs", lines([number]))
        writer.flush()


def on_disk(store):
    return [path for path in Path(store.root, "logs").rglob("*") if path.is_file()]


def row_groups(store, table):
    file = pq.ParquetFile(store.files(table)[0].path)
    return [file.read_row_group(index) for index in range(file.num_row_groups)]


def test_small_files_are_sealed_in_tiers(store, eager_sealing):
    writer = Writer(store)
    flush_each(writer, range(37))
    eventually(lambda: len(on_disk(store)) == 4)
    assert [(file.name.first, file.name.last) for file in store.files("logs")] == [
        (1, 16),
        (17, 32),
        (33, 36),
        (37, 37),
    ]
    writer.close()
    assert read(store) == list(range(37))
    assert len(on_disk(store)) == 1


def test_a_day_that_is_over_is_sealed_and_can_still_grow(store, eager_sealing, monkeypatch):
    writer = Writer(store)
    flush_each(writer, range(3))
    monkeypatch.setattr(sealing, "IDLE_SECONDS", 0.0)
    eventually(lambda: len(on_disk(store)) == 1)
    flush_each(writer, [3])
    writer.close()
    assert read(store) == [0, 1, 2, 3]


def test_files_that_a_reader_has_listed_outlast_their_sealing(store, eager_sealing, monkeypatch):
    monkeypatch.setattr(sealing, "GRACE_SECONDS", 60.0)
    writer = Writer(store)
    flush_each(writer, range(3))
    listed = store.files("logs")
    flush_each(writer, [3])
    eventually(lambda: len(store.files("logs")) == 1)
    assert all(Path(file.path).exists() for file in listed)
    assert read(store) == [0, 1, 2, 3]
    writer.close()


def test_a_bulk_import_is_written_as_it_comes_and_never_rewritten(store, eager_sealing, monkeypatch):
    monkeypatch.setattr(writer_module, "FULL_BYTES", 50_000)
    writer = Writer(store)
    flush_each(writer, [0])
    for start in range(1, 8_001, 1_000):
        writer.add("logs", lines(range(start, start + 1_000)))
    assert len(read(store)) == 8_001
    flush_each(writer, range(8_001, 8_005))
    writer.close()
    assert read(store) == list(range(8_005))
    assert [file.name.last - file.name.first for file in store.files("logs")] == [0] * 9 + [3]


def test_sealing_goes_on_after_files_were_pruned_under_it(store, eager_sealing):
    writer = Writer(store)
    flush_each(writer, range(3))
    Path(store.files("logs")[1].path).unlink()
    flush_each(writer, range(3, 8))
    eventually(lambda: len(on_disk(store)) == 4)
    writer.close()
    assert read(store) == [0, 2, 3, 4, 5, 6, 7]


def test_readers_see_each_row_once_while_two_writers_seal(store, eager_sealing):
    def run(numbers):
        writer = Writer(store)
        flush_each(writer, numbers)
        writer.close()

    threads = [threading.Thread(target=run, args=[range(start, start + 100)]) for start in (0, 100)]
    for thread in threads:
        thread.start()
    seen = []
    while any(thread.is_alive() for thread in threads):
        try:
            now = read(store)
        except duckdb.IOException:
            continue  # a reader lists again
        assert len(now) == len(set(now)) and set(seen) <= set(now)
        seen = now
    assert read(store) == list(range(200))


@pytest.mark.parametrize("delay", [0.0, 0.003, 0.011, 0.037])
def test_kill_9_loses_no_flush_doubles_nothing_and_leaves_coverage_behind_its_data(store, delay):
    command = [sys.executable, "-c", _ENDLESS_WRITER, store.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        while int(process.stdout.readline()) < 20:
            pass
        time.sleep(delay)
        process.kill()
        flushed = 21 + len(process.stdout.readlines())
    stored = read(store)
    assert stored in (list(range(flushed)), list(range(flushed + 1)))
    assert set(read(store, "coverage")) <= set(stored)


def test_a_full_disk_is_one_line_and_the_rows_are_kept_for_the_next_flush(store, monkeypatch):
    def fill_up(sink, table, batches):
        sink.write(b"PAR1")
        raise OSError(28, "No space left on device")

    writer = Writer(store)
    flush_each(writer, [0])
    with monkeypatch.context() as patch:
        patch.setattr(parquet, "write", fill_up)
        writer.add("coverage", lines([1], until=NOON))
        with pytest.raises(ForensicsError, match="No space left on device; what was stored is intact"):
            flush_each(writer, [1])
    assert (read(store), read(store, "coverage"), len(on_disk(store))) == ([0], [], 1)
    writer.close()
    assert (read(store), read(store, "coverage")) == ([0, 1], [1])


def test_a_write_that_the_kernel_cuts_short_leaves_the_store_intact(store):
    write(store, logs=lines([0]))
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n" + _ENDLESS_WRITER
    done = subprocess.run([sys.executable, "-Bc", limited, store.root], capture_output=True, text=True, cwd=ROOT)
    assert "DiskFull: cannot write to" in done.stderr.splitlines()[-1]
    assert (read(store), len(on_disk(store))) == ([0], 1)


def test_notable_lines_have_row_groups_of_their_own_and_the_rest_is_in_time_order(store):
    numbers = range(110_000, 0, -1)
    rows = {
        "time": [NOON + timedelta(milliseconds=n) for n in numbers],
        "level": ["ERROR" if n % 1000 == 1 else "INFO" if n % 2 else None for n in numbers],
        "run_id": [n if n % 1000 == 2 else None for n in numbers],
    }
    write(store, logs=pa.table(rows))
    first, second, notable = row_groups(store, "logs")
    assert (len(first), len(second), len(notable)) == (54_890, 54_890, 220)
    assert all(row["level"] == "ERROR" or row["run_id"] for row in notable.to_pylist())
    times = first["time"].to_pylist() + second["time"].to_pylist()
    assert times == sorted(times)


def test_rare_kinds_have_row_groups_of_their_own(store):
    write(store, objects=[{"time": NOON, "kind": "Pod" if n % 100 else "Node"} for n in range(9_000)])
    assert [set(group["kind"].to_pylist()) for group in row_groups(store, "objects")] == [{"Pod"}, {"Pod"}, {"Node"}]
