"""Tells a waiting user, on stderr, what is taking so long. Silent until the command line switches it on."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

QUIET_SECONDS = 2.0
_SECONDS_BETWEEN_LINES = 10.0
_SECONDS_BETWEEN_BARS = 0.1
_BAR_WIDTH = 20
_ERASE_REST = "\x1b[K"


@dataclass(eq=False)
class Work:
    label: str
    total: float | None
    done: float = 0

    def advance(self, amount: float = 1) -> None:
        self.done += amount

    def describe(self, seconds: float) -> str:
        share = f"{min(self.done / self.total, 1):.0%}, " if self.total else ""
        return f"{self.label}: {share}{seconds:.0f} s"


class _Display:
    """Draws from a thread of its own, since the one that works may be inside DuckDB for minutes."""

    def __init__(self, quiet_seconds: float) -> None:
        self._quiet_seconds = quiet_seconds
        self._is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._lock = threading.RLock()
        self._works: list[Work] = []
        self._finished = threading.Event()
        self._has_bar = False

    def begin(self, work: Work) -> None:
        with self._lock:
            if not self._works:
                self._finished = threading.Event()
                threading.Thread(target=self._keep_showing, args=(self._finished,), daemon=True).start()
            self._works.append(work)

    def end(self, work: Work) -> None:
        with self._lock:
            self._works.remove(work)
            if not self._works:
                self._finished.set()
                self._erase()

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            self._erase()
            yield

    def _keep_showing(self, finished: threading.Event) -> None:
        started, pause = time.monotonic(), self._quiet_seconds
        while not finished.wait(pause):
            with self._lock:
                if not finished.is_set():
                    self._show(self._works[-1], time.monotonic() - started)
            pause = _SECONDS_BETWEEN_BARS if self._is_terminal else _SECONDS_BETWEEN_LINES

    def _show(self, work: Work, seconds: float) -> None:
        if self._is_terminal:
            self._has_bar = True
            _write(f"\r{_bar(work, seconds)}{_ERASE_REST}")
        else:
            _write(f"{work.describe(seconds)}\n")

    def _erase(self) -> None:
        if self._has_bar:
            self._has_bar = False
            _write(f"\r{_ERASE_REST}")


def _bar(work: Work, seconds: float) -> str:
    """One row, narrower than the terminal, so that a carriage return reaches its start."""
    from rich.console import Console
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    console = Console(stderr=True, markup=False, highlight=False)
    row = Table.grid(padding=(0, 1))
    row.add_column(width=_BAR_WIDTH)
    row.add_column(no_wrap=True)
    row.add_row(ProgressBar(work.total or None, work.done), work.describe(seconds))
    with console.capture() as captured:
        console.print(row, width=console.width - 1)
    return captured.get().partition("\n")[0]


def _write(text: str) -> None:
    with suppress(OSError):  # the reader has gone, which is no reason to stop working
        sys.stderr.write(text)
        sys.stderr.flush()


_display: _Display | None = None


def switch_on(quiet_seconds: float = QUIET_SECONDS) -> None:
    global _display
    _display = _Display(quiet_seconds)


@contextmanager
def working(label: str, total: float | None = None) -> Iterator[Work]:
    """The innermost work is shown, once the outermost has lasted. The label is not redacted: keep data out of it."""
    work, display = Work(label, total), _display
    if display is None:
        yield work
        return
    display.begin(work)
    try:
        yield work
    finally:
        display.end(work)


@contextmanager
def paused() -> Iterator[None]:
    """Keeps the bar out of the way of whatever is printed inside."""
    if _display is None:
        yield
        return
    with _display.paused():
        yield
