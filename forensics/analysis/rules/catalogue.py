"""Cause files: a TOML header in a comment, then the query that finds the cause's evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from forensics.analysis.rules.fix_steps import WrittenStep, one_line, read_step, texts
from forensics.analysis.rules.known_bugs import WrittenBug, read_bug
from forensics.analysis.rules.rule_file import read_rule_file
from forensics.analysis.rules.versions import ANY_VERSION, RANGE_KEYS, Versions, read_range
from forensics.errors import ForensicsError
from forensics.explanation import STAGES, FixStep, KnownBug
from forensics.queries import QUERIES
from forensics.times import parse_duration

GROUPS = (
    "Credentials",
    "GitHub",
    "Listener",
    "Controller",
    "Installation",
    "Capacity",
    "Pod never starts",
    "Runner dies",
)

_Rule = TypeVar("_Rule")
_DEFAULTS: dict[str, Any] = {
    "title": "",
    "group": "Your rules",
    "summary": "",
    "once-recovered": "",
    "explanation": "",
    "by-version": [],
    "stage": "",
    "lasts": "10m",
    "grace": "15s",
    "cleared-by": [],
    "cleared-on": "scale-set",
    "leads-to": [],
    "overrides": [],
    "fallback": False,
    "strikes-jobs": False,
    "known-bug": {},
    "fix": [],
}
_CHOICES = {"stage": ("", *STAGES), "cleared-on": ("scale-set", "component", "pod")}


@dataclass(frozen=True)
class Passage:
    """A part of a cause's explanation."""

    text: str
    versions: Versions = ANY_VERSION


@dataclass(frozen=True)
class Cause:
    id: str
    path: Path
    sql: str
    title: str
    group: str
    summary: str
    once_recovered: str
    passages: list[Passage]
    stage: str | None
    lasts_seconds: float | None  # None: until cleared
    grace_seconds: float
    cleared_by: list[str]
    cleared_on: str
    leads_to: list[str]
    overrides: list[str]
    is_fallback: bool
    strikes_jobs: bool
    written_bug: WrittenBug | None
    steps: list[WrittenStep]

    def explanation_for(self, running: Versions) -> str:
        fitting = (one for one in self.passages if one.text and one.versions.overlaps(running))
        return " ".join(one.versions.qualified(one.text, running) for one in fitting)

    @property
    def explanation(self) -> str:
        return self.explanation_for(ANY_VERSION)

    @property
    def fix(self) -> list[FixStep]:
        return [written.worded_for(ANY_VERSION) for written in self.steps]

    @property
    def known_bug(self) -> KnownBug | None:
        return self.written_bug.bug if self.written_bug else None

    @property
    def is_built_in(self) -> bool:
        return self.path.is_relative_to(QUERIES)


@dataclass(frozen=True)
class Catalogue:
    causes: list[Cause]
    skipped: list[str]  # a line for each of a team's files that could not be used


def load_causes(extra_folders: Sequence[Path] = ()) -> Catalogue:
    """The built-in causes, then a team's own. A team's file replaces a cause of the same id."""
    built_in = sorted(
        map(_read_cause, (QUERIES / "causes").glob("*.sql")), key=lambda one: (GROUPS.index(one.group), one.id)
    )
    causes = {cause.id: cause for cause in built_in}
    skipped = []
    for folder in extra_folders:
        if not folder.is_dir():
            raise ForensicsError(f"--rules {folder} is not a folder; give the folder that holds your .sql cause files")
        skipped += add_teams_rules(causes, folder, _read_cause)
    return Catalogue(list(causes.values()), skipped)


def add_teams_rules(rules: dict[str, _Rule], folder: Path, read: Callable[[Path], _Rule]) -> list[str]:
    """Each replaces the rule of its name. Returns a line for each file that could not be used."""
    skipped = []
    for path in sorted(folder.glob("*.sql")):
        try:
            rules[path.stem] = read(path)
        except (OSError, ValueError) as error:
            skipped.append(skipped_rule(path, error))
    return skipped


def skipped_rule(path: Path, error: Exception) -> str:
    return f"The rule {path.name} was skipped: {str(error).strip().splitlines()[0]}"


def _read_cause(path: Path) -> Cause:
    header, sql = read_rule_file(path, _DEFAULTS, _CHOICES)
    return Cause(
        id=path.stem,
        path=path,
        sql=sql,
        title=header["title"],
        group=header["group"],
        summary=one_line(header["summary"] or header["title"]),
        once_recovered=one_line(header["once-recovered"]),
        passages=[Passage(one_line(header["explanation"])), *map(_read_passage, header["by-version"])],
        stage=header["stage"] or None,
        lasts_seconds=None if header["lasts"] == "until cleared" else parse_duration(header["lasts"]).total_seconds(),
        grace_seconds=parse_duration(header["grace"]).total_seconds(),
        cleared_by=header["cleared-by"],
        cleared_on=header["cleared-on"],
        leads_to=header["leads-to"],
        overrides=header["overrides"],
        is_fallback=header["fallback"],
        strikes_jobs=header["strikes-jobs"],
        written_bug=read_bug(header["known-bug"]) if header["known-bug"] else None,
        steps=list(map(read_step, header["fix"])),
    )


def _read_passage(table: Any) -> Passage:
    written = texts(table, required={"explanation"}, optional=RANGE_KEYS)
    return Passage(written["explanation"], read_range(written))
