"""The pod that an envelope names, in each shipper's spelling, with nested or dotted keys."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from forensics.parsers.base.layout import identity_of
from forensics.parsers.base.values import Document, decoded, list_of, text_of

# A label's path of keys, without case or punctuation. The more it says of Kubernetes, the more it counts: a bare
# `namespace` may be a field of a record that the shipper parsed, and a bare `container.name` the runtime's own.
_HOLDER = "(?:resource|labels|fields|stream|attributes|tags)*"
_LABEL = re.compile(
    rf"(?P<holder>{_HOLDER})(?P<kubernetes>kubernetes|k8s|kube)?"
    "(?:(?P<namespace>(?:pod)?namespace(?:name)?)|(?P<pod>pod(?:name)?)|(?P<pod_uid>podu?id)"
    "|(?P<container>container(?:name)?)|(?P<path>logfilepath|file(?:name)?|source))"
)
_OPENED = re.compile(f"{_HOLDER}(?:kubernetes|k8s)?(?:pod|container|namespace|log|logfile)?")
_COLUMNS = ("namespace", "pod", "pod_uid", "container")
_MOST_NESTING = 5


def pod_of(envelope: Document) -> dict[str, Any]:
    """Any of namespace, pod, pod_uid and container. The path of the log's file gives what no label does."""
    tags = dict(str(tag).partition(":")[::2] for tag in list_of(envelope.get("tags")))
    labels = sorted(_labels({**envelope, "tags": tags}, "", 0), key=lambda label: label[0])
    named = {column: value for _, column, value in labels}
    by_path = identity_of(named.pop("path")) if "path" in named else {}
    if named.get("pod") not in (None, by_path.get("pod")):
        return named
    return {column: by_path[column] for column in _COLUMNS if column in by_path} | named


def _labels(fields: Document, path: str, depth: int) -> Iterator[tuple[int, str, str]]:
    for key, value in fields.items():
        opens, weight, column = _meaning(path + key)
        if opens and depth < _MOST_NESTING and (inside := decoded(value)):
            yield from _labels(inside, path + key, depth + 1)
        elif column and isinstance(value, str) and (text := text_of(value.strip(' "'))) and text != "-":
            yield weight, column, text


@lru_cache(maxsize=4096)
def _meaning(path: str) -> tuple[bool, int, str | None]:
    """Whether labels may lie below this path, and its own weight and column."""
    plain = re.sub("[^a-z0-9]", "", path.lower())
    label = _LABEL.fullmatch(plain)
    weight = 2 * bool(label["kubernetes"]) + bool(label["holder"]) if label else 0
    return bool(_OPENED.fullmatch(plain)), weight, label.lastgroup if label else None
