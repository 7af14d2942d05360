"""No bytes crash a parser, and no line goes missing. Each example is a folder, as one import costs little more."""

import json
import re
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import SAMPLES
from tests.importer import rewrites
from tests.importer.recording import Imported
from tests.parsers import test_describe, test_kubernetes, test_pastes, test_tables

LINES = rewrites.lines_of(SAMPLES / "secret-delay")[::60]
SEEDS = [
    *(write(LINES)[0] for write in (rewrites.WRAPPERS | rewrites.PASTES).values()),
    *(write(test_kubernetes.OBJECTS[:2]) for write in rewrites.SNAPSHOTS.values()),
    *(path.read_text() for path in SAMPLES.glob("deadlock/github/*")),
    test_describe.POD,
    test_describe.RUNNER,
    test_tables.RUNNERS,
    test_pastes.RECORD,
]
SEED_LINES = [line for seed in SEEDS for line in seed.split("\n")[:60] if len(line) < 2000]
KEYS = re.findall(
    r"\w+",
    "kind items metadata labels status spec type object jobs id run_id databaseId steps log line time timestamp message"
    " msg kubernetes data result stream values columns rows field value jsonPayload involvedObject series state tags",
)

scalars = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["Pod", "Event", "ADDED", "\ud800", ""])
)
documents = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=6)
)


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from(SEEDS)).encode())
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 300))] = draw(st.binary(max_size=4))
    return bytes(data)


files = st.one_of(
    st.binary(),
    damaged(),
    damaged().map(lambda data: rewrites.zipped({"a": data})[:-3]),
    st.lists(st.sampled_from(SEED_LINES)).map(lambda lines: "\n".join(lines).encode()),
    st.builds(lambda value, indent: json.dumps(value, indent=indent).encode(), documents, st.sampled_from([None, 1])),
)


def import_all(contents):
    with tempfile.TemporaryDirectory() as folder:
        for number, content in enumerate(contents):
            Path(folder, f"{number:03}").write_bytes(content)
        return Imported(folder)


@settings(max_examples=8)
@given(st.lists(files, min_size=8, max_size=12))
def test_no_bytes_crash_a_parser_and_every_line_is_counted(contents):
    imported = import_all(contents)
    assert len(imported.results) == len(contents)
    for content, result in zip(contents, imported.results, strict=True):
        if not result.problem and b"\r" not in content and b"\0" not in content and content.isascii():
            assert result.lines == len(content.splitlines())
            assert result.understood_lines >= 0


@settings(max_examples=8)
@given(st.lists(st.lists(st.sampled_from(SEED_LINES) | st.none(), max_size=30), min_size=6, max_size=6))
def test_a_line_of_no_known_shape_is_stored_whatever_surrounds_it(pastes):
    marked = [[line if line is not None else f"Some words {at}." for at, line in enumerate(lines)] for lines in pastes]
    imported = import_all(["\n".join(lines).encode() for lines in marked])
    for lines, result in zip(marked, imported.results, strict=True):
        stored = str([row for rows in imported.tables.values() for row in rows if row["source"] == result.source])
        assert result.left_out or all(line in stored for line in lines if line.startswith("Some words"))
