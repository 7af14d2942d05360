"""The answer to a question. Its JSON form is public: see explanation.schema.json."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any, Literal, TypeVar, cast

from forensics.times import format_time

SCHEMA_VERSION = 1

Verdict = Literal["diagnosed", "healthy", "inconclusive"]
Confidence = Literal["confirmed", "likely", "possible"]
State = Literal["ongoing", "recovered", "unknown"]

STAGES = (
    "github-gate",
    "no-listener",
    "unassigned",
    "no-capacity",
    "registering",
    "scheduling",
    "pod-starting",
    "connecting",
    "retrying",
    "unknown",
)

# A job's way from the queue to its end. Each link is one party's work.
CHAIN = (
    "queued",
    "offered",
    "scaled",
    "registered",
    "pod-created",
    "scheduled",
    "started",
    "connected",
    "job-started",
    "job-ended",
)

DAMAGED_FILE = "damaged file"  # how such a gap's reason begins; tables/is_loss.sql knows it too

_FROM = {"json": "from"}
_TO = {"json": "to"}
INTERNAL = {"json": None}  # no part of the JSON form


@dataclass(frozen=True)
class Evidence:
    """A stored row. Repeats fold into the first, with their count and the last one's time."""

    time: datetime | None
    source: str
    line: int | None
    pod_uid: str | None
    text: str
    count: int
    last_time: datetime | None
    said_by: str | None = None  # the program or pod that wrote it, where that is known
    scale_set: str | None = field(default=None, metadata=INTERNAL)  # of an odd line; a finding names its own


@dataclass(frozen=True)
class FixStep:
    step: Literal["now", "verify", "prevent"]
    why: str
    command: str | None
    warning: str | None = None  # set where the step can kill a running job
    values: str | None = None  # YAML to merge into the file that `why` names


@dataclass(frozen=True)
class Change:
    """Something that changed shortly before an incident."""

    time: datetime | None
    what: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class KnownBug:
    versions: str
    url: str


@dataclass(frozen=True)
class Finding:
    cause: str
    title: str
    confidence: Confidence
    scale_set: str | None
    state: State
    started_at: datetime | None
    ended_at: datetime | None
    summary: str
    explanation: str
    led_to: list[str]
    run_ids: list[int]
    job_ids: list[int]
    evidence: list[Evidence]
    fix: list[FixStep]
    changes: list[Change] = field(default_factory=list)
    known_bug: KnownBug | None = None
    is_shared: bool = field(default=False, metadata=INTERNAL)  # it is of no one scale set, and may concern any


@dataclass(frozen=True)
class Span:
    since: datetime = field(metadata=_FROM)
    until: datetime = field(metadata=_TO)
    stage: str


@dataclass(frozen=True)
class BrokenLink:
    """Where a job's chain stopped, or was slowest. It is found without any cause's rule."""

    held: str
    next: str
    owner: str | None
    seen: bool  # false: the data has a gap here, so the link may have come
    since: datetime | None = field(metadata=_FROM)
    until: datetime | None = field(metadata=_TO)  # None while the job still waits for it
    overdue_since: datetime | None
    usual_seconds: float | None
    summary: str


@dataclass(frozen=True)
class Job:
    id: int | None
    name: str | None
    attempt: int | None
    scale_set: str | None
    runner: str | None
    conclusion: str | None
    wait: list[Span]
    status: str | None = None
    outcome: str = ""  # a sentence; jobs with an equal one are shown folded
    causes: list[str] = field(default_factory=list)
    at_least: bool = False  # GitHub did not say when it was queued, so it may have waited longer
    broken_link: BrokenLink | None = None


@dataclass(frozen=True)
class Gap:
    source: str
    since: datetime | None = field(metadata=_FROM)
    until: datetime | None = field(metadata=_TO)
    reason: str
    scale_set: str | None = field(default=None, metadata=INTERNAL)

    @property
    def is_loss(self) -> bool:
        """Whether its source is a damaged file of the store, which may have held any source's rows."""
        return self.reason.startswith(DAMAGED_FILE)


@dataclass(frozen=True)
class NextStep:
    why: str
    command: str | None
    cause: str | None = field(default=None, metadata=INTERNAL)  # the one that it follows up, if any


@dataclass(frozen=True)
class Subject:
    run_id: int | None
    scale_sets: list[str]
    since: datetime | None
    until: datetime | None
    repository: str | None = None


@dataclass(frozen=True)
class ScaleSet:
    name: str
    min_runners: int | None
    max_runners: int | None
    has_whole_spec: bool = field(default=True, metadata=INTERNAL)  # else a missing bound was never seen


@dataclass(frozen=True)
class Environment:
    arc_version: str | None = None
    kubernetes_version: str | None = None
    update_strategy: str | None = None
    scale_sets: list[ScaleSet] = field(default_factory=list)


@dataclass(frozen=True)
class Explanation:
    subject: Subject
    verdict: Verdict
    summary: str  # the verdict in a sentence
    as_of: datetime | None  # the end of the data
    findings: list[Finding]
    elsewhere: list[Finding]
    jobs: list[Job]
    gaps: list[Gap]
    next_steps: list[NextStep]
    unclaimed_errors: list[Evidence] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    environment: Environment = Environment()
    broken_link: BrokenLink | None = None  # that of the job which fared worst
    healthy_scale_sets: list[str] = field(default_factory=list, metadata=INTERNAL)  # every job started normally
    unlisted_incidents: int = field(default=0, metadata=INTERNAL)

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA_VERSION, **as_json(self)}


def _is_ids(value: object) -> bool:
    """A fleet's finding lists tens of thousands, too many to visit one by one."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], int)


@cache
def _json_keys(kind: Any) -> dict[str, str]:
    return {one.name: key for one in fields(kind) if (key := one.metadata.get("json", one.name))}


def as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if _is_ids(value):
        return value
    if is_dataclass(value):
        return {key: as_json(getattr(value, name)) for name, key in _json_keys(value.__class__).items()}
    if isinstance(value, list):
        return [as_json(item) for item in value]
    return format_time(value) if isinstance(value, datetime) else value


_Part = TypeVar("_Part")
_VOCABULARY = frozenset(
    {"cause", "causes", "confidence", "lane", "led_to", "signal", "stage", "state", "step", "verdict"}
    | {"held", "next", "owner", "risk"}
)
_SERIES = frozenset({"usage", "waits"})  # thousands of points, and no free text


def map_text(part: _Part, change: Callable[[str], str]) -> _Part:
    """A copy of an explanation, or of a part of one, with every free text passed through `change`."""
    if isinstance(part, str):
        return cast(_Part, change(part))
    if isinstance(part, list) and not _is_ids(part):
        return cast(_Part, [map_text(item, change) for item in part])
    if isinstance(part, FixStep) and part.values:
        # Keys apart from values: together, an env entry that we advise would be hidden like one of the user's own.
        step = map_text(replace(part, values=None), change)
        return cast(
            _Part,
            replace(step, values="".join(map(change, re.split(r"(\n|(?:(?<=value)|(?<=[A-Z0-9])): )", part.values)))),
        )
    if is_dataclass(part) and not isinstance(part, type):
        names = [one.name for one in fields(part) if one.name not in _VOCABULARY and one.name not in _SERIES]
        return replace(part, **{name: map_text(getattr(part, name), change) for name in names})
    return part
