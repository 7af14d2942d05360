import os
import shutil
import subprocess
from datetime import date, datetime, timedelta
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from forensics.errors import ForensicsError
from forensics.store.layout import FileName, uncovered
from forensics.store.location import Store
from forensics.store.schema import SCHEMAS, TABLES
from forensics.store.writer import Writer
from tests.store.rows import NOON, lines, read, write

FORMAT_1 = Path(__file__).with_name("format-1")
not_root = pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")


def test_a_sealed_file_hides_only_its_own_writers_numbers_of_that_day():
    day, other_day = date(2026, 3, 2), date(2026, 3, 3)
    live = [
        FileName("logs", day, "a", 1, 16),
        FileName("logs", day, "a", 17, 17),
        FileName("logs", day, "b", 2, 2),
        FileName("logs", other_day, "a", 2, 2),
    ]
    covered = [FileName("logs", day, "a", first, last) for first, last in [(1, 1), (1, 4), (5, 8), (16, 16)]]
    assert uncovered(covered + live[::-1]) == live


def test_rows_go_to_their_day_and_those_without_one_are_always_listed(store):
    writer = Writer(store)
    for number, at in enumerate([NOON - timedelta(days=1), NOON, NOON + timedelta(days=1), None, datetime.min]):
        writer.add("logs", lines([number], at))
    writer.add("jobs", lines([7], created_at=NOON - timedelta(days=5)))
    writer.add("coverage", lines([8], since=NOON - timedelta(days=5), until=NOON))
    writer.close()
    assert read(store) == [0, 1, 2, 3, 4]
    assert read(store, since=NOON.date(), until=NOON.date()) == [1, 3]
    assert [file.day for file in store.files("jobs") + store.files("coverage")] == [date(2026, 2, 25), NOON.date()]


@pytest.mark.parametrize("name", ["a b", "st[o]re", "st*", "it's", "größe", "day=2020-01-01"])
def test_any_folder_name_works(tmp_path, name):
    write(Store.at(str(tmp_path / "store")), logs=lines([9]))
    write(store := Store.at(str(tmp_path / name)), logs=lines([1]))
    assert read(store) == [1]


def test_other_files_are_ignored(store):
    write(store, logs=lines([1]))
    folder = Path(store.files("logs")[0].path).parent
    for name in (".DS_Store", "notes.parquet", "._a-1-1.parquet", ".a-000002-000002.parquet.1f.tmp"):
        (folder / name).write_text("x")
    assert read(store) == [1]


def test_reading_creates_nothing(store):
    assert not store.exists()
    assert not Path(store.root).exists()


def test_the_store_ignores_itself_in_git_but_never_hides_other_files(tmp_path):
    subprocess.run(["git", "init", "-q"], check=True)
    write(Store.at(".forensics"), logs=lines([1]))
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""
    write(Store.at("."), logs=lines([1]))
    assert not (tmp_path / ".gitignore").exists()


def test_a_newer_store_is_refused_and_left_alone(store):
    write(store, logs=lines([1]))
    Path(store.root, "FORMAT").write_text("2\n")
    for attempt in (store.exists, lambda: Writer(store)):
        with pytest.raises(ForensicsError, match=r"has format 2.*upgrade forensics"):
            attempt()
    assert Path(store.root, "FORMAT").read_text() == "2\n"


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("file", "is a file"),
        ("file/below", "Not a directory"),
        ("gs://bucket", "not a store"),
        ("s3://", "s3://bucket/prefix"),
        ("s3://key:hunter2@bucket", "AWS_"),
    ],
)
def test_a_bad_address_gets_one_line(address, said):
    Path("file").write_text("mine")
    with pytest.raises(ForensicsError, match=said) as refusal:
        write(Store.at(address), logs=lines([1]))
    assert "\n" not in str(refusal.value) and "hunter2" not in str(refusal.value)


@not_root
def test_a_read_only_store_is_read_with_an_overlay_for_new_rows(store, tmp_path):
    write(store, logs=lines([1]))
    Path(store.root).chmod(0o555)
    with pytest.raises(ForensicsError, match="Permission denied"):
        Writer(store)
    write(scratch := Store.at(str(tmp_path / "scratch")), logs=lines([2]))
    assert read(store.with_overlay(scratch)) == [1, 2]


def test_a_format_1_store_opens_whole(tmp_path):
    store = Store.at(str(shutil.copytree(FORMAT_1, tmp_path / "old")))
    assert store.exists()
    assert (
        {table: read(store, table) for table in TABLES}
        == {
            "logs": [0, 1, 2, 3, 4],  # one without a day, and a sealed file beside one that it covers
            **{table: [1] for table in TABLES[1:]},
        }
    )
    for table in TABLES:
        rows = pq.ParquetFile(store.files(table)[-1].path).read()
        assert rows.schema.equals(SCHEMAS[table])
        assert not any(column.null_count for column in rows.columns)
