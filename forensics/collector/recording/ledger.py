"""Keeps one source's coverage: intervals that were proved live, and gaps, end to end."""

import time
from datetime import datetime
from typing import Any

from forensics.collector.recording.sink import Sink

COMPLETE = "complete"  # the reason on the last row of a log that needs no more reading


class Ledger:
    def __init__(self, sink: Sink, source: dict[str, Any], checkpoint: float, *, is_stored: bool = True) -> None:
        self.written_until: datetime | None = None
        self.proved_until: datetime | None = None
        self._sink = sink
        self._source = source
        self._is_stored = is_stored
        self._checkpoint = checkpoint
        self._written_at = float("-inf")
        self._unwritten = False
        self._in_gap = False

    def start(self, moment: datetime) -> None:
        self.written_until = self.proved_until = moment

    def prove(self, moment: datetime) -> None:
        if not self.proved_until:
            self.start(moment)
        self.proved_until = max(moment, self.proved_until or moment)
        self._unwritten = True
        self._in_gap = False

    @property
    def due(self) -> bool:
        return time.monotonic() - self._written_at >= self._checkpoint

    def write(self, **details: Any) -> None:
        if self._is_stored and self._unwritten and self.written_until and self.proved_until:
            self._sink.add_coverage(self._source, self.written_until, self.proved_until, **details)
            self.written_until, self._written_at, self._unwritten = self.proved_until, time.monotonic(), False

    def write_line(self, line: int, stamp: datetime) -> None:
        """Covers up to a log line. The row ends at its stamp exactly, which is where a later collector resumes."""
        self._sink.add_coverage(self._source, min(self.written_until or stamp, stamp), stamp, line=line)
        self.written_until = max(stamp, self.written_until or stamp)
        self.proved_until = max(stamp, self.proved_until or stamp)
        self._written_at, self._in_gap = time.monotonic(), False

    def write_gap(self, until: datetime, reason: str) -> None:
        """From where the proof ends."""
        self.write()
        if self._is_stored:
            self._sink.add_gap(self._source, self.proved_until or until, until, reason, continued=self._in_gap)
        self.start(max(until, self.proved_until or until))
        self._in_gap = True
