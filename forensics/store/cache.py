"""Keeps what was worked out from a store, so that it need not be worked out again. Any of it may go at any time.

An entry is a folder of files, named after a hash of all that it was made from. It appears by one rename and never
changes, so whoever finds one can trust it, whichever process wrote it.
"""

import hashlib
import json
import os
import re
import shutil
import stat
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from forensics.store.bucket_cache import ENTRY_NAME, BucketCache
from forensics.store.layout import CACHE_FOLDER
from forensics.store.location import Store

_SUMMARY = "summary.json"
# Finished or not. The folder may hold other things, which are never touched.
_OURS = re.compile(rf"{ENTRY_NAME}|\.[0-9a-f]{{16}}")
_ORPHANED_SECONDS = 24 * 3600  # an entry that nothing needs may belong to work in progress for this long
_UNUSED_SECONDS = 7 * 24 * 3600
_KEPT_OF_A_FAMILY = 2  # the one before the newest may still have readers

Summary = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """Its summary may have `needs`, the names of other entries, and `oldest`, the time of the oldest row behind it."""

    folder: Path
    summary: Summary

    @property
    def name(self) -> str:
        return self.folder.name

    @classmethod
    def at(cls, folder: Path, *, thorough: bool = False, only: str | None = None) -> "Entry | None":
        """None unless it is there and whole, or `only` that file is. One that was written to since is read to see."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            summary = json.loads((folder / _SUMMARY).read_bytes())
            finished = (folder / _SUMMARY).stat().st_mtime_ns
            for name in [only] if only else summary["files"]:
                size, checksum = summary["files"][name]
                facts = (folder / name).stat()
                is_doubted = thorough or facts.st_mtime_ns > finished
                if facts.st_size != size or (is_doubted and _checksum(folder / name) != checksum):
                    return None
            return cls(folder, summary)
        return None


class Cache:
    """Reads the store's own cache and this user's, and writes to the first that takes it."""

    def __init__(self, store: Store, *last_resort: Path) -> None:
        self.folders = [*_folders_of(store), *last_resort]
        self._homes = [folder for folder in self.folders if not _is_write_protected(folder.parent)]
        self._removed: list[str] = []
        self._bucket = BucketCache(store) if store.remote else None
        self._is_suspect = False

    def find(self, name: str, *, thorough: bool = False) -> Entry | None:
        found = (Entry.at(folder / name, thorough=thorough or self._is_suspect) for folder in self.folders)
        if entry := next(filter(None, found), None):
            is_usable = not self._is_suspect or all(map(self.find, entry.summary.get("needs", ())))
            return entry if is_usable else None
        if self._bucket and name in self._bucket.names():
            bucket = self._bucket
            with suppress(OSError):  # it is then worked out here
                return self._publish(name, lambda folder: bucket.download(name, folder))
        return None

    def newest(self, prefix: str) -> Entry | None:
        names = [path.name for path in _newest_first(self.folders, prefix)]
        names += [name for name in (self._bucket.names() if self._bucket else ()) if name.startswith(prefix)]
        return next(filter(None, map(self.find, names)), None)

    def folder_of(self, name: str) -> Path:
        """Where an entry is that another needs. One that has gone is noticed when it is read."""
        return next((folder for folder in self.folders if (folder / name).is_dir()), self.folders[0]) / name

    def file_of(self, name: str, file: str, *, thorough: bool) -> Path:
        """A file of such an entry. An OSError says that it is gone or damaged."""
        found = (Entry.at(folder / name, thorough=thorough or self._is_suspect, only=file) for folder in self.folders)
        if entry := next(filter(None, found), None):
            return entry.folder / file
        raise FileNotFoundError(f"the cache entry {name} is gone or damaged")

    def recall(self, name: str) -> dict[str, Any]:
        """What `remember` was last given, here or for another user, or nothing."""
        recalled: dict[str, Any] = {}
        for folder in self.folders:
            with suppress(OSError, ValueError):
                content, _, stated = (folder / name).read_bytes().rpartition(b"\n")
                recalled |= json.loads(content) if int(stated) == zlib.crc32(content) else {}
        return recalled

    def remember(self, name: str, facts: dict[str, Any]) -> None:
        """Unlike an entry, this replaces what had the name. It is dropped if there is no room."""
        content = json.dumps(facts).encode()
        with suppress(OSError), self._unfinished_folder() as folder:
            (folder / name).write_bytes(b"%s\n%d" % (content, zlib.crc32(content)))
            (folder / name).replace(folder.with_name(name))

    def get(self, name: str, write: Callable[[Path], Summary]) -> Entry:
        """The entry, written first if there is none: `write` fills a folder, and returns the summary."""

        def fill(folder: Path) -> None:
            summary = write(folder)
            files = {path.name: (path.stat().st_size, _checksum(path)) for path in folder.iterdir()}
            (folder / _SUMMARY).write_text(json.dumps(summary | {"files": files}), encoding="utf-8")

        return self.find(name) or self._publish(name, fill)

    def suspect(self, *, is_full: bool) -> None:
        """A read or a write has failed. From now on every entry is checked in full."""
        self._is_suspect = True
        self._homes = self._homes[1:] if is_full and len(self._homes) > 1 else self._homes

    def keep_only(self, root: Entry, family: str) -> None:
        """Removes what `root` has replaced among the entries whose names start with `family`, and what nobody uses."""
        everything = _newest_first([root.folder.parent], "")
        roots = {path: entry for path in everything if (entry := _root_at(path, root))}
        replaced = [path for path in roots if path.name.startswith(family)][_KEPT_OF_A_FAMILY:]
        dropped = {*replaced, *(path for path in roots if _age(path) > _UNUSED_SECONDS)} - {root.folder}
        released = _needs(roots[path] for path in dropped)
        needed = _needs(entry for path, entry in roots.items() if path not in dropped)
        for path in everything:
            is_spare = path not in roots and path.name not in needed
            if path in dropped or (is_spare and (path.name in released or _age(path) > _ORPHANED_SECONDS)):
                _remove(path)
                self._removed.append(path.name)

    def share(self, names: Iterable[str], index: str) -> None:
        """Puts these entries in the store's bucket, and takes out those that were just replaced.

        `index` changes with every row, so it goes only along with others, and replaces the rest of its kind.
        """
        if not (bucket := self._bucket):
            return
        shared = set(bucket.names())
        old_indexes = {name for name in shared if _kind(name) == _kind(index)}
        missing = [name for name in names if name not in shared]
        if index not in shared and (missing or not old_indexes):
            missing.append(index)
        for entry in filter(None, map(self.find, missing)):
            bucket.upload(entry.folder, entry.summary["oldest"])
        replaced = {name for name in self._removed if _kind(name) != _kind(index)}
        for name in replaced | (old_indexes if index in missing else set()):
            bucket.remove(name)

    def _publish(self, name: str, fill: Callable[[Path], None]) -> Entry:
        with self._unfinished_folder() as unfinished:
            final = unfinished.with_name(name)
            fill(unfinished)
            if not (entry := Entry.at(unfinished, thorough=True)):
                raise FileNotFoundError(f"the cache entry {name} was removed or damaged while it was written")
            os.utime(unfinished / _SUMMARY)  # a zip may have had it first
            if not Entry.at(final, thorough=True):  # else another process was quicker, with the same result
                _remove(final)
                with suppress(OSError):
                    unfinished.rename(final)
            return Entry(final, entry.summary)

    @contextmanager
    def _unfinished_folder(self) -> Iterator[Path]:
        folder = self._new_folder()
        try:
            yield folder
        finally:
            _remove(folder)

    def _new_folder(self) -> Path:
        while self._homes:
            folder = self._homes[0] / f".{os.urandom(8).hex()}"
            try:
                # What this user keeps of a store is for them alone. The store's own cache is as open as the store.
                folder.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder.mkdir(parents=True)
                return folder
            except OSError:
                if len(self._homes) == 1:
                    raise
                self._homes.pop(0)
        raise PermissionError("there is no place for a cache")


@contextmanager
def open_cache(store: Store) -> Iterator[Cache]:
    with tempfile.TemporaryDirectory(prefix="forensics-") as last_resort:
        yield Cache(store, Path(last_resort))


def key_of(*inputs: object) -> str:
    return hashlib.blake2b(repr(inputs).encode(errors="replace"), digest_size=16).hexdigest()


def mark_used(entry: Entry) -> None:
    with suppress(OSError):
        os.utime(entry.folder)


def forget_before(store: Store, cutoff: datetime) -> None:
    """Removes every entry that may repeat a row from before the cutoff."""
    seconds = cutoff.replace(tzinfo=UTC).timestamp()
    for path in _newest_first(_folders_of(store), ""):
        entry = Entry.at(path)
        if not entry or (entry.summary.get("oldest") or 0) < seconds:
            _remove(path)
    if store.remote:
        BucketCache(store).forget_before(seconds)


def make_room(store: Store) -> None:
    """Removes every entry on this machine."""
    for path in _newest_first(_folders_of(store), ""):
        _remove(path)


def _folders_of(store: Store) -> list[Path]:
    base = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (raises with no home)
    own = base / "forensics" / key_of(store.remote, store.root)
    folders = [own] if store.remote or not os.path.isdir(store.root) else [Path(store.root, CACHE_FOLDER), own]  # noqa: PTH112
    return [folder for folder in folders if folder.is_absolute()]


def _root_at(path: Path, like: Entry) -> Entry | None:
    return Entry.at(path) if _kind(path.name) == _kind(like.name) else None


def _kind(name: str) -> str:
    return name.partition("-")[0]


def _is_write_protected(folder: Path) -> bool:
    """Root could write there all the same."""
    with suppress(OSError):
        return not folder.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    return False


def _needs(entries: Iterable[Entry]) -> set[str]:
    return {name for entry in entries for name in entry.summary["needs"]}


def _newest_first(folders: Iterable[Path], prefix: str) -> list[Path]:
    paths: list[Path] = []
    for folder in folders:
        with suppress(OSError):
            paths += (path for path in folder.iterdir() if path.name.startswith(prefix) and _OURS.fullmatch(path.name))
    return sorted(paths, key=_age)


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except OSError:
        return 0


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
