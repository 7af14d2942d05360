"""JSON for people and programs alike."""

import json
from typing import Any


def indented(value: Any, margin: str = "") -> str:
    """A line for each key and item, except that a list of numbers, which may hold thousands of ids, takes only one."""
    inner = margin + " "
    if value and isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {indented(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    if value and isinstance(value, list) and not isinstance(value[0], int):
        lines = [inner + indented(item, inner) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{margin}]"
    return json.dumps(value)
