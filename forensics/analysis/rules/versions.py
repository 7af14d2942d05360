"""Ranges of ARC's versions: those that a piece of advice holds for, and those that the evidence leaves open."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

Version = tuple[int, int, int]

RANGE_KEYS = frozenset({"from-version", "before-version"})
NEWEST_KNOWN = "0.15"

_NUMBER = re.compile(r"v?(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?")
_FIRST: Version = (0, 0, 0)
_LAST: Version = (10**9, 0, 0)


@dataclass(frozen=True)
class Versions:
    first: Version = _FIRST
    before: Version = _LAST

    def overlaps(self, other: "Versions") -> bool:
        return self.first < other.before and other.first < self.before

    def qualified(self, text: str, running: "Versions") -> str:
        """A text for these versions says so, unless the running one is surely among them."""
        is_sure = self.first <= running.first and running.before <= self.before
        return text if is_sure else f"On ARC {self._in_words()}: {text}"

    def _in_words(self) -> str:
        first, before = _short(self.first), _short(self.before)
        if self.first == _FIRST:
            return f"before {before}"
        if self.before == _LAST:
            return f"{first} or later"
        exact = ".".join(map(str, self.first))
        return exact if self == versions_named(exact) else f"from {first} and before {before}"


ANY_VERSION = Versions()


def versions_named(name: str | None) -> Versions:
    """0.15.1 is one version, 0.15 is any of its patches, and a name such as `canary` may be any version."""
    number = _NUMBER.match(name or "")
    if not number:
        return ANY_VERSION
    major, minor, patch = (int(part or 0) for part in number.groups())
    return Versions((major, minor, patch), (major, minor, patch + 1) if number[3] else (major, minor + 1, 0))


def is_newer_than_known(running: Versions) -> bool:
    return running.first >= versions_named(NEWEST_KNOWN).before


def read_range(written: Mapping[str, str], prefix: str = "") -> Versions:
    first, before = (versions_named(written.get(f"{prefix}{end}-version")) for end in ("from", "before"))
    return Versions(first.first, _LAST if before == ANY_VERSION else before.first)


def _short(version: Version) -> str:
    return ".".join(map(str, version if version[2] else version[:2]))
