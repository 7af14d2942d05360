"""A described custom resource. kubectl prints every field, with its name spelt out in words and its lists flattened."""

import re
from typing import Any

from forensics.parsers.base.limits import NESTING
from forensics.parsers.base.values import Document
from forensics.parsers.kubectl.described_fields import Field

_LISTS_OF_OBJECTS = ("containers", "initContainers", "env", "volumes", "volumeMounts", "ownerReferences", "conditions")
_LISTS_OF_WORDS = ("finalizers", "command", "args", "runnerScaleSetLabels", "noProxy")
_WORDS = {"true": True, "false": False, "<nil>": None}
_LEFT_OUT = ("managedFields", "value", "events")


def described_metadata(fields: list[Field]) -> Document:
    margin = min((field.indent for field in fields), default=0)
    top = {field.key: field.lines for field in reversed(fields) if field.indent == margin}
    owner = [line.partition("/") for line in top.get("Controlled By", [])]
    metadata = {
        "name": next(iter(top.get("Name", [])), None),
        "namespace": next(iter(top.get("Namespace", [])), None),
        "labels": dict(line.partition("=")[::2] for line in top.get("Labels", [])),
        "annotations": dict(
            line.partition(": ")[::2] for line in top.get("Annotations", []) if re.match(r"[\w./-]+: ", line)
        ),
        "ownerReferences": [{"kind": kind, "name": name} for kind, _, name in owner],
    }
    return {key: value for key, value in metadata.items() if value}


def described_resource(fields: list[Field]) -> Document:
    tree = dict(_pairs(fields, 0))
    metadata = tree.get("metadata")
    body: Document = {key: tree[key] for key in ("apiVersion", "kind", "spec", "status") if key in tree}
    return {**body, "metadata": {**(metadata if isinstance(metadata, dict) else {}), **described_metadata(fields)}}


def _pairs(fields: list[Field], depth: int) -> list[tuple[str, Any]]:
    families: list[list[Field]] = []
    for field in fields:
        if families and field.indent > families[-1][0].indent:
            families[-1].append(field)
        else:
            families.append([field])
    named = [(_field_name(parent.key), parent, children) for parent, *children in families]
    return [(name, _value(name, parent, children, depth)) for name, parent, children in named if name not in _LEFT_OUT]


def _value(name: str, field: Field, children: list[Field], depth: int) -> Any:
    if name in _LISTS_OF_WORDS:
        return field.lines
    if not children or depth >= NESTING // 2:
        text = "\n".join(field.lines)
        return (
            int(text) if re.fullmatch("-?[0-9]{1,18}", text) and name != "resourceVersion" else _WORDS.get(text, text)
        )
    pairs = _pairs(children, depth + 1)
    return _split_list(pairs) if name in _LISTS_OF_OBJECTS else dict(pairs)


def _split_list(pairs: list[tuple[str, Any]]) -> list[Document]:
    """Each item's fields are sorted, so a name that does not sort after the last one starts the next item."""
    items: list[Document] = []
    last = ""
    for name, value in pairs:
        if not items or name <= last:
            items.append({})
        items[-1][name], last = value, name
    return items


def _field_name(label: str) -> str:
    if not re.fullmatch("[A-Z][A-Za-z ]*", label):
        return label
    first, *rest = label.split()
    return first.lower() + "".join(word.capitalize() if word in ("URL", "UID", "API") else word for word in rest)
