"""What a signed link shows of a run: its own lines, the proof of its causes, and nothing of anyone else's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from forensics.explanation import Evidence, Explanation, Finding, map_text
from forensics.render.page_data import is_of_an_object
from forensics.story import StoryLine

_HIDDEN = "(another team's)"
_NOTE = "This link shows the run's own lines and the proof of its cause. Those who are signed in see the rest."
_WORD = re.compile(r"[\w./-]+")
_BOUNDARY = re.compile(r"[./_-]")
_MOST_PARTS = 24  # of one name


def for_guest(
    explanation: Explanation, story: Sequence[StoryLine], is_own_name: Mapping[str, bool]
) -> tuple[Explanation, list[StoryLine]]:
    others = _Names(is_own_name)
    scale_sets = {None, *explanation.subject.scale_sets}
    runners = {job.runner for job in explanation.jobs if job.runner}
    cited = {_place(one) for finding in explanation.findings for one in finding.evidence}

    def may_see(line: StoryLine) -> bool:
        if line.lane == "job" or (line.lane != "controller" and (line.pod or "").removesuffix("-workflow") in runners):
            return True
        is_proof = _place(line) in cited and line.scale_set in scale_sets
        return is_proof and not others.are_in(line.text, line.source, line.pod)

    lines = list(filter(may_see, story))
    shown = set(map(_place, lines))
    withheld = set(map(_place, story)) - shown
    own_jobs = {job.id for job in explanation.jobs}

    def narrowed(finding: Finding) -> Finding:
        is_own = finding.scale_set in scale_sets

        def may_quote(one: Evidence) -> bool:
            """What a rule reads from an object may be no line of the story."""
            is_proof = is_own and is_of_an_object(one) and _place(one) not in withheld
            return _place(one) in shown or (is_proof and not others.are_in(one.text, one.source))

        return replace(
            finding,
            run_ids=[one for one in finding.run_ids if one == explanation.subject.run_id],
            job_ids=[one for one in finding.job_ids if one in own_jobs],
            evidence=list(filter(may_quote, finding.evidence)),
            changes=finding.changes if is_own else [],
            # With a name hidden, a command would not run.
            fix=[replace(step, command=None) if others.are_in(step.command) else step for step in finding.fix],
        )

    environment = explanation.environment
    own = replace(
        explanation,
        findings=list(map(narrowed, explanation.findings)),
        elsewhere=[],
        unclaimed_errors=[one for one in explanation.unclaimed_errors if _place(one) in shown],
        gaps=[gap for gap in explanation.gaps if not others.are_in(gap.source)],
        next_steps=[step for step in explanation.next_steps if not others.are_in(step.command)],
        notes=[_NOTE],
        environment=replace(environment, scale_sets=[one for one in environment.scale_sets if one.name in scale_sets]),
    )
    return map_text(own, others.hide), lines


def _place(line: StoryLine | Evidence) -> tuple[object, ...]:
    return line.source, line.line, line.time


class _Names:
    """Finds any of tens of thousands of others' names, also as a part of a longer name or a path."""

    def __init__(self, is_own: Mapping[str, bool]) -> None:
        self._is_own = is_own

    def are_in(self, *texts: str | None) -> bool:
        return any(self.hide(text) != text for text in texts if text)

    def hide(self, text: str) -> str:
        return _WORD.sub(lambda word: _HIDDEN if self._is_foreign(word[0].lower()) else word[0], text)

    def _is_foreign(self, word: str) -> bool:
        """`linux-x64` is not named where the run's own `linux-x64-large` is."""
        found = {span: self._is_own[name] for span in _spans(word) if (name := word[slice(*span)]) in self._is_own}
        own = [span for span, is_own in found.items() if is_own]
        return not all(any(first <= start and end <= last for first, last in own) for start, end in found)


def _spans(word: str) -> Iterator[tuple[int, int]]:
    """Every stretch of the word that begins and ends where a part of it does."""
    cuts = [-1, *(found.start() for found in _BOUNDARY.finditer(word)), len(word)]
    for number, start in enumerate(cuts):
        yield from ((start + 1, end) for end in cuts[number + 1 : number + 1 + _MOST_PARTS])
