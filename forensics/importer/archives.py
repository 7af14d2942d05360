"""Compression and archives, told by their first bytes and read as streams. Nothing is ever unpacked to disk by name."""

import bz2
import gzip
import io
import lzma
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

import pyarrow as pa

from forensics.importer.sources import Source, is_clutter, printable
from forensics.importer.stored import without_report_pages
from forensics.parsers.base.limits import MIB, Refusal

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 64 * 1024 * MIB
MAX_RATIO = 500
RATIO_APPLIES_FROM = 64 * MIB
MAX_DEPTH = 6

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, pa.ArrowException)

_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[Any], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): lambda stream: pa.CompressedInputStream(stream, "zstd"),
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
}
_STEP = 16384  # bytes: a read that meets damage is lost whole
_WAY_OUT = "unpack it yourself and import the files that matter"


class ArchiveRefusal(Refusal):
    """Ends the whole file that the user gave, not just one of its members."""


@dataclass
class Budget:
    """What one given file has cost so far, with everything nested in it."""

    packed: int
    on_read: Callable[[int], None]
    unpacked: int = 0
    entries: int = 0
    read: int = 0
    damage: list[str] = field(default_factory=list)

    def spend_packed(self, size: int) -> None:
        self.read += size
        self.on_read(size)

    def spend_unpacked(self, size: int) -> None:
        self.unpacked += size
        self.check(self.unpacked, self.entries)

    def check(self, unpacked: int, entries: int) -> None:
        if entries > MAX_ENTRIES:
            raise ArchiveRefusal(f"it has over {MAX_ENTRIES:,} entries; {_WAY_OUT}")
        if unpacked > MAX_UNPACKED_BYTES:
            raise ArchiveRefusal(f"it unpacks to over {MAX_UNPACKED_BYTES // 1024 // MIB} GiB; {_WAY_OUT}")
        if unpacked > max(RATIO_APPLIES_FROM, MAX_RATIO * max(self.packed, self.read)):
            raise ArchiveRefusal(f"it unpacks to over {MAX_RATIO} times its size, as no log does; {_WAY_OUT}")


class _Metered(io.RawIOBase):
    """Counts what is read, and turns damage into an early end, so that the lines before it are kept."""

    def __init__(self, stream: IO[bytes], spend: Callable[[int], None], damage: list[str]) -> None:
        self._read = getattr(stream, "read1", stream.read) if not isinstance(stream, pa.NativeFile) else stream.read
        self._spend, self._damage, self._ended = spend, damage, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        # Filling the buffer lets `peek` see a whole signature, however a pipe splits its bytes.
        while filled < len(buffer) and not self._ended:
            try:
                data = self._read(min(len(buffer) - filled, _STEP))
            except DAMAGE as error:
                self._damage.append(str(error))
                data = b""
            buffer[filled : filled + len(data)] = data
            filled += len(data)
            self._ended = not data
            self._spend(len(data))
        return filled


def metered(stream: IO[bytes], spend: Callable[[int], None], budget: Budget) -> io.BufferedReader:
    return io.BufferedReader(_Metered(stream, spend, budget.damage))


def decompressed(stream: io.BufferedReader, budget: Budget) -> io.BufferedReader:
    for _ in range(MAX_DEPTH):
        head = stream.peek(16)
        opener = next((opener for marks, opener in _DECOMPRESSORS.items() if head.startswith(marks)), None)
        if opener is None:
            return stream
        stream = metered(opener(stream), budget.spend_unpacked, budget)
    raise too_nested()


def too_nested() -> Refusal:
    return ArchiveRefusal(f"it nests archives over {MAX_DEPTH} deep; {_WAY_OUT}")


def members_of(archive: Source, stream: io.BufferedReader, budget: Budget) -> Iterator[tuple[Source, bool]] | None:
    """Each regular file, and whether reading it unpacks more bytes. None if this is no archive."""
    head = stream.peek(512)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return ((member, True) for member in _zip_members(archive, stream, budget))
    if head[257:263] in (b"ustar\x00", b"ustar "):
        return ((member, False) for member in _tar_members(archive, stream, budget))
    return None


def _member(archive: Source, name: str, size: int, opener: Callable[[], Any]) -> Source:
    name = printable(name).removeprefix("./")
    return Source(f"{archive.name}!{name}", f"{archive.path}!{name}", size, opener)


def _is_wanted(name: str) -> bool:
    return not any(map(is_clutter, PurePosixPath(name).parts))


def _zip_members(archive: Source, stream: IO[bytes], budget: Budget) -> Iterator[Source]:
    with tempfile.SpooledTemporaryFile(64 * MIB) as seekable:
        shutil.copyfileobj(stream, seekable)
        with zipfile.ZipFile(seekable) as zipped:
            entries = zipped.infolist()
            budget.entries += len(entries)
            budget.check(budget.unpacked + sum(entry.file_size for entry in entries), budget.entries)
            wanted = set(without_report_pages([entry.filename for entry in entries]))
            for entry in entries:
                regular = not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16)
                if regular and entry.filename in wanted and _is_wanted(entry.filename):
                    yield _member(archive, entry.filename, entry.file_size, partial(_open_zipped, zipped, entry))


def _open_zipped(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return zipped.open(entry)
    except (RuntimeError, ValueError):
        raise Refusal(f"it is encrypted, or packed by a method that Python lacks; {_WAY_OUT}") from None


def _tar_members(archive: Source, stream: IO[bytes], budget: Budget) -> Iterator[Source]:
    with tarfile.open(fileobj=stream, mode="r|") as tarred:
        for entry in tarred:
            budget.entries += 1
            # A sparse file's holes cost no bytes in the archive.
            budget.spend_unpacked(entry.size if entry.issparse() else 0)
            if entry.isfile() and _is_wanted(entry.name) and (content := tarred.extractfile(entry)):
                yield _member(archive, entry.name, entry.size, partial(closing, content))
