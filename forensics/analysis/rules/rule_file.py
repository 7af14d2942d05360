"""The form that a cause's file and a risk's share: a TOML header in a comment, then a query."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import rtoml

_FILE = re.compile(r"\s*/\*\s*\n(?P<header>.*?)\n\s*\*/(?P<sql>.*)", re.DOTALL)


def read_rule_file(
    path: Path, defaults: Mapping[str, Any], choices: Mapping[str, Sequence[str]]
) -> tuple[dict[str, Any], str]:
    """The header, with `defaults` for the keys that it leaves out, and the query. Raises OSError or ValueError."""
    content = path.read_bytes()
    text = content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    parts = _FILE.fullmatch(text.replace("\r\n", "\n"))
    if not parts:
        raise ValueError("it must start with a TOML header between the lines /* and */")
    header = rtoml.loads(parts["header"])
    for key, value in header.items():
        if key not in defaults:
            raise ValueError(f"its header has no key {key!r}; the keys are {', '.join(defaults)}")
        if not isinstance(value, type(defaults[key])):
            raise ValueError(f"{key} must be a {type(defaults[key]).__name__}")
        if key in choices and value not in choices[key]:
            raise ValueError(f"{key} must be one of {', '.join(filter(None, choices[key]))}")
    if not header.get("title"):
        raise ValueError("its header needs a title")
    return {**defaults, **header}, parts["sql"]
