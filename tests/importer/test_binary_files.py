import random

import pytest

from tests.importer.recording import Imported

LINE = b"2026-03-02T10:00:07Z\tINFO\tHello\n"
NOISE = random.Random(1).randbytes(20_000)


def test_a_binary_file_gets_one_line_and_no_rows(tmp_path):
    for number, content in enumerate(
        [NOISE, b"\0\0\0\x18ftyp" + NOISE, b"A\0" + NOISE, bytes(9000), NOISE + b"\n" + LINE]
    ):
        (tmp_path / str(number)).write_bytes(content)
    imported = Imported(tmp_path)
    assert [one.problem[:14] for one in imported.results] == ["it is not text"] * 5
    assert (imported.logs, imported.coverage) == ([], [])


@pytest.mark.parametrize(
    "start",
    [b"Cut" + bytes(9000) + b"\n", "Le démarrage a échoué\n".encode("latin-1"), b"10%\r50%\r100%\r\n"],
    ids=["the hole that a crash leaves", "another encoding", "a progress bar"],
)
def test_a_log_with_odd_bytes_loads_with_its_line_numbers(load, start):
    imported = load(start + LINE * 2)
    assert ([row["line"] for row in imported.logs], imported.result.problem) == ([1, 2, 3], None)
