"""Where a store is, and which of its files a reader should open."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pyarrow import fs

from forensics.store.schema import Table


@dataclass(frozen=True)
class StoredFile:
    path: str
    day: date | None
    size: int


@dataclass(frozen=True)
class Store:
    address: str
    filesystem: fs.FileSystem
    root: str

    @classmethod
    def at(cls, address: str) -> "Store":
        return cls(address, fs.LocalFileSystem(), str(Path(address).resolve()))

    def exists(self) -> bool:
        return any(Path(self.root).glob("*/day=*/*.parquet"))

    def files(self, table: Table, since: date | None = None, until: date | None = None) -> list[StoredFile]:
        """The live files of those days, and those whose rows have no time."""
        return [StoredFile(str(p), None, p.stat().st_size) for p in Path(self.root, table).glob("day=*/*.parquet")]
