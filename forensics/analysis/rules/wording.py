"""The wording table: what each program's words mean. docs/wording.md describes a row."""

import functools
from dataclasses import dataclass
from typing import Any

import rtoml  # ten times as fast as tomllib, and every answer reads the table

from forensics.analysis.rules.fix_steps import WrittenStep, one_line, read_step, texts
from forensics.analysis.rules.known_bugs import WrittenBug, read_bug
from forensics.queries import QUERIES
from forensics.terms import expanded

# The first row to match wins. A program that quotes another's error stands before it.
SPEAKERS = (
    "hooks",
    "deployers",
    "autoscalers",
    "kubernetes",
    "docker",
    "runner",
    "controller",
    "listener",
    "github",
    "api",
    "topics",
)
VOICES = ("job", "runner", "arc", "cluster", "paste", "github")

_FOLDER = QUERIES / "wording"
_STEP_KEYS = {"signal", "message", "pattern", "unless", "example", "detail", "amount"}
_FAULT_KEYS = _STEP_KEYS - {"message"} | {
    *(
        "said-by",
        "speaker",
        "confidence",
        "quiet",
        "last",
        "gives-way-to",
        "beside",
        "fragment",
        "fragment-only",
        "about",
    ),
    *("names", "summary", "fix", "known-bug"),
}


@dataclass(frozen=True)
class Wording:
    number: int
    file: str
    is_step: bool
    signal: str
    speaker: str | None
    said_by: list[str]
    messages: list[str]
    patterns: list[str]
    unless: str | None
    examples: list[str]
    confidence: str
    is_quiet: bool
    is_last: bool
    is_fragment: bool
    gives_way_to: list[str]
    beside: list[str]
    about: str | None
    detail: str | None
    amount: str | None
    names: list[str]
    summary: str | None
    fix: list[WrittenStep]
    written_bug: WrittenBug | None


@functools.cache
def wordings() -> list[Wording]:
    """Every row, in the order in which they are tried. A row's number is its index."""
    return list(map(wording_at, range(len(_rows()))))


@functools.cache
def wording_at(number: int) -> Wording:
    """An answer from the digests needs a few rows, and is spared the work on all others."""
    return _wording(number, *_rows()[number])


@functools.cache
def _rows() -> list[tuple[str, str, dict[str, Any]]]:
    rows = []
    for name in SPEAKERS:
        table = rtoml.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
        shared = {key: value for key, value in table.items() if key not in ("step", "fault")}
        for kind, keys in (("step", _STEP_KEYS), ("fault", _FAULT_KEYS)):
            for row in table.get(kind, []):
                if unknown := row.keys() - keys:
                    raise ValueError(f"{name}.toml: a {kind} has no key {', '.join(unknown)}")
                rows.append((name, kind, shared | row))
    rows = [*((name, kind, _as_fragment(row)) for name, kind, row in rows if "fragment" in row), *rows]
    return sorted(rows, key=lambda row: (row[2].get("fragment-only", False), row[2].get("last", False)))


def _as_fragment(row: dict[str, Any]) -> dict[str, Any]:
    """The row again, for a short paste from which the words that place the error were cut."""
    alone = {"pattern": _listed(row, "pattern")[0], "said-by": ["paste"], "last": True, "fragment-only": True}
    return row | alone | texts(row["fragment"], {"confidence", "example"})


def _wording(number: int, file: str, kind: str, row: dict[str, Any]) -> Wording:
    return Wording(
        number=number,
        file=file,
        is_step=kind == "step",
        signal=row["signal"],
        speaker=row.get("speaker"),
        said_by=row["said-by"],
        messages=_listed(row, "message"),
        patterns=list(map(expanded, _listed(row, "pattern"))),
        unless=expanded(row["unless"]) if "unless" in row else None,
        examples=_listed(row, "example"),
        confidence=row.get("confidence", "confirmed"),
        is_quiet=row.get("quiet", False),
        is_last=row.get("last", False),
        is_fragment=row.get("fragment-only", False),
        gives_way_to=row.get("gives-way-to", []),
        beside=row.get("beside", []),
        about=row.get("about"),
        detail=row.get("detail"),
        amount=row.get("amount"),
        names=list(map(expanded, _listed(row, "names"))),
        summary=one_line(row["summary"]) if "summary" in row else None,
        fix=list(map(read_step, row.get("fix", []))),
        written_bug=read_bug(row["known-bug"]) if "known-bug" in row else None,
    )


def _listed(row: dict[str, Any], key: str) -> list[str]:
    value = row.get(key, [])
    return [value] if isinstance(value, str) else value
