"""A damaged file is named, left out, and never passed off as sound."""

import errno
import shutil
from datetime import timedelta
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from forensics.analysis.database import query
from forensics.errors import ForensicsError
from forensics.store import inspection
from forensics.store.damage import fault_in
from forensics.store.inspection import damage_in, sound_files
from forensics.store.prune import prune
from forensics.store.schema import FORMAT_KEY, TABLES
from forensics.store.writer import Writer
from forensics.times import now
from tests.store.harms import HARMS, harm
from tests.store.rows import NOON, eventually, lines, write
from tests.store.test_writer import flush_each


def written(store, table, rows):
    before = store.files(table)
    write(store, **{table: rows})
    return next(file for file in store.files(table) if file not in before)


def numbers(store, table="logs"):
    notes = []
    rows = query(store, f"SELECT line FROM stored_{table} WHERE line IS NOT NULL ORDER BY 1", on_skipped=notes.append)
    return [line for (line,) in rows.rows], " ".join(notes)


def test_no_byte_can_change_unnoticed(store):
    content = Path(written(store, "logs", lines(range(20))).path).read_bytes()
    assert fault_in(content, "it") is None
    own_entry = content.rindex(b"forensics.crc32")  # without it, the file is sound by decoding
    for at in {*range(0, len(content), 5)} - {*range(own_entry - 4, own_entry + 32)}:
        assert fault_in(content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :], "it"), at


@pytest.mark.parametrize(("table", "how"), list(zip([*TABLES, "logs"], HARMS, strict=True)))
def test_sql_names_the_file_and_answers_from_the_rest(store, table, how):
    written(store, table, [{"line": 1}])
    lost = written(store, table, [{"line": number, "source": f"{number}" * 9} for number in range(2, 99)])
    assert numbers(store, table) == (list(range(1, 99)), "")
    harm(lost.path, how)
    found, notes = numbers(store, table)
    assert found == [1] and str(lost.name) in notes
    assert query(store, "SELECT source FROM gaps").rows == [(str(lost.name),)]


def test_a_file_without_a_checksum_is_found_when_a_query_fails(store, monkeypatch):
    monkeypatch.setattr(inspection, "_COSTLY_BYTES", 0)
    written(store, "logs", lines([1]))
    lost = written(store, "logs", lines(range(2, 5000)))
    pq.write_table(pq.ParquetFile(lost.path).read(), lost.path, compression="zstd")  # with the metadata of the old
    assert not damage_in(store, thorough=True)
    content = Path(lost.path).read_bytes()
    Path(lost.path).write_bytes(content[:4] + bytes(len(content) // 2) + content[4 + len(content) // 2 :])
    assert not damage_in(store)
    found, notes = numbers(store)
    assert found == [1] and str(lost.name) in notes


def test_a_restored_file_is_read_again_and_a_newer_one_refused(store):
    path = Path(written(store, "logs", lines([1])).path)
    content = path.read_bytes()
    harm(path)
    assert damage_in(store)
    path.write_bytes(content)
    assert numbers(store) == ([1], "")
    pq.write_table(lines([1]).replace_schema_metadata({FORMAT_KEY: "2"}), path)
    with pytest.raises(ForensicsError, match=f"{path.name} has format 2"):
        numbers(store)


def old_file(store, table="objects"):
    """Writes an old line and an old live object, and returns the file of one of them."""
    revisions = [{"name": "live", "line": 1, "time": NOON}, {"name": "live", "time": NOON - timedelta(0, 1)}]
    files = {"objects": written(store, "objects", revisions), "logs": written(store, "logs", lines([1]))}
    return Path(files[table].path)


def misread(patch, path, read):
    sound = Path.read_bytes
    patch.setattr(Path, "read_bytes", lambda self: read() if self == path else sound(self))


def hiccup():
    raise OSError(errno.EIO, "Input/output error")


@pytest.mark.parametrize("table", ["objects", "logs"])
def test_a_read_error_is_not_remembered_and_prune_deletes_nothing_for_it(store, monkeypatch, caplog, table):
    path = old_file(store, table)
    with monkeypatch.context() as patch:
        misread(patch, path, hiccup)
        assert path.name in numbers(store, table)[1]
        assert prune(store, timedelta(days=7)).files == 1
    assert path.exists() and "may pass" in caplog.text
    assert numbers(store, table) == ([1], "")


@pytest.mark.parametrize("second_look", [damage_in, lambda store: prune(store, timedelta(days=7))])
def test_status_and_prune_take_no_damage_on_trust(store, monkeypatch, second_look):
    with monkeypatch.context() as patch:
        misread(patch, old_file(store), lambda: b"")
        assert damage_in(store)
    second_look(store)
    assert numbers(store, "objects") == ([1], "")


def test_an_emptied_format_file_costs_nothing(store):
    written(store, "logs", lines([1]))
    Path(store.root, "FORMAT").write_bytes(b"")
    assert store.exists()


def test_a_collector_is_given_the_sound_files_and_warned_once(store, caplog):
    sound, lost = (written(store, "coverage", [{"until": NOON}]) for _ in range(2))
    harm(lost.path)
    for _ in range(2):
        assert sound_files(store, "coverage", NOON.date()) == [sound]
    assert caplog.text.count(str(lost.name)) == 1


def test_a_damaged_sealed_file_hides_no_small_one(store):
    small = written(store, "logs", lines([1], now())).path
    harm(shutil.copy(small, small.replace("000001.parquet", "000004.parquet")))
    assert numbers(store)[0] == [1]


def test_sealing_goes_around_it_and_leaves_it(store, caplog, eager_sealing):
    writer = Writer(store)
    flush_each(writer, range(3))
    lost = store.files("logs")[1]
    harm(lost.path)
    flush_each(writer, range(3, 8))
    eventually(lambda: len(store.listing("logs")) < 8)
    writer.close()
    assert numbers(store)[0] == [0, *range(2, 8)]
    assert Path(lost.path).exists() and lost.path in caplog.text


@pytest.mark.parametrize("how", ["emptied", "zeroed in the middle"])
def test_prune_names_what_it_removes_and_what_it_leaves(store, caplog, how):
    recent = now() - timedelta(days=1)
    rows = {
        "logs": lambda time: lines([1], time),
        "objects": lambda time: [{"name": "lost", "time": time}],
        "coverage": lambda time: [{"since": NOON, "until": time}],
    }
    old, new = ([written(store, table, make(time)) for table, make in rows.items()] for time in (NOON, recent))
    written(
        store, "objects", [{"name": "live", "line": 1, "time": NOON}, {"name": "live", "time": NOON - timedelta(0, 1)}]
    )
    for file in (*old, *new):
        harm(file.path, how)
    assert prune(store, timedelta(days=7)).kept_objects == 1
    fates = {record.args[0].file.name: "removed" in record.message for record in caplog.records}
    assert fates == {file.name: file in old for file in (*old, *new)}
    assert [Path(file.path).exists() for file in (*old, *new)] == [False] * 3 + [True] * 3
    assert numbers(store, "objects")[0] == [1]


def test_status_finds_it_and_says_the_way_out(store, forensics):
    written(store, "events", [{"line": 1}])
    lost = written(store, "logs", lines(range(99)))
    harm(lost.path)
    said = forensics("status", "--store", store.root).stdout
    assert f"{lost.path} is damaged" in said and "restore the file" in said and "1 known gap" in said
