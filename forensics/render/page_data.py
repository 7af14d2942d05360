"""What the HTML page's script draws: the log as columns, and the timeline's lanes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from forensics.explanation import Evidence, Explanation, Finding, Job
from forensics.render import wording
from forensics.render.folding import JobGroup, chains, job_groups
from forensics.render.gist import gist
from forensics.render.repeats import Repeats
from forensics.render.story_text import actor
from forensics.render.terminal import inert
from forensics.story import Lane, StoryLine

_EPOCH = datetime(1970, 1, 1)
_LANE_ORDER = ("job", "controller", "listener", "cluster", "unknown", "runner", "job-pod")
_LANE_NAMES = {"job": "GitHub", "cluster": "Kubernetes", "unknown": "other lines"}
_OF_AN_OBJECT = re.compile(r"(?:Pod|Node|Autoscaling\w+|Ephemeral\w+) [\w.-]+: ")

_LaneKey = tuple[str, str | None, str | None, str | None]  # kind, scale set, pod, pod UID


class PageData:
    def __init__(self, explanation: Explanation, story: Sequence[StoryLine]) -> None:
        self._explanation = explanation
        self._lines = _with_all_evidence(explanation, story)
        self._places = _places_by_citation(self._lines)
        self._repeats = Repeats(self._lines)

    def place_of(self, evidence: Evidence) -> int:
        return _likeliest(evidence, self._lines, self._places[evidence.source, evidence.line])

    def to_json(self) -> dict[str, Any]:
        explanation, lines = self._explanation, self._lines
        keys = [_lane_key(line) for line in lines]
        ordered = sorted(
            dict.fromkeys(keys), key=lambda key: min(_LANE_ORDER.index(key[0]), _LANE_ORDER.index("runner"))
        )
        bar_lanes = [
            *(self._incident_lane(finding) for chain in chains(explanation.findings) for finding in chain.findings),
            *(self._job_lane(job) for group in job_groups(explanation.jobs) for job in group.jobs if job.wait),
        ]
        lane_numbers = {key: len(bar_lanes) + number for number, key in enumerate(ordered)}
        return {
            "window": [_milliseconds(explanation.subject.since), _milliseconds(explanation.subject.until)],
            "lanes": [*bar_lanes, *_line_lanes(ordered)],
            "gaps": [
                {
                    "from": _milliseconds(gap.since),
                    "to": _milliseconds(gap.until),
                    "title": inert(f"{gap.source}: {gap.reason}"),
                    "scaleSet": inert(gap.scale_set or ""),
                }
                for gap in explanation.gaps
            ],
            "cited": self._cited(explanation.findings),
            "shared": self._cited([one for one in explanation.findings if one.is_shared]),
            "time": [_milliseconds(line.time) for line in lines],
            "lane": [lane_numbers[key] for key in keys],
            "line": [line.line for line in lines],
            "text": [inert(line.text) for line in lines],
            "brief": _dictionary(line.brief for line in lines),
            "actor": _dictionary(map(actor, lines)),
            "level": _dictionary(line.level for line in lines),
            "signal": _dictionary(line.signal for line in lines),
            "source": _dictionary(line.source for line in lines),
            "scaleSet": _dictionary(line.scale_set for line in lines),
            "repeats": _dictionary(wording.repeats(line.count, line.time, line.last_time) for line in lines),
        }

    def _cited(self, findings: list[Finding]) -> list[int]:
        """The findings' evidence, with its repeats."""
        places: set[int] = set()
        for finding in findings:
            for one in finding.evidence:
                places.update(self._repeats.of(one, self.place_of(one), finding.scale_set))
        return sorted(places)

    def _bar_lane(self, kind: str, name: str, scale_set: str | None, bars: list[dict[str, Any]]) -> dict[str, Any]:
        note = scale_set if self._explanation.subject.scale_sets != [scale_set] else None
        return _lane(kind, name, note, scale_set, bars)

    def _incident_lane(self, finding: Finding) -> dict[str, Any]:
        as_of = self._explanation.as_of
        seen = [moment for one in finding.evidence for moment in (one.time, one.last_time) if moment]
        end = finding.ended_at or (as_of if finding.state == "ongoing" else max(seen, default=None))
        bar = {
            "from": _milliseconds(finding.started_at),
            "to": _milliseconds(end or finding.started_at),
            "title": wording.period(finding, as_of),
            "place": self.place_of(finding.evidence[0]) if finding.evidence else None,
        }
        lane = self._bar_lane("incident", finding.cause, finding.scale_set, [bar] if finding.started_at else [])
        return lane | {"state": finding.state, "isShared": finding.is_shared}

    def _job_lane(self, job: Job) -> dict[str, Any]:
        bars = [
            {"from": _milliseconds(one.since), "to": _milliseconds(one.until), "colour": one.stage, "title": one.stage}
            for one in job.wait
        ]
        lane = self._bar_lane("wait", JobGroup([job]).title, job.scale_set, bars)
        return lane | {"job": inert(job.name or ""), "runner": inert(job.runner or "")}


