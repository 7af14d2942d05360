"""What the HTML page says of its whole subject, and of each scale set that can be chosen on it."""

from dataclasses import dataclass

from forensics.analysis.answers.narrowing import narrowed, scale_sets_of
from forensics.explanation import Explanation, Finding
from forensics.render.folding import Chain, chains


@dataclass(frozen=True)
class View:
    scale_set: str | None
    answer: Explanation
    causes: list[int]  # numbers in `PageViews.chains`
    elsewhere: list[int]


class PageViews:
    """A chain is written once, however many views show it. The whole view's come first."""

    def __init__(self, explanation: Explanation) -> None:
        self.chains: list[Chain] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        self.whole = self._view(None, explanation)
        names = scale_sets_of(explanation)
        self.narrowed = [self._view(name, narrowed(explanation, name)) for name in names] if names[1:] else []

    def _view(self, scale_set: str | None, answer: Explanation) -> View:
        return View(scale_set, answer, self._numbered(answer.findings), self._numbered(answer.elsewhere))

    def _numbered(self, findings: list[Finding]) -> list[int]:
        numbers = []
        for chain in chains(findings):
            number = self._numbers.setdefault(tuple(map(id, chain.findings)), len(self.chains))
            if number == len(self.chains):
                self.chains.append(chain)
            numbers.append(number)
        return numbers
