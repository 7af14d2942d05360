"""Lays text out for a terminal, with a column of labels on the left. Nothing in it is read as markup."""

import sys
from collections.abc import Callable

from rich.cells import chop_cells
from rich.console import Console
from rich.text import Text

from forensics.render.gist import clip
from forensics.render.terminal import inert, one_line, tolerate_any_character

Lines = list[Text]

WHOLE = sys.maxsize  # as a number of rows: no limit
_NARROWEST, _WIDEST = 40, 160
_INDENT = "  "


class Screen:
    def __init__(self, gutter: int = 10) -> None:
        tolerate_any_character()
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.width = min(max(self._console.width, _NARROWEST), _WIDEST)
        self.body_width = max(self.width - gutter, _NARROWEST // 2)
        self._gutter = gutter
        self.ascii_only = self._console.options.ascii_only

    def print(self, lines: Lines) -> None:
        """Writes by itself, so that a closed pipe reaches the caller as BrokenPipeError."""
        for line in lines:
            with self._console.capture() as styled:
                self._console.print(line)
            sys.stdout.write(styled.get())

    def spelled(self, text: str) -> str:
        """As it will be written, since a character that the encoding lacks takes several columns."""
        return text.encode(self._console.encoding, "backslashreplace").decode(self._console.encoding)

    def height(self, lines: Lines) -> int:
        """The rows that they take, once the terminal has folded the long ones."""
        return sum(1 if line.cell_len <= self.width else len(chop_cells(line.plain, self.width)) for line in lines)

    def paragraph(self, text: Text, most_rows: int = WHOLE) -> Lines:
        return self._wrapped(text, self.width, most_rows)

    def indented(self, text: Text) -> Lines:
        return [Text.assemble(_INDENT, line) for line in self._wrapped(text, self.width - len(_INDENT), WHOLE)]

    def row(self, label: str, text: Text | str, style: str = "", most_rows: int = WHOLE) -> Lines:
        """Wraps under its label. A Text must be inert already; a str is made so."""
        lines = self._wrapped(plain(text, style) if isinstance(text, str) else text, self.body_width, most_rows)
        labels = [Text(inert(label).ljust(self._gutter), "bold"), *[Text(" " * self._gutter)] * (len(lines) - 1)]
        return [Text.assemble(*pair) for pair in zip(labels, lines, strict=True)]

    def shortened(self, text: str, most_rows: int, shorten: Callable[[str, int], str]) -> str:
        """Nearly the longest `shorten(text, length)` that a row shows in `most_rows`."""
        length = min(len(text), most_rows * self.body_width)
        while most_rows != WHOLE and length > _NARROWEST // 2 and len(self.row("", shorten(text, length))) > most_rows:
            length -= 1 + length // 40
        return shorten(text, length)

    def command(self, command: str) -> Lines:
        """Never wrapped, cut or given a prompt, so that it can be copied. Indenting would break a here-document."""
        lines = self.verbatim(command)
        indented = [Text.assemble(" " * self._gutter, line) for line in lines]
        return indented if len(lines) == 1 and self.height(indented) == self.height(lines) else lines

    def verbatim(self, text: str) -> Lines:
        """From the first column: indented YAML, once pasted, would nest under whichever key came before it."""
        return [Text(line.expandtabs(), "cyan") for line in inert(text).rstrip("\n").split("\n")]

    def _wrapped(self, text: Text, width: int, most_rows: int) -> Lines:
        lines = list(text[: (most_rows + 1) * width * 2].wrap(self._console, width, overflow="fold"))
        for line in lines:
            line.rstrip()
        if len(lines) > most_rows:
            last = lines[most_rows - 1]
            kept = clip(f"{last.plain}...", width).removesuffix("...")
            lines[most_rows - 1 :] = [Text.assemble(last[: len(kept)], "...")]
        return lines


def plain(text: str, style: str = "") -> Text:
    return Text(one_line(text), style)
