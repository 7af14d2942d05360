"""The verdict as an issue comment that always fits GitHub's limit, and says what it left out."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from forensics import __version__
from forensics.explanation import Evidence, Explanation, Finding, FixStep
from forensics.render import markdown_text as md
from forensics.render import wording
from forensics.render.bars import segments
from forensics.render.folding import Chain, JobGroup, chains, job_groups, known_stages
from forensics.render.gist import clip_middle
from forensics.render.story_text import story_lines
from forensics.render.tables import without_empty_columns
from forensics.story import StoryLine

COMMENT_LIMIT = 65_536
_SHORTEST_TEXT = 160
_Item = TypeVar("_Item")


def to_markdown(explanation: Explanation, story: Sequence[StoryLine]) -> str:
    """Cuts every list and text shorter until the comment fits. At one item a list, it always does."""
    squeeze = 1.0
    # Counting bytes is safe whichever way GitHub counts characters.
    while len((comment := _Comment(explanation, story, squeeze).write()).encode()) >= COMMENT_LIMIT - 1:
        squeeze *= 1.5
    return comment


class _Comment:
    def __init__(self, explanation: Explanation, story: Sequence[StoryLine], squeeze: float) -> None:
        self._explanation = explanation
        self._story = story
        self._squeeze = squeeze
        self._today = explanation.as_of
        self._left_out: Counter[str] = Counter()
        self._shortened = 0

    def write(self) -> str:
        explanation = self._explanation
        parts = self._headline()
        if wording.odd_lines_lead(explanation):
            parts += self._leads()
        parts += self._setting()
        if explanation.subject.run_id is None and len(explanation.findings) > 1:
            parts.append(self._incidents([one for chain in chains(explanation.findings) for one in chain.findings]))
        parts += self._waits()
        for number, chain in enumerate(self._some(chains(explanation.findings), 12, "cause section")):
            parts += self._chain(chain, unfolded=number == 0)
        parts += [*self._next_steps(), *self._gaps(), *self._notes(), *self._background()]
        return "\n\n".join([*parts, self._footer()]) + "\n"

    def _some(self, items: Sequence[_Item], most: int, noun: str) -> Sequence[_Item]:
        kept = items[: max(1, int(most / self._squeeze))]
        self._left_out[noun] += len(items) - len(kept)
        return kept

    def _cut(self, text: str, most: int = 2000) -> str:
        length = max(_SHORTEST_TEXT, int(most / self._squeeze))
        self._shortened += len(text) > length
        return clip_middle(text, length)

    def _prose(self, text: str) -> str:
        return md.prose(self._cut(text))

    def _code(self, text: str) -> str:
        return md.code(self._cut(text, 300))

    def _to_copy(self, command: str | None, values: str | None = None) -> list[str]:
        blocks = md.to_copy(values, command, max(_SHORTEST_TEXT, 8000 / self._squeeze))
        if blocks is None:
            self._left_out["long command"] += 1
        return blocks or []

    def _headline(self) -> list[str]:
        explanation = self._explanation
        title = self._prose(wording.subject_title(explanation.subject))
        return [
            f"## {explanation.verdict.capitalize()}{f': {title}' if title else ''}",
            self._prose(explanation.summary),
        ]

    def _setting(self) -> list[str]:
        explanation = self._explanation
        facts = wording.environment_facts(explanation.environment, max(1, int(5 / self._squeeze)))
        parts = [
            f"This is {wording.as_of(explanation.as_of)}. All times are UTC." if explanation.as_of else "",
            "\n".join(f"- **{label}:** {self._prose(value)}" for label, value in facts),
        ]
        return list(filter(None, parts))

    def _leads(self) -> list[str]:
        errors = self._some(self._explanation.unclaimed_errors, 20, "odd line")
        rest = md.folded("More odd lines", self._quoted(errors[5:]))
        return ["**Odd lines**, the most telling first:", *self._quoted(errors[:5]), *rest] if errors else []

    def _incidents(self, findings: list[Finding]) -> str:
        today = wording.shared_day(findings, self._today)
        rows = [
            [
                self._code(one.cause),
                one.confidence,
                self._code(one.scale_set) if one.scale_set else "",
                wording.clock(one.started_at, today) if one.started_at else "",
                wording.ending(one) or "",
                str(len(one.run_ids) or ""),
            ]
            for one in self._some(findings, 100, "incident")
        ]
        return md.table(
            *without_empty_columns(["Cause", "Confidence", "Scale set", "From", "To", "Runs affected"], rows)
        )

    def _waits(self) -> list[str]:
        groups = self._some(job_groups(self._explanation.jobs), 20, "job group")
        waits = [self._wait(group) for group in groups]
        rest = md.folded("The other jobs", [part for wait in waits[2:] for part in wait])
        return ["### The wait", *(part for wait in waits[:2] for part in wait), *rest] if waits else []

    def _wait(self, group: JobGroup) -> list[str]:
        job = group.longest
        rows = [
            [self._code(one.stage), one.duration, "█" * one.cells, wording.STAGE_MEANINGS.get(one.stage, "")]
            for one in segments(known_stages(job), 20)
        ]
        parts = [f"{self._code(group.title)}{group.waited and f' {group.waited}'}. {self._prose(job.outcome)}"]
        if job.broken_link:
            parts.append(f"**Broken link:** {self._prose(wording.link_text(job.broken_link, self._explanation))}")
        return [*parts, md.table(["Stage", "Time", "Share", "Meaning"], rows)] if rows else parts

    def _chain(self, chain: Chain, *, unfolded: bool) -> list[str]:
        root = chain.root
        label = "Possible cause" if root.confidence == "possible" else "Cause"
        lead = [f"### {label}: {self._prose(root.title)}", *self._statement(root)]
        details = self._details(root)
        for one in self._some(chain.consequences, 6, "consequence"):
            details += [f"#### It led to: {self._prose(one.title)}", *self._statement(one), *self._details(one)]
        if steps := self._some(chain.fix, 12, "fix step"):
            details += ["#### Fix", *(part for pair in wording.labelled(steps) for part in self._step(*pair))]
        return [*lead, *(details if unfolded else md.folded("Evidence and fix", details))]

    def _statement(self, finding: Finding) -> list[str]:
        where = f" on {self._code(finding.scale_set)}" if finding.scale_set else ""
        is_fleet = self._explanation.subject.run_id is None
        runs = f", {wording.counted(len(finding.run_ids), 'run')} affected" if is_fleet and finding.run_ids else ""
        facts = f"{self._code(finding.cause)}{where}, {wording.standing(finding, self._today)}{runs}."
        return [facts] if finding.summary in self._explanation.summary else [facts, self._prose(finding.summary)]

    def _details(self, finding: Finding) -> list[str]:
        parts = [self._prose(finding.explanation)]
        for change in self._some(finding.changes, 8, "change"):
            when = f" at {wording.clock(change.time, self._today)}" if change.time else ""
            parts.append(f"**Changed{when}:** {self._code(wording.change_text(change))}")
        if bug := finding.known_bug:
            parts.append(f"**Known bug** in ARC {self._prose(bug.versions)}: {md.link(self._cut(bug.url, 300))}")
        evidence = self._some(finding.evidence, 16, "evidence line")
        return [*parts, *self._quoted(evidence[:4]), *md.folded("More evidence", self._quoted(evidence[4:]))]

    def _quoted(self, evidence: Sequence[Evidence]) -> list[str]:
        quotes = []
        for one in evidence:
            origin = [wording.quote_facts(one, self._today), wording.citation(one)]
            facts = ", ".join(self._cut(fact, 300) for fact in origin if fact)
            quotes.append(f"# {facts}\n{self._cut(one.text)}")
        return [md.block("\n\n".join(quotes))] if quotes else []

    def _step(self, label: str, step: FixStep) -> list[str]:
        warning = [f"> **Warning:** {self._prose(step.warning)}"] if step.warning else []
        return [f"**{label}:** {self._prose(step.why)}", *warning, *self._to_copy(step.command, step.values)]

    def _next_steps(self) -> list[str]:
        steps = self._some(self._explanation.next_steps, 12, "next step")
        parts = [part for step in steps for part in (self._prose(step.why), *self._to_copy(step.command))]
        return ["### Next steps", *parts] if parts else []

    def _gaps(self) -> list[str]:
        lines = [
            f"- {self._code(gap.source)}, {wording.gap_period(gap, self._today)}: {self._prose(gap.reason)}"
            for gap in self._some(self._explanation.gaps, 30, "gap")
        ]
        rest = md.folded("More gaps", ["\n".join(lines[5:])] if lines[5:] else [])
        return ["### Gaps in the data", "\n".join(lines[:5]), *rest] if lines else []

    def _notes(self) -> list[str]:
        lines = [f"- {self._prose(note)}" for note in self._some(self._explanation.notes, 20, "note")]
        return ["### Notes", "\n".join(lines)] if lines else []

    def _background(self) -> list[str]:
        elsewhere = self._explanation.elsewhere
        errors = [] if wording.odd_lines_lead(self._explanation) else self._explanation.unclaimed_errors
        return [
            *md.folded("Timeline", self._timeline()),
            *md.folded(
                f"Elsewhere: {wording.counted(len(elsewhere), 'incident')} not to blame",
                [self._incidents(elsewhere)]
                if elsewhere[1:]
                else [part for one in elsewhere for part in self._statement(one)],
            ),
            *md.folded(
                f"{wording.counted(len(errors), 'odd line')} that no cause accounts for",
                self._quoted(self._some(errors, 20, "odd line")),
            ),
        ]

    def _timeline(self) -> list[str]:
        """Keeps the cited lines first, then the jobs' own steps, then named facts, and shows them in order."""
        story = self._story
        cited = {(one.source, one.line) for finding in self._explanation.findings for one in finding.evidence}
        weights = [((one.source, one.line) not in cited, one.lane != "job", one.signal is None) for one in story]
        kept = self._some(sorted(range(len(story)), key=weights.__getitem__), 40, "timeline line")
        lines = [self._cut(line, 300) for line in story_lines([story[place] for place in sorted(kept)])]
        return [md.block("\n".join(lines))] if lines else []

    def _footer(self) -> str:
        omissions = [wording.counted(count, noun) for noun, count in self._left_out.items() if count]
        if self._shortened:
            omissions.append(f"the middle of {wording.counted(self._shortened, 'long text')}")
        left_out = f" Left out to keep this short: {', '.join(omissions)}. `forensics report` has more."
        return f"<sub>Written by forensics {__version__}.{left_out if omissions else ''}</sub>"
