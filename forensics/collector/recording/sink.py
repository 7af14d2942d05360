"""Gathers what every stream reads, and stores it in one batch a second, off the event loop."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from forensics.collector.recording.batch import Batch, Lines, LogCapture, Revision
from forensics.intake import Intake
from forensics.parsers.rows.records import Row

# At this size a batch is stored early, and readers wait: the kubelet holds the rest, and memory stays bounded.
_FULL_BYTES = 4 << 20


class Sink:
    def __init__(self, intake: Intake) -> None:
        self.lines = 0
        self.objects = 0
        self.events = 0
        self.gaps = 0
        self.job_answers = 0
        self.stored_at = time.monotonic()  # all that was read before this moment is in the store
        self._intake = intake
        self._batch = Batch()
        self._due = asyncio.Event()
        self._room = asyncio.Event()
        self._closing = False

    @property
    def spooled_rows(self) -> int:
        return self._intake.spooled_rows

    def add_lines(self, capture: LogCapture, block: bytes) -> None:
        if capture not in self._batch.logs:
            self._batch.logs[capture] = Lines(first=capture.lines + 1)
        self._batch.logs[capture].blocks.append(block)
        self._batch.size += len(block)
        count = block.count(b"\n")
        self._batch.logs[capture].count += count
        capture.lines += count
        self.lines += count

    def add_revision(self, revision: Revision) -> None:
        self._batch.revisions.append(revision)
        if revision.obj["kind"] == "Event":
            self.events += 1
        else:
            self.objects += 1

    def add_jobs(self, jobs: list[Row], lines: list[Row]) -> None:
        self._batch.jobs += jobs
        self._batch.job_lines += lines
        self.job_answers += len(jobs)

    def add_coverage(self, source: dict[str, Any], since: datetime, until: datetime, **details: Any) -> None:
        self._batch.coverage.append({**source, "since": since, "until": max(since, until), "gap": False, **details})

    def add_gap(
        self, source: dict[str, Any], since: datetime, until: datetime, reason: str, *, continued: bool = False
    ) -> None:
        self.add_coverage(source, since, until, gap=True, reason=reason)
        self.gaps += not continued

    async def wait_for_room(self) -> None:
        while self._batch.size >= _FULL_BYTES:
            self._room.clear()
            self._due.set()
            await self._room.wait()

    async def flushed(self) -> None:
        """Returns once all that was added is in the store."""
        asked_at = time.monotonic()
        self._due.set()
        while self.stored_at < asked_at:
            await asyncio.sleep(0.02)

    async def run(self, interval: float) -> None:
        """Stores batches until `close`, and once more then."""
        last = False
        while not last:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._due.wait(), self.stored_at + interval - time.monotonic())
            self._due.clear()
            batch, self._batch, taken_at, last = self._batch, Batch(), time.monotonic(), self._closing
            self._room.set()
            await asyncio.to_thread(self._store, batch)
            self.stored_at = taken_at

    def close(self) -> None:
        self._closing = True
        self._due.set()

    def _store(self, batch: Batch) -> None:
        for table, rows in [*batch.github_frames().items(), *batch.frames().items()]:
            self._intake.add(table, rows)
        self._intake.flush()
