"""The verdict in a terminal: on one screen, with a last line for what did not fit, or all of it."""

from functools import partial

from rich.text import Text

from forensics.explanation import Explanation, map_text
from forensics.render import wording
from forensics.render.budget import Fitted, Need, Part, Section, everything, in_turn
from forensics.render.folding import chains
from forensics.render.screen import WHOLE, Lines, Screen, plain
from forensics.render.text_causes import Causes
from forensics.render.text_incidents import incident_table
from forensics.render.text_quotes import odd_lines
from forensics.render.text_steps import next_steps
from forensics.render.text_waits import waits

ROWS, COLUMNS = 23, 80  # a standard terminal, less a row for the prompt
_VERDICT_STYLES = {"diagnosed": "bold red", "healthy": "bold green", "inconclusive": "bold yellow"}
# The order of the last line, which always has room for the first two.
_NAMED_FIRST = ("gap", "note", "fix step", "incident", "odd line", "known bug", "quotation", "change", "next step")


def print_explanation(explanation: Explanation, *, verbose: bool = False) -> None:
    screen = Screen()
    sections = _sections(screen, map_text(explanation, screen.spelled), verbose)
    if verbose:
        screen.print(everything(sections))
        return
    # A narrow terminal scrolls rather than lose the fix.
    rows = max(ROWS, ROWS * COLUMNS // screen.width)
    page = Fitted(screen, sections, rows - 1)
    screen.print([*page.lines, *_last_line(screen, page)])


def _sections(screen: Screen, explanation: Explanation, verbose: bool) -> list[Section]:
    found = chains(explanation.findings)
    is_fleet = explanation.subject.run_id is None and bool(found)
    odd = odd_lines(screen, explanation, verbose)
    leads, aside = (odd, []) if wording.odd_lines_lead(explanation) else ([], odd)
    return [
        _headline(screen, explanation),
        leads,
        incident_table(screen, found, explanation.as_of) if is_fleet else waits(screen, explanation),
        *Causes(screen, explanation).sections(found),
        next_steps(screen, explanation.next_steps, has_cause=explanation.verdict == "diagnosed"),
        [*_caveats(screen, explanation), *aside, *_environment(screen, explanation)],
    ]


def _headline(screen: Screen, explanation: Explanation) -> Section:
    verdict = Text(explanation.verdict.upper(), _VERDICT_STYLES[explanation.verdict])
    title = Text("  ").join(filter(None, [verdict, plain(wording.subject_title(explanation.subject))]))
    as_of = Text(wording.as_of(explanation.as_of), "dim")

    def draw(rows: int) -> Lines:
        both = Text.assemble(title, "  ", as_of)
        if as_of and both.cell_len <= screen.width:
            return [both]
        if as_of and rows > 1:
            return [*screen.paragraph(title, WHOLE if rows == WHOLE else rows - 1), as_of]
        return screen.paragraph(title, rows)

    summary = partial(screen.paragraph, plain(explanation.summary, "bold"))
    return [
        Part(None, draw, {Need.ANSWER: 1, Need.FURTHER: 2}),
        Part(None, summary, {Need.ANSWER: 1, Need.LEGIBLE: 2, Need.CONTEXT: 3, Need.FULLER: 5}),
    ]


def _caveats(screen: Screen, explanation: Explanation) -> Section:
    today = explanation.as_of

    def listed(label: str, noun: str, texts: list[str], style: str = "", first: Need = Need.CAVEATS) -> list[Part]:
        return in_turn(
            Part(
                noun,
                partial(screen.row, "" if number else label, text, style),
                {first: 3} if number == 0 else {Need.REST: 3} if number == 1 else {},
            )
            for number, text in enumerate(texts)
        )

    gaps = [f"{wording.gap_period(gap, today)}: {gap.reason} ({gap.source})" for gap in explanation.gaps]
    has_loss = any(gap.is_loss for gap in explanation.gaps)
    elsewhere = [
        ", ".join(
            filter(None, [one.cause + (f" on {one.scale_set}" if one.scale_set else ""), wording.period(one, today)])
        )
        for one in explanation.elsewhere
    ]
    return [
        *listed("Gaps", "gap", gaps, "yellow", Need.LEGIBLE if has_loss else Need.CAVEATS),
        *listed("Note", "note", explanation.notes),
        *listed("Elsewhere", "unrelated incident", elsewhere, first=Need.REST),
    ]


def _environment(screen: Screen, explanation: Explanation) -> Section:
    facts = wording.environment_facts(explanation.environment, WHOLE)
    return [
        Part(None, partial(screen.row, "" if number else "Setup", f"{label}: {value}", ""), {})
        for number, (label, value) in enumerate(facts)
    ]


def _last_line(screen: Screen, page: Fitted) -> Lines:
    counts = page.left_out
    nouns = [noun for noun in dict.fromkeys([*_NAMED_FIRST, *counts]) if counts[noun]]
    names = [wording.counted(counts[noun], noun) for noun in nouns] + ["the full text"] * page.is_shortened
    if not names:
        return []
    choices = [names, *([*names[:kept], "more"] for kept in range(len(names) - 1, 0, -1))]
    sentences = [f"--verbose adds {wording.series(choice)}." for choice in choices]
    sentence = next((one for one in sentences if len(one) <= screen.width), sentences[-1])
    return screen.paragraph(Text(sentence, "dim"), 1)
