"""Hands out one stand-in per name, and remembers which."""

from collections import Counter
from collections.abc import Callable, Iterable


def canonical(name: str) -> str:
    """GitHub ignores case, and ARC turns a scale set's underscores into dashes."""
    return name.lower().replace("_", "-")


class StandIns:
    def __init__(self, real_names: Iterable[str]) -> None:
        self._reserved = set(map(canonical, real_names))
        self._by_name: dict[str, str] = {}
        self._originals: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def of(self, name: str, kind: str, shape: Callable[[int], str] | None = None) -> str:
        """KIND-N, or `shape(N)`. A stand-in stands for itself, so that a second pass changes nothing."""
        if name in self._originals:
            return name
        while canonical(name) not in self._by_name:
            self._counts[kind] += 1
            stand_in = shape(self._counts[kind]) if shape else f"{kind}-{self._counts[kind]}"
            if stand_in not in self._reserved and stand_in not in self._originals:
                self._by_name[canonical(name)] = stand_in
                self._originals[stand_in] = name
        return self._by_name[canonical(name)]

    def key(self) -> dict[str, str]:
        return dict(sorted(self._originals.items()))
