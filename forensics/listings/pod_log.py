"""Every line that the pods of one name wrote, read a page at a time so that memory does not grow with the log."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import Any

import polars as pl

from forensics.analysis.database import streaming
from forensics.analysis.sql.engine import Result
from forensics.analysis.sql.workers import Connection
from forensics.errors import ForensicsError
from forensics.queries import read_query
from forensics.redaction.frames import RowRedactor
from forensics.redaction.output import for_output
from forensics.render.terminal import one_line
from forensics.render.wording import clock
from forensics.store.location import Store

PAGE_ROWS = 100_000


@dataclass
class PodLog:
    store: Store
    pod: str
    namespace: str | None
    container: str | None
    cluster: str | None
    since: datetime | None
    until: datetime | None
    patterns: list[str]
    _lines_read: int = 0
    _left_out: set[str] = field(default_factory=set)

    def raw_lines(self) -> Iterator[str]:
        for batch in self._batches():
            yield from batch["text"]

    def headed_lines(self) -> Iterator[str]:
        """Each attempt under a heading, and each line after its time."""
        rows = (row for batch in self._batches() for row in batch.select(_headed_columns()).iter_rows())
        waiting = list(enumerate(self._attempts, start=1))
        for pod_uid, lines in groupby(rows, key=lambda row: row[0]):
            while waiting:
                number, attempt = waiting.pop(0)
                yield self._heading(number, attempt)
                if attempt["pod_uid"] == pod_uid:
                    break
                yield "(no lines)"
            for (container, restart), part in groupby(lines, key=lambda row: row[1:3]):
                yield one_line(f"--- {container or 'unknown container'}" + (f", restart {restart}" if restart else ""))
                yield from (row[3] for row in part)
        for number, attempt in waiting:
            yield from (self._heading(number, attempt), "(no lines)")

    def notes(self) -> list[str]:
        """What a reader of the lines should know. Call it after reading them."""
        gaps = self._query("pod_gaps", namespace=self.namespace)
        notes = [
            f"Gap in {one['source']}, {clock(one['since'])} to {clock(one['until'])}: {one['reason']}" for one in gaps
        ]
        notes += sorted(self._left_out)
        if self._lines_read:
            return notes
        if self.container or self.since or self.until:
            return [*notes, f"No line of {self.pod} matches; try without --container, --since and --until."]
        return [*notes, f"No line of {self.pod} is stored; `forensics explain --runner {self.pod}` may say why."]

    @cached_property
    def _attempts(self) -> list[dict[str, Any]]:
        if attempts := self._query("pod_attempts", namespace=self.namespace):
            return attempts
        near = ", ".join(row["name"] for row in self._query("near_pods"))
        way_out = (
            f"the nearest names are {near}" if near else "no line names its pod, so try `forensics timeline --all`"
        )
        asked = "/".join(filter(None, [self.namespace, self.pod]))
        refusal = ". ".join([f"no pod {asked} is in the data; {way_out}", *sorted(self._left_out)[:1]])
        raise ForensicsError(one_line(for_output(self.patterns)(refusal)))

    def _heading(self, number: int, attempt: dict[str, Any]) -> str:
        facts = [
            "/".join(filter(None, [attempt["namespace"], self.pod])),
            f"attempt {number} of {len(self._attempts)}",
            attempt["since"] and f"{clock(attempt['since'])} UTC",
            attempt["exit_code"] and f"exit code {attempt['exit_code']}",
            attempt["pod_uid"] and f"UID {attempt['pod_uid']}",
        ]
        return "\n" * (number > 1) + one_line(for_output(self.patterns)("=== " + ", ".join(filter(None, facts))))

    def _query(self, name: str, **parameters: object) -> list[dict[str, Any]]:
        with self._streaming(name, {"pod": self.pod, **parameters}) as cursor:
            return Result.of(cursor).dicts()

    def _streaming(self, name: str, parameters: dict[str, Any]) -> AbstractContextManager[Connection]:
        sql = read_query(name, "listings")
        return streaming(self.store, sql, parameters, cluster=self.cluster, on_skipped=self._left_out.add)

    def _batches(self) -> Iterator[pl.DataFrame]:
        asked = {"namespace": self.namespace, "since": self.since, "until": self.until}
        order = [attempt["pod_uid"] or "" for attempt in self._attempts]
        redact = RowRedactor(self.patterns)
        for page in self._query("pod_pages", attempts=order, container=self.container, rows=PAGE_ROWS, **asked):
            rows = self._page({"pod": self.pod, **asked, **page})
            self._lines_read += len(rows)
            yield redact(rows).with_columns(rows["pod_uid"], pl.col("text").fill_null(""))

    def _page(self, parameters: dict[str, Any]) -> pl.DataFrame:
        with (
            self._streaming("pod_lines", parameters) as cursor,
            warnings.catch_warnings(action="ignore"),  # DuckDB warns that it copies the rows
        ):
            return pl.DataFrame(cursor.to_arrow_table())


def _headed_columns() -> list[pl.Expr]:
    stamp = pl.col("time").dt.strftime("%Y-%m-%dT%H:%M:%S%.3fZ")
    return [pl.col("pod_uid", "container", "restart"), pl.concat_str(stamp, "text", separator=" ", ignore_nulls=True)]
