"""Merges a writer's small files into larger ones, in the background."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

import pyarrow as pa

from forensics.errors import ForensicsError
from forensics.store import parquet
from forensics.store.damage import fault_at
from forensics.store.folder import Folder
from forensics.store.layout import FileName
from forensics.store.schema import Table

FULL_BYTES = 64 << 20  # in memory; a file this large is never rewritten
FAN_IN = 16
IDLE_SECONDS = 600.0  # a day that gets no rows for this long is taken as over
GRACE_SECONDS = 60.0  # replaced files stay this long, for readers that have already listed them
ROUND_SECONDS = 1.0
_RETRY_SECONDS = 30.0
_CLOSING_BYTES = 16 << 20  # what can be merged at exit without a noticeable wait


@dataclass(frozen=True)
class _Piece:
    name: FileName
    size: int
    tier: int = 0


@dataclass
class _Series:
    """One table's files of one day that can still be merged, oldest first."""

    table: Table
    pieces: list[_Piece] = field(default_factory=list)
    touched: float = 0.0


class _Stopping(Exception):
    pass


class Sealer:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._series: dict[tuple[Table, date | None], _Series] = {}
        self._replaced: deque[tuple[float, FileName]] = deque()
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sealer", daemon=True)
        self._thread.start()

    def track(self, table: Table, name: FileName, size: int, *, full: bool) -> None:
        """Hears of a newly flushed file."""
        if full:
            self._folder.release(name)
            return
        with self._lock:
            series = self._series.setdefault((table, name.day), _Series(table))
            series.pieces.append(_Piece(name, size))
            series.touched = time.monotonic()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        self._stop.clear()
        budget = _CLOSING_BYTES
        for series in self._series.values():
            run = _newest(series.pieces, budget)
            if len(run) > 3 and self._seal(series, run):
                budget -= sum(piece.size for piece in run)
        for _, name in self._replaced:
            self._folder.remove(name)

    def _run(self) -> None:
        pause = ROUND_SECONDS
        while not self._stop.wait(pause):
            with self._lock:
                everything = list(self._series.values())
            outcomes = [self._tend(series) for series in everything]
            pause = ROUND_SECONDS if all(outcomes) else _RETRY_SECONDS
            while self._replaced and self._replaced[0][0] <= time.monotonic():
                self._folder.remove(self._replaced.popleft()[1])

    def _tend(self, series: _Series) -> bool:
        while True:
            with self._lock:
                idle = time.monotonic() - series.touched > IDLE_SECONDS
                run = _due(series.pieces, idle)
            if not run:
                return True
            if len(run) == 1:
                self._replace(series, run, None)
                self._folder.release(run[0].name)
            elif not self._seal(series, run):
                return False

    def _seal(self, series: _Series, run: list[_Piece]) -> bool:
        """A failure loses nothing: the small files stay, and the next flush reports a full disk."""
        if gone := [piece for piece in run if not self._folder.path(piece.name).exists()]:  # pruned
            self._replace(series, gone, None)
            return True
        if damaged := [piece for piece in run if self._is_damaged(piece)]:
            self._replace(series, damaged, None)
            return True
        name = replace(run[0].name, last=run[-1].name.last)
        try:
            self._folder.publish(series.table, name, self._rows(run))
        except (ForensicsError, pa.ArrowException, _Stopping):
            return False
        sealed = _Piece(name, sum(piece.size for piece in run), run[0].tier + 1)
        self._replace(series, run, sealed if sealed.size < FULL_BYTES else None)
        if sealed.size >= FULL_BYTES:
            self._folder.release(name)
        self._replaced.extend((time.monotonic() + GRACE_SECONDS, piece.name) for piece in run)
        return True

    def _is_damaged(self, piece: _Piece) -> bool:
        """Sealing it would give garbled rows a sound checksum, and then delete the proof."""
        with suppress(OSError, ForensicsError):  # sealing meets that again
            if fault := fault_at(self._folder.path(piece.name)):
                self._folder.set_aside(piece.name, fault)
                return True
        return False

    def _rows(self, run: list[_Piece]) -> Iterator[pa.Table]:
        for piece in run:
            for rows in parquet.read(str(self._folder.path(piece.name))):
                if self._stop.is_set():
                    raise _Stopping
                yield rows

    def _replace(self, series: _Series, old: list[_Piece], new: _Piece | None) -> None:
        with self._lock:
            kept = [piece for piece in series.pieces if piece not in old]
            series.pieces = sorted([*kept, new] if new else kept, key=lambda piece: piece.name.first)


def _runs(pieces: list[_Piece]) -> list[list[_Piece]]:
    """Splits where numbers are missing: a sealed file must hold every number that its name covers."""
    runs: list[list[_Piece]] = []
    for piece in pieces:
        if not runs or runs[-1][-1].name.last + 1 != piece.name.first:
            runs.append([])
        runs[-1].append(piece)
    return runs


def _due(pieces: list[_Piece], idle: bool) -> list[_Piece]:
    """The next files to merge: a run that can grow no more, else enough files of one tier."""
    runs = _runs(pieces)
    if len(runs) > 1 or (runs and idle):
        return runs[0]
    for _, members in groupby(pieces, key=lambda piece: piece.tier):
        if len(tier := list(members)) >= FAN_IN:
            return tier[:FAN_IN]
    return []


def _newest(pieces: list[_Piece], budget: int) -> list[_Piece]:
    """The longest run at the end that fits the budget."""
    run = _runs(pieces)[-1] if pieces else []
    while sum(piece.size for piece in run) > budget:
        run = run[1:]
    return run
