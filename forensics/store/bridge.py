"""Lets DuckDB read a bucket through pyarrow, with no extension. Files never change, so what was read is kept."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from duckdb import DuckDBPyConnection
from fsspec import AbstractFileSystem
from pyarrow import fs

from forensics.store.s3 import DUCKDB_PROTOCOL

_TAIL_BYTES = 64 << 10  # a footer, or the whole of a small file
_BLOCK_BYTES = 512 << 10
_BLOCKS_KEPT = 192
_PARALLEL_REQUESTS = 32


class Bridge(AbstractFileSystem):  # type: ignore[misc]
    protocol = DUCKDB_PROTOCOL
    cachable = False

    def __init__(self, filesystem: fs.FileSystem) -> None:
        super().__init__()
        self._filesystem = filesystem
        self._offered: set[str] = set()
        self._handle = cache(self._open_offered)
        self._tail = cache(self._fetch_tail)
        self._cached_block = lru_cache(_BLOCKS_KEPT)(self._fetch_block)
        self._locks: dict[tuple[str, int], threading.Lock] = {}

    def offer(self, paths: Sequence[str]) -> None:
        """SQL can read these files and no others. DuckDB would ask for their footers a few at a time."""
        self._offered.update(paths)

        def fetch(path: str) -> None:
            with suppress(OSError):  # the query meets it again, and reports it
                self._tail(path)

        with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
            list(pool.map(fetch, paths))  # Ctrl-C then cancels those that wait

    def read(self, path: str, start: int, length: int) -> bytes:
        tail = self._tail(path)
        tail_start = self._handle(path).size() - len(tail)
        end = start + length
        blocks = range(start // _BLOCK_BYTES * _BLOCK_BYTES, min(end, tail_start), _BLOCK_BYTES)
        parts = [(at, self._block(path, at, min(_BLOCK_BYTES, tail_start - at))) for at in blocks if start < tail_start]
        return b"".join(part[max(0, start - at) : max(0, end - at)] for at, part in [*parts, (tail_start, tail)])

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        path = self._strip_protocol(path)
        return {"name": path, "type": "file", "size": self._handle(path).size()}

    def modified(self, path: str) -> datetime:
        return datetime.fromtimestamp(0, UTC)

    def glob(self, path: str, **_: Any) -> list[str]:
        """Paths are given exactly, whatever characters they hold."""
        return [self._strip_protocol(path)]

    def _open(self, path: str, **_: Any) -> "_Reader":
        return _Reader(self, path)

    def _open_offered(self, path: str) -> Any:
        if path not in self._offered:
            raise FileNotFoundError(f"{path} is no file of the store")
        return self._filesystem.open_input_file(path)

    def _block(self, path: str, start: int, length: int) -> bytes:
        with self._locks.setdefault((path, start), threading.Lock()):  # neighbouring row groups share a block
            return self._cached_block(path, start, length)

    def _fetch_tail(self, path: str) -> bytes:
        size = self._handle(path).size()
        return self._fetch_block(path, max(0, size - _TAIL_BYTES), min(size, _TAIL_BYTES))

    def _fetch_block(self, path: str, start: int, length: int) -> bytes:
        return bytes(self._handle(path).read_at(length, start))


_attached: WeakKeyDictionary[DuckDBPyConnection, Bridge] = WeakKeyDictionary()


def attached(connection: DuckDBPyConnection, filesystem: fs.FileSystem) -> Bridge:
    """The connection's bridge, registered on first use."""
    if connection not in _attached:
        _attached[connection] = Bridge(filesystem)
        connection.register_filesystem(_attached[connection])
    return _attached[connection]


class _Reader(threading.local):
    """DuckDB's threads share one reader, and each seeks and then reads: so each needs a position of its own."""

    def __init__(self, bridge: Bridge, path: str) -> None:
        self._bridge, self._path, self._position = bridge, path, 0

    def seek(self, position: int) -> None:
        self._position = position

    def tell(self) -> int:
        return self._position

    def read(self, length: int) -> bytes:
        content = self._bridge.read(self._path, self._position, length)
        self._position += len(content)
        return content

    def close(self) -> None:
        """Holds nothing."""
