"""A case's answer, ready for showing."""

from collections.abc import Callable
from dataclasses import replace

from forensics.analysis.case import Case
from forensics.explanation import Explanation, map_text
from forensics.listings.story import cleaned
from forensics.story import StoryLine

_MOST_STORY_LINES = 100_000


def cleaned_answer(
    case: Case, clean: Callable[[str], str], *, with_story: bool = False, with_every_line: bool = False
) -> tuple[Explanation, list[StoryLine]]:
    """The verdict and, if asked for, the folded or the whole story, with every text passed through `clean`."""
    story = []
    if with_story or with_every_line:  # first, since it may come upon a damaged file
        story = cleaned(case.story(every_line=with_every_line, limit=_MOST_STORY_LINES), clean)
    explanation = map_text(case.explain(), clean)
    if len(story) == _MOST_STORY_LINES:
        cut = f"The log is cut to {len(story):,} lines, the cited ones first; narrow it with --since and --until."
        explanation = replace(explanation, notes=[*explanation.notes, cut])
    return explanation, story
