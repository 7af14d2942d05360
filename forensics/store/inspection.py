"""Checks a store's files before they are read. A file never changes, so what was found is kept in the cache."""

import logging
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property, partial
from itertools import accumulate

from forensics.progress import working
from forensics.store.cache import Cache, key_of
from forensics.store.damage import UNREADABLE, Undecided, fault_at, fault_in
from forensics.store.layout import FileName
from forensics.store.location import Store, StoredFile
from forensics.store.schema import FORMAT_VERSION, TABLES, Table

# A file in a bucket must be fetched to be checked, and one with no checksum must be decoded. Unless it is asked to be
# thorough, an inspector does that for the smallest files, up to this much.
_COSTLY_BYTES = 4 << 20
_PARALLEL_REQUESTS = 8
_MEMO = f"checked-{FORMAT_VERSION}.json"
_SOUND, _UNDECIDED = "", "?"

_log = logging.getLogger(__name__)

Fetch = Callable[[StoredFile], bytes]


@dataclass(frozen=True)
class Damage:
    file: StoredFile
    fault: str

    @property
    def may_pass(self) -> bool:
        return self.fault == UNREADABLE

    def __str__(self) -> str:
        return f"{self.file.name} is damaged ({self.fault})"


class Inspector:
    def __init__(self, store: Store, cache: Cache) -> None:
        self._store, self._cache = store, cache
        self._costly_bytes_left = _COSTLY_BYTES
        self._listed: dict[Table, list[FileName]] = {}

    def files(
        self, table: Table, since: date | None = None, until: date | None = None
    ) -> tuple[list[StoredFile], list[Damage]]:
        """The live files apart from those known to be damaged, and those. A damaged file covers no other."""
        files = self._store.files(table, since, until)
        if not (since or until):
            self._listed[table] = [file.name for file in files]
        damaged: list[Damage] = []
        while found := self._known(files):
            damaged += found
            files = self._store.files(table, since, until, without={one.file.name for one in damaged})
        return files, damaged

    def checked_files(
        self, table: Table, since: date | None = None, *, thorough: bool = False
    ) -> tuple[list[StoredFile], list[Damage]]:
        files, damaged = self.files(table, since)
        while self.check(files, thorough=thorough):
            files, damaged = self.files(table, since)
        return files, damaged

    def check_damaged_anew(self) -> None:
        """Before anything is advised or deleted for it: the fault may have been in the reading, and not in the file."""
        self.check([one.file for table in TABLES for one in self.files(table)[1]], thorough=True, anew=True)

    def check(
        self, files: Iterable[StoredFile], *, thorough: bool = False, anew: bool = False, fetch: Fetch | None = None
    ) -> list[Damage]:
        """Looks at the files that were not looked at before, or at all of them `anew`."""
        settled = () if anew else (_SOUND,) if thorough else (_SOUND, _UNDECIDED)
        stamped = sorted(((file, _stamp(file)) for file in files), key=lambda pair: pair[0].size)
        due = [(file, stamp) for file, stamp in stamped if self._finding(file, stamp) not in settled]
        if not due:
            return []
        affordable = [thorough or size <= self._costly_bytes_left for size in accumulate(one.size for one, _ in due)]
        self._costly_bytes_left -= sum(file.size for (file, _), is_so in zip(due, affordable, strict=True) if is_so)
        look = partial(self._look, fetch or self._fetch)
        with (
            working("Checking the store's files", total=len(due)) as work,
            self._store.explaining("read"),
            ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool,
        ):
            findings = (pool.map if self._store.remote else map)(look, (file for file, _ in due), affordable)
            for (file, stamp), finding in zip(due, findings, strict=True):
                self._findings[str(file.name)] = [stamp, finding]
                work.advance()
        self._remember()
        return self._known(file for file, _ in due)

    @cached_property
    def _findings(self) -> dict[str, list[str]]:
        """By a file's name: its stamp, and its fault if it has one."""
        return self._cache.recall(_MEMO)

    def _finding(self, file: StoredFile, stamp: str) -> str | None:
        found = self._findings.get(str(file.name))
        return found[1] if found and found[0] == stamp else None

    def _known(self, files: Iterable[StoredFile]) -> list[Damage]:
        faulty = {name: found for name, found in self._findings.items() if found[1] not in (_SOUND, _UNDECIDED)}
        suspects = ((file, faulty.get(str(file.name))) for file in files) if faulty else ()
        return [Damage(file, found[1]) for file, found in suspects if found and found[0] == _stamp(file)]

    def _look(self, fetch: Fetch, file: StoredFile, is_affordable: bool) -> str:
        try:
            if not file.remote:
                return fault_at(file.path, may_decode=is_affordable) or _SOUND
            return (fault_in(fetch(file), file.path) or _SOUND) if is_affordable else _UNDECIDED
        except (Undecided, FileNotFoundError):  # if it was sealed away, the query notices, and lists again
            return _UNDECIDED

    def _fetch(self, file: StoredFile) -> bytes:
        with self._store.filesystem.open_input_file(file.path) as source:
            return bytes(source.read())

    def _remember(self) -> None:
        """Without what may pass, and without the files that are gone, once that is known of every table."""
        kept = {name: found for name, found in self._findings.items() if found[1] != UNREADABLE}
        if len(self._listed) == len(TABLES):
            live = {str(name) for names in self._listed.values() for name in names}
            kept = {name: found for name, found in kept.items() if name in live}
        self._cache.remember(_MEMO, kept)


def damage_in(store: Store, *, thorough: bool = False) -> list[Damage]:
    inspector = Inspector(store, Cache(store))
    inspector.check_damaged_anew()
    return [one for table in TABLES for one in inspector.checked_files(table, thorough=thorough)[1]]


def sound_files(store: Store, table: Table, since: date) -> list[StoredFile]:
    """For a writer that reads the store without SQL. It warns of each file that it leaves out."""
    sound, damaged = Inspector(store, Cache(store)).checked_files(table, since)
    for one in damaged:
        _warn_once(str(one))
    return sound


@cache
def _warn_once(damage: str) -> None:
    _log.warning("forensics: %s. Its rows are left out; `forensics status` says what to do", damage)


def _stamp(file: StoredFile) -> str:
    """Changes with the file, even if whatever changed it has set its time back."""
    try:
        changed = 0 if file.remote else os.stat(file.path).st_ctime_ns  # noqa: PTH116 (a Path each would double the time)
    except OSError:
        changed = 0
    return key_of(file.size, file.modified, changed)[:12]
