"""The catalogue of causes in a terminal."""

from typing import TYPE_CHECKING

from rich.text import Text

from forensics.render.screen import Screen, plain
from forensics.render.text import print_fix

if TYPE_CHECKING:
    from forensics.analysis.catalogue import Cause


def print_catalogue(causes: "list[Cause]") -> None:
    screen = Screen(gutter=4 + max(len(cause.id) for cause in causes))
    for group in dict.fromkeys(cause.group for cause in causes):
        screen.line(plain(group, "bold underline"))
        for cause in causes:
            if cause.group == group:
                screen.row(f"  {cause.id}", cause.title)


def print_cause(cause: "Cause") -> None:
    screen = Screen()
    screen.paragraph(Text.assemble(plain(cause.id, "bold"), ": ", plain(cause.title)))
    screen.line()
    screen.paragraph(plain(cause.explanation))
    if cause.leads_to or cause.known_bug:
        screen.line()
    if cause.leads_to:
        screen.row("Leads to", ", ".join(cause.leads_to))
    if cause.known_bug:
        screen.row("Known bug", f"in ARC {cause.known_bug.versions}")
        screen.command(cause.known_bug.url)
    print_fix(screen, cause.fix)
    if any("{" in (step.command or "") for step in cause.fix):
        screen.line()
        screen.paragraph(Text("`forensics explain` fills in the names in braces.", "dim"))
