"""What the user is told while collecting: warnings once each, incidents, and a status line in a terminal."""

import shutil
import sys
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from forensics import progress
from forensics.redaction.output import for_output
from forensics.render.terminal import one_line, tolerate_any_character

_CLEAR_LINE = "\r\x1b[K"


class Notices:
    def __init__(self, redact: Sequence[str] = ()) -> None:
        self.warnings: dict[Hashable, str] = {}
        self._redact = for_output(redact)
        self._status = ""
        self._is_hushed = False
        tolerate_any_character()

    def say(self, text: str) -> None:
        self._print(text, to_stdout=False)

    def result(self, text: str) -> None:
        self._print(text, to_stdout=True)

    def warn_once(self, topic: Hashable, text: str) -> None:
        if topic not in self.warnings:
            self.warnings[topic] = self._redact(text)
            self.say(f"warning: {text}")

    def resolve(self, topic: Hashable, text: str) -> None:
        """Takes a warning back, if it was given. It may then be given again."""
        if self.warnings.pop(topic, None):
            self.say(text)

    def status(self, text: str) -> None:
        """Replaces the last line of a terminal; an empty text removes it. A pipe or a pod's log gets nothing."""
        if sys.stderr.isatty() and not self._is_hushed and (text or self._status):
            self._status = text[: shutil.get_terminal_size().columns - 1]
            print(_CLEAR_LINE + self._status, end="", file=sys.stderr, flush=True)

    @contextmanager
    def hushed(self) -> Iterator[None]:
        """Leaves the terminal to another program, whose prompt a status line or a bar would wipe out."""
        self.status("")
        self._is_hushed = True
        try:
            with progress.paused():
                yield
        finally:
            self._is_hushed = False

    def _print(self, text: str, *, to_stdout: bool) -> None:
        status = self._status
        try:
            self.status("")
            with progress.paused():
                print(one_line(self._redact(text)), file=sys.stdout if to_stdout else sys.stderr, flush=True)
            self.status(status)
        except OSError:
            self._status = ""  # the reader has gone, which is no reason to stop recording
