"""The way into a bucket: files are written and sealed on local disk, and a thread sends them on."""

import hashlib
import logging
import os
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from forensics.errors import ForensicsError
from forensics.store.damage import fault_at, fault_in
from forensics.store.folder import Folder, writing_to
from forensics.store.layout import FORMAT_FILE, FileName, uncovered
from forensics.store.location import Store
from forensics.store.s3_failures import BucketUnreachable
from forensics.store.schema import FORMAT_VERSION, Table

RETRY_SECONDS = 2.0
_SETTLE_SECONDS = 1.0
_CLOSE_SECONDS = 2.0
_SLOWEST_BYTES_A_SECOND = 50_000

_log = logging.getLogger(__name__)


class Undelivered(ForensicsError):
    """The writer closed while the bucket was down. Its rows are safe on local disk."""


def spool_root(store: Store) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")
    return state / "forensics/spool" / hashlib.sha256(f"{endpoint} {store.root}".encode()).hexdigest()[:16]


class Spool(Folder):
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsent: dict[FileName, int] = {}  # with their numbers of rows
        self._released: set[FileName] = set()
        self._obsolete: set[FileName] = set()  # in the bucket, and replaced by a sealed file
        self._failure: ForensicsError | None = None
        self._greeted = self._lagging = self._closed = False
        self._changed = threading.Condition()
        try:
            self._greet()
        except BucketUnreachable as failure:
            self._note(failure)
        root = spool_root(store) / os.urandom(6).hex()
        with writing_to(root):
            self._ownership = _lock_of(root)
            self._ownership.acquire()
            super().__init__(root)
            self._adopt_orphans()
        self._thread = threading.Thread(target=self._run, name="spool", daemon=True)
        self._thread.start()

    @property
    def unsent_rows(self) -> int:
        with self._changed:
            return sum(self._unsent.values())

    def publish(self, table: Table, name: FileName, batches: Iterable[pa.Table]) -> None:
        super().publish(table, name, batches)
        rows = _rows_in(self.path(name))
        with self._changed:
            self._unsent[name] = rows
            self._changed.notify_all()

    def remove(self, name: FileName) -> None:
        with self._changed:
            super().remove(name)
            if name in self._unsent:
                del self._unsent[name]
            else:
                self._obsolete.add(name)
            self._changed.notify_all()

    def release(self, name: FileName) -> None:
        with self._changed:
            if name in self._unsent:
                self._released.add(name)
            else:
                super().remove(name)

    def set_aside(self, name: FileName, fault: str) -> None:
        with self._changed:
            if name not in self._unsent:  # else it is named as it is sent
                self._warn_of_damage(name, fault, is_in_bucket=True)
            self.release(name)

    def settle(self) -> None:
        """A bucket that is down or lags behind is waited for once, not at every flush."""
        with self._changed:
            if not self._lagging:
                self._lagging = not self._changed.wait_for(lambda: self._failure or not self._unsent, _SETTLE_SECONDS)

    def close(self) -> None:
        with self._changed:
            self._changed.notify_all()  # cuts short the pause before a retry
            earlier_failure = self._failure
            while (self._unsent or self._obsolete) and self._failure in (None, earlier_failure):
                if not self._changed.wait(self._time_for_one_file()):
                    break
            self._closed = True
            self._changed.notify_all()
            delivered = not self._unsent
        if delivered:
            _discard(self.root, self._ownership)
            return
        self._ownership.release()
        cause = self._failure or f"the store {self._store.address} does not answer"
        raise Undelivered(f"{cause}. The rows wait in {self.root} for the next collect or import to that store")

    def _time_for_one_file(self) -> float:
        largest = max((self.path(name).stat().st_size for name in self._unsent), default=0)
        return _CLOSE_SECONDS + (0 if self._failure else largest / _SLOWEST_BYTES_A_SECOND)

    def _greet(self) -> None:
        """Refuses a newer or read-only store before any row is sent to it."""
        self._store.check_format()
        self._put(FORMAT_FILE, b"%d\n" % FORMAT_VERSION)
        self._greeted = True

    def _adopt_orphans(self) -> None:
        """Takes over what writers that have ended left unsent."""
        for orphan in [path for path in self.root.parent.iterdir() if path.is_dir() and path != self.root]:
            lock = _lock_of(orphan)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                continue
            names = {name for path in orphan.glob("*/*/*.parquet") if (name := FileName.parse(path.as_posix()))}
            damaged = {name for name in names if fault_at(orphan / str(name))}
            live = [*uncovered(names - damaged), *damaged.intersection(uncovered(names))]  # a damaged file covers none
            for name in live:
                self.path(name).parent.mkdir(parents=True, exist_ok=True)
                (orphan / str(name)).replace(self.path(name))
            self._unsent.update({name: _rows_in(self.path(name)) for name in live})
            self._released.update(live)
            self._obsolete.update(names.difference(live))
            _discard(orphan, lock)

    def _run(self) -> None:
        while True:
            with self._changed:
                if self._failure:
                    self._changed.wait(RETRY_SECONDS)
                self._changed.wait_for(lambda: self._closed or self._unsent or self._obsolete)
                if self._closed:
                    return
                unsent = sorted(self._unsent, key=lambda name: (name.table == "coverage", name.first))
                obsolete = list(self._obsolete)
            try:
                self._deliver(unsent, obsolete)
            except ForensicsError as failure:
                self._note(failure)

    def _deliver(self, unsent: list[FileName], obsolete: list[FileName]) -> None:
        if not self._greeted:
            self._greet()
        for name in unsent:
            with self._changed, writing_to(self.root):
                if self._closed or name not in self._unsent:
                    return  # sealed meanwhile: start again, so that coverage still follows its data
                content = self.path(name).read_bytes()
            self._send(name, content)
            self._mark_sent(name)
        for name in obsolete:
            # Readers skip a covered file, and `prune` removes it, so a failure here costs nothing.
            with suppress(OSError):
                self._store.filesystem.delete_file(f"{self._store.root}/{name}")
            with self._changed:
                self._obsolete.remove(name)
                self._changed.notify_all()

    def _send(self, name: FileName, content: bytes) -> None:
        """A damaged file goes too, so that readers state the gap, but never over its sound copy."""
        if fault := fault_in(content, str(name)):
            with self._store.explaining("read"):
                is_in_bucket = self._store.filesystem.get_file_info(f"{self._store.root}/{name}").is_file
            self._warn_of_damage(name, fault, is_in_bucket=is_in_bucket)
            if is_in_bucket:
                return
        self._put(str(name), content)

    def _warn_of_damage(self, name: FileName, fault: str, *, is_in_bucket: bool) -> None:
        fate = "the bucket has it from before" if is_in_bucket else "it is sent as it is, and answers state the gap"
        _log.warning("forensics: %s is damaged (%s); %s", self.path(name), fault, fate)

    def _put(self, path: str, content: bytes) -> None:
        filesystem = self._store.filesystem
        with self._store.explaining("write to"), filesystem.open_output_stream(f"{self._store.root}/{path}") as stream:
            stream.write(content)

    def _mark_sent(self, name: FileName) -> None:
        with self._changed:
            if name not in self._unsent:  # replaced while on its way
                self._obsolete.add(name)
            self._unsent.pop(name, None)
            self._lagging &= bool(self._unsent)
            if name in self._released:
                self._released.remove(name)
                super().remove(name)
            if self._failure:
                _log.warning("forensics: %s takes rows again", self._store.address)
            self._failure = None
            self._changed.notify_all()

    def _note(self, failure: ForensicsError) -> None:
        with self._changed:
            if not self._failure:
                _log.warning("forensics: %s. Rows wait on local disk meanwhile", failure)
            self._failure = failure
            self._changed.notify_all()


def _rows_in(path: Path) -> int:
    try:
        return int(pq.read_metadata(path).num_rows)
    except (OSError, ValueError, pa.ArrowException):
        return 0  # it is named as damaged when it is sent


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), thread_local=False)


def _discard(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
