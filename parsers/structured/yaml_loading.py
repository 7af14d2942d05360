"""YAML to plain JSON values that know their lines, within the limits."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from forensics.parsers.base.limits import NESTING, YAML_ALIASED_NODES, Refusal, too_deep

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_REPAIRS = 30
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_SCALAR_LINE = re.compile(r"(\s*(?:- )?[\w./-]+: +|\s*- )(\S.*)")


@dataclass
class YamlNode:
    node: yaml.Node
    first_line: int

    @cached_property
    def value(self) -> Any:
        return _plain(self.node)

    @property
    def line(self) -> int:
        return self.first_line + int(self.node.start_mark.line)

    def items(self, *path: str) -> Iterator["YamlNode"]:
        node = self.node
        for key in path:
            node = {str(name.value): child for name, child in node.value}.get(key, node)
        children = node.value if isinstance(node, yaml.SequenceNode) else []
        return (YamlNode(child, self.first_line) for child in children)

    def members(self) -> Iterator[tuple[str, "YamlNode"]]:
        pairs = self.node.value if isinstance(self.node, yaml.MappingNode) else []
        return ((str(name.value), YamlNode(child, self.first_line)) for name, child in pairs)


def load_leniently(lines: list[str], first_line: int) -> tuple[YamlNode | None, list[int]]:
    """Placeholders such as `***` and cut lines are not YAML: each is quoted, or else skipped and its index returned."""
    lines, skipped = list(lines), list[int]()
    for _ in range(_MOST_REPAIRS):
        text = "\n".join(lines)
        try:
            _check_limits(text)
            node = yaml.compose(text, _Loader)
        except yaml.MarkedYAMLError as error:
            index = _line_at_fault(error, lines)
            lines[index] = _quoted(lines[index])
            skipped += [] if lines[index] else [index]
        except (yaml.YAMLError, ValueError):
            break
        else:
            return (YamlNode(node, first_line) if node else None), sorted(set(skipped))
    return None, []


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


def _check_limits(text: str) -> None:
    """Measures the document from its events, before anything is built from it."""
    open_nodes: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    size = aliased = deepest = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, size))
            sizes[event.anchor] = YAML_ALIASED_NODES + 1  # an alias to a node that is still open never ends
            size, deepest = size + 1, max(deepest, len(open_nodes))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = open_nodes.pop()
            sizes[anchor] = size - size_before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 16
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size, aliased = size + sizes.get(event.anchor, 0), aliased + sizes.get(event.anchor, 0)
        if deepest > NESTING:
            raise too_deep()
        if aliased > YAML_ALIASED_NODES:
            raise Refusal(f"a document's YAML aliases expand to over {YAML_ALIASED_NODES:,} values")


def _plain(node: yaml.Node, depth: int = 0) -> Any:
    """JSON's types only: a time stays the text that Kubernetes wrote, and no tag runs anything."""
    if depth > NESTING:  # aliases can stack deeper than anything written
        raise too_deep()
    if isinstance(node, yaml.SequenceNode):
        return [_plain(child, depth + 1) for child in node.value]
    if isinstance(node, yaml.MappingNode):
        pairs = {key.value: _plain(child, depth + 1) for key, child in node.value if isinstance(key.value, str)}
        merged = pairs.pop("<<", None)
        return {**merged, **pairs} if isinstance(merged, dict) else pairs
    if getattr(node, "style", None):
        return node.value
    return int(node.value) if re.fullmatch("0|-?[1-9][0-9]{0,18}", node.value) else _WORDS.get(node.value, node.value)
