"""The verdict on one screen: the cause, the wait, the evidence and the fix. What does not fit is counted."""

from datetime import datetime

from rich.text import Text

from forensics.explanation import Evidence, Explanation, Finding, FixStep
from forensics.render import wording
from forensics.render.bars import ASCII_FILLS, BLOCK_FILLS, segments
from forensics.render.folding import Chain, JobGroup, chains, job_groups, total_wait, wait_by_stage
from forensics.render.gist import clip, clip_middle, gist, short_source
from forensics.render.screen import Screen, plain
from forensics.render.tables import aligned
from forensics.render.terminal import one_line
from forensics.times import format_duration

_VERDICT_STYLES = {"diagnosed": "bold red", "healthy": "bold green", "inconclusive": "bold yellow"}
_STAGE_STYLES = {
    "github-gate": "magenta",
    "no-listener": "red",
    "unassigned": "magenta",
    "no-capacity": "yellow",
    "registering": "cyan",
    "scheduling": "blue",
    "pod-starting": "cyan",
    "connecting": "green",
    "retrying": "red",
}
_DOUBT_MARKS = {"confirmed": "", "likely": "*", "possible": "?"}
# How many of each are shown.
_CHAINS, _JOB_GROUPS, _EVIDENCE, _INCIDENTS, _ASIDES = 3, 4, 3, 40, 2
_BAR_WIDTH = 70


def print_explanation(explanation: Explanation) -> None:
    _Verdict(explanation).print()


def print_fix(screen: Screen, steps: list[FixStep]) -> None:
    if steps:
        screen.line()
    for label, step in wording.labelled(steps):
        screen.row(label, step.why)
        if step.warning:
            screen.row("", f"Warning: {step.warning}", "bold yellow")
        if step.command:
            screen.command(step.command)


