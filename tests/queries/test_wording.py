"""Every row of the wording table, tried on its own examples."""

import re

import pytest
import yaml

from forensics.analysis.answers.remedies import KNOWN_NAMES, names_in_line
from forensics.analysis.rules.catalogue import load_causes
from forensics.analysis.rules.wording import VOICES, wordings
from forensics.analysis.sql.engine import connect
from forensics.explanation import map_text
from forensics.redaction.output import for_output

ROWS = pytest.mark.parametrize("row", wordings(), ids=lambda row: f"{row.file}-{row.signal}-{row.number}")
# Signals that order a story, and prove no cause.
NO_CAUSE = {"harmless", "legacy-mode", "step-failed", "target", "unknown-error"}
NO_CAUSE |= {"hook-ran", "hook-blamed", "hooked-step-failed"}
READ_BY_THE_TIMELINE = {"group-refuses"}
CAUSES = load_causes().causes


@pytest.fixture(scope="module")
def reached():
    said = [
        {"voice": voice, "said": example}
        for row in wordings()
        for voice in row.said_by
        for example in (*row.examples, *row.messages)
    ]
    found = """
        WITH examples AS (SELECT unnest($said, recursive := true))
        SELECT voice, said, coalesce(step_in_message(said, said), step_in_text(said), fault) AS wording,
            detail_in(wording, said), amount_in(wording, said)
        FROM with_fault(examples)
    """
    with connect() as engine:
        return {(voice, text): rest for voice, text, *rest in engine.query(found, {"said": said}).rows}


@ROWS
def test_each_example_reaches_its_own_row(reached, row):
    assert row.examples or row.messages
    for voice in row.said_by:
        for example in (*row.examples, *row.messages):
            number = reached[voice, example][0]
            taken_by = None if number is None else wordings()[number]
            assert number == row.number, f"as {voice}, {example!r} goes to {taken_by and taken_by.patterns}"
    if row.examples and not row.is_fragment:
        _, detail, amount = reached[row.said_by[0], row.examples[0]]
        assert row.detail is None or detail is not None, "the first example must show its detail"
        assert row.amount is None or amount is not None, "the first example must show its amount"


@ROWS
def test_a_row_is_well_formed(row):
    assert set(row.said_by) <= set(VOICES)
    assert row.confidence in ("confirmed", "likely", "possible")
    assert row.about in (None, "controller", "listener", "runner", "job-pod")
    is_read = row.signal in READ_BY_THE_TIMELINE or any(f"'{row.signal}'" in one.sql for one in CAUSES)
    assert row.is_step or row.signal in NO_CAUSE or is_read
    assert not any(re.search(r"(?<!\?P)<[a-z]+-[a-z-]+>", pattern) for pattern in row.patterns), "an unknown term"


@ROWS
def test_a_remedy_uses_only_names_that_its_examples_supply(row):
    whole = [one for one in wordings() if one.names == row.names and not one.is_fragment] if row.is_fragment else [row]
    taken = {name for one in whole for example in one.examples for name in names_in_line(one, example)}
    steps = [written.step for written in row.fix]
    prose = " ".join([row.summary or "", *(f"{step.why} {step.command} {step.values}" for step in steps)])
    assert set(re.findall(r"(?<![{$])\{([a-z_]+)\}", prose)) <= KNOWN_NAMES | taken
    for step in steps:
        assert step.values is None or isinstance(yaml.safe_load(re.sub(r"\{[a-z_]+\}", "x", step.values)), dict)


def test_redaction_leaves_every_remedy_whole():
    written = [step for owner in wordings() for step in owner.fix] + [step for cause in CAUSES for step in cause.steps]
    steps = [one.step for one in written]
    assert [step for step in steps if map_text(step, for_output()) != step] == []
