"""What the HTML page's script draws: the log as columns, and the timeline's lanes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from forensics.explanation import Evidence, Explanation, Finding, Job
from forensics.render import wording
from forensics.render.folding import JobGroup, chains, job_groups
from forensics.render.gist import gist
from forensics.render.story_text import actor
from forensics.render.terminal import inert
from forensics.story import StoryLine

_EPOCH = datetime(1970, 1, 1)
_LANE_ORDER = ("job", "controller", "listener", "cluster", "unknown", "runner", "job-pod")
_LANE_NAMES = {"job": "GitHub", "cluster": "Kubernetes", "unknown": "other lines"}

_LaneKey = tuple[str, str | None, str | None, str | None]  # kind, scale set, pod, pod UID


class PageData:
    def __init__(self, explanation: Explanation, story: Sequence[StoryLine]) -> None:
        self._explanation = explanation
        self._lines = _with_all_evidence(explanation, story)
        self._places: dict[tuple[str, int | None], list[int]] = defaultdict(list)
        for place, line in enumerate(self._lines):
            self._places[line.source, line.line].append(place)

    def place_of(self, evidence: Evidence) -> int:
        """Every attempt of a runner has the same source and line numbers, so the pod and the time decide."""

        def likeness(place: int) -> tuple[bool, ...]:
            line = self._lines[place]
            return line.pod_uid == evidence.pod_uid, line.time == evidence.time, line.text == evidence.text

        return max(self._places[evidence.source, evidence.line], key=likeness)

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
                    "title": f"{gap.source}: {gap.reason}",
                }
                for gap in explanation.gaps
            ],
            "cited": self._cited(),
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

    def _cited(self) -> list[int]:
        """The findings' evidence, and its repeats word for word, as from each pod of a crash loop."""
        evidence = [one for finding in self._explanation.findings for one in finding.evidence]
        places = {self.place_of(one) for one in evidence}
        repeated = {(one.text, self._lines[self.place_of(one)].scale_set) for one in evidence if one.count > 1}
        places.update(place for place, line in enumerate(self._lines) if (line.text, line.scale_set) in repeated)
        return sorted(places)

    def _bar_lane(self, kind: str, name: str, scale_set: str | None, bars: list[dict[str, Any]]) -> dict[str, Any]:
        note = scale_set if scale_set and self._explanation.subject.scale_sets != [scale_set] else ""
        return {"kind": kind, "name": inert(name), "note": inert(note), "scaleSet": scale_set, "bars": bars}

    def _incident_lane(self, finding: Finding) -> dict[str, Any]:
        as_of = self._explanation.as_of
        seen = [moment for one in finding.evidence for moment in (one.time, one.last_time) if moment]
        end = finding.ended_at or (as_of if finding.state == "ongoing" else max(seen, default=None))
        bar = {
            "from": _milliseconds(finding.started_at),
            "to": _milliseconds(end or finding.started_at),
            "colour": "incident",
            "title": wording.period(finding, as_of),
            "place": self.place_of(finding.evidence[0]) if finding.evidence else None,
        }
        return self._bar_lane("incident", finding.cause, finding.scale_set, [bar] if finding.started_at else [])

    def _job_lane(self, job: Job) -> dict[str, Any]:
        bars = [
            {"from": _milliseconds(one.since), "to": _milliseconds(one.until), "colour": one.stage, "title": one.stage}
            for one in job.wait
        ]
        return self._bar_lane("wait", JobGroup([job]).title, job.scale_set, bars)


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
        lanes.append({"kind": kind, "name": inert(name), "note": inert(note or ""), "scaleSet": scale_set, "bars": []})
    return lanes


def _with_all_evidence(explanation: Explanation, story: Sequence[StoryLine]) -> list[StoryLine]:
    """The story in order of time, plus whatever is quoted that it lacks, so that every quote opens a line."""
    findings = [*explanation.findings, *explanation.elsewhere]
    quoted = [*(one for finding in findings for one in finding.evidence), *explanation.unclaimed_errors]
    present = {(line.source, line.line) for line in story}
    missing = {(one.source, one.line): one for one in quoted if (one.source, one.line) not in present}
    return sorted([*story, *map(_as_line, missing.values())], key=lambda line: line.time or datetime.max)


def _as_line(evidence: Evidence) -> StoryLine:
    return StoryLine(
        time=evidence.time,
        lane="unknown",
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
