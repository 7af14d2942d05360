"""Bytes to text with LF line ends, read as far ahead as its reader asks."""

import io
import json
import re

from forensics.parsers.base.limits import MIB

# NULs before a line, as logrotate's copytruncate leaves, and between letters, where they would hide a secret.
_PADDING = re.compile(r"\0(?:(?<![^\n]\0)\0*+(?=[^\0])|(?<=\0[^\0]\0)|(?=[^\0]\0))")


class Text:
    """`ahead` is what has been read and not yet taken. It starts on line number `line`."""

    def __init__(self, stream: io.BufferedReader) -> None:
        start = re.sub(rb"\A\0{4,}", b"", stream.peek(4))  # a hole says nothing of the encoding
        self._reader = io.TextIOWrapper(stream, json.detect_encoding(start), errors="replace", newline="")
        self._has_inner_lf = False
        self.ahead = ""
        self.line = 1
        self.in_mid_line = False
        self.ended = False

    def fill(self, size: int) -> None:
        """Reads until that many characters are ahead, or the text ends."""
        while not self.ended and (wanted := size - len(self.ahead)) > 0:
            more = self._reader.read(wanted)
            self.ended = len(more) < wanted
            self.ahead += self._tidy(more + self._reader.readline(2) if more.endswith("\r") else more)

    def take(self, size: int) -> str:
        taken, self.ahead = self.ahead[:size], self.ahead[size:]
        self.line += taken.count("\n")
        self.in_mid_line = not taken.endswith("\n") if taken else self.in_mid_line
        return taken

    def skip_to_line_end(self) -> None:
        while (end := self.ahead.find("\n")) < 0 and not self.ended:
            self.ahead = ""
            self.fill(MIB)
        self.ahead = self.ahead[end:] if end >= 0 else ""

    def _tidy(self, text: str) -> str:
        if "\0" in text:
            text = _PADDING.sub("", text)
        self._has_inner_lf = self._has_inner_lf or "\n" in text.rstrip("\r\n")
        if "\r" in text:  # among other line ends, a lone CR is a progress bar's, and stays in its line
            text = text.replace("\r\n", "\n").replace("\r\n" if self._has_inner_lf else "\r", "\n")
        if "\ufeff" in text:  # files that were joined keep a mark each
            text = text.replace("\n\ufeff", "\n").removeprefix("\ufeff")
        return text
