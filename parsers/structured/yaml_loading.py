"""YAML to plain JSON values that know their lines, within the limits."""

import json
import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from forensics.parsers.base.limits import NESTING, YAML_ALIASED_NODES, Refusal, too_deep
from forensics.parsers.base.page import Aliases

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_REPAIRS = 30
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile("0|-?[1-9][0-9]{0,18}")
_SCALAR_LINE = re.compile(r"(\s*(?:- )?[\w./-]+: +|\s*- )(\S.*)")
_CHARACTERS_PER_VALUE = 16  # a long text counts as several values


@dataclass(slots=True)
class YamlNode:
    """JSON's types only: a time stays the text that Kubernetes wrote, and no tag runs anything."""

    value: Any
    line: int
    size: int  # in values, with every alias expanded
    depth: int = 0
    children: "Sequence[YamlNode] | dict[str, YamlNode]" = ()

    def items(self, *path: str) -> Iterator["YamlNode"]:
        node = self
        for key in path:
            node = dict(node.members()).get(key, node)
        return iter(() if isinstance(node.children, dict) else node.children)

    def members(self) -> Iterator[tuple[str, "YamlNode"]]:
        return iter(self.children.items() if isinstance(self.children, dict) else ())


def load_leniently(
    lines: list[str], first_line: int, aliases: Aliases, *, in_list: bool
) -> tuple[YamlNode | None, list[int]]:
    """Placeholders such as `***` and cut lines are not YAML: each is quoted, or else skipped and its index returned."""
    lines, skipped = list(lines), list[int]()
    earlier = aliases.list_anchors if in_list else {}
    for _ in range(_MOST_REPAIRS):
        anchors = ChainMap[str, YamlNode | None]({}, earlier)
        try:
            builder = _Builder("\n".join(lines), first_line, anchors, aliases.expanded)
            node = builder.document()
        except yaml.MarkedYAMLError as error:
            index = _line_at_fault(error, lines)
            lines[index] = _quoted(lines[index])
            skipped += [] if lines[index] else [index]
        except (yaml.YAMLError, ValueError):
            break
        else:
            aliases.expanded = builder.expanded
            earlier.update(anchors.maps[0])
            return node, sorted(set(skipped))
    return None, []


def first_faulty_line(lines: list[str]) -> int | None:
    """Counted from 1. Only the syntax is judged."""
    try:
        for _ in yaml.parse("\n".join(lines), _Loader):
            pass
    except yaml.MarkedYAMLError as error:
        return _line_at_fault(error, lines) + 1
    except (yaml.YAMLError, ValueError):  # a character that YAML forbids
        return next((number for number, line in enumerate(lines, 1) if not line.expandtabs().isprintable()), 1)
    return None


def _line_at_fault(error: yaml.MarkedYAMLError, lines: list[str]) -> int:
    opened_there = error.context_mark and "block" not in (error.context or "")
    mark = error.context_mark if opened_there else error.problem_mark
    return min(mark.line, len(lines) - 1) if mark else len(lines) - 1


def _quoted(line: str) -> str:
    """Empty if quoting can't help, or has been tried."""
    found = _SCALAR_LINE.fullmatch(line)
    if not found or re.fullmatch(r'"(?:[^"\\]|\\.)*"', found[2]):
        return ""
    return found[1] + json.dumps(found[2].lstrip("\"'"), ensure_ascii=False)


class _Builder:
    """Builds from the parser's events. An alias shares its anchor's value, so counting it costs nothing."""

    def __init__(self, text: str, first_line: int, anchors: ChainMap[str, YamlNode | None], expanded: int) -> None:
        self._next_event: Any = _Loader(text).get_event
        self._first_line = first_line
        self._anchors = anchors
        self.expanded = expanded

    def document(self) -> YamlNode | None:
        self._next_event()  # the stream's start
        if isinstance(self._next_event(), yaml.StreamEndEvent):
            return None
        node = self._node(self._next_event(), 0)
        self._next_event()  # the document's end
        if not isinstance(event := self._next_event(), yaml.StreamEndEvent):
            raise yaml.MarkedYAMLError(problem="a second document", problem_mark=event.start_mark)
        return node

    def _node(self, event: Any, depth: int) -> YamlNode:
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(event, depth)
        line = self._first_line + event.start_mark.line
        if isinstance(event, yaml.ScalarEvent):
            node = YamlNode(_scalar(event), line, 1 + len(event.value) // _CHARACTERS_PER_VALUE)
        elif depth >= NESTING:
            raise too_deep()
        else:
            if event.anchor:
                self._anchors[event.anchor] = None  # an alias to a node that is still open never ends
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            node = self._mapping(line, depth + 1) if is_mapping else self._sequence(line, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _aliased(self, event: Any, depth: int) -> YamlNode:
        if event.anchor not in self._anchors:
            raise yaml.MarkedYAMLError(problem="an alias with no anchor", problem_mark=event.start_mark)
        node = self._anchors[event.anchor]
        if node is None or self.expanded + node.size > YAML_ALIASED_NODES:
            raise Refusal(f"a document takes the file's YAML aliases past {YAML_ALIASED_NODES:,} values")
        if depth + node.depth > NESTING:
            raise too_deep()
        self.expanded += node.size
        return node

    def _sequence(self, line: int, depth: int) -> YamlNode:
        children: list[YamlNode] = []
        node = YamlNode([], line, 1, 1, children)
        while not isinstance(event := self._next_event(), yaml.SequenceEndEvent):
            children.append(child := self._child(node, event, depth))
            node.value.append(child.value)
        return node

    def _mapping(self, line: int, depth: int) -> YamlNode:
        children: dict[str, YamlNode] = {}
        node = YamlNode({}, line, 1, 1, children)
        while not isinstance(event := self._next_event(), yaml.MappingEndEvent):
            key = self._child(node, event, depth).value
            name = event.value if isinstance(event, yaml.ScalarEvent) else key
            child = self._child(node, self._next_event(), depth)
            if isinstance(name, str):
                children[name], node.value[name] = child, child.value
        if isinstance(merged := node.value.pop("<<", None), dict):
            node.value = {**merged, **node.value}
        return node

    def _child(self, parent: YamlNode, event: Any, depth: int) -> YamlNode:
        child = self._node(event, depth)
        parent.size += child.size
        if child.depth >= parent.depth:
            parent.depth = child.depth + 1
        return child


def _scalar(event: yaml.ScalarEvent) -> Any:
    if event.style:
        return event.value
    return int(event.value) if _INTEGER.fullmatch(event.value) else _WORDS.get(event.value, event.value)
