"""Typed looks into decoded JSON or YAML, where any field may be missing or of the wrong type."""

import json
import re
from typing import Any

Document = dict[str, Any]


def dig(value: object, *path: str) -> Any:
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def merged(base: Any, over: Any) -> Any:
    """As Helm lays one values file over another: mappings merge, and all else is replaced."""
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: merged(base.get(key), value) for key, value in over.items()}


def text_of(value: object) -> str | None:
    """A scalar as text, and None for an empty one."""
    if isinstance(value, str):
        return storable(value) or None
    return str(value) if isinstance(value, int | float) else None


def number_of(value: object, bits: int = 64) -> int | None:
    """A positive whole number that fits the column."""
    written = str(value).removesuffix(".0") if isinstance(value, int | float | str) else ""
    return int(written) if re.fullmatch("[0-9]{1,19}", written) and 0 < int(written) < 2 ** (bits - 1) else None


def list_of(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def decoded(value: object) -> Document | None:
    """A mapping, or a string that spells one in JSON."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, dict) else None


def compact(value: object) -> str:
    return storable(json.dumps(value, separators=(",", ":"), ensure_ascii=False))


def storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
