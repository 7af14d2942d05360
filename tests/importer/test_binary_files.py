import random

import pytest

from tests.importer.recording import Imported, pick

LINE = b"2026-03-02T10:00:07Z\tINFO\tHello\n"
PLAIN = b"npm ERR! network request failed\n"
NOISE = random.Random(1).randbytes(20_000)


def test_a_binary_file_gets_one_line_and_no_rows(tmp_path):
    for number, content in enumerate(
        [NOISE, b"\0\0\0\x18ftyp" + NOISE, b"A\0" + NOISE, bytes(9000), NOISE + b"\n" + LINE, NOISE + PLAIN * 9 + NOISE]
    ):
        (tmp_path / str(number)).write_bytes(content)
    imported = Imported(tmp_path)
    assert [one.problem[:14] for one in imported.results] == ["it is not text"] * 6
    assert (imported.logs, imported.coverage) == ([], [])


@pytest.mark.parametrize(
    "start",
    [b"Cut" + bytes(9000) + b"\n", "Le démarrage a échoué\n".encode("latin-1"), b"10%\r50%\r100%\r\n"],
    ids=["the hole that a crash leaves", "another encoding", "a progress bar"],
)
def test_a_log_with_odd_bytes_loads_with_its_line_numbers(load, start):
    imported = load(start + LINE * 2)
    assert ([row["line"] for row in imported.logs], imported.result.problem) == ([1, 2, 3], None)


def test_damage_costs_a_log_none_of_its_lines(tmp_path):
    cyrillic = "Ошибка соединения с сервером\n".encode("cp1251")
    files = {
        "a hole at the end": (PLAIN * 2 + bytes(4096), PLAIN, 2),
        "a hole at the start": (bytes(4097) + LINE * 2, LINE, 2),
        "a long hole at the start": (bytes(2**21) + LINE * 2, LINE, 2),
        "UTF-16 appended": (LINE + (LINE * 9).replace(b"\n", b"\r\n").decode().encode("utf-16-le"), LINE, 10),
        "mostly another encoding": (LINE * 4 + cyrillic * 30, LINE, 4),
        "noise first": (NOISE + b"\n" + LINE * 4, LINE, 4),
        "noise among plain lines": (PLAIN * 4 + NOISE + b"\n" + PLAIN, PLAIN, 5),
        "CR, and a last LF": (LINE.replace(b"\n", b"\r") * 3 + b"\n", LINE, 3),
        "CR, but for the last line": (LINE.replace(b"\n", b"\r") * 3 + LINE, LINE, 4),
    }
    for name, (content, _, _) in files.items():
        (tmp_path / name).write_bytes(content)
    rows = pick(Imported(tmp_path).logs, "source", "text")
    kept = {name: rows.count((name, line.decode().strip())) for name, (_, line, _) in files.items()}
    assert kept == {name: count for name, (_, _, count) in files.items()}
