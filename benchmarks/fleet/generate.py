"""Writes a fleet as a collector would have stored it, the same lines as text, and the runs to ask about."""

import argparse
import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

import polars as pl

from benchmarks.fleet.collector import Collector
from benchmarks.fleet.plan import END, HEALTHY_SETS, PLANTED, Fleet, Hour, Planted
from benchmarks.fleet.recording import Rows
from benchmarks.fleet.stories import Story, stories, thinned
from benchmarks.fleet.traffic import Traffic
from forensics.collector.settings import Pace
from forensics.store.location import Store
from forensics.store.writer import Writer

_HOUR = timedelta(hours=1)
_SHORTEST = timedelta(hours=2)  # has a whole closed hour
_TO_BE_JUDGED = timedelta(minutes=4)  # a run that is younger at the end may not show its fault yet


def ensure(folder: Path, lines: int, healthy_sets: int = HEALTHY_SETS) -> Path:
    """Generates a fleet of about so many lines, unless it is there: store/, text/ and runs.json."""
    if not (folder / "runs.json").exists():
        told = stories(healthy_sets)
        lines_an_hour = sum(len(story.repeated["logs"]) * story.scale_sets * (_HOUR / story.period) for story in told)
        _generate(folder, told, timedelta(minutes=round(lines / lines_an_hour * 60)), is_thin=False)
    return folder


def ensure_thin(folder: Path, days: float, healthy_sets: int = HEALTHY_SETS) -> Path:
    """The same jobs and faults with a few lines each, no objects of their own, and no text/."""
    if not (folder / "runs.json").exists():
        told = [thinned(story) for story in stories(healthy_sets)]
        _generate(folder, told, timedelta(minutes=round(days * 24 * 60)), is_thin=True)
    return folder


def _generate(folder: Path, told: list[Story], length: timedelta, is_thin: bool) -> None:
    for part in ("store", "text"):
        shutil.rmtree(folder / part, ignore_errors=True)
    start = END - max(length, _SHORTEST)
    asked_hours: dict[datetime, Hour] = {_floor(start + (END - start) / 2): "closed", _floor(END): "open"}
    collector = Collector(checkpoint=_HOUR if is_thin else timedelta(seconds=Pace().checkpoint))
    writer = Writer(Store.at(str(folder / "store")))
    lines = jobs = 0
    planted: list[Planted] = []
    for hour, rows in _hours(told, collector, start):
        for table, frame in rows.items():
            writer.add(table, frame.to_arrow())
        lines += len(rows["logs"])
        jobs += len(rows["jobs"])
        if hour in asked_hours:
            planted += _plant(rows["jobs"], asked_hours[hour])
        if not is_thin:
            text = folder / "text" / f"{hour:%Y-%m-%dT%H}.log"
            text.parent.mkdir(exist_ok=True)
            rows["logs"].select("text").write_csv(text, include_header=False, quote_style="never")
    writer.close()
    Fleet(folder, lines, jobs, planted).write()


def _hours(told: list[Story], collector: Collector, start: datetime) -> Iterator[tuple[datetime, Rows]]:
    first_sets = accumulate((story.scale_sets for story in told), initial=0)
    traffic = [Traffic(story, first_set, start) for story, first_set in zip(told, first_sets, strict=False)]
    parts, since = [each.installation() for each in traffic], start
    while since < END:
        until = min(_floor(since) + _HOUR, END)
        parts += [each.between(since, until) for each in traffic]
        yield _floor(since), collector.collect(parts, since, until)
        parts, since = [], until


def _plant(jobs: pl.DataFrame, hour: Hour) -> Iterator[Planted]:
    """Runs of each verdict, spread over the hour, the latest first."""
    known = jobs.filter(pl.col("verdict").is_not_null(), pl.col("created_at") < END - _TO_BE_JUDGED)
    for (verdict,), group in known.sort("verdict", "created_at").group_by("verdict", maintain_order=True):
        runs = group["run_id"].unique(maintain_order=True).reverse()
        for run in runs.gather_every(max(1, len(runs) // PLANTED)).head(PLANTED):
            yield Planted(run, str(verdict), hour)


def _floor(moment: datetime) -> datetime:
    return moment.replace(minute=0, second=0, microsecond=0)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet.generate", description=__doc__)
    parser.add_argument("folder", type=Path)
    size = parser.add_mutually_exclusive_group(required=True)
    size.add_argument("--lines", type=int, help="a fleet with whole logs, of at least two hours")
    size.add_argument("--days", type=float, help="a fleet with a few lines a job")
    parser.add_argument(
        "--healthy-sets", type=int, default=HEALTHY_SETS, choices=range(1, HEALTHY_SETS + 1), metavar="N"
    )
    options = parser.parse_args()
    if options.lines is not None:
        ensure(options.folder, options.lines, options.healthy_sets)
    else:
        ensure_thin(options.folder, options.days, options.healthy_sets)


if __name__ == "__main__":
    main()
