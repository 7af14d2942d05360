"""What a signed link shows of a run: its own lines, the proof of its causes, and nothing of anyone else's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from forensics.explanation import Evidence, Explanation, Finding, map_text
from forensics.story import StoryLine

_HIDDEN = "(another team's)"
_NOTE = "This link shows the run's own lines and the proof of its cause. Those who are signed in see the rest."
_WORD = re.compile(r"[\w./-]+")
_BOUNDARY = re.compile(r"[./_-]")
_MOST_PARTS = 24  # of one name


def for_guest(
    explanation: Explanation, story: Sequence[StoryLine], names_of_others: Iterable[str]
) -> tuple[Explanation, list[StoryLine]]:
    others = _Names(names_of_others)
    scale_sets = {None, *explanation.subject.scale_sets}
    runners = {job.runner for job in explanation.jobs if job.runner}
    cited = {_place(one) for finding in explanation.findings for one in finding.evidence}

    def may_see(line: StoryLine) -> bool:
        if line.lane == "job" or (line.lane != "controller" and (line.pod or "").removesuffix("-workflow") in runners):
            return True
        return _place(line) in cited and line.scale_set in scale_sets and not others.are_in(line)

    lines = list(filter(may_see, story))
    shown = set(map(_place, lines))
    own_jobs = {job.id for job in explanation.jobs}

    def narrowed(finding: Finding) -> Finding:
        is_own = finding.scale_set in scale_sets
        return replace(
            finding,
            run_ids=[one for one in finding.run_ids if one == explanation.subject.run_id],
            job_ids=[one for one in finding.job_ids if one in own_jobs],
            evidence=[one for one in finding.evidence if _place(one) in shown],
            changes=finding.changes if is_own else [],
            # With a name hidden, a command would not run.
            fix=[step if map_text(step, others.hide) == step else replace(step, command=None) for step in finding.fix],
        )

    environment = explanation.environment
    own = replace(
        explanation,
        findings=list(map(narrowed, explanation.findings)),
        elsewhere=[],
        unclaimed_errors=[one for one in explanation.unclaimed_errors if _place(one) in shown],
        gaps=[gap for gap in explanation.gaps if others.hide(gap.source) == gap.source],
        notes=[_NOTE],
        environment=replace(environment, scale_sets=[one for one in environment.scale_sets if one.name in scale_sets]),
    )
    return map_text(own, others.hide), lines


def _place(line: StoryLine | Evidence) -> tuple[object, ...]:
    return line.source, line.line, line.time


class _Names:
    """Finds any of tens of thousands of names, also as a part of a longer name or a path."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(names)

    def are_in(self, line: StoryLine) -> bool:
        return any(self.hide(text) != text for text in (line.text, line.source, line.pod or ""))

    def hide(self, text: str) -> str:
        return _WORD.sub(lambda word: word[0] if self._names.isdisjoint(_pieces(word[0].lower())) else _HIDDEN, text)


def _pieces(word: str) -> Iterator[str]:
    """Every stretch of the word that begins and ends where a part of it does."""
    cuts = [-1, *(found.start() for found in _BOUNDARY.finditer(word)), len(word)]
    for number, start in enumerate(cuts):
        yield from (word[start + 1 : end] for end in cuts[number + 1 : number + 1 + _MOST_PARTS])
