from datetime import datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from forensics.collector.following.backlog import Backlog
from forensics.collector.following.cursor import LONGEST_LINE, Cursor, Splitter, stamp_of
from tests.collector.fake_cluster import stamp

START = datetime(2026, 3, 2, 10)


def line(milliseconds, text):
    return f"{stamp(START + timedelta(milliseconds=milliseconds))} {text}\n".encode()


@given(
    steps=st.lists(st.tuples(st.sampled_from([0, 0, 1, 400, 2500]), st.sampled_from([0, 0, 3]), st.sampled_from("ab"))),
    cuts=st.lists(st.integers(0, 1500), max_size=5),
    chunk=st.integers(1, 300),
)
def test_each_line_passes_once_wherever_connections_break(steps, cuts, chunk):
    lines, clock = [], 0
    for forward, back, text in steps:
        clock += forward
        lines.append(line(clock - back, text))
    cursor, passed = Cursor(), b""
    for cut in [*cuts, None]:
        since, splitter = cursor.rewind() or datetime.min, Splitter()
        body = b"".join(one for one in lines if stamp_of(one) >= since)[:cut]
        for start in range(0, len(body), chunk):
            if block := splitter.feed(body[start : start + chunk]):
                passed += cursor.advance(block)
    assert passed == b"".join(lines)


def test_resuming_repeats_only_the_burst_that_held_the_last_stored_line():
    cursor = Cursor(stored_until=START + timedelta(milliseconds=502))
    burst = line(500, "-----BEGIN") + line(502, "stored") + line(502, "stored") + line(503, "new")
    assert cursor.rewind() == START - timedelta(seconds=1)
    assert cursor.advance(line(0, "earlier") + burst) == burst


def test_a_stamp_may_carry_an_offset():
    assert stamp_of(b"2026-03-02T15:30:00.000000001+05:30 text") == START
    assert stamp_of(b"unable to retrieve container logs") is None


def test_an_endless_line_is_cut_at_the_same_place_however_it_arrives():
    endless = line(0, "x" * (LONGEST_LINE + 300_000)) + line(1, "next")
    results = set()
    for size in (65_536, 100_003):
        splitter = Splitter()
        results.add(b"".join(splitter.feed(endless[at : at + size]) for at in range(0, len(endless), size)))
    assert results == {endless[:LONGEST_LINE] + b" [line cut at 16 MiB]\n" + line(1, "next")}


def test_a_pause_is_no_skip_in_a_logs_history_or_after_a_small_delay():
    history, delayed, bulk = Backlog(), Backlog(), "x" * 300_000
    for milliseconds in (0, 10_000, 20_000):
        assert history.skips(line(milliseconds, bulk), START + timedelta(hours=1)) == []
    delayed.skips(line(0, bulk), START)
    assert delayed.skips(line(1, "late") + line(9_000, "later"), START + timedelta(seconds=10)) == []
