"""Waking for each line costs far more than reading it, so the kernel is asked to hold lines for a moment."""

import asyncio
import socket
from contextlib import suppress

import aiohttp

_SECONDS = 0.3
_BYTES = 64 << 10


async def let_lines_gather(response: aiohttp.ClientResponse, last_read: int) -> None:
    transport = response.connection and response.connection.transport
    if not transport or last_read >= _BYTES:
        return
    held = transport.get_extra_info("socket")
    _wake_at(held, _BYTES)
    try:
        await asyncio.sleep(_SECONDS)
    finally:
        _wake_at(held, 1)


def _wake_at(held: socket.socket, size: int) -> None:
    with suppress(OSError, AttributeError):  # closed meanwhile, or a system without the option
        held.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, size)
