"""Writes a fleet as a collector would have stored it, the same lines as text, and the runs to ask about."""

import json
import shutil
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl

from benchmarks.fleet.recording import REPLAYED, Recording, Template
from forensics.store.location import Store
from forensics.store.schema import Table
from forensics.store.writer import Writer

LINES_A_DAY = 3_000_000
SCALE_SETS = 50
END = datetime(2026, 3, 1)
PLANTED = {"secret-delay": "secret-unavailable", "backoff": "runner-exits-early", "deadlock": "listener-deadlock"}

_HOUR = timedelta(hours=1)
_POLL = timedelta(seconds=50)
_HEALTHY_SETS = SCALE_SETS - len(PLANTED)
_WATCHES = (
    *("pods", "events", "nodes"),
    *("autoscalingrunnersets", "autoscalinglisteners", "ephemeralrunnersets", "ephemeralrunners"),
)
_CONTAINER = ["namespace", "pod", "pod_uid", "container", "restart"]

Rows = dict[Table, pl.DataFrame]


def ensure(folder: Path, lines: int) -> Path:
    """Generates the fleet unless it is there: store/, text/ and runs.json (run id to its root cause, or null)."""
    if not (folder / "runs.json").exists():
        for part in ("store", "text"):
            shutil.rmtree(folder / part, ignore_errors=True)
        (folder / "text").mkdir(parents=True)
        expected = _generate(folder, hours=max(1, round(lines / LINES_A_DAY * 24)))
        (folder / "runs.json").write_text(json.dumps(expected, indent=1))
    return folder


