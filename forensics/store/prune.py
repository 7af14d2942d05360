"""Retention: removes the files whose rows are all older than a cutoff."""

import logging
import os
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from forensics.errors import ForensicsError
from forensics.store import parquet
from forensics.store.cache import Cache, forget_before, make_room
from forensics.store.folder import DiskFull
from forensics.store.inspection import Damage, Inspector
from forensics.store.layout import UNFINISHED_SUFFIX, FileName, uncovered
from forensics.store.live_objects import NONE_KEPT, OnlyCopies, only_copies
from forensics.store.location import Store, StoredFile
from forensics.store.schema import DAY_COLUMN, TABLES, Table
from forensics.store.writer import Writer
from forensics.times import now

_log = logging.getLogger(__name__)

_FAR_AHEAD = timedelta(days=1)
_ABANDONED = timedelta(hours=1)

_ByTable = dict[Table, list[StoredFile]]


@dataclass(frozen=True)
class Pruned:
    cutoff: datetime
    files: int
    size: int
    kept_objects: int  # older than the cutoff, but the only copy of a live object


def prune(store: Store, older_than: timedelta) -> Pruned:
    """Safe beside readers and writers, and to interrupt: what must stay is written anew before anything goes."""
    store.check_format()
    with store.explaining("prune"):
        return _Pruning(store, _present(store), older_than).run()


class _Pruning:
    def __init__(self, store: Store, present: datetime, older_than: timedelta) -> None:
        self._store, self._present, self._cutoff = store, present, present - older_than
        self._inspector = Inspector(store, Cache(store))
        self._damaged: dict[FileName, Damage] = {}
        self._sizes: list[int] = []  # of the files that were removed

    def run(self) -> Pruned:
        store, cutoff = self._store, self._cutoff
        self._inspector.check_damaged_anew()
        expired = {table: self._expired(table) for table in TABLES}
        kept = self._only_copies(expired["objects"])
        if any(name.table == "objects" for name in self._unread):
            # Were an object's deletion removed, a revision in that file would come back to life.
            expired["objects"], kept = [], NONE_KEPT
        if kept.are_all:  # an earlier run kept them
            expired["objects"] = [file for file in expired["objects"] if file.name in self._damaged]
        if any(expired.values()):
            forget_before(store, cutoff)  # first, since a second try would find nothing to prune and leave the cache
            try:
                expired["coverage"] += self._carry_over(kept, expired["coverage"])
            except DiskFull:
                expired = self._carry_over_on_full_disk(kept, expired)
        self._remove_all(expired)
        if self._sizes:  # again, since a reader may have filled it meanwhile
            forget_before(store, cutoff)
        for damage in self._damaged.values():
            _log.warning("forensics: %s. %s; `forensics status` says more", damage, _fate_of(damage))
        return Pruned(cutoff, len(self._sizes), sum(self._sizes), len(kept.rows))

    @property
    def _unread(self) -> set[FileName]:
        return {name for name, one in self._damaged.items() if one.may_pass}

    def _checked(self, table: Table) -> list[StoredFile]:
        sound, damaged = self._inspector.checked_files(table)
        for file in sound:  # a second look may have cleared it
            self._damaged.pop(file.name, None)
        self._note(damaged)
        return sound

    def _note(self, damaged: list[Damage]) -> None:
        self._damaged |= {one.file.name: one for one in damaged}

    def _expired(self, table: Table) -> list[StoredFile]:
        sound = self._checked(table)
        damaged = [one.file for name, one in self._damaged.items() if name.table == table]
        return [file for file in (*sound, *damaged) if self._is_expired(table, file)]

    def _is_expired(self, table: Table, file: StoredFile) -> bool:
        if file.day is None or file.day > (self._present + _FAR_AHEAD).date():
            return file.modified / 1e9 < self._cutoff.replace(tzinfo=UTC).timestamp()
        if file.day != self._cutoff.date():
            return file.day < self._cutoff.date()
        return max(self._bounds(file, DAY_COLUMN[table]), default=self._cutoff) < self._cutoff

    def _bounds(self, file: StoredFile, column: str) -> list[datetime]:
        if file.name not in self._damaged:
            try:
                return parquet.bounds(self._store.footer(file), column)
            except FileNotFoundError:
                return []
            except (OSError, ValueError):
                if not (damaged := self._inspector.check([file], thorough=True, anew=True)):
                    raise
                self._note(damaged)
        return []

    def _only_copies(self, expired: list[StoredFile]) -> OnlyCopies:
        def find(sound: list[StoredFile]) -> OnlyCopies:
            old = [file for file in expired if file.name not in self._damaged]
            return only_copies(self._store, old, sound, self._present)

        with suppress(ForensicsError):  # a file was sealed away, or has damage that takes a closer look
            return find(self._checked("objects"))
        self._inspector.check(self._store.files("objects"), thorough=True, anew=True)
        return find(self._checked("objects"))

    def _carry_over(self, kept: OnlyCopies, expired_coverage: list[StoredFile]) -> list[StoredFile]:
        """Rewrites the live objects, and the intervals that begin before the cutoff. Returns the latter's files."""
        straddling = [
            file
            for file in self._checked("coverage")
            if file not in expired_coverage and min(self._bounds(file, "since"), default=self._cutoff) < self._cutoff
        ]
        self._note(self._inspector.check(straddling, thorough=True))
        straddling = [file for file in straddling if file.name not in self._damaged]
        if kept.are_all and not straddling:
            return []
        writer = Writer(self._store)
        try:
            if not kept.are_all:
                writer.add("objects", kept.rows)
            for file in straddling:
                with self._store.filesystem.open_input_file(file.path) as source:
                    writer.add("coverage", _clipped(pq.ParquetFile(source).read(), self._cutoff))
        finally:
            writer.close()
        return straddling

    def _carry_over_on_full_disk(self, kept: OnlyCopies, expired: _ByTable) -> _ByTable:
        """First removes all that holds nothing to keep. Returns what is left to remove."""
        holding = [file for file in expired["objects"] if file.name in kept.files]
        self._remove_all(expired | {"objects": [file for file in expired["objects"] if file not in holding]})
        with suppress(DiskFull):
            return {"objects": holding, "coverage": self._carry_over(kept, [])}
        make_room(self._store)
        try:
            return {"objects": holding, "coverage": self._carry_over(kept, [])}
        except DiskFull as error:
            raise ForensicsError(
                f"removed {len(self._sizes):,} old files and the cache, but the disk is still too full to write anew "
                "the rows that must stay; free a little space, or prune with a shorter --older-than"
            ) from error

    def _remove_all(self, files: _ByTable) -> None:
        unread = self._unread
        # Coverage goes first, so that it never vouches for rows that are gone.
        for table in sorted(files, key=lambda table: table != "coverage"):
            doomed = [file for file in files[table] if file.name not in unread]
            self._sizes += _remove(self._store, table, doomed, self._damaged.keys())
            for damage in filter(None, (self._damaged.pop(file.name, None) for file in doomed)):
                _log.warning("forensics: %s. It was old enough, and is removed", damage)


