"""What each kind of scale set goes through: a sample, cut into an installation and a part that repeats for ever."""

from dataclasses import dataclass, replace
from datetime import timedelta

import polars as pl

from benchmarks.fleet.recording import Recording, Rows

_STAGES = (
    "Creating ephemeral runner JIT config",
    "Created ephemeral runner pod",
    "Listening for Jobs",
    "Updating job info for the runner",
    "Ephemeral runner has finished successfully",
)
_FAULTS = (
    "\tERROR\t",
    "Created ephemeral runner JIT config",  # ends the secret's fault
    "Must not run interactively with sudo",
    "Ephemeral runner container failed",
    "has failed more than 5 times",
)


@dataclass(frozen=True)
class Story:
    """Its scale sets share a controller of their own, since each fault depends on ARC's version and flags."""

    name: str
    scale_sets: int
    recording: Recording
    once: Rows
    repeated: Rows
    period: timedelta
    run: int  # the sample's run that has the verdict
    verdict: str


def stories(healthy_sets: int) -> list[Story]:
    """With 40 healthy scale sets, these periods make 100,000 jobs a day."""
    return [_healthy(healthy_sets), _secret(), _backoff(), _deadlock()]


def thinned(story: Story) -> Story:
    """Keeps the jobs, and only the lines that give a wait its stages or show a fault."""
    logs, text = story.repeated["logs"], pl.col("text")
    demand = text.str.extract(r'"assigned job"(?:=|: )(\d+)')
    demand_changed = demand != demand.forward_fill().shift(fill_value="0")
    wanted = [*_STAGES] if story.verdict == "healthy" else [*_STAGES, *_FAULTS]
    repeated: Rows = {
        "logs": logs.filter(text.str.contains_any(wanted) | demand_changed),
        "jobs": story.repeated["jobs"],
    }
    # A poll with none after it would be a listener that hangs.
    once: Rows = {**story.once, "logs": story.once["logs"].filter(~text.str.contains("Getting next message"))}
    return replace(story, once=once, repeated=repeated)


def _healthy(scale_sets: int) -> Story:
    recording = Recording.load("healthy")
    once, repeated = _cut(recording)
    return Story("healthy", scale_sets, recording, once, repeated, timedelta(seconds=220), 20032227965, "healthy")


def _secret() -> Story:
    """The secret goes and returns every five minutes, and delays one job in three."""
    recording = Recording.load("secret-delay")
    once, repeated = _cut(recording)
    return Story("secret", 4, recording, once, repeated, timedelta(minutes=5), 20817121809, "secret-unavailable")


def _backoff() -> Story:
    """A runner's six pods exit at once, and it is replaced. A newer job cancels the one that waited for it."""
    recording, period = Recording.load("backoff"), timedelta(seconds=165)
    once, repeated = _cut(recording)
    is_over = pl.col("time") > recording.installed + period + timedelta(seconds=5)
    is_of_next_runner = pl.any_horizontal(pl.col(pl.String).str.contains("-runner-rhfz6").fill_null(False))
    repeated = {table: rows.remove(is_over | is_of_next_runner) for table, rows in repeated.items()}
    repeated["jobs"] = _cancelled(repeated["jobs"], after=period)
    return Story("backoff", 4, recording, once, repeated, period, 20300052389, "runner-exits-early")


def _deadlock() -> Story:
    """The listener goes in the first minutes and never returns. Jobs keep coming, and their owners give up."""
    recording, run = Recording.load("deadlock"), 20626131682
    jobs, is_stuck = recording.tables["jobs"], pl.col("run_id") == run
    once: Rows = {**recording.tables, "jobs": jobs.remove(is_stuck)}
    repeated: Rows = {"logs": once["logs"].clear(), "jobs": _cancelled(jobs.filter(is_stuck), timedelta(minutes=15))}
    return Story("deadlock", 2, recording, once, repeated, timedelta(minutes=10), run, "listener-deadlock")


def _cut(recording: Recording) -> tuple[Rows, Rows]:
    is_early = (pl.col("time") < recording.installed).fill_null(False)
    tables = recording.tables.items()
    return {table: rows.filter(is_early) for table, rows in tables}, {
        table: rows.remove(is_early) for table, rows in tables
    }


def _cancelled(jobs: pl.DataFrame, after: timedelta) -> pl.DataFrame:
    return jobs.with_columns(
        status=pl.lit("completed"), conclusion=pl.lit("cancelled"), completed_at=pl.col("created_at") + after
    )
