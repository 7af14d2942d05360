"""Answers a few questions at a time, and the same question once for everyone who waits to ask it."""

import asyncio
from functools import partial

from starlette.exceptions import HTTPException

from forensics.children import in_child
from forensics.errors import ForensicsError
from forensics.gathering.sources import Sources
from forensics.render.terminal import warn
from forensics.serving.answers import NOTHING_STORED, Asking, answer
from forensics.store.location import Store
from forensics.threads import in_background

MOST_AT_ONCE = 2
MOST_IN_LINE = 8
_LONGEST_SECONDS = 180


class Questions:
    """An answer is shared only until work on it begins, so it has all that was stored before anyone asked for it."""

    def __init__(self, store: Store, sources: Sources) -> None:
        self._store, self._sources = store, sources
        self._turns = asyncio.Semaphore(MOST_AT_ONCE)
        self._not_begun: dict[Asking, asyncio.Task[bytes]] = {}
        self._in_line: set[asyncio.Task[bytes]] = set()

    async def answer(self, asking: Asking) -> bytes:
        if asking not in self._not_begun:
            if len(self._in_line) >= MOST_IN_LINE:
                raise HTTPException(503, "Too many questions are waiting. Ask again soon.", {"Retry-After": "10"})
            self._not_begun[asking] = task = asyncio.create_task(self._work_out(asking))
            self._in_line.add(task)
            task.add_done_callback(self._in_line.remove)
        return await asyncio.shield(self._not_begun[asking])

    async def _work_out(self, asking: Asking) -> bytes:
        try:
            async with self._turns, asyncio.timeout(_LONGEST_SECONDS):
                del self._not_begun[asking]
                if not await in_background(self._store.exists):
                    raise HTTPException(404, NOTHING_STORED)
                return await in_child(partial(answer, self._sources, asking))
        except TimeoutError:
            raise HTTPException(504, "The store is still being digested. Ask again; it goes on from here.") from None
        except (ForensicsError, OSError) as error:
            warn(f"forensics: cannot answer a question: {error}")
            reason = "The server's log says why." if asking.is_guest else f"{error}."
            raise HTTPException(503, f"This cannot be answered now. {reason}") from None
