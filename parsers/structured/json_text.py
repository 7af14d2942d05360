"""JSON that starts on a line of a page: on that line alone, pretty-printed, or cut short."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from forensics.parsers.base.limits import NESTING, too_deep
from forensics.parsers.base.page import Page
from forensics.parsers.platforms.exports import is_record
from forensics.parsers.rows.leftovers import open_lines, untaken
from forensics.parsers.rows.records import Entry, Records
from forensics.parsers.structured.documents import DocumentReader

_MEMBER = r'"(?:status|state|lastState|conditions|containerStatuses|initContainerStatuses)": [\[{]$'
START = rf'[ \t]*(?:\{{[ \t]*(?:"|$)|\[[ \t]*(?:[\[{{]|$)|{_MEMBER})'

_DECODER = json.JSONDecoder(strict=False)
_FILLER = re.compile(r"[\s,:]*")
_INSIDE = re.compile(r'\s*(?:["{}\[\]]|(?:-?[0-9.]+|true|false|null),?\s*$|$)')
_ELISION = re.compile(r"\s*(?:\.\.\.+|…|\[\.\.\.\]|<[a-z ]+>),?\s*$")
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}\[\]]')
_SECRET = re.compile(r'"kind"\s*:\s*"(Secret|ConfigMap)"')
_SECRET_DATA = re.compile(r'(?i)data\\*"')
_CUT_MESSAGE = re.compile(r'\s*"(?:message|error|note)"\s*:\s*"(?:[^"\\]|\\.)*')


@dataclass
class _Node:
    value: Any
    line: int
    text: str
    offset: int

    def items(self, *path: str) -> Iterator["_Node"]:
        offset = self.offset
        for key in path:
            offset = _member(self.text, offset, key)
        return self._inside(offset)

    def members(self) -> Iterator[tuple[str, "_Node"]]:
        children = self._inside(self.offset)
        return ((key.value, child) for key, child in zip(children, children, strict=False))

    def _inside(self, offset: int) -> Iterator["_Node"]:
        line, counted = self.line, self.offset
        for value, start in _children(self.text, offset):
            line, counted = line + self.text.count("\n", counted, start), start
            yield _Node(value, line, self.text, start)


def _children(text: str, offset: int) -> Iterator[tuple[Any, int]]:
    """The elements of the array, or the keys and values by turns of the object, that opens at that offset."""
    offset = _skip(text, offset + 1) if text[offset] in "[{" else len(text)
    while offset < len(text) and text[offset] not in "]}":
        value, end = _DECODER.raw_decode(text, offset)
        yield value, offset
        offset = _skip(text, end)


def _member(text: str, offset: int, key: str) -> int:
    children = _children(text, offset)
    return {name: start for (name, _), (_, start) in zip(children, children, strict=False)}.get(key, offset)


def _skip(text: str, offset: int) -> int:
    filler = _FILLER.match(text, offset)
    return filler.end() if filler else offset


def read(page: Page, start: int, records: Records) -> int:
    line = page.first_line + start
    try:
        if page.list_kind and not start:
            return _read_list_part(page, page.list_kind, records)
        nodes, end = _decode(page.lines, start, line)
    except RecursionError:
        raise too_deep() from None
    reader = DocumentReader(records, "JSON")
    if nodes and sum(reader.read(node) for node in nodes):
        if not page.lines[end - 1].rstrip(", ").endswith(("}", "]")):  # mending may have cost the last line
            last = {end - 1}.intersection(open_lines(page.lines, start, end, with_spec=False))
            records.entries += untaken(page, last, [node.value for node in nodes])
        return end
    written = "\n".join(page.lines[start:end])
    is_logged = written.lstrip().startswith("{") and _looks_like_record(nodes, written)
    if (secret := _SECRET.search(written)) and (not is_logged or _SECRET_DATA.search(written)):
        records.left_out.append(secret[1])
        return end
    if nodes and isinstance(nodes[0].value, list):
        return end if _read_records(list(nodes[0].items()), records) else start
    if end > start + 1 and is_logged:
        records.entries.append(Entry(line, written.strip().removesuffix(",")))
        return end
    return start


def _read_list_part(page: Page, kind: str, records: Records) -> int:
    """Its items are known to be whole, so each is decoded once, and no line needs a look of its own."""
    items = page.text[page.text.index("[") + 1 :].removesuffix("]}")
    DocumentReader(records, "JSON").read_items(_values(items, page.first_line), kind)
    return page.line_count


def _read_records(nodes: list[_Node], records: Records) -> bool:
    """A program's JSON lines, gathered into an array."""
    if not nodes or not all(isinstance(node.value, dict) and is_record(node.value) for node in nodes):
        return False
    records.entries += [Entry(node.line, json.dumps(node.value, separators=(",", ":"))) for node in nodes]
    return True