def is_of_an_object(evidence: Evidence) -> bool:
    return bool(_OF_AN_OBJECT.match(evidence.text))


def _lane(kind: str, name: str, note: str | None, scale_set: str | None, bars: list[dict[str, Any]]) -> dict[str, Any]:
    texts = {"name": name, "note": note, "scaleSet": scale_set}
    return {"kind": kind, "bars": bars} | {key: inert(text or "") for key, text in texts.items()}


def _lane_key(line: StoryLine) -> _LaneKey:
    if line.lane in ("runner", "job-pod"):
        return line.lane, line.scale_set, line.pod, line.pod_uid
    return line.lane, line.scale_set if line.lane == "listener" else None, None, None


def _line_lanes(keys: list[_LaneKey]) -> list[dict[str, Any]]:
    attempts: Counter[str | None] = Counter()
    lanes: list[dict[str, Any]] = []
    for kind, scale_set, pod, pod_uid in keys:
        attempts[pod] += bool(pod_uid)
        name = pod or _LANE_NAMES.get(kind, kind)
        note = f"#{attempts[pod]}" if pod and pod_uid else scale_set if kind == "listener" else ""
        lanes.append(_lane(kind, name, note, scale_set, []))
    return lanes


def _places_by_citation(lines: Sequence[StoryLine]) -> dict[tuple[str, int | None], list[int]]:
    places = defaultdict(list)
    for place, line in enumerate(lines):
        places[line.source, line.line].append(place)
    return places


def _likeliest(evidence: Evidence, lines: Sequence[StoryLine], places: list[int]) -> int:
    """Every attempt of a runner has the same source and line numbers, so the pod and the time decide."""

    def likeness(place: int) -> tuple[bool, ...]:
        line = lines[place]
        return _says(line, evidence), line.pod_uid == evidence.pod_uid, line.time == evidence.time

    return max(places, key=likeness)


def _says(line: StoryLine, evidence: Evidence) -> bool:
    """A long line is quoted in part, and one revision of an object states several things."""
    return evidence.text.removesuffix("\u2026") in line.text


def _with_all_evidence(explanation: Explanation, story: Sequence[StoryLine]) -> list[StoryLine]:
    """The story in order of time, with every quote as a line of the scale set that it is quoted for."""
    findings = [*explanation.findings, *explanation.elsewhere]
    quoted = [(one, finding.scale_set) for finding in findings for one in finding.evidence]
    quoted += [(one, one.scale_set) for one in explanation.unclaimed_errors]
    lines, places = list(story), _places_by_citation(story)
    lanes = {line.source: line.lane for line in story if line.lane not in ("runner", "job-pod")}
    for evidence, scale_set in quoted:
        cited = places[evidence.source, evidence.line]
        if not any(_says(lines[place], evidence) for place in cited):
            cited.append(len(lines))
            lane = "cluster" if is_of_an_object(evidence) else lanes.get(evidence.source, "unknown")
            lines.append(_as_line(evidence, lane))
        place = _likeliest(evidence, lines, cited)
        lines[place] = replace(lines[place], scale_set=lines[place].scale_set or scale_set)
    return sorted(lines, key=lambda line: line.time or datetime.max)


def _as_line(evidence: Evidence, lane: Lane) -> StoryLine:
    return StoryLine(
        time=evidence.time,
        lane=lane,
        scale_set=None,
        pod=None,
        pod_uid=evidence.pod_uid,
        level=None,
        signal=None,
        source=evidence.source,
        line=evidence.line,
        text=evidence.text,
        brief=gist(evidence.text),
        count=evidence.count,
        last_time=evidence.last_time,
    )


def _dictionary(values: Iterable[str | None]) -> dict[str, Any]:
    """A column whose values repeat, as its distinct values and each row's number among them."""
    numbers: dict[str | None, int] = {}
    rows = [numbers.setdefault(value, len(numbers)) for value in values]
    return {"values": [inert(value or "") for value in numbers], "rows": rows}


def _milliseconds(moment: datetime | None) -> int | None:
    return None if moment is None else (moment - _EPOCH) // timedelta(milliseconds=1)
