from typing import Annotated

import typer

from forensics.cli.listing import FormatOption, ListFormat, print_rows
from forensics.cli.options import DataOptions, SubjectOptions
from forensics.progress import working
from forensics.render.terminal import print_lines, warn

_COLUMNS = ("time", "lane", "scale_set", "pod", "pod_uid", "level", "source", "line", "text", "count", "last_time")


def timeline(
    subject: SubjectOptions,
    data: DataOptions,
    every_line: Annotated[bool, typer.Option("--all", help="Every line, whole and unfolded.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="At most this many lines.")] = 200_000,
    form: FormatOption = ListFormat.TABLE,
) -> None:
    """Tell the story in order of time: jobs, controller, listener, runners and events, with repeats folded.

    Example: forensics timeline 17000000042
    """
    from forensics.cli.session import investigation
    from forensics.listings.story import cleaned
    from forensics.redaction.output import for_output
    from forensics.render.story_text import story_lines

    redact = for_output(data.redact)
    with working("Reading the evidence"), investigation(data, subject) as case:
        story = cleaned(case.story(every_line, limit), redact)
        notes = [*case.question.notes, *case.reading.skipped_rules]
    if form is ListFormat.TABLE:
        print_lines(story_lines(story, whole_text=every_line))
    else:
        print_rows(form, _COLUMNS, ([getattr(line, column) for column in _COLUMNS] for line in story), data.redact)
    if not story:
        notes.append("Nothing to show; `forensics explain` with the same arguments says what is missing.")
    if len(story) >= limit:
        notes.append(
            f"Only {limit:,} lines are shown; raise --limit, or narrow it with --since, --until or --scale-set."
        )
    for note in notes:
        warn(redact(note))
