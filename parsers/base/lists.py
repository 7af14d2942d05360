"""Reads a large Kubernetes List an item at a time, and hands it on as small Lists whose items keep their lines."""

import json
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator

from forensics.parsers.base.decoding import Text
from forensics.parsers.base.limits import DOCUMENT_CHARACTERS, MIB, Refusal
from forensics.parsers.base.losses import Losses
from forensics.parsers.base.page import Page

PART_CHARACTERS = MIB

_HEAD_CHARACTERS = 16384  # of a List's other keys, on either side of its items
_ANY_ITEMS = re.compile(r'items(?:"\s*:\s*\[|: *[#\n])')
_Part = tuple[int, str]  # whole items, and the line on which the first starts


class ListReader(ABC):
    """Takes one List off the front of the text."""

    KIND: re.Pattern[str]

    def __init__(self, text: Text, start: int, items_start: int, losses: Losses) -> None:
        self.start = start
        self._losses = losses
        self.strays: list[Page] = []  # log lines from inside broken items
        self._text = text
        self._head = text.ahead[start:items_start]

    def pages(self) -> Iterator[Page]:
        """Call it once the text before `start` is taken."""
        self._text.take(len(self._head))
        parts = self._parts()
        if kind := self.KIND.search(self._head):
            yield from (self._page(kind[1], *part) for part in parts)
            self._take_tail()
            return
        # Items may leave their kind to the List, which states it after them. They wait packed, and never on a disk.
        waiting = [(line, zlib.compress(items.encode(), 1)) for line, items in parts]
        kind = self.KIND.search(self._take_tail())
        for line, packed in waiting:
            yield self._page(kind[1] if kind else "List", line, zlib.decompress(packed).decode())

    def _take_tail(self) -> str:
        self._text.fill(_HEAD_CHARACTERS)
        return self._text.take(self._tail_length())

    def _read_on(self) -> None:
        if len(self._text.ahead) > DOCUMENT_CHARACTERS:
            raise Refusal(
                f"the List's item at line {self._text.line:,} is over {DOCUMENT_CHARACTERS // MIB} MiB; remove it"
            )
        self._text.fill(2 * max(len(self._text.ahead), PART_CHARACTERS))

    @abstractmethod
    def _parts(self) -> Iterator[_Part]: ...

    @abstractmethod
    def _tail_length(self) -> int: ...

    @abstractmethod
    def _page(self, kind: str, line: int, items: str) -> Page: ...


_JSON_MEMBER = r'"(?!items")\w+"\s*:\s*(?:"[^"\n]*"|[\w.]+|\{(?:[^{}]|\{[^{}]{0,999}\}){0,4000}\})'
_JSON_OPENING = re.compile(
    rf'\n ?(?:\{{\s*(?:{_JSON_MEMBER}\s*,\s*){{0,9}}"items"\s*:\s*\[(?=\s*\{{)'
    r'|\[(?=\s*\{\s*"(?:apiVersion|kind|metadata)"))'
)
_JSON_TAIL = re.compile(rf"(?:\s*\](?:\s*,\s*{_JSON_MEMBER})*(?:\s*\}})?)?(?:[ \t]*\n)?")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)
_LONGEST_TOKEN = 16  # an error this near the end of what was read may be only that
_BARE_VALUE = re.compile(r'(?:(?<=[:\[])|(?<=: ))[^\s"{}\[\],][^\n"{}\[\],]{0,200}(?=,|\s*[}\]])')
_LOG_LINES = re.compile(r'(?:\n(?:[^\s"{}\]]\S*[ \t]|\{").*)+')


