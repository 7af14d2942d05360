"""Risk files: a TOML header in a comment, then the query that finds the settings at fault."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from forensics.analysis.rules.catalogue import add_teams_rules
from forensics.analysis.rules.fix_steps import (
    CONDITION_KEYS,
    Condition,
    WrittenStep,
    one_line,
    read_condition,
    read_step,
    texts,
)
from forensics.analysis.rules.rule_file import read_rule_file
from forensics.queries import QUERIES

_DEFAULTS: dict[str, Any] = {
    "title": "",
    "cause": "",
    "summary": "",
    "explanation": "",
    "references": [],
    "sentence": [],
    "fix": [],
}


@dataclass(frozen=True)
class Sentence:
    """It follows the summary where its condition holds."""

    text: str
    condition: Condition


@dataclass(frozen=True)
class RiskRule:
    id: str
    path: Path
    sql: str
    title: str
    cause: str
    summary: str
    explanation: str
    references: list[str]
    sentences: list[Sentence]
    steps: list[WrittenStep]

    @property
    def is_built_in(self) -> bool:
        return self.path.is_relative_to(QUERIES)


def load_risks(causes: Collection[str], extra_folders: Sequence[Path] = ()) -> tuple[list[RiskRule], list[str]]:
    """The rules, and a line for each of a team's files that could not be used. Theirs replaces ours of its name."""
    read = partial(_read_risk, causes=causes)
    rules = {path.stem: read(path) for path in sorted((QUERIES / "risks").glob("*.sql"))}
    skipped = []
    for folder in extra_folders:
        skipped += add_teams_rules(rules, folder / "risks", read)
    return list(rules.values()), skipped


def _read_risk(path: Path, causes: Collection[str]) -> RiskRule:
    header, sql = read_rule_file(path, _DEFAULTS, {})
    if header["cause"] not in causes:
        raise ValueError("its header needs a cause, which is an id that `forensics causes` lists")
    return RiskRule(
        id=path.stem,
        path=path,
        sql=sql,
        title=header["title"],
        cause=header["cause"],
        summary=one_line(header["summary"] or header["title"]),
        explanation=one_line(header["explanation"]),
        references=list(map(str, header["references"])),
        sentences=list(map(_read_sentence, header["sentence"])),
        steps=list(map(read_step, header["fix"])),
    )


def _read_sentence(table: Any) -> Sentence:
    written = texts(table, required={"text"}, optional=CONDITION_KEYS)
    return Sentence(written["text"], read_condition(written))
