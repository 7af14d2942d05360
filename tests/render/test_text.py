import io
import re
import sys
from datetime import timedelta

import pytest

from forensics.explanation import STAGES, Gap, Subject
from forensics.render.bars import segments
from forensics.render.text import print_explanation
from tests.render.examples import LONG_COMMAND, at, diagnosed, empty, finding, hostile, job


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(explanation, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        print_explanation(explanation)
        return capsys.readouterr().out

    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return show


@pytest.mark.parametrize("columns", [60, 80, 140])
def test_only_commands_and_addresses_pass_the_edge_and_they_stay_whole(shown, columns):
    lines = shown(diagnosed(), columns).splitlines()
    assert LONG_COMMAND in [line.strip() for line in lines]
    assert not [line for line in lines if len(line) > columns and not line.strip().startswith(("kubectl", "https"))]
    assert len(lines) <= 40


def test_nothing_is_hidden(shown):
    text = " ".join(shown(diagnosed()).split())
    for part in (
        "as of 2026-03-02 10:04:00 UTC",
        "runner-exits-early (confirmed), ongoing since 10:00:12",
        "Must not run with sudo 10:00:12, 6 times ci/runner-a/runner:1",
        "Led to backoff-exhausted",
        "runner:2.330.0 -> runner:custom",
        "Known bug in ARC 0.9 to 0.11",
        "Warning: It ends a busy job. kubectl delete",
        "the log was rotated",
        "secret-unavailable on ci/deploy",
        "something odd",
        "GitHub was not asked.",
    ):
        assert part in text


def test_the_bar_reads_without_colour(shown):
    text = shown(diagnosed())
    assert "▒░░░" + "█" * 66 in text
    assert "▒ registering 2s   ░ pod-starting 10s   █ retrying 3m 48s" in text


def test_every_stage_has_its_own_fill_and_at_least_a_cell():
    parts = segments({stage: timedelta(seconds=4**number) for number, stage in enumerate(STAGES)}, 30)
    assert len({one.fill for one in parts}) == len(STAGES)
    assert (min(one.cells for one in parts), sum(one.cells for one in parts)) == (1, 30)


def test_an_ascii_terminal_gets_an_ascii_bar(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True))
    print_explanation(diagnosed(summary="naïve"))
    written = sys.stdout.buffer.getvalue()
    assert b"# retrying 3m 48s" in written
    assert b"na\\xefve" in written


def test_jobs_that_fared_alike_are_folded_and_the_troubled_come_first(shown):
    fine = [job(f"lint {number}", number, outcome="Started.", causes=[]) for number in range(30)]
    text = shown(diagnosed(jobs=[*fine, job("deploy")]))
    assert text.index("deploy") < text.index("30 jobs (lint 0, lint 1 and 28 more)")
    assert text.count("Started.") == 1


def test_what_does_not_fit_is_counted(shown):
    text = shown(diagnosed(gaps=[Gap(f"pod-{number}", at(0), at(5), "lost") for number in range(50)]))
    assert "and 48 more gaps" in text
    assert "--format html" in text


def test_with_no_run_there_is_an_incident_list(shown):
    recovered = finding(cause="oom-killed", scale_set="ci/big", state="recovered", ended_at=at(99), run_ids=[1, 2])
    text = shown(diagnosed(subject=Subject(None, [], None, None), findings=[finding(), recovered]))
    assert re.search(r"runner-exits-early +ci/build +10:00:12 +ongoing +1\n", text)
    assert re.search(r"oom-killed +ci/big +10:00:12 +10:01:39 +2\n", text)


def test_a_cause_that_came_back_has_its_fix_once(shown):
    earlier = finding(state="recovered", started_at=at(-86400), ended_at=at(-86000))
    text = shown(diagnosed(subject=Subject(None, [], None, None), findings=[finding(), earlier]))
    assert re.search(r"2026-03-02 10:00:12 +ongoing.*\n.*2026-03-01 10:00:00 +10:06:40", text)
    assert text.count("Fix now") == 1


def test_a_consequence_on_another_scale_set_is_its_own_cause(shown):
    other = finding(cause="backoff-exhausted", scale_set="ci/other", led_to=[])
    assert "Led to" not in shown(diagnosed(findings=[finding(), other]))


def test_an_inconclusive_answer_says_what_to_type(shown):
    text = shown(empty())
    assert "as of an unknown time" in text
    assert "forensics collect --once" in text


@pytest.mark.parametrize("terminal", [False, True])
def test_hostile_text_is_inert(shown, monkeypatch, terminal):
    if terminal:
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setenv("TERM", "xterm")
    text = shown(hostile(), 160)
    assert ("\x1b[1m" in text) == terminal
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", re.sub(r"\x1b\[[\d;]*m", "", text))
    assert "[bold red]markup[/] :smile:" in text