class _Verdict:
    def __init__(self, explanation: Explanation) -> None:
        self._explanation = explanation
        self._today: datetime | None = explanation.as_of
        self._screen = Screen()
        self._left_out = False

    def print(self) -> None:
        explanation = self._explanation
        found = chains(explanation.findings)
        self._headline()
        if explanation.subject.run_id is None and found:
            self._fleet(found)
        else:
            self._jobs()
            self._causes(found)
        self._next_steps()
        self._asides()

    def _fleet(self, found: list[Chain]) -> None:
        """The incident list, and the causes in full if they are few."""
        self._incident_list(found)
        if len({(chain.root.cause, chain.root.scale_set) for chain in found}) <= 2:
            self._causes(found)
        else:
            self._screen.paragraph(Text("For the evidence and the fix, add --scale-set NAME or a run id.", "dim"))
            self._left_out = True

    def _causes(self, found: list[Chain]) -> None:
        """A cause that came back has the same fix each time, so only its first incident is shown in full."""
        firsts: dict[object, Chain] = {}
        for chain in found:
            firsts.setdefault((chain.root.cause, chain.root.scale_set), chain)
        in_full = list(firsts.values())[:_CHAINS]
        for chain in in_full:
            self._chain(chain, evidence=_EVIDENCE if len(in_full) == 1 else 1)
        self._incidents_in_brief("Also", [one for chain in found if chain not in in_full for one in chain.findings])

    def _headline(self) -> None:
        explanation, screen = self._explanation, self._screen
        verdict = Text(explanation.verdict.upper(), _VERDICT_STYLES[explanation.verdict])
        title = Text.assemble(verdict, "  ", plain(wording.subject_title(explanation.subject)))
        as_of = Text(wording.as_of(explanation.as_of), "dim")
        if title.cell_len + 2 + as_of.cell_len <= screen.width:
            screen.line(Text.assemble(title, "  ", as_of))
        else:
            screen.paragraph(title)
            screen.paragraph(as_of)
        screen.paragraph(plain(explanation.summary, "bold"))

    def _incident_list(self, found: list[Chain]) -> None:
        listed = [(one, one is chain.root) for chain in found for one in chain.findings]
        today = wording.shared_day([one for one, _ in listed], self._today)
        rows = [
            [
                ("" if is_root else "> ") + one.cause + _DOUBT_MARKS[one.confidence],
                one.scale_set,
                wording.clock(one.started_at, today),
                wording.ending(one),
                len(one.run_ids) or None,
            ]
            for one, is_root in listed
        ]
        header, *lines = aligned(["cause", "scale set", "from", "to", "runs"], rows[:_INCIDENTS])
        self._screen.line()
        self._screen.line(Text(header, "bold"))
        for line in lines:
            self._screen.line(Text(line))
        self._more(len(rows) - _INCIDENTS, "incident")
        keys = {
            f"{_DOUBT_MARKS[one.confidence]} {one.confidence}" for one, _ in listed if one.confidence != "confirmed"
        }
        keys |= {"> follows from the one above" for _, is_root in listed if not is_root}
        if keys:
            self._screen.line(Text("   ".join(sorted(keys)), "dim"))

    def _jobs(self) -> None:
        groups = job_groups(self._explanation.jobs)
        if groups:
            self._screen.line()
        for number, group in enumerate(groups[:_JOB_GROUPS]):
            self._job_group("" if number else "Wait", group, with_bar=number == 0 or bool(group.longest.causes))
        self._more(sum(len(group.jobs) for group in groups[_JOB_GROUPS:]), "job")

    def _job_group(self, label: str, group: JobGroup, *, with_bar: bool) -> None:
        screen, job = self._screen, group.longest
        waited = f" {'up to ' if len(group.jobs) > 1 else ''}{format_duration(total_wait(job))}" if job.wait else ""
        title = plain(clip(one_line(group.title), screen.body_width), "bold")
        screen.row(label, Text.assemble(title, f" waited{waited}. " if waited else ": ", plain(job.outcome)))
        width = min(screen.body_width, _BAR_WIDTH)
        parts = segments(wait_by_stage(job), width, ASCII_FILLS if screen.ascii_only else BLOCK_FILLS)
        if not (parts and with_bar):
            return
        screen.row("", Text.assemble(*((one.fill * one.cells, _STAGE_STYLES.get(one.stage, "")) for one in parts)))
        legend = Text()
        for one in parts:
            key = Text.assemble((one.fill, _STAGE_STYLES.get(one.stage, "")), f" {one.stage} {one.duration}")
            if legend and legend.cell_len + 3 + key.cell_len > screen.body_width:
                screen.row("", legend)
                legend = Text()
            legend = Text.assemble(legend, "   " if legend else "", key)
        screen.row("", legend)

    def _chain(self, chain: Chain, *, evidence: int) -> None:
        self._screen.line()
        self._finding("Cause" if chain.root.confidence != "possible" else "Maybe", chain.root, evidence)
        for consequence in chain.consequences:
            self._finding("Led to", consequence, 0)
        print_fix(self._screen, chain.fix)

    def _finding(self, label: str, finding: Finding, evidence: int) -> None:
        screen = self._screen
        named = finding.scale_set and self._explanation.subject.scale_sets != [finding.scale_set]
        facts = f"({finding.confidence}){f' on {finding.scale_set}' if named else ''}"
        facts += f", {wording.period(finding, self._today)}"
        screen.row(label, Text.assemble(plain(finding.cause, "bold"), " ", plain(facts)))
        if finding.summary not in self._explanation.summary:
            screen.row("", finding.summary)
        for number, change in enumerate(finding.changes[:_ASIDES]):
            changed = f"{wording.clock(change.time, self._today)} {wording.change_text(change)}"
            screen.row("" if number else "Changed", clip_middle(one_line(changed), 2 * screen.body_width - 20))
        self._more(len(finding.changes) - _ASIDES, "change")
        if finding.known_bug:
            screen.row("Known bug", f"in ARC {finding.known_bug.versions}")
            screen.command(one_line(finding.known_bug.url))
        for number, quoted in enumerate(finding.evidence[:evidence]):
            self._quote("" if number else "Evidence", quoted)
        self._left_out |= len(finding.evidence) > evidence

    def _quote(self, label: str, evidence: Evidence) -> None:
        screen = self._screen
        screen.row(label, clip_middle(gist(evidence.text), max(180, 2 * screen.body_width - 20)))
        when = wording.clock(evidence.time, self._today) if evidence.time else ""
        # A narrow screen has room for the source or for the last repeat's time.
        last_time = evidence.last_time if screen.body_width >= 90 else None
        facts = ", ".join(filter(None, [when, wording.repeats(evidence.count, evidence.time, last_time)]))
        source = short_source(wording.citation(evidence), max(20, screen.body_width - len(facts) - 4))
        screen.row("", Text(f"  {facts}  {source}" if facts else f"  {source}", "dim"))

    def _next_steps(self) -> None:
        for number, step in enumerate(self._explanation.next_steps):
            if number == 0:
                self._screen.line()
            self._screen.row("" if number else "Next", step.why)
            if step.command:
                self._screen.command(step.command)

    def _asides(self) -> None:
        explanation, screen = self._explanation, self._screen
        if explanation.gaps or explanation.elsewhere or explanation.unclaimed_errors or explanation.notes:
            screen.line()
        for number, gap in enumerate(explanation.gaps[:_ASIDES]):
            text = f"{wording.gap_period(gap, self._today)}, {clip_middle(gap.source, 60)}: {gap.reason}"
            screen.row("" if number else "Gaps", text, "yellow")
        self._more(len(explanation.gaps) - _ASIDES, "gap")
        self._incidents_in_brief("Elsewhere", explanation.elsewhere)
        self._unclaimed_errors()
        for number, note in enumerate(explanation.notes):
            screen.row("" if number else "Note", note)
        if self._left_out:
            screen.paragraph(Text("For all of it, add --format html, markdown or json.", "dim"))

    def _incidents_in_brief(self, label: str, findings: list[Finding]) -> None:
        for number, one in enumerate(findings[:_ASIDES]):
            where = f" on {one.scale_set}" if one.scale_set else ""
            self._screen.row("" if number else label, f"{one.cause}{where}, {wording.period(one, self._today)}")
        self._more(len(findings) - _ASIDES, "incident")

    def _unclaimed_errors(self) -> None:
        errors = self._explanation.unclaimed_errors
        if errors:
            total = sum(error.count for error in errors)
            self._screen.row("Errors", f"{wording.counted(total, 'line')} that no cause accounts for:")
        # With no cause to show, these lines are the best lead that there is.
        shown = _EVIDENCE if self._explanation.verdict == "inconclusive" else 1
        for error in errors[:shown]:
            text = f"{error.count:,}x {gist(error.text)}"
            self._screen.row("", clip_middle(text, self._screen.body_width * (2 if shown > 1 else 1)))
        self._more(len(errors) - shown, "kind")

    def _more(self, count: int, noun: str) -> None:
        if count > 0:
            self._screen.row("", f"and {wording.counted(count, f'more {noun}')}", "dim")
            self._left_out = True
