"""Ctrl-C ends a query that would never end, on whichever thread it runs."""

import os
import signal
import tempfile
import threading

import pytest

from forensics.analysis.reading import open_reading
from forensics.analysis.sql.engine import Rows, table
from forensics.question import Question
from forensics.store.location import Store

ENDLESS = "SELECT max(hash(a.range * b.range)) FROM range(100_000_000) AS a, range(100_000_000) AS b"
WAYS = {
    "on the main thread": lambda engine: engine.query(ENDLESS),
    "while rows are fetched": lambda engine: list(
        Rows(engine.execute("FROM range(1e15::BIGINT) WHERE range < 200_000 OR hash(range) = 1"))
    ),
    "in a relation that is built": lambda engine: (engine.give(endless=table(ENDLESS)), engine.build("endless")),
    "in workers' workers": lambda engine: engine.in_parallel(
        lambda _, __: engine.in_parallel(lambda sql, cursor: cursor.execute(sql), [ENDLESS] * 9), range(9)
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_it_comes_out_as_a_keyboard_interrupt_and_leaves_no_folder(way, tmp_path, monkeypatch, request):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))
    store = Store.at(str(tmp_path / "store"))
    with pytest.raises(KeyboardInterrupt), open_reading(store, Question()) as reading:
        threading.Timer(0.15, os.kill, (os.getpid(), signal.SIGINT)).start()
        reading.despite_changes(lambda: WAYS[way](reading.engine))
    assert not list(tmp_path.iterdir())
    with open_reading(store, Question()) as reading:
        assert reading.engine.query("SELECT count(*) FROM logs").rows == [(0,)]
