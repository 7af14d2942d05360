"""A list on GitHub that is read again and again. A page that has not changed costs nothing."""

from collections.abc import Callable
from dataclasses import replace

from forensics.github.client import Page
from forensics.parsers.base.values import Document

# As `Client.page_if_changed`.
AskForPage = Callable[[str, str | None, dict[str, str], str | None], Page | None]

_MOST_PAGES = 100


class Listing:
    def __init__(self, path: str, key: str | None, keep: Callable[[Document], Document], **query: str) -> None:
        """`keep` picks what is needed of an item, since every page is held in memory."""
        self._path, self._key, self._keep, self._query = path, key, keep, query
        self._pages: list[Page] = []

    @property
    def has_several_pages(self) -> bool:
        return bool(self._pages and self._pages[0].has_more)

    def read(self, ask: AskForPage, wants_more: Callable[[list[Document]], bool] = bool) -> list[Document]:
        """`wants_more` is given all the items so far, after each page that has a next."""
        items: list[Document] = []
        for index in range(_MOST_PAGES):
            page = self._page(ask, index)
            items += page.items
            # A full page keeps its ETag when the list grows behind it.
            if not ((page.has_more or len(page.items) == 100) and wants_more(items)):
                del self._pages[index + 1 :]
                break
        return items

    def _page(self, ask: AskForPage, index: int) -> Page:
        query = {**self._query, "per_page": "100"} | ({"page": str(index + 1)} if index else {})
        etag = self._pages[index].etag if index < len(self._pages) else None
        if page := ask(self._path, self._key, query, etag):
            self._pages[index : index + 1] = [replace(page, items=[self._keep(item) for item in page.items])]
        return self._pages[index]
