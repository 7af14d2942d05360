import io
import re
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from forensics.analysis.rules.catalogue import load_causes
from forensics.explanation import STAGES, Gap, Span, Subject
from forensics.render.bars import segments
from forensics.render.causes import print_cause
from forensics.render.text import print_explanation
from tests.render.examples import (
    LONG_COMMAND,
    VALUES,
    at,
    diagnosed,
    empty,
    finding,
    hostile,
    job,
    odd_line,
    unexplained,
    with_values,
)


@pytest.mark.parametrize("columns", [60, 80, 140])
def test_only_commands_and_addresses_pass_the_edge_and_they_stay_whole(shown, columns):
    lines = shown(diagnosed(), columns, verbose=True).splitlines()
    assert LONG_COMMAND in [line.strip() for line in lines]
    assert not [line for line in lines if len(line) > columns and not line.strip().startswith(("kubectl", "https"))]


def test_verbose_hides_nothing(shown):
    text = " ".join(shown(diagnosed(), verbose=True).split())
    for part in (
        "as of 2026-03-02 10:04:00 UTC",
        "runner-exits-early (confirmed), ongoing since 10:00:12",
        "Must not run with sudo 10:00:12, 6 times until 10:02:50, ci/runner-a/runner:1",
        "Led to backoff-exhausted",
        "runner:2.330.0 -> runner:custom",
        "Known bug in ARC 0.9 to 0.11",
        "Warning: It ends a busy job. kubectl delete",
        "the log was rotated",
        "secret-unavailable on ci/deploy",
        "something odd",
        "GitHub was not asked.",
        "waiting longer each time",
        "Runner has failed more than 5 times",
        "ARC: 0.13.0",
    ):
        assert part in text


def test_the_bar_reads_without_colour(shown):
    text = shown(diagnosed(findings=[finding()]))
    assert "▒░░░" + "█" * 66 in text
    assert "▒ registering 2s   ░ pod-starting 10s   █ retrying 3m 48s" in text


def test_every_stage_has_its_own_fill_and_at_least_a_cell():
    parts = segments({stage: timedelta(seconds=4**number) for number, stage in enumerate(STAGES)}, 30)
    assert len({one.fill for one in parts}) == len(STAGES)
    assert (min(one.cells for one in parts), sum(one.cells for one in parts)) == (1, 30)


def test_an_ascii_terminal_gets_an_ascii_bar(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True))
    print_explanation(diagnosed(summary="naïve"), verbose=True)
    written = sys.stdout.buffer.getvalue()
    assert b"# retrying 3m 48s" in written
    assert b"na\\xefve" in written


def test_jobs_that_fared_alike_are_folded_and_the_troubled_come_first(shown):
    fine = [job(f"lint {number}", number, outcome="Started.", causes=[]) for number in range(30)]
    text = shown(diagnosed(jobs=[*fine, job("deploy")]), verbose=True)
    assert text.index("deploy") < text.index("30 jobs (lint 0, lint 1 and 28 more)")
    assert text.count("Started.") == 1


def test_what_does_not_fit_is_counted(shown):
    text = shown(diagnosed(gaps=[Gap(f"pod-{number}", at(0), at(5), "lost") for number in range(50)]))
    assert text.splitlines()[-1].startswith(f"--verbose adds {50 - text.count('lost (pod-')} gaps, ")


def test_with_no_run_there_is_an_incident_list(shown):
    recovered = finding(cause="oom-killed", scale_set="ci/big", state="recovered", ended_at=at(99), run_ids=[1, 2])
    text = shown(diagnosed(subject=Subject(None, [], None, None), findings=[finding(), recovered]))
    assert re.search(r"runner-exits-early +ci/build +10:00:12 +ongoing +1\n", text)
    assert re.search(r"oom-killed +ci/big +10:00:12 +10:01:39 +2\n", text)


def test_a_cause_that_came_back_has_its_fix_once(shown):
    earlier = finding(state="recovered", started_at=at(-86400), ended_at=at(-86000))
    text = shown(diagnosed(subject=Subject(None, [], None, None), findings=[finding(), earlier]), verbose=True)
    assert re.search(r"2026-03-02 10:00:12 +ongoing.*\n.*2026-03-01 10:00:00 +10:06:40", text)
    assert text.count("Fix now") == 1


def test_a_consequence_on_another_scale_set_is_its_own_cause(shown):
    other = finding(cause="backoff-exhausted", scale_set="ci/other", led_to=[])
    assert "Led to" not in shown(diagnosed(findings=[finding(), other]))


def test_an_inconclusive_answer_says_what_to_type(shown):
    text = shown(empty())
    assert text.startswith("INCONCLUSIVE\nNothing is known.\n")
    assert "--verbose" not in text
    assert "forensics collect --once" in text


@pytest.mark.parametrize("terminal", [False, True])
def test_hostile_text_is_inert(shown, monkeypatch, terminal):
    if terminal:
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setenv("TERM", "xterm")
    text = shown(hostile(), 160, verbose=True)
    assert ("\x1b[1m" in text) == terminal
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", re.sub(r"\x1b\[[\d;]*m", "", text))
    assert "[bold red]markup[/] :smile:" in text


def test_values_start_in_the_first_column_between_the_warning_and_the_command(shown):
    assert f"Warning: It restarts.\n{VALUES}\n\nhelm upgrade" in shown(with_values())


def test_the_catalogue_shows_values(capsys):
    cause = load_causes().causes[0]
    print_cause(replace(cause, steps=[replace(cause.steps[0], step=with_values().findings[0].fix[0])]))
    assert f"\n{VALUES}\n" in capsys.readouterr().out


def test_with_no_cause_the_odd_lines_lead_and_show_how_they_end(shown):
    text = " ".join(shown(unexplained()).split())
    assert "Nothing is known. Odd lines start failed" in text
    for line, ending in enumerate(("module ip_tables is missing", "the disk is full", "no such device"), 1):
        assert text.index(f"{ending} dockerd, 10:00:05, 4 times until 10:00:08, paste.txt:{line}") < text.index("Next")


def test_with_a_cause_the_odd_lines_come_after_the_fix(shown):
    text = shown(diagnosed(findings=[finding()], jobs=[], gaps=[], elsewhere=[]))
    assert text.index("Fix now") < text.index("something odd")


def test_a_long_speaker_leaves_room_for_the_time_the_count_and_the_source(shown):
    line = odd_line("odd", f"listener {'long-' * 20}listener", source=f"{'folder/' * 20}0.log")
    assert re.search(
        r"listener long-.*, 10:00:05, 4 times, .*/0.log:9\n",
        shown(replace(empty(), as_of=at(9), unclaimed_errors=[line])),
    )


def test_what_is_unknown_takes_no_table_column_or_field(shown):
    vague = finding(state="unknown", started_at=None, scale_set=None, run_ids=[])
    fleet = diagnosed(subject=Subject(None, [], None, None), as_of=None, findings=[vague])
    assert "CAUSE" not in shown(fleet)
    assert "runner-exits-early (confirmed)\n" in shown(fleet)
    assert "\nCAUSE\n" in shown(replace(fleet, findings=[vague, replace(vague, cause="oom-killed")]))
    assert "unknown" not in shown(replace(empty(), jobs=[job(wait=[Span(at(0), at(9), "unknown")])]), verbose=True)
