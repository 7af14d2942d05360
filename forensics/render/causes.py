"""The catalogue of causes in a terminal."""

import re
from typing import TYPE_CHECKING

from rich.text import Text

from forensics.render.screen import Screen, plain
from forensics.render.text_steps import step_lines
from forensics.render.wording import labelled

if TYPE_CHECKING:
    from forensics.analysis.rules.catalogue import Cause


_PLACEHOLDER = re.compile(r"\{\w+\}")


def print_catalogue(causes: "list[Cause]") -> None:
    screen = Screen(gutter=4 + max(len(cause.id) for cause in causes))
    for group in dict.fromkeys(cause.group for cause in causes):
        screen.print([plain(group, "bold underline")])
        for cause in causes:
            if cause.group == group:
                screen.print(screen.row(f"  {cause.id}", cause.title))


def print_cause(cause: "Cause") -> None:
    screen = Screen()
    title = screen.paragraph(Text.assemble(plain(cause.id, "bold"), ": ", plain(cause.title)))
    facts = screen.row("Leads to", ", ".join(cause.leads_to)) if cause.leads_to else []
    if cause.known_bug:
        facts += [*screen.row("Known bug", f"in ARC {cause.known_bug.versions}"), *screen.command(cause.known_bug.url)]
    fix = [line for label, step in labelled(cause.fix) for line in step_lines(screen, label, step)]
    has_blanks = any(_PLACEHOLDER.search(f"{step.command} {step.values}") for step in cause.fix)
    hint = screen.paragraph(Text("`forensics explain` fills in the names in braces.", "dim")) if has_blanks else []
    screen.print(title)
    explanation = screen.paragraph(plain(cause.explanation)) if cause.explanation else []
    for block in filter(None, [explanation, facts, fix, hint]):
        screen.print([Text(), *block])
