"""Hands out one stand-in per name, and remembers which."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from urllib.parse import unquote

_JSON_ESCAPES = re.compile(r"(?:\\+u[0-9a-fA-F]{4})+")


@lru_cache(4096)
def canonical(name: str) -> str:
    """GitHub ignores case, and ARC turns a scale set's underscores into dashes."""
    return unescaped(name).lower().replace("_", "-")


def unescaped(name: str) -> str:
    """A runner group's name may hold any character, which URLs and Go's JSON spell in their own ways."""
    if "%" in name or "+" in name or "\\" in name:
        return _JSON_ESCAPES.sub(_characters, unquote(name)).replace("+", " ")
    return name


def _characters(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub(r"\\+u", "", escapes[0])).decode("utf-16-be", "replace")


class StandIns:
    def __init__(self, real_names: Iterable[str]) -> None:
        self._reserved = set(map(canonical, real_names))
        self._by_name: dict[str, str] = {}
        self._originals: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def of(self, name: str, kind: str, shape: Callable[[int], str] | None = None, *, exact: bool = False) -> str:
        """KIND-N, or `shape(N)`. A stand-in stands for itself, so that a second pass changes nothing."""
        if name in self._originals:
            return name
        known_as = name if exact else canonical(name)
        while known_as not in self._by_name:
            self._counts[kind] += 1
            stand_in = shape(self._counts[kind]) if shape else f"{kind}-{self._counts[kind]}"
            if stand_in not in self._reserved and stand_in not in self._originals:
                self._by_name[known_as] = stand_in
                self._originals[stand_in] = name
        return self._by_name[known_as]

    def key(self) -> dict[str, str]:
        return dict(sorted(self._originals.items()))
