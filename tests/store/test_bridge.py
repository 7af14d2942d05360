import random

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from forensics.store import bridge


def test_any_range_reads_as_in_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(bridge, "_TAIL_BYTES", 7)
    monkeypatch.setattr(bridge, "_BLOCK_BYTES", 5)
    for size in (3, 7, 12, 30):
        content = random.Random(size).randbytes(size)
        (tmp_path / "file").write_bytes(content)
        reader = bridge.Bridge(fs.LocalFileSystem())
        reader.offer([str(tmp_path / "file")])
        for start in range(size + 2):
            for length in range(size + 2):
                assert reader.read(str(tmp_path / "file"), start, length) == content[start : start + length]


def test_many_threads_read_one_file(tmp_path):
    pq.write_table(pa.table({"n": range(400_000)}), tmp_path / "a[1].parquet", row_group_size=1_000)
    with duckdb.connect(config={"threads": 8}) as connection:
        bridge.attached(connection, fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem())).offer(["a[1].parquet"])
        assert connection.execute("SELECT sum(n) FROM 'bucket://a[1].parquet'").fetchone() == (sum(range(400_000)),)
