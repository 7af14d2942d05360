"""Answers a few questions at a time, and the same question once for everyone who asks it."""

import asyncio
from functools import partial

from starlette.exceptions import HTTPException

from forensics.children import in_child
from forensics.errors import ForensicsError
from forensics.gathering.sources import Sources
from forensics.render.terminal import warn
from forensics.serving.answers import Asking, answer_about_run

MOST_AT_ONCE = 2
MOST_IN_LINE = 8
_LONGEST_SECONDS = 180
_REUSE_SECONDS = 5  # a link in a chat is opened by many people at once


class Questions:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._turns = asyncio.Semaphore(MOST_AT_ONCE)
        self._answers: dict[Asking, asyncio.Task[bytes]] = {}

    async def answer(self, asking: Asking) -> bytes:
        if asking not in self._answers:
            if sum(not task.done() for task in self._answers.values()) >= MOST_IN_LINE:
                raise HTTPException(503, "Too many questions are waiting. Ask again soon.", {"Retry-After": "10"})
            self._answers[asking] = task = asyncio.create_task(self._work_out(asking))
            task.add_done_callback(lambda _: task.get_loop().call_later(_REUSE_SECONDS, self._answers.pop, asking))
        return await asyncio.shield(self._answers[asking])

    async def _work_out(self, asking: Asking) -> bytes:
        try:
            async with self._turns, asyncio.timeout(_LONGEST_SECONDS):
                return await in_child(partial(answer_about_run, self._sources, asking))
        except TimeoutError:
            raise HTTPException(504, "The store is still being digested. Ask again; it goes on from here.") from None
        except (ForensicsError, OSError) as error:
            warn(f"forensics: cannot answer a question: {error}")
            reason = "The server's log says why." if asking.is_guest else f"{error}."
            raise HTTPException(503, f"This cannot be answered now. {reason}") from None
