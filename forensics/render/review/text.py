"""A review in a terminal: the worst of each part, or with `verbose` all of it."""

from collections.abc import Sequence
from typing import TypeVar

from rich.text import Text

from forensics.explanation import map_text
from forensics.render import wording
from forensics.render.review import words
from forensics.render.screen import WHOLE, Lines, Screen, plain
from forensics.render.tables import aligned, without_empty_columns
from forensics.render.text_steps import step_lines
from forensics.review.capacity import Capacity
from forensics.review.costs import LostTime
from forensics.review.risks import Risk
from forensics.review.whole import Review

_MOST_COSTS, _MOST_FAILURES, _MOST_SCALE_SETS, _MOST_QUOTES = 10, 3, 3, 3
_Item = TypeVar("_Item")


def print_review(review: Review, *, verbose: bool = False) -> None:
    screen = Screen()
    screen.print(_Sheet(screen, map_text(review, screen.spelled), verbose).lines())


class _Sheet:
    def __init__(self, screen: Screen, review: Review, verbose: bool) -> None:
        self._screen, self._review, self._verbose = screen, review, verbose

    def lines(self) -> Lines:
        review = self._review
        lines = self._screen.paragraph(Text.assemble(("REVIEW", "bold"), "  ", (words.period(review.window), "dim")))
        lines += self._paragraph(words.headline(review), "bold") + self._paragraph(words.comparison(review))
        lines += self._paragraph(words.uncounted(review), "yellow")
        sections = {
            words.CHANGES: self._changes(),
            words.COSTS: self._costs(),
            words.CAPACITY: self._capacity(),
            words.RISKS: self._risks(),
        }
        for title, section in sections.items():
            lines += [Text(), Text(title.upper(), "bold"), *section] if section else []
        notes = [line for note in words.notes(review) for line in self._screen.row("Note", note)]
        return [*lines, Text(), *notes] if notes else lines

    def _paragraph(self, text: str, style: str = "") -> Lines:
        return self._screen.paragraph(plain(text, style)) if text else []

    def _some(self, items: Sequence[_Item], most: int) -> Sequence[_Item]:
        return items if self._verbose else items[:most]

    def _steps(self, steps: words.Steps) -> Lines:
        return [line for label, step in steps for line in step_lines(self._screen, label, step)]

    def _changes(self) -> Lines:
        lines: Lines = []
        for number, change in enumerate(self._review.changes, 1):
            heading = ": ".join(filter(None, [words.where(change.scale_sets), change.title]))
            lines += [Text()] * (number > 1) + self._screen.row(f"{number}.", heading, "bold")
            lines += self._screen.row("", f"{words.story(change, self._review.window)} {words.gain(change)}")
            steps = words.remedy(change)
            lines += self._steps(steps if self._verbose else words.main_steps(steps))
        return lines

    def _costs(self) -> Lines:
        lost_time = self._review.costs.lost_time
        shown = self._dearest(lost_time)
        header, rows = self._cost_table(shown)
        lines = header
        told: dict[str, str] = {}  # each remedy that was spelled out, and for which scale set
        for one, row in zip(shown, rows, strict=True):
            lines += row
            if self._verbose:
                story = self._screen.row("", words.story(one, self._review.window))
                lines += [*story, *self._steps(words.remedy(one)), Text()]
            elif brief := self._remedy_once(one, told):
                lines += self._screen.indented(plain(brief, "dim"))
        if shown and not self._verbose:
            more = [wording.counted(len(lost_time) - len(shown), "more row")] * (len(lost_time) > len(shown))
            lines += self._paragraph(f"--verbose adds {wording.series([*more, 'each remedy in full'])}.", "dim")
        return lines + [line for remark in words.cost_remarks(self._review) for line in self._paragraph(remark)]

    def _remedy_once(self, one: LostTime, told: dict[str, str]) -> str:
        for number, change in enumerate(self._review.changes, 1):
            if change.mends(one):
                return f"See change {number}."
        brief = _in_brief(words.remedy(one))
        if brief in told:
            return f"The same remedy as for {told[brief]}."
        if brief:
            told[brief] = one.scale_set or one.cause
        return brief

    def _dearest(self, lost_time: list[LostTime]) -> list[LostTime]:
        """A fault that kills jobs may cost no waiting, and must not drop off the end for that."""
        longest = self._some(lost_time, _MOST_COSTS)
        failing = sorted(
            (one for one in lost_time[len(longest) :] if one.failed_jobs), key=lambda one: -one.failed_jobs
        )
        return [*longest, *failing[:_MOST_FAILURES]]

    def _cost_table(self, lost_time: list[LostTime]) -> tuple[Lines, list[Lines]]:
        """The header and each row's lines. Where the table is too wide, a row names its own figures."""
        cells = words.cost_rows(lost_time)
        table = _table(words.COST_COLUMNS, cells) if cells else []
        if self._screen.height(table) == len(table):
            return table[:1], [[row] for row in table[1:]]
        rows = []
        for cause, scale_set, *figures in cells:
            named = zip(words.COST_COLUMNS[2:], figures, strict=True)
            facts = ", ".join(f"{name.lower()} {figure}" for name, figure in named if figure)
            rows.append(self._paragraph(f"{cause} on {scale_set}", "bold") + self._screen.indented(plain(facts)))
        return [], rows

    def _capacity(self) -> Lines:
        ranked = words.by_interest(self._review.capacity)
        shown = self._some(ranked, max(_MOST_SCALE_SETS, sum(bool(one.recommendation) for one in ranked)))
        lines = self._paragraph(words.replays_made(ranked))
        for one in shown:
            lines += [Text()] * bool(lines) + self._replay(one)
        more = wording.counted(len(ranked) - len(shown), "more scale set")
        return lines + self._paragraph(f"--verbose adds {more}." * (len(ranked) > len(shown)), "dim")

    def _replay(self, capacity: Capacity) -> Lines:
        heading = Text.assemble(plain(capacity.scale_set, "bold"), f" ({wording.counted(capacity.jobs, 'job')})")
        lines = [*self._screen.paragraph(heading), *self._paragraph(capacity.summary)]
        if rows := words.trial_rows(capacity):
            lines += [Text.assemble("  ", line) for line in _table(words.TRIAL_COLUMNS, rows)]
        return lines + (self._screen.verbatim(capacity.recommendation.values) if capacity.recommendation else [])

    def _risks(self) -> Lines:
        risks = self._review.risks
        lines = self._paragraph(words.risks_found(risks)) if self._review.has_jobs else []
        for group in [[risk] for risk in risks.found] if self._verbose else words.alike(risks.found):
            lines += [Text()] * bool(lines) + self._risk(group)
        return lines

    def _risk(self, group: list[Risk]) -> Lines:
        screen, risk = self._screen, group[0]
        style = "bold" if risk.confidence == "possible" else "bold yellow"
        lines = screen.row("Risk", Text.assemble(plain(risk.title, style), f" ({risk.confidence})"))
        lines += screen.row("", f"{risk.summary} {words.also_on(group)}") + screen.row("Invites", risk.cause)
        for number, quote in enumerate(self._some(risk.evidence, _MOST_QUOTES)):
            lines += screen.row("" if number else "Evidence", quote.text, most_rows=WHOLE if self._verbose else 3)
            lines += screen.row("", Text.assemble("  ", plain(wording.citation(quote), "dim")))
        lines += self._steps(wording.labelled(risk.fix))
        for number, address in enumerate(self._some(risk.references, 1)):
            lines.append(Text.assemble(Text(("" if number else "See").ljust(10), "bold"), plain(address)))
        return lines


def _table(columns: list[str], rows: list[list[str]]) -> Lines:
    header, *lines = aligned(*without_empty_columns(columns, rows))
    return [Text(header, "bold"), *map(Text, lines)]


def _in_brief(steps: words.Steps) -> str:
    """The first steps, without their commands, which --verbose has."""
    return " ".join(
        f"{label}: {step.why}" + f" Warning: {step.warning}" * bool(step.warning)
        for label, step in words.first_steps(steps)
    )
