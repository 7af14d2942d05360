"""Redacts a Kubernetes object's JSON by its structure, and every string in it as text."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from forensics.redaction.allowed import annotation_value, argument, env_value
from forensics.redaction.keys import is_secret, names_a_secret
from forensics.redaction.markers import hide

_REMEMBERED_STRINGS = 8192


class BodyRedactor:
    def __init__(self, redact_text: Callable[[str], str]) -> None:
        self._redact_text = redact_text
        # An object's revisions repeat nearly all of its strings.
        self._field = lru_cache(_REMEMBERED_STRINGS)(self._string_field)
        self._decoder = json.JSONDecoder(object_hook=self._mapping)
        self._changed = False

    def __call__(self, body: str) -> str:
        self._changed = False
        try:
            redacted = self._decoder.decode(body)
        except (ValueError, RecursionError):
            return self._redact_text(body)
        return json.dumps(redacted, separators=(",", ":"), ensure_ascii=False) if self._changed else body

    def _mapping(self, mapping: dict[str, Any]) -> dict[str, Any]:
        """The decoder calls this for every mapping, innermost first."""
        for key, value in mapping.items():
            if type(value) is str:
                shown: Any = self._field(key, value)
            elif key in _SECTIONS:
                shown = self._strings(key, _SECTIONS[key](value))
            elif type(value) is list:
                shown = self._strings(key, value)
            elif type(value) in (int, float) and names_a_secret(key):
                shown = hide(str(value), "named-secret")
            else:
                continue
            if shown != value:
                mapping[key] = shown
                self._changed = True
        return mapping

    def _strings(self, key: str, value: Any) -> Any:
        if type(value) is list:
            return [self._field(key, item) if type(item) is str else self._strings(key, item) for item in value]
        return value

    def _string_field(self, key: str, value: str) -> str:
        if key in _SECTIONS:
            value = _SECTIONS[key](value)
        if is_secret(key, value):
            return hide(value, "jit-config" if "jit" in key.lower() else "named-secret")
        return self._redact_text(value)


def _env(variables: Any) -> Any:
    if isinstance(variables, dict):
        return {name: env_value(name, str(value)) for name, value in variables.items()}
    if isinstance(variables, list):
        return [_variable(variable) for variable in variables]
    return variables


def _variable(variable: Any) -> Any:
    if not isinstance(variable, dict):
        return env_value("", str(variable))
    if variable.get("value") is None:
        return variable
    return {**variable, "value": env_value(str(variable.get("name")), str(variable["value"]))}


def _arguments(arguments: Any, before_first: str | None = "") -> Any:
    if isinstance(arguments, str):
        return argument(arguments, before_first)
    if not isinstance(arguments, list):
        return arguments
    words = [str(one) for one in arguments]
    return [argument(word, previous) for previous, word in zip([before_first, *words], words, strict=False)]


def _annotations(annotations: Any) -> Any:
    if not isinstance(annotations, dict):
        return annotations
    return {key: annotation_value(key, str(value)) for key, value in annotations.items()}


_SECTIONS: dict[str, Callable[[Any], Any]] = {
    "annotations": _annotations,
    "args": _arguments,
    "command": lambda command: _arguments(command, None),
    "env": _env,
    "httpHeaders": _env,
}
