from datetime import timedelta
from typing import Any

from forensics.cli.listing import FormatOption, ListFormat, print_rows
from forensics.cli.options import DataOptions
from forensics.cli.waits import JobOptions, read_waits


def stats(jobs: JobOptions, data: DataOptions, form: FormatOption = ListFormat.TABLE) -> None:
    """Show wait percentiles by scale set and stage, and the waiting time lost to each cause.

    A stage's percentiles are over the jobs that spent time in it. Waits that only the cluster saw are lower bounds, and
    have rows of their own, marked "at least". With --repo, GitHub is also asked, and adds the runs that never started.

    Example: forensics stats --since 7d --scale-set ci/build
    """
    with read_waits("stats", data, jobs) as found:
        if form is not ListFormat.TABLE:
            print_rows(form, found.columns, found, data.redact)
            return
        measures = list(found.dicts())
    waits = [row for row in measures if row["measure"] != "cause"]
    causes = sorted((row for row in measures if row["measure"] == "cause"), key=lambda row: -row["total_seconds"])
    if waits:
        figures = ["p50", "p90", "p99", "max", "total"]
        rows = ([_wait_label(row), row["jobs"], *_durations(row, figures)] for row in waits)
        print_rows(form, ["scale set, stage", "jobs", *figures], rows, data.redact)
    if causes:
        print()
        rows = ([row["name"], _scale_set(row), row["jobs"], *_durations(row, ["max", "total"])] for row in causes)
        print_rows(form, ["cause", "scale set", "jobs", "longest", "time lost"], rows, data.redact)


def _wait_label(row: dict[str, Any]) -> str:
    return f"  {row['name']}" if row["measure"] == "stage" else _scale_set(row)


def _scale_set(row: dict[str, Any]) -> str:
    return f"{row['scale_set'] or '(no scale set)'}{', at least' if row['at_least'] else ''}"


def _durations(row: dict[str, Any], figures: list[str]) -> list[timedelta]:
    return [timedelta(seconds=row[f"{figure}_seconds"]) for figure in figures]
