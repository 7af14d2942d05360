"""Writes deliveries to the store. Those that arrive during one write share the next."""

import asyncio
from typing import Any

from forensics.errors import ForensicsError
from forensics.github.deliveries import frames_of
from forensics.intake import Intake
from forensics.render.terminal import warn
from forensics.threads import in_background

Row = dict[str, Any]

_RETRY_SECONDS = 2


class Inbox:
    def __init__(self, intake: Intake) -> None:
        self.failure: str | None = None  # why the last write failed
        self._intake = intake
        self._waiting: list[tuple[Row, asyncio.Future[bool]]] = []
        self._arrived = asyncio.Event()

    @property
    def spooled_rows(self) -> int:
        return self._intake.spooled_rows

    async def keep(self, row: Row) -> bool:
        """Returns once the row is safe on disk, or with False once it is known not to be."""
        if self.failure:
            return False
        kept: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((row, kept))
        self._arrived.set()
        return await asyncio.shield(kept)

    async def keep_writing(self) -> None:
        while True:
            if self.failure and not self._waiting:
                await asyncio.sleep(_RETRY_SECONDS)  # the intake still holds the rows that it could not write
            else:
                await self._arrived.wait()
            self._arrived.clear()
            batch, self._waiting = self._waiting, []
            await self._write([row for row, _ in batch])
            for _, kept in batch:
                kept.set_result(self.failure is None)

    async def _write(self, rows: list[Row]) -> None:
        def write() -> None:
            for table, frame in frames_of(rows).items():
                self._intake.add(table, frame)
            self._intake.flush()

        try:
            await in_background(write)
        except ForensicsError as error:
            if not self.failure:
                warn(f"forensics: {error}. Deliveries are refused meanwhile")
            self.failure = str(error)
        else:
            if self.failure:
                warn("forensics: the store takes deliveries again")
            self.failure = None