def _fate_of(damage: Damage) -> str:
    if not damage.may_pass:
        return "It stays until it is old enough"
    company = ", with all other objects," * (damage.file.name.table == "objects")
    return f"That may pass, so it stays{company} until it can be read or you move it away"


def _present(store: Store) -> datetime:
    """Now, unless the clock that dates the store's files is behind ours. One that is ahead would expire everything."""
    with suppress(OSError):
        if not store.remote:  # a bucket refuses a client whose clock is wrong
            os.utime(store.root)
            by_disk = datetime.fromtimestamp(Path(store.root).stat().st_mtime, UTC).replace(tzinfo=None)
            return min(now(), by_disk)
    return now()


def _clipped(coverage: pa.Table, cutoff: datetime) -> pa.Table:
    coverage = coverage.filter(pc.fill_null(pc.greater_equal(coverage["until"], cutoff), True))
    since = pc.max_element_wise(coverage["since"], pa.scalar(cutoff, coverage["since"].type), skip_nulls=False)
    return coverage.set_column(coverage.column_names.index("since"), "since", since)


def _remove(store: Store, table: Table, files: list[StoredFile], damaged: Set[FileName]) -> list[int]:
    """Deletes the files and what crashed writers left behind, and returns their sizes."""
    listing = store.listing(table)
    named = {name: info for info in listing if (name := FileName.parse(info.path))}
    covered = named.keys() - damaged - set(uncovered(named.keys() - damaged))
    days = {file.day for file in files}
    stale = datetime.now(UTC) - _ABANDONED
    # Covered files go before those that cover them, or they would come back to life.
    doomed = [named[name] for name in covered if name.day in days or named[name].mtime < stale]
    doomed += [info for info in listing if _is_unfinished(info.base_name) and info.mtime < stale]
    doomed += [named[file.name] for file in files if file.name in named and file.name not in covered]
    for info in doomed:
        with suppress(FileNotFoundError):
            store.filesystem.delete_file(info.path)
    if not store.remote:
        for folder in {Path(file.path).parent for file in files if file.day and file.day < now().date()}:
            with suppress(OSError):
                folder.rmdir()
    return [info.size for info in doomed]


def _is_unfinished(name: str) -> bool:
    return name.startswith(".") and ".parquet." in name and name.endswith(UNFINISHED_SUFFIX)
