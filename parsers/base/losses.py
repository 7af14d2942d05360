"""What paging a file left out, by line number, and how its summary says so."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from forensics.parsers.base.limits import LINE_CHARACTERS, MIB
from forensics.parsers.base.long_lines import KEPT_CHARACTERS

_MOST_NAMED_LINES = 3


@dataclass
class Losses:
    long_lines: list[int] = field(default_factory=list)
    broken_items: list[int] = field(default_factory=list)
    cut_lists: list[int] = field(default_factory=list)

    def problems(self) -> Iterator[str]:
        if lines := self.long_lines:
            yield (
                f"{_named(lines)} {'is' if len(lines) == 1 else 'are'} over {LINE_CHARACTERS // MIB} MiB long"
                f" and cut to the first {KEPT_CHARACTERS // 1024} KiB; split such a line to keep all of it"
            )
        if lines := self.broken_items:
            items, are = ("the List's item", "is") if len(lines) == 1 else (f"{len(lines):,} List items", "are")
            yield f"{items} at {_named(lines)} {are} not valid JSON, and {are} left out; save it again"
        if lines := self.cut_lists:
            yield (
                f"the List is cut short or damaged at {_named(lines)}; the items before that are kept, so save it again"
            )


def _named(lines: list[int]) -> str:
    named = ", ".join(f"{line:,}" for line in lines[:_MOST_NAMED_LINES])
    more = f" and {len(lines) - _MOST_NAMED_LINES:,} more" if len(lines) > _MOST_NAMED_LINES else ""
    return f"line {named}" if len(lines) == 1 else f"lines {named}{more}"
