import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from forensics.cli.listing import FormatOption, ListFormat, print_rows
from forensics.cli.options import DataOptions, RulesOption, SinceOption, UntilOption
from forensics.progress import working
from forensics.render.terminal import warn


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="One SELECT, in DuckDB's dialect, or - for stdin.")],
    data: DataOptions,
    since: SinceOption = None,
    until: UntilOption = None,
    rules: RulesOption = None,
    form: FormatOption = ListFormat.TABLE,
) -> None:
    """Run SQL over the tables and views.

    The tables are logs, events, objects, jobs and coverage. The views are job_waits, wait_spans, incidents,
    runner_attempts, scale_sets, gaps and signals. --since and --until only spare it from reading rows far outside
    them; for an exact window, use WHERE. In CSV, text that a spreadsheet would run gets a leading apostrophe.

    Example: forensics sql "SELECT level, count(*) FROM logs GROUP BY level"
    """
    from forensics.analysis.database import streaming
    from forensics.analysis.sql.engine import Rows
    from forensics.cli.session import reading
    from forensics.redaction.output import for_output

    statement = sys.stdin.read() if query == "-" else query
    redact = for_output(data.redact)
    with ExitStack() as stack:
        with working("Running the query"):
            store = stack.enter_context(reading(data))
            cursor = stack.enter_context(
                streaming(
                    store,
                    statement,
                    cluster=data.cluster,
                    since=since,
                    until=until,
                    rules=rules or (),
                    on_skipped=lambda note: warn(redact(note)),
                )
            )
            rows = Rows(cursor)
        print_rows(form, rows.columns, rows, data.redact)