def _looks_like_record(nodes: list[_Node], written: str) -> bool:
    if nodes:
        return len(nodes) == 1 and not {"message", "msg", "error"}.isdisjoint(nodes[0].value)
    return bool(re.search(r'"(?:message|msg)"\s*:', written) and re.search(r'"(?:severity|level|ts)"\s*:', written))


def _decode(lines: list[str], start: int, line: int) -> tuple[list[_Node], int]:
    """The values that begin on this line, and the index of the line after them."""
    if lines[start].rstrip(", ").endswith(("}", "]")) and (nodes := _values(lines[start], line)):
        return nodes, start + 1
    end = _block_end(lines, start)
    text = "\n".join("" if _ELISION.match(one) else one for one in lines[start:end])
    if text.lstrip().startswith('"'):  # one member, cut from its object
        text = "{" + text
    return _values(text, line) or _values(_closed(text), line), end


def _values(text: str, line: int) -> list[_Node]:
    nodes, offset, counted = [], _skip(text, 0), 0
    while offset < len(text):
        try:
            value, end = _DECODER.raw_decode(text, offset)
        except ValueError:
            return []
        line, counted = line + text.count("\n", counted, offset), offset
        if text.count("{", offset, end) + text.count("[", offset, end) > NESTING and _depth(value) > NESTING:
            raise too_deep()
        nodes.append(_Node(value, line, text, offset))
        offset = _skip(text, end)
    return nodes


def _depth(value: object) -> int:
    level, depth = [value], 0
    while level:
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent if isinstance(parent, list) else ())
            if isinstance(child, dict | list)
        ]
        depth += 1
    return depth


def _block_end(lines: list[str], start: int) -> int:
    """Where the brackets close, or else the last line that can still be JSON."""
    depth, end = 0, start
    opening = lines[start].lstrip()
    sibling = () if opening.startswith("[") else lines[start].removesuffix(opening) + '{"'
    for index in range(start, len(lines)):
        line = lines[index]
        next_record = index > start and line.startswith(sibling)
        if next_record or not (_INSIDE.match(line) or _ELISION.match(line)):
            break
        end = index + 1 if line.strip() else end
        if "{" in line or "[" in line or "}" in line or "]" in line:
            depth += sum((token in "{[") - (token in "}]") for token in _TOKEN.findall(line))
            if depth > NESTING:
                raise too_deep()
            if depth <= 0:
                break
    return end


def _closed(text: str) -> str:
    """Mends a document that was cut or had lines taken out: no dangling comma or half line, every bracket closed."""
    whole, _, last = text.rstrip().rpartition("\n")
    if _CUT_MESSAGE.fullmatch(last):
        text = f'{whole}\n{last}"'
    elif whole and not re.search(r'(?:[,{}\[\]]|:\s*(?:"(?:[^"\\]|\\.)*"|[0-9]+|true|false|null))$', last):
        text = whole
    closers = []
    for token in _TOKEN.findall(text):
        if token in "{[":
            closers.append("}" if token == "{" else "]")
        elif token in "}]" and closers:
            closers.pop()
    return re.sub(r",(?=[ \t]*\n\s*[}\]]| ?[}\]]+\s*$)", "", text + "\n" + "".join(reversed(closers)))
