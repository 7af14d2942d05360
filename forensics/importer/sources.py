"""The files behind the paths that the user gave."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from forensics.errors import ForensicsError
from forensics.importer.stored import without_report_pages
from forensics.parsers.base.layout import is_node_link
from forensics.parsers.base.limits import Refusal

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Source:
    name: str  # as evidence cites it
    path: str  # in full, for the folder layouts that name a pod
    size: int
    open: Opener


class _StandardInput(io.RawIOBase):
    """Ctrl-C is how `kubectl logs -f | forensics import -` ends, so it keeps what was read."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = os.read(sys.stdin.fileno(), len(buffer))
        except KeyboardInterrupt:
            return 0
        buffer[: len(data)] = data
        return len(data)


def find_sources(paths: list[str]) -> list[Source]:
    return _told_apart([source for path in paths for source in _sources_at(path)])


def _told_apart(sources: list[Source]) -> list[Source]:
    """Where two files would share a name, as a/values.yaml and b/values.yaml, all are named from a common folder."""
    files = {one.path: one.name for one in sources if one.path}
    if len(set(files.values())) == len(files):
        return sources
    root = os.path.commonpath(list(files))
    return [replace(one, name=printable(os.path.relpath(one.path, root))) if one.path else one for one in sources]


def is_clutter(name: str) -> bool:
    """What git, a store and macOS keep beside a user's files."""
    return name in (".git", ".forensics", "__MACOSX", ".DS_Store") or name.startswith("._")


def printable(name: str) -> str:
    """A file's name is bytes, and need not be UTF-8."""
    return name.encode(errors="replace").decode()


def refused(reason: str) -> Opener:
    def refuse() -> AbstractContextManager[IO[bytes]]:
        raise Refusal(reason)

    return refuse


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _sources_at(given: str) -> Iterator[Source]:
    if given == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise ForensicsError(
                "- reads standard input, and nothing is piped in; try kubectl logs POD | forensics import -"
            )
        yield Source("stdin", "", 0, lambda: io.BufferedReader(_StandardInput()))
        return
    path = Path(given).expanduser() if given.startswith("~/") else Path(given)
    try:
        size = os.stat(given and path).st_size  # noqa: PTH116 (Path("") is the working folder)
    except OSError as error:
        raise ForensicsError(
            f"cannot read {given!r}: {error.strerror}; give a file, a folder, an archive or -"
        ) from None
    if path.is_dir():
        found = {source.name: source for source in _walk(path.resolve(), path.resolve())}
        yield from (found[name] for name in without_report_pages(list(found)))
    else:
        yield Source(printable(path.name), os.path.abspath(path), size, partial(_open, path))  # noqa: PTH100


def _is_kubelets_link(path: Path) -> bool:
    return is_node_link(path.name) and path.is_file() and path.resolve().suffix == ".log"


def _walk(folder: Path, root: Path) -> Iterator[Source]:
    def source(path: Path, size: int, opener: Opener) -> Source:
        return Source(printable(path.relative_to(root).as_posix()), str(path), size, opener)

    try:
        paths = sorted(path for path in folder.iterdir() if not is_clutter(path.name))
    except OSError as error:
        yield source(folder, 0, refused(f"{error.strerror}; check the folder's permissions"))
        return
    for path in paths:
        if path.is_symlink() and not _is_kubelets_link(path):
            if not Path(os.path.realpath(path)).is_relative_to(root):
                yield source(path, 0, refused("it is a link that leaves the folder; to import its target, name it"))
        elif path.is_dir():
            yield from _walk(path, root)
        elif path.is_file():
            yield source(path, path.stat().st_size, partial(_open, path))
