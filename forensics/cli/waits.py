"""The options and the reading that `runs` and `stats` share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import typer

from forensics.cli.options import (
    DataOptions,
    OfflineOption,
    RepoOption,
    RulesOption,
    ScaleSetOption,
    SinceOption,
    UntilOption,
    usage_checked,
)
from forensics.progress import working
from forensics.render.terminal import warn

if TYPE_CHECKING:
    from forensics.analysis.sql.engine import Rows


@dataclass(frozen=True)
class JobOptions:
    """Which jobs to count."""

    repo: RepoOption = None
    scale_set: ScaleSetOption = None
    since: SinceOption = None
    until: UntilOption = None
    offline: OfflineOption = False
    rules: RulesOption = None


@contextmanager
def read_waits(name: str, data: DataOptions, jobs: JobOptions, **more: object) -> Iterator["Rows"]:
    """The rows of a file in queries/listings over the chosen jobs. It says on stderr which jobs those are."""
    from forensics.analysis.database import streaming
    from forensics.analysis.sql.engine import Rows
    from forensics.cli.session import fetch_recent, reading
    from forensics.github.reference import parse_repository
    from forensics.queries import read_query
    from forensics.redaction.output import for_output

    if jobs.since and jobs.until and jobs.since > jobs.until:
        raise typer.BadParameter("it is after --until", param_hint="--since")
    repository = usage_checked(parse_repository)(jobs.repo)[1] if jobs.repo else None
    chosen = {"scale_set": jobs.scale_set, "repository": repository, "since": jobs.since, "until": jobs.until}
    with ExitStack() as stack:
        with working("Reading the jobs"):
            store = stack.enter_context(reading(data))
            if jobs.repo and not jobs.offline:
                notes = fetch_recent(store, data, jobs.repo, jobs.since, jobs.until)
            else:
                way = "drop --offline" if jobs.repo else "add --repo OWNER/REPO"
                counted = "This counts started jobs only, plus job lists already stored."
                notes = [f"{counted} For the runs that never started, {way}."]
            query = streaming(
                store,
                read_query(name, "listings"),
                chosen | more,
                cluster=data.cluster,
                since=jobs.since,
                until=jobs.until,
                rules=jobs.rules or (),
                on_skipped=notes.append,
            )
            rows = Rows(stack.enter_context(query))
        if not rows.first:
            notes.append("No job was found; `forensics status` shows what the data covers.")
        for note in map(for_output(data.redact), notes):
            warn(note)
        yield rows
