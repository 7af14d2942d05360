"""Each job's wait in a terminal, with a bar of its stages."""

from functools import partial

from rich.text import Text

from forensics.explanation import Explanation, Job
from forensics.render import wording
from forensics.render.bars import ASCII_FILLS, BLOCK_FILLS, segments
from forensics.render.budget import Need, Part, Section
from forensics.render.folding import JobGroup, job_groups, known_stages
from forensics.render.gist import clip
from forensics.render.screen import WHOLE, Lines, Screen, plain
from forensics.render.terminal import one_line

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
_BAR_WIDTH = 70
_NEEDS = (Need.CONTEXT, Need.CAVEATS, Need.REST, Need.REST)  # of the first groups of jobs


def waits(screen: Screen, explanation: Explanation) -> Section:
    parts: Section = []
    sentence = None
    for number, group in enumerate(job_groups(explanation.jobs)):
        # A group is all of its jobs or none of them, so it asks for a size that covers them.
        claims = {_NEEDS[number]: len(group.jobs)} if number < len(_NEEDS) else {}
        draw = partial(_sentence, screen, "" if number else "Wait", group)
        sentence = Part("job", draw, claims, after=sentence, items=len(group.jobs))
        parts.append(sentence)
        if known_stages(group.longest):
            bar = partial(_bar, screen, group.longest)
            parts.append(Part("wait bar", bar, {} if number else {Need.FURTHER: WHOLE}, after=sentence))
        if link := group.longest.broken_link:
            # With no cause proven, it is the answer.
            need = Need.FURTHER if explanation.verdict == "diagnosed" else Need.LEADS
            draw = partial(screen.row, "Link", wording.link_text(link, explanation), "")
            parts.append(
                Part("broken link", draw, {Need.REST if number else need: WHOLE}, after=sentence if number else None)
            )
    return parts


def _sentence(screen: Screen, label: str, group: JobGroup, size: int) -> Lines:
    job = group.longest
    title = Text(clip(one_line(group.title), WHOLE if size == WHOLE else screen.body_width), "bold")
    return screen.row(label, Text.assemble(title, f" {group.waited}. " if group.waited else ": ", plain(job.outcome)))


def _bar(screen: Screen, job: Job, _size: int) -> Lines:
    width = min(screen.body_width, _BAR_WIDTH)
    parts = segments(known_stages(job), width, ASCII_FILLS if screen.ascii_only else BLOCK_FILLS)
    rows = [Text.assemble(*((one.fill * one.cells, _STAGE_STYLES.get(one.stage, "")) for one in parts)), Text()]
    for one in parts:
        key = Text.assemble((one.fill, _STAGE_STYLES.get(one.stage, "")), f" {one.stage} {one.duration}")
        if rows[-1] and rows[-1].cell_len + 3 + key.cell_len > screen.body_width:
            rows.append(Text())
        rows[-1] = Text.assemble(rows[-1], "   " if rows[-1] else "", key)
    return [line for row in rows for line in screen.row("", row)]
