"""What is kept of one container run: its lines once each, how far they are complete, and what is missing."""

import os
from datetime import datetime, timedelta

from forensics.collector.cluster.api import Json
from forensics.collector.cluster.containers import ContainerRun, RunKey
from forensics.collector.following.cursor import Cursor
from forensics.collector.recording.batch import LogCapture
from forensics.collector.recording.ledger import COMPLETE, Ledger
from forensics.collector.recording.resume import StoredLog
from forensics.collector.recording.sink import Sink
from forensics.times import now

# The kubelet serves only the newest file, and never says that there were others. A first line this late is the sign.
_LATE_START = timedelta(seconds=3)
# A busy log may rotate while the collector is down. Frequent checkpoints keep that gap exact.
_CHECKPOINT_BYTES = 64 << 10


class LogRecord:
    def __init__(self, sink: Sink, pod: Json, key: RunKey, stored: StoredLog | None, checkpoint: float) -> None:
        namespace, name = pod["metadata"]["namespace"], pod["metadata"]["name"]
        columns = {
            "capture": os.urandom(8).hex(),
            "source": f"{namespace}/{name}/{key.container}",
            "namespace": namespace,
            "pod": name,
            **key._asdict(),
        }
        self.cursor = Cursor(stored.last_line_at if stored else None)
        self.unfinished = b""  # a last line with no newline, held in case the rest of it comes
        self._sink = sink
        self._capture = LogCapture(columns, lines=stored.line if stored else 0)
        self._ledger = Ledger(sink, {**columns, "kind": "logs"}, checkpoint)
        self._unwritten_bytes = 0
        self._last_line_served = bool(self.cursor.time)
        if stored:
            self._ledger.start(stored.until)

    def begin(self, run: ContainerRun, first_line_at: datetime, opened_at: datetime) -> None:
        """Accounts for the time before a connection's first line, when that line continues nothing."""
        self.note_rotation(first_line_at)
        if not self._ledger.proved_until:
            started_at = min(run.started_at or first_line_at, first_line_at)
            self._ledger.start(started_at)
            if min(first_line_at, opened_at) - started_at > _LATE_START:
                reason = "the log starts late: earlier lines, if any, were rotated away or left out"
                self._ledger.write_gap(first_line_at, reason)

    def note_rotation(self, until: datetime) -> None:
        """The last line read is served no more, so the lines after it may have gone with its file."""
        if self._last_line_served:
            self._checkpoint()
            self._ledger.write_gap(until, "the log was rotated, and lines may have gone with the old file")
            self._last_line_served = False

    async def add(self, block: bytes, skips: list[tuple[datetime, datetime]]) -> bool:
        """Whether any line was new."""
        for since, until in skips:
            self._checkpoint()
            self._ledger.prove(since)
            self._ledger.write_gap(until, "the collector fell behind, and the kubelet may have skipped a rotated file")
        fresh = self._add(block)
        await self._sink.wait_for_room()
        return fresh

    def prove_quiet(self, run: ContainerRun, until: datetime) -> None:
        """A read that reached the end shows that there is no further line up to then."""
        if not self._ledger.proved_until and run.started_at and until - run.started_at <= _LATE_START:
            self._ledger.start(run.started_at)
        self._ledger.prove(until)
        if self._ledger.due:
            self.close()

    def finish(self, run: ContainerRun, missing: str | None = None) -> None:
        """Ends the record of a run that is over. `missing` says why its end could not be read."""
        end = run.ended_at or now()
        self._start_by(run, end)
        if self.unfinished:
            self._add(self.unfinished + b"\n")
        self._checkpoint()
        if missing:
            self._ledger.write_gap(min(end + timedelta(seconds=1), now()), missing)  # a status gives whole seconds
        self._ledger.prove(end)
        self._ledger.write(reason=COMPLETE)

    def abandon(self, run: ContainerRun, reason: str) -> None:
        """This collector could not read to the end. A later one still may."""
        self._start_by(run, now())
        self._checkpoint()
        self._ledger.write_gap(run.ended_at + timedelta(seconds=1) if run.ended_at else now(), reason)

    def close(self) -> None:
        self._checkpoint()
        self._ledger.write()

    def _start_by(self, run: ContainerRun, latest: datetime) -> None:
        if not self._ledger.proved_until:
            self._ledger.start(run.started_at or latest)

    def _add(self, block: bytes) -> bool:
        if fresh := self.cursor.advance(block):
            self._sink.add_lines(self._capture, fresh)
            self.unfinished, self._last_line_served = b"", True
            self._unwritten_bytes += len(fresh)
            if self._ledger.due or self._unwritten_bytes > _CHECKPOINT_BYTES:
                self._checkpoint()
        return bool(fresh)

    def _checkpoint(self) -> None:
        if self._unwritten_bytes and self.cursor.time:
            self._ledger.write_line(self._capture.lines, self.cursor.time)
            self._unwritten_bytes = 0
