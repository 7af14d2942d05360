"""Publishes a writer's files in a local folder, each whole or not at all."""

import errno
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from forensics.errors import ForensicsError
from forensics.store import parquet
from forensics.store.layout import FORMAT_FILE, UNFINISHED_SUFFIX, FileName
from forensics.store.schema import FORMAT_VERSION, TABLES, Table

_log = logging.getLogger(__name__)


class DiskFull(ForensicsError):
    """There is no room for a file."""


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        with writing_to(root):
            _make_folder(root)
            if not os.access(root, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            if not (root / FORMAT_FILE).exists():
                self._mark()

    def publish(self, table: Table, name: FileName, batches: Iterable[pa.Table]) -> None:
        with writing_to(self.root), _whole_file(self.path(name)) as sink:
            parquet.write(sink, table, batches)

    def path(self, name: FileName) -> Path:
        return self.root / str(name)

    def remove(self, name: FileName) -> None:
        """Deletes a file that a sealed one has replaced. One that stays does no harm: readers skip it."""
        with suppress(OSError):
            self.path(name).unlink()

    def release(self, name: FileName) -> None:
        """Hears that its writer will not read this file again."""

    def set_aside(self, name: FileName, fault: str) -> None:
        """Hears that a file is damaged, and will not be sealed."""
        _log.warning("forensics: %s is damaged (%s); `forensics status` says what to do", self.path(name), fault)

    def settle(self) -> None:
        """Waits until readers can see what was published, which in a folder they already can."""

    def close(self) -> None:
        """Lets go of whatever the folder holds."""

    def _mark(self) -> None:
        # A folder that has other things in it, such as a repository's root, must not vanish from git.
        if all(entry.name in TABLES or entry.name.startswith(f".{FORMAT_FILE}") for entry in self.root.iterdir()):
            (self.root / ".gitignore").write_text("*\n")
        with _whole_file(self.root / FORMAT_FILE) as sink:
            sink.write(b"%d\n" % FORMAT_VERSION)


@contextmanager
def writing_to(root: Path) -> Iterator[None]:
    """Turns a failed write into one line for the user."""
    try:
        yield
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        start = f"cannot write to {root}: {reason}"
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DiskFull(f"{start}; what was stored is intact; free some space, or run `forensics prune`") from error
        raise ForensicsError(f"{start}; check its permissions, or pass another --store") from error


@contextmanager
def _whole_file(path: Path) -> Iterator[BinaryIO]:
    # The leading dot also hides the file from Spark and Trino.
    unfinished = path.with_name(f".{path.name}.{os.urandom(4).hex()}{UNFINISHED_SUFFIX}")
    _make_folder(path.parent)
    try:
        with unfinished.open("wb") as sink:
            yield sink
            sink.flush()
            os.fsync(sink.fileno())
        unfinished.replace(path)
        _sync(path.parent)
    finally:
        unfinished.unlink(missing_ok=True)


def _make_folder(folder: Path) -> None:
    missing = [one for one in (folder, *folder.parents) if not one.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for made in missing:
        _sync(made.parent)


def _sync(folder: Path) -> None:
    """A new name survives a power cut only once its folder is synced, which some file systems refuse to do."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
