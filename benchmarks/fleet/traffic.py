"""Replays a story on each of its scale sets, under new names, ids and times."""

from datetime import datetime, timedelta

import polars as pl

from benchmarks.fleet.recording import Rows, Template
from benchmarks.fleet.stories import Story

_INSTALLING = timedelta(minutes=1)
_SECOND = timedelta(seconds=1)
_SLOT = timedelta(seconds=100)  # shorter than any period, so that a slot and a scale set name one play
_MOST_SCALE_SETS = 50


class Traffic:
    """The story's scale sets are team`first_set` and up. Jobs get a column `verdict`, set where it is known."""

    def __init__(self, story: Story, first_set: int, start: datetime) -> None:
        self._story = story
        self._sets = range(first_set, first_set + story.scale_sets)
        self._installed = start + _INSTALLING
        verdict = pl.when(pl.col("run_id") == story.run).then(pl.lit(story.verdict))
        repeated: Rows = {**story.repeated, "jobs": story.repeated["jobs"].with_columns(verdict=verdict)}
        self._templates = {table: Template(story.recording, rows) for table, rows in repeated.items() if len(rows)}

    def installation(self) -> Rows:
        story = self._story
        plays = self._plays([(number, number, self._installed) for number in self._sets])
        rows = {table: Template(story.recording, rows).replay(plays) for table, rows in story.once.items() if len(rows)}
        if story.name != "healthy":  # one node is enough
            rows["objects"] = rows["objects"].remove(pl.col("kind") == "Node")
            rows["events"] = rows["events"].remove(pl.col("kind") == "Node")
        return {table: _without_copies(frame) for table, frame in rows.items()}

    def between(self, since: datetime, until: datetime) -> Rows:
        """All rows of the plays that begin in this time, including those after its end."""
        period, plays = self._story.period, []
        for index, number in enumerate(self._sets):
            first = self._installed + period * index / len(self._sets) // _SECOND * _SECOND
            for turn in range(max(0, -((first - since) // period)), -((first - until) // period)):
                moment = first + turn * period
                plays.append((((moment - self._installed) // _SLOT + 1) * _MOST_SCALE_SETS + number, number, moment))
        if not plays:
            return {}
        frame = self._plays(plays)
        return {table: template.replay(frame) for table, template in self._templates.items()}

    def _plays(self, plays: list[tuple[int, int, datetime]]) -> pl.DataFrame:
        story = self._story
        return pl.DataFrame(plays, ["play", "number", "begins"], orient="row").with_columns(
            shift=pl.col("begins") - story.recording.installed,
            install_shift=self._installed - story.recording.installed,
            scale_set=pl.format("team{}", "number"),
            namespace=pl.lit("ci" if story.name == "healthy" else f"ci-{story.name}"),
            system=pl.lit("arc-systems" if story.name == "healthy" else f"arc-{story.name}"),
        )


def _without_copies(rows: pl.DataFrame) -> pl.DataFrame:
    """What names no scale set, such as the controller's start, comes out alike in every replay."""
    return rows.unique([name for name in rows.columns if name not in ("body", "resource_version")], maintain_order=True)
