"""Where a store is, and which of its files a reader should open."""

import errno
import glob
import os
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pyarrow.parquet as pq
from pyarrow import fs

from forensics.errors import ForensicsError
from forensics.store import s3, s3_failures
from forensics.store.layout import FORMAT_FILE, FileName, uncovered
from forensics.store.schema import TABLES, Table, check_version

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ALL_FOLDERS = ("**", "*/**", "*/*", "*/day=*")


@dataclass(frozen=True)
class StoredFile:
    path: str
    name: FileName
    size: int
    modified: int  # in nanoseconds
    remote: bool

    @property
    def day(self) -> date | None:
        return self.name.day


@dataclass(frozen=True)
class Store:
    address: str
    filesystem: fs.FileSystem
    root: str
    overlay: "Store | None" = None

    @classmethod
    def at(cls, address: str) -> Self:
        if address.startswith("s3://"):
            return cls(address, *s3.connect(address))
        if "://" in address or not address:
            raise ForensicsError(f"{address!r} is not a store; give --store a folder or s3://bucket/prefix")
        root = Path(address).expanduser().resolve()
        if os.path.isfile(root):  # noqa: PTH113 (Path.is_file raises where a parent is unreadable)
            raise ForensicsError(f"the store {address} is a file; give --store a folder, or read the file with --from")
        return cls(address, fs.LocalFileSystem(), root.as_posix())

    @property
    def remote(self) -> bool:
        return not isinstance(self.filesystem, fs.LocalFileSystem)

    def with_overlay(self, local: "Store") -> Self:
        """This store and a local one, read as one: a place for new rows when this one is read-only."""
        return replace(self, overlay=local)

    def exists(self) -> bool:
        """Whether it holds any rows. Refuses a store of a newer format."""
        self.check_format()
        if any(self.files(table) for table in TABLES):
            return True
        if self.remote:
            with self.explaining("read"):
                s3.require_bucket(self.filesystem, self.root)
        return False

    def check_format(self) -> None:
        with self.explaining("read"):
            try:
                with self.filesystem.open_input_stream(f"{self.root}/{FORMAT_FILE}") as stream:
                    version = stream.read(64)
            except FileNotFoundError:
                return
        if version.strip(b"\0"):  # else it was lost in a crash, and each file still states its own format
            check_version(version, f"the store {self.address}")

    def files(
        self, table: Table, since: date | None = None, until: date | None = None, without: Container[FileName] = ()
    ) -> list[StoredFile]:
        """The live files of those days, and those whose rows have no time."""
        found = {name: info for info in self.listing(table) if (name := FileName.parse(info.path))}
        wanted = (name for name in found if not name.day or (since or date.min) <= name.day <= (until or date.max))
        live = ((name, found[name]) for name in uncovered(name for name in wanted if name not in without))
        own = [StoredFile(info.path, name, info.size, info.mtime_ns, self.remote) for name, info in live]
        return own + (self.overlay.files(table, since, until, without) if self.overlay else [])

    def listing(self, table: Table) -> list[fs.FileInfo]:
        """Everything in a table's folder, covered and unfinished files too."""
        # A folder's listing is no snapshot: it can miss both a sealed file and the files that this replaces.
        passes = 1 if self.remote else 2
        with self.explaining("read"):
            found = {info.path: info for _ in range(passes) for info in self._list_once(table)}
        return [info for info in found.values() if info.is_file]

    def _list_once(self, table: Table) -> list[fs.FileInfo]:
        selector = fs.FileSelector(f"{self.root}/{table}", allow_not_found=True, recursive=True)
        try:
            return list(self.filesystem.get_file_info(selector))
        except FileNotFoundError:  # a folder was made or removed at that very moment
            return list(self.filesystem.get_file_info(selector))

    def footer(self, file: StoredFile) -> pq.FileMetaData:
        return pq.read_metadata(file.path, filesystem=self.filesystem if file.remote else None)

    def places(self, files: Iterable[StoredFile]) -> set[str]:
        """The folders that DuckDB must reach to read the tables, whose files these are."""
        places = {f"{s3.DUCKDB_PROTOCOL}://" * self.remote + f"{self.root}/{table}" for table in TABLES}
        local = [file.path for file in files if not file.remote]
        # DuckDB judges a path by where its links lead.
        linked = map(os.path.realpath, filter(os.path.islink, local))
        places.update(path.rpartition("/")[0] for path in (*local, *linked))
        return places | (self.overlay.places(()) if self.overlay else set())

    def globs(self) -> list[str]:
        """The usual ways to name the files of all tables at once. The root is no place, as it may hold anything."""
        return [] if self.remote else [f"{self.root}/{folders}/*.parquet" for folders in _ALL_FOLDERS]

    def duckdb_paths(self, connection: "DuckDBPyConnection", files: Sequence[StoredFile]) -> list[str]:
        """What to give `read_parquet` on that connection."""
        if not self.remote:
            return [glob.escape(file.path) for file in files]
        from forensics.store import bridge

        bridge.attached(connection, self.filesystem).offer([file.path for file in files if file.remote])
        return [f"{s3.DUCKDB_PROTOCOL}://{file.path}" if file.remote else glob.escape(file.path) for file in files]

    def fetch_for(self, connection: "DuckDBPyConnection", file: StoredFile) -> bytes:
        """All of a bucket's file that the connection has a path to. It is not fetched again for the connection."""
        from forensics.store import bridge

        return bridge.attached(connection, self.filesystem).read(file.path, 0, file.size)

    @contextmanager
    def explaining(self, action: str) -> Iterator[None]:
        """Turns a file system's refusal into one line for the user."""
        try:
            yield
        except OSError as error:
            if self.remote:
                start = f"cannot {action} the store {self.address}"
                raise s3_failures.explain(error, start, self.filesystem, self.root) from error
            reason = os.strerror(error.errno) if error.errno else str(error)
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            way_out = "free some space" if is_full else "check its permissions, or pass another --store"
            raise ForensicsError(f"cannot {action} the store {self.address}: {reason}; {way_out}") from error
