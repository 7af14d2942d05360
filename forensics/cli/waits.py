"""The options and the reading that `runs` and `stats` share."""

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
from forensics.times import format_time

if TYPE_CHECKING:
    from forensics.analysis.engine import Result


@dataclass(frozen=True)
class JobOptions:
    """Which jobs to count."""

    repo: RepoOption = None
    scale_set: ScaleSetOption = None
    since: SinceOption = None
    until: UntilOption = None
    offline: OfflineOption = False
    rules: RulesOption = None


def read_waits(name: str, data: DataOptions, jobs: JobOptions) -> "Result":
    """Runs a statement over the chosen jobs, and says on stderr which jobs those are."""
    from forensics.cli.session import fetch_recent, reading
    from forensics.github.reference import parse_repository
    from forensics.listings.waits import Selection, over_jobs, recent_start
    from forensics.redaction.output import for_output

    if jobs.since and jobs.until and jobs.since > jobs.until:
        raise typer.BadParameter("it is after --until", param_hint="--since")
    repository = usage_checked(parse_repository)(jobs.repo)[1] if jobs.repo else None
    with working("Reading the jobs"), reading(data) as store:
        since = jobs.since or recent_start(store, data.cluster, jobs.until)
        notes = []
        if since and not jobs.since:
            warn(f"The store is large, so this covers the time since {format_time(since)}; --since widens it.")
        if jobs.repo and not jobs.offline:
            notes += fetch_recent(store, data, jobs.repo, since, jobs.until)
        else:
            notes.append(
                "This counts started jobs only, plus job lists already stored. "
                f"For the runs that never started, {'drop --offline' if jobs.repo else 'add --repo OWNER/REPO'}."
            )
        selection = Selection(data.cluster, jobs.scale_set, repository, since, jobs.until)
        result = over_jobs(store, name, selection, rules=jobs.rules or (), on_skipped=notes.append)
    if not result.rows:
        notes.append("No job was found; `forensics status` shows what the data covers.")
    for note in map(for_output(data.redact), notes):
        warn(note)
    return result
