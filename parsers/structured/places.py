"""The line of each setting in a file that people edit, so that a risk can point at it."""

from collections.abc import Iterator
from typing import Any, Protocol

from forensics.parsers.base.values import Document, dig

_MERGE_KEY = "<<"


class Node(Protocol):
    """A decoded value that knows its place in the file."""

    @property
    def value(self) -> Any: ...

    @property
    def line(self) -> int: ...

    def items(self, *path: str) -> Iterator["Node"]:
        """The elements of the list at that path of keys."""

    def members(self) -> Iterator[tuple[str, "Node"]]:
        """The keys and values of this mapping."""


def members_of(node: Node) -> dict[str, Node]:
    """With those that YAML merges into it. Anything but a mapping has none."""
    members = dict(node.members()) if isinstance(node.value, dict) else {}
    merged = members.pop(_MERGE_KEY, None)
    return (members_of(merged) if merged else {}) | members


def place(path: str, line: int, key: str | None) -> Document:
    """`lead` is what stands before the value on that line."""
    return {"path": path, "line": line, "lead": f"{key}: " if key else "- "}


def places_in(node: Node, path: str, key: str | None = None) -> Iterator[Document]:
    """Paths read as `containers[runner].args[0]`: an item goes by its name if it has one."""
    if isinstance(node.value, list) and node.value:
        for index, item in enumerate(node.items()):
            name = dig(item.value, "name")
            yield from places_in(item, f"{path}[{name if isinstance(name, str) else index}]")
    elif members := members_of(node):
        for inner, member in members.items():
            yield from places_in(member, f"{path}.{inner}" if path else inner, inner)
    else:
        yield place(path, node.line, key)