def _generate(folder: Path, hours: int) -> dict[int, str | None]:
    traffic = _Traffic(END - hours * _HOUR)
    writer = Writer(Store.at(str(folder / "store")))
    expected: dict[int, str | None] = {}
    for hour in range(hours):
        start = END - (hours - hour) * _HOUR
        parts = list(traffic.hour(hour))
        if hour == max(0, hours - 12):
            expected[parts[-1]["jobs"]["run_id"][len(parts[-1]["jobs"]) // 2]] = None
        if hour == hours - 1:
            for number, (sample, cause) in enumerate(PLANTED.items()):
                parts.append(_incident(sample, play=traffic.plays_an_hour * (hours + 1) + number))
                expected[_longest_wait(parts[-1]["jobs"])] = cause
        rows = _as_collected(parts, hour, start)
        for table, frame in rows.items():
            writer.add(table, frame.to_arrow())
        text = folder / "text" / f"{start:%Y-%m-%dT%H}.log"
        rows["logs"].select("text").write_csv(text, include_header=False, quote_style="never")
    writer.close()
    return expected


class _Traffic:
    """The healthy sample's jobs, replayed round the scale sets under one controller."""

    def __init__(self, start: datetime) -> None:
        self._start = start
        self._recording = recording = Recording.load("healthy")
        early = pl.col("time").fill_null(recording.ended) < recording.installed
        self._jobs = {table: Template(recording, rows.filter(~early)) for table, rows in recording.tables.items()}
        self._setup = {table: Template(recording, rows.filter(early)) for table, rows in recording.tables.items()}
        self._snapshot = Template(recording, recording.lasting().with_columns(change=pl.lit("LISTED")))
        self._length = recording.ended - recording.installed
        last_poll = recording.tables["logs"].filter(pl.col("time") > recording.ended - timedelta(seconds=1))
        self._poll = Template(recording, last_poll)
        if_idle = len(last_poll) * _HEALTHY_SETS * (_HOUR / _POLL)
        more_a_play = len(recording.tables["logs"].filter(~early)) - len(last_poll) * (self._length / _POLL)
        self.plays_an_hour = round((LINES_A_DAY / 24 - if_idle) / more_a_play)

    def hour(self, hour: int) -> Iterator[Rows]:
        recording, start = self._recording, self._start + hour * _HOUR
        install_shift = self._start + timedelta(seconds=30) - recording.installed
        first_play = self.plays_an_hour * (hour + 1)
        once_each = self._plays(range(first_play - _HEALTHY_SETS, first_play), [install_shift] * _HEALTHY_SETS)
        if hour == 0:
            # What names no scale set, such as the controller's start, comes out alike in every replay.
            yield {table: _once(template.replay(once_each)) for table, template in self._setup.items()}
        else:
            listed = self._snapshot.replay(once_each).with_columns(time=pl.lit(start))
            yield {"objects": listed.unique("uid", keep="last", maintain_order=True)}
        room = _HOUR - self._length - timedelta(minutes=1)
        offsets = [int(room.total_seconds() * index / self.plays_an_hour) + 45 for index in range(self.plays_an_hour)]
        shifts = [start + timedelta(seconds=offset) - recording.installed for offset in offsets]
        plays = self._plays(range(first_play, first_play + self.plays_an_hour), shifts)
        yield {"logs": self._poll.replay(self._idle_polls(start, plays))}
        yield {table: template.replay(plays) for table, template in self._jobs.items()}

    def _idle_polls(self, start: datetime, plays: pl.DataFrame) -> pl.DataFrame:
        """A listener with nothing to do still polls; one that fell silent would be an incident."""
        ended = self._recording.ended.replace(microsecond=0)
        ticks = [(number, tick) for number in range(_HEALTHY_SETS) for tick in range(_HOUR // _POLL)]
        times = [start + tick * _POLL + timedelta(seconds=number % 15 + 35) for number, tick in ticks]
        polls = self._plays([number for number, _ in ticks], [time - ended for time in times])
        since_play = pl.col("shift") - pl.col("shift_right") + self._length
        busy = polls.join(plays, on="scale_set").filter(since_play.is_between(timedelta(0), self._length))
        return polls.join(busy, on=["scale_set", "shift"], how="anti")

    def _plays(self, numbers: Sequence[int], shifts: list[timedelta]) -> pl.DataFrame:
        return pl.DataFrame({"play": numbers, "shift": shifts}).with_columns(
            install_shift=self._start + timedelta(seconds=30) - self._recording.installed,
            scale_set=pl.format("team{}", pl.col("play") % _HEALTHY_SETS),
            namespace=pl.lit("ci"),
            system=pl.lit("arc-systems"),
        )


def _once(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.unique([name for name in rows.columns if name not in ("body", "resource_version")], maintain_order=True)


def _incident(sample: str, play: int) -> Rows:
    """Plays a sample once, just before the end. It keeps its own controller, whose version the fault depends on."""
    recording = Recording.load(sample)
    shift = END - timedelta(minutes=3) - recording.ended.replace(microsecond=0)
    name = f"team{play}"
    plays = pl.DataFrame({"play": [play], "shift": shift, "install_shift": shift}).with_columns(
        scale_set=pl.lit(name), namespace=pl.lit(f"ci-{name}"), system=pl.lit(f"arc-{name}")
    )
    rows = {table: Template(recording, rows).replay(plays) for table, rows in recording.tables.items()}
    rows["objects"] = rows["objects"].filter(pl.col("kind") != "Node")
    return rows


def _longest_wait(jobs: pl.DataFrame) -> int:
    waited = pl.when(pl.col("runner").is_null()).then(END).otherwise("started_at") - pl.col("created_at")
    return int(jobs.sort(waited)["run_id"][-1])


def _as_collected(parts: list[Rows], hour: int, start: datetime) -> Rows:
    container = pl.concat_str("namespace", "pod", "container", separator="/")
    named = pl.concat_str("kind", "namespace", "name", separator="/", ignore_nulls=True)
    origins = {
        "logs": {"source": container, "capture": pl.concat_str("pod_uid", "container")},
        "events": {"source": named, "capture": pl.lit("events")},
        "objects": {"source": named, "capture": pl.col("kind")},
        "jobs": {"source": pl.col("url"), "capture": pl.col("run_id").cast(pl.String), "time": pl.lit(END)},
    }
    rows = {
        table: pl.concat(part[table] for part in parts if table in part)
        .sort("time", maintain_order=True)
        .with_columns(**origins[table], line=pl.int_range(pl.len()) + hour * 10**6)
        for table in REPLAYED
    }
    rows["coverage"] = _coverage(rows["logs"], start)
    return {table: frame.with_columns(cluster=pl.lit("fleet")) for table, frame in rows.items()}


def _coverage(logs: pl.DataFrame, start: datetime) -> pl.DataFrame:
    """A runner's log is covered from its first line to its last, all else for the whole hour."""
    is_runner = pl.col("container") == "runner"
    streams = (
        logs.group_by("capture", "source", *_CONTAINER, maintain_order=True)
        .agg(since=pl.min("time"), until=pl.max("time"))
        .with_columns(
            kind=pl.lit("logs"),
            since=pl.when(is_runner).then("since").otherwise(start),
            until=pl.when(is_runner).then("until").otherwise(start + _HOUR),
        )
    )
    watches = pl.DataFrame({"kind": _WATCHES, "source": _WATCHES, "since": start, "until": start + _HOUR})
    return pl.concat([streams, watches], how="diagonal").with_columns(gap=False)