class _JsonList(ListReader):
    KIND = re.compile(r'"kind"\s*:\s*"(\w+)"')

    def _parts(self) -> Iterator[_Part]:
        text = self._text
        while True:
            text.fill(2 * PART_CHARACTERS)
            gap = text.take(_after_gap(text.ahead, 0))
            if text.ahead.startswith("]"):
                return
            end, error = self._whole_items()
            if end:
                yield text.line, text.take(end)
            elif error is None and not text.ended:
                self._read_on()
            elif not self._skip_broken_item(gap, len(text.ahead) if error is None else error):
                return

    def _whole_items(self) -> tuple[int, int | None]:
        """Where a part's worth of items ends, and where the next item is broken, if it is."""
        text, end = self._text, 0
        while end < PART_CHARACTERS:
            start = _after_gap(text.ahead, end)
            try:
                _, end = _DECODER.raw_decode(text.ahead, start)
            except json.JSONDecodeError as error:
                if error.pos == start or not self._quote_bare_value(error):
                    return end, None if _may_go_on(error) else error.pos
            except (ValueError, RecursionError):
                return end, 0
        return end, None

    def _quote_bare_value(self, error: json.JSONDecodeError) -> bool:
        """Mends a value that was masked with its quotes, such as `***` or `<redacted>`."""
        bare = _BARE_VALUE.match(error.doc, error.pos) if error.msg == "Expecting value" else None
        if bare:
            self._text.ahead = "".join((error.doc[: error.pos], json.dumps(bare[0].rstrip()), error.doc[bare.end() :]))
        return bare is not None

    def _skip_broken_item(self, gap: str, error: int) -> bool:
        """Whether another item follows. The broken one may be half of a Secret, so it is not kept as text."""
        text, line = self._text, self._text.line
        following = text.ahead.find(f",{gap[gap.rfind(chr(10)) :]}{{") if "\n" in gap else -1
        if following >= 0:
            item = text.take(following + 1)
            for logs in _LOG_LINES.finditer(item):
                self.strays.append(Page(logs[0][1:], line + item.count("\n", 0, logs.start() + 1), whole_file=False))
            self._losses.broken_items.append(line)
            return True
        end = error if error == len(text.ahead) else text.ahead.rfind("\n", 0, error) + 1
        logs_after = _LOG_LINES.search(text.ahead, 0, end)  # a string that was cut runs on into them
        text.take(logs_after.start() + 1 if logs_after else end)
        if text.line == line:
            text.skip_to_line_end()
        self._losses.cut_lists.append(line)
        return False

    def _tail_length(self) -> int:
        return _end_of(_JSON_TAIL, self._text.ahead, 0)

    def _page(self, kind: str, line: int, items: str) -> Page:
        return Page(f'{{"kind":"{kind}","items":[{items}]}}', line, whole_file=False, list_kind=kind)


_YAML_MEMBERS = r"(?:(?:apiVersion|kind|metadata):.*\n(?: .*\n)*)*"
_YAML_ITEMS = re.compile(r"\nitems: *(?:#.*)?\n(?: *(?:#.*)?\n)*(?= *- )")
_YAML_HEAD = re.compile(rf"^(?:--- *\n)?{_YAML_MEMBERS}\Z", re.MULTILINE)
_YAML_TAIL = re.compile(r"(?:(?:apiVersion|kind|metadata):.*(?:\n|\Z)(?: .*(?:\n|\Z))*){0,3}(?:---(?:\n|\Z))?")
_YAML_SEQUENCE = re.compile(r"(?:---\n)?(?=- (?:apiVersion|kind|metadata):)")
_AFTER_YAML_ITEMS = re.compile(r"\n(?=[^ \t\n#-]|-[^ \n])")


class _YamlList(ListReader):
    KIND = re.compile(r"""^kind: *["']?(\w+)""", re.MULTILINE)

    def _parts(self) -> Iterator[_Part]:
        text = self._text
        next_item = f"\n{text.ahead[: text.ahead.index('-')]}- "
        while True:
            text.fill(2 * PART_CHARACTERS)
            end = text.ahead.find(next_item, PART_CHARACTERS) + 1
            last = _AFTER_YAML_ITEMS.search(text.ahead, 0, end or len(text.ahead))
            if last or (text.ended and not end):
                yield text.line, text.take(last.end() if last else len(text.ahead))
                return
            if end:
                yield text.line, text.take(end)
            else:
                self._read_on()

    def _tail_length(self) -> int:
        return _end_of(_YAML_TAIL, self._text.ahead, 0)

    def _page(self, kind: str, line: int, items: str) -> Page:
        return Page(f"kind: {kind}\nitems:\n{items.rstrip(chr(10))}", line - 2, whole_file=False, list_kind=kind)


def last_list(text: Text, losses: Losses, may_be_bare: bool) -> ListReader | None:
    """The last List that opens in what is ahead. Any before it end there too, and are small enough to read whole."""
    if not may_be_bare and not _ANY_ITEMS.search(text.ahead):
        return None
    ahead = f"\n{text.ahead}"  # so each match starts at the place of its line in the text
    found: list[ListReader] = []
    for opening in list(_JSON_OPENING.finditer(ahead))[-1:]:
        found.append(_JsonList(text, opening.start(), opening.end() - 1, losses))
    for items in list(_YAML_ITEMS.finditer(ahead))[-1:]:
        head = _YAML_HEAD.search(text.ahead, max(0, items.start() - _HEAD_CHARACTERS), items.start())
        found.append(_YamlList(text, head.start() if head else items.start(), items.end() - 1, losses))
    if may_be_bare and (sequence := _YAML_SEQUENCE.match(text.ahead)):
        found.append(_YamlList(text, 0, sequence.end(), losses))
    return max(found, key=lambda one: one.start, default=None)


def _may_go_on(error: json.JSONDecodeError) -> bool:
    """Whether reading more may complete the item."""
    left = len(error.doc) - error.pos
    if error.msg.startswith("Unterminated"):
        return left <= PART_CHARACTERS or not _LOG_LINES.search(error.doc, error.pos)
    return left < _LONGEST_TOKEN


def _after_gap(text: str, start: int) -> int:
    return _end_of(_BETWEEN_ITEMS, text, start)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
