"""Keeps the fleet's state and its page up to date, so that a reader costs no query."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from forensics.children import in_child
from forensics.errors import ForensicsError
from forensics.fleet import Fleet
from forensics.gathering.sources import Sources
from forensics.question import Question
from forensics.render.fleet_page import to_fleet_html
from forensics.render.terminal import warn
from forensics.serving.answers import NOTHING_STORED, look_at_fleet
from forensics.store.location import Store
from forensics.store.schema import TABLES
from forensics.threads import in_background
from forensics.times import now

_LEAST_REST_SECONDS = 2
_MOST_REST_SECONDS = 30
_REST_FACTOR = 2  # so that looking takes at most a third of the time, unless that would leave people untold
_FIRST_LOOK_PATIENCE_SECONDS = 30
_SLOW_LOOK_SECONDS = 60
_STILL_READING = "Reading the store has taken over a minute, so this is not up to date."
_READING = "The store is being read. A large one that has no digests yet takes minutes."


class Lookout:
    def __init__(self, store: Store, sources: Sources, question: Question) -> None:
        self.fleet: Fleet | None = None
        self._store, self._sources, self._question = store, sources, question
        self._page = to_fleet_html(None, _READING).encode()
        self._seen_files: object = None
        self._trouble: str | None = None
        self._has_looked = asyncio.Event()
        self._is_wanted = asyncio.Event()

    async def page(self) -> bytes:
        self._is_wanted.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_looked.wait(), _FIRST_LOOK_PATIENCE_SECONDS)
        return self._page

    async def keep_looking(self) -> None:
        while True:
            began = time.monotonic()
            self._is_wanted.clear()
            await self._look_or_say_so()
            await self._show(self._trouble)
            self._has_looked.set()
            rest = min((time.monotonic() - began) * _REST_FACTOR, _MOST_REST_SECONDS)
            await asyncio.sleep(_LEAST_REST_SECONDS)
            with suppress(TimeoutError):  # someone who has the page open cuts the rest short
                await asyncio.wait_for(self._is_wanted.wait(), max(0, rest - _LEAST_REST_SECONDS))

    async def _show(self, trouble: str | None) -> None:
        self._page = (await in_background(partial(to_fleet_html, self.fleet, trouble))).encode()

    async def _look_or_say_so(self) -> None:
        """A page that has stopped changing must not pass for a fleet that has."""

        async def say_so() -> None:
            await asyncio.sleep(_SLOW_LOOK_SECONDS)
            await self._show(_STILL_READING if self.fleet else _READING)

        saying = asyncio.create_task(say_so())
        try:
            await self._look()
        finally:
            saying.cancel()

    async def _look(self) -> None:
        try:
            files = await in_background(self._list_files)
            if not files:
                self.fleet = None
            elif self.fleet and files == self._seen_files:
                self.fleet = replace(self.fleet, looked_at=now())
            else:
                self.fleet = await in_child(partial(look_at_fleet, self._sources, self._question))
            self._seen_files, self._trouble = files, None if files else NOTHING_STORED
        except (ForensicsError, OSError) as error:
            trouble = f"The store cannot be read, so this is not up to date: {error}."
            if trouble != self._trouble:
                warn(f"forensics: cannot look at the fleet: {error}")
            self._trouble = trouble

    def _list_files(self) -> set[object]:
        return {file for table in TABLES for file in self._store.files(table)}
