"""A review as a comment on an issue or a pull request. It always fits GitHub's limit, and says what it left out."""

from collections.abc import Sequence
from typing import TypeVar

from forensics import __version__
from forensics.explanation import FixStep
from forensics.render import markdown_text as md
from forensics.render import wording
from forensics.render.gist import clip_middle
from forensics.render.markdown import COMMENT_LIMIT
from forensics.render.review import words
from forensics.render.tables import without_empty_columns
from forensics.review.capacity import Capacity
from forensics.review.risks import Risk
from forensics.review.whole import Review

_MOST_ITEMS = 64
_LONGEST_TEXT, _LONGEST_NAME, _LONGEST_BLOCK = 1000, 200, 2000
_Item = TypeVar("_Item")


def to_markdown(review: Review) -> str:
    """Halves every list until the comment fits. With none of their items, it always does."""
    most = _MOST_ITEMS
    while len((comment := _Comment(review, most).write()).encode()) >= COMMENT_LIMIT - 1:
        most //= 2
    return comment


class _Comment:
    def __init__(self, review: Review, most: int) -> None:
        self._review, self._most = review, most
        self._is_cut = False

    def write(self) -> str:
        review = self._review
        parts = [": ".join(filter(None, ["## Review", words.period(review.window)]))]
        parts += [_prose(f"{words.headline(review)} {words.comparison(review)}"), _prose(words.uncounted(review))]
        sections = {
            words.CHANGES: self._changes(),
            words.COSTS: self._costs(),
            words.CAPACITY: self._capacity(),
            words.RISKS: self._risks(),
            "Notes": [f"- {_prose(note)}" for note in self._some(words.notes(review))],
        }
        parts += [part for title, section in sections.items() if section for part in (f"### {title}", *section)]
        cut = " Some of it is left out to keep this short; `--format html` has all." * self._is_cut
        return "\n\n".join([*filter(None, parts), f"<sub>Written by forensics {__version__}.{cut}</sub>"]) + "\n"

    def _some(self, items: Sequence[_Item]) -> Sequence[_Item]:
        self._is_cut |= len(items) > self._most
        return items[: self._most]

    def _steps(self, steps: words.Steps) -> list[str]:
        return [part for label, step in self._some(steps) for part in self._step(label, step)]

    def _step(self, label: str, step: FixStep) -> list[str]:
        parts = [f"**{label}:** {_prose(step.why)}", f"> **Warning:** {_prose(step.warning)}" if step.warning else ""]
        blocks = md.to_copy(step.values, step.command, _LONGEST_BLOCK)
        self._is_cut |= blocks is None
        return parts + (blocks or [])

    def _changes(self) -> list[str]:
        parts = []
        for number, change in enumerate(self._some(self._review.changes), 1):
            place = f", on {_code(words.where(change.scale_sets))}" if change.scale_sets else ""
            story = f"{words.story(change, self._review.window)} {words.gain(change)}"
            parts += [f"#### {number}. {_prose(change.title)}{place}", _prose(story)]
            parts += self._steps(words.remedy(change))
        return parts

    def _costs(self) -> list[str]:
        shown = self._some(self._review.costs.lost_time)
        rows = [[_code(cause), _code(scale_set), *rest] for cause, scale_set, *rest in words.cost_rows(shown)]
        remedies = []
        for one, (cause, scale_set, *_) in zip(shown, rows, strict=True):
            remedies += [f"#### {cause} on {scale_set}", _prose(words.story(one, self._review.window))]
            remedies += self._steps(words.remedy(one))
        parts = [_table(words.COST_COLUMNS, rows)] if rows else []
        return [*parts, *map(_prose, words.cost_remarks(self._review)), *md.folded("The remedies", remedies)]

    def _capacity(self) -> list[str]:
        shown = self._some(words.by_interest(self._review.capacity))
        unfolded = max(1, sum(bool(one.recommendation) for one in shown))
        rest = md.folded("The other scale sets", [part for one in shown[unfolded:] for part in self._replay(one)])
        first = [part for one in shown[:unfolded] for part in self._replay(one)]
        return [words.replays_made(self._review.capacity), *first, *rest] if shown else []

    def _replay(self, capacity: Capacity) -> list[str]:
        rows = words.trial_rows(capacity)
        return [
            f"#### {_code(capacity.scale_set)} ({wording.counted(capacity.jobs, 'job')})",
            _prose(capacity.summary),
            _table(words.TRIAL_COLUMNS, rows) if rows else "",
            md.block(capacity.recommendation.values.rstrip("\n"), "yaml") if capacity.recommendation else "",
        ]

    def _risks(self) -> list[str]:
        risks = self._review.risks
        parts = [_prose(words.risks_found(risks))] if self._review.has_jobs else []
        return parts + [part for group in self._some(words.alike(risks.found)) for part in self._risk(group)]

    def _risk(self, group: list[Risk]) -> list[str]:
        risk = group[0]
        quotes = [
            f"# {clip_middle(wording.citation(one), _LONGEST_NAME)}\n{clip_middle(one.text, _LONGEST_TEXT)}"
            for one in self._some(risk.evidence)
        ]
        links = [md.link(clip_middle(address, _LONGEST_TEXT)) for address in self._some(risk.references)]
        return [
            f"#### {_prose(risk.title)} ({risk.confidence})",
            f"{_prose(f'{risk.summary} {words.also_on(group)}')} It invites {_code(risk.cause)}.",
            md.block("\n\n".join(quotes)) if quotes else "",
            *self._steps(wording.labelled(risk.fix)),
            f"See {' and '.join(links)}" if links else "",
        ]


def _prose(text: str) -> str:
    return md.prose(clip_middle(text, _LONGEST_TEXT))


def _code(text: str) -> str:
    return md.code(clip_middle(text, _LONGEST_NAME))


def _table(columns: list[str], rows: list[list[str]]) -> str:
    return md.table(*without_empty_columns(columns, rows))
