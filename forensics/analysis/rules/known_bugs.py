"""A known bug of ARC, as cause files and the wording table write it."""

from dataclasses import dataclass
from typing import Any

from forensics.analysis.rules.fix_steps import CONDITION_KEYS, Condition, read_condition, texts
from forensics.explanation import KnownBug


@dataclass(frozen=True)
class WrittenBug:
    bug: KnownBug
    condition: Condition


def read_bug(table: Any) -> WrittenBug:
    written = texts(table, required={"versions", "url"}, optional=CONDITION_KEYS)
    return WrittenBug(KnownBug(written["versions"], written["url"]), read_condition(written))
