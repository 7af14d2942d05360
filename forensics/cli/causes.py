import difflib
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from forensics.cli.listing import FormatOption, ListFormat, print_rows
from forensics.cli.options import RulesOption
from forensics.errors import ForensicsError
from forensics.render.terminal import warn

if TYPE_CHECKING:
    from forensics.analysis.rules.catalogue import Cause


def causes(
    cause_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Show this cause in full.")] = None,
    rules: RulesOption = None,
    form: FormatOption = ListFormat.TABLE,
) -> None:
    """List the causes that `explain` can name, or show one with its fix.

    Example: forensics causes listener-deadlock
    """
    from forensics.analysis.rules.catalogue import load_causes
    from forensics.render.causes import print_catalogue, print_cause

    catalogue = load_causes(rules or [])
    for skipped in catalogue.skipped:
        warn(skipped)
    chosen = catalogue.causes if cause_id is None else [_find(catalogue.causes, cause_id)]
    if form is not ListFormat.TABLE:
        columns = ("id", "group", "title", "explanation", "leads_to", "known_bug", "fix")
        print_rows(form, columns, map(_row, chosen), None)
    elif cause_id is None:
        print_catalogue(chosen)
    else:
        print_cause(chosen[0])


def _row(cause: "Cause") -> list[object]:
    bug = cause.known_bug and asdict(cause.known_bug)
    return [cause.id, cause.group, cause.title, cause.explanation, cause.leads_to, bug, list(map(asdict, cause.fix))]


def _find(known: "list[Cause]", cause_id: str) -> "Cause":
    by_id = {cause.id: cause for cause in known}
    if cause_id in by_id:
        return by_id[cause_id]
    near = [one for one in by_id if cause_id.lower() in one] or difflib.get_close_matches(cause_id, by_id)
    way_out = f"did you mean {' or '.join(near[:3])}?" if near else "`forensics causes` lists them"
    raise ForensicsError(f"there is no cause {cause_id!r}; {way_out}")
