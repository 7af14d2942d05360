import shutil
from datetime import timedelta
from typing import Annotated, Any

import typer

from forensics.cli.listing import FormatOption, ListFormat, print_rows
from forensics.cli.options import DataOptions
from forensics.cli.waits import JobOptions, read_waits
from forensics.render.terminal import warn
from forensics.times import format_duration

_COLUMNS = ("run", "wait", "outcome", "cause", "scale set", "queued (UTC)", "jobs", "repository")
_TABLE_ROWS = 50
_WIDE = 125  # a narrower terminal gets the first columns only


def runs(
    jobs: JobOptions,
    data: DataOptions,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"At most this many. Default: {_TABLE_ROWS} in a table.")
    ] = None,
    form: FormatOption = ListFormat.TABLE,
) -> None:
    """List the known runs with their wait and outcome, longest wait first.

    A run's wait is that of its slowest job. With --repo, GitHub is also asked for the runs that never started.

    Example: forensics runs --since 2h --repo acme/shop
    """
    limit = limit or (_TABLE_ROWS if form is ListFormat.TABLE else None)
    with read_waits("runs", data, jobs, limit=limit) as rows:
        if form is not ListFormat.TABLE:
            # The last column counts the runs that there are.
            print_rows(form, rows.columns[:-1], (row[:-1] for row in rows), data.redact)
        elif rows.first:
            kept = (
                len(_COLUMNS)
                if shutil.get_terminal_size((_WIDE, 0)).columns >= _WIDE
                else _COLUMNS.index("queued (UTC)")
            )
            print_rows(form, _COLUMNS[:kept], (_table_row(run)[:kept] for run in rows.dicts()), data.redact)
    if limit and rows.first and rows.first["known_runs"] > limit:
        warn(f"These are the {limit:,} longest waits of {rows.first['known_runs']:,} runs; --limit shows more.")


def _wait(run: dict[str, Any]) -> timedelta | str | None:
    if run["wait_seconds"] is None:
        return None
    wait = timedelta(seconds=run["wait_seconds"])
    return f"at least {format_duration(wait)}" if run["at_least"] else wait


def _table_row(run: dict[str, Any]) -> list[Any]:
    from forensics.render.wording import some_of

    return [
        f"{run['run_id']}" + (f" (attempt {run['attempt']})" if (run["attempt"] or 1) > 1 else ""),
        _wait(run),
        run["outcome"],
        run["cause"],
        some_of(run["scale_sets"], 1) or None,
        run["queued_at"],
        run["jobs"],
        run["repository"],
    ]
