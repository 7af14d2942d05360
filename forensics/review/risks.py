"""Faults that the settings invite."""

from dataclasses import dataclass, field

from forensics.explanation import INTERNAL, Confidence, Evidence, FixStep


@dataclass(frozen=True)
class Risk:
    risk: str  # its file's name
    cause: str  # the fault that it invites
    title: str
    confidence: Confidence  # that the settings are as the risk needs them; `--check` passes a possible one
    scale_set: str | None
    summary: str
    evidence: list[Evidence]
    fix: list[FixStep]
    references: list[str]  # addresses of a report or a source that shows the fault
    called: str | None = field(default=None, metadata=INTERNAL)  # the scale set, or the file of an unnamed one


@dataclass(frozen=True)
class Risks:
    found: list[Risk] = field(default_factory=list)  # the gravest first
    examined: list[str] = field(default_factory=list)  # whose settings were seen: "the controller", "ci/build"
    notes: list[str] = field(default_factory=list)  # what could not be checked, and what to pass for that
    is_complete: bool = True  # or else a file or a team's risk could not be used, and a note says which
