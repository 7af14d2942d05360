"""A terminal page with a column of labels on the left. Nothing printed through it is read as markup."""

import sys

from rich.console import Console
from rich.text import Text

from forensics.render.terminal import inert, one_line, tolerate_any_character

_NARROWEST, _WIDEST = 40, 160


class Screen:
    def __init__(self, gutter: int = 10) -> None:
        tolerate_any_character()
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.width = min(max(self._console.width, _NARROWEST), _WIDEST)
        self.body_width = max(self.width - gutter, _NARROWEST // 2)
        self._gutter = gutter
        self.ascii_only = self._console.options.ascii_only

    def line(self, text: Text | None = None) -> None:
        """Writes by itself, so that a closed pipe reaches the caller as BrokenPipeError."""
        with self._console.capture() as styled:
            self._console.print(text or "")
        sys.stdout.write(styled.get())

    def paragraph(self, text: Text) -> None:
        for line in self._wrapped(text, self.width):
            self.line(line)

    def row(self, label: str, text: Text | str, style: str = "") -> None:
        """Wraps under its label. A Text must be inert already; a str is made so."""
        for line in self._wrapped(plain(text, style) if isinstance(text, str) else text, self.body_width):
            self.line(Text.assemble((inert(label).ljust(self._gutter), "bold" if label else ""), line))
            label = ""

    def command(self, command: str) -> None:
        """Never wrapped, cut or given a prompt, so that it can be copied. Indenting would break a here-document."""
        indent = "" if "\n" in command else " " * self._gutter
        self.line(Text.assemble(indent, (inert(command), "cyan")))

    def _wrapped(self, text: Text, width: int) -> list[Text]:
        lines = list(text.wrap(self._console, width, overflow="fold"))
        for line in lines:
            line.rstrip()
        return lines


def plain(text: str, style: str = "") -> Text:
    return Text(one_line(text), style)
