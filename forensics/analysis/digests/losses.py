"""A damaged file's place is taken by a gap, which every query and every report then treats like a recorded one."""

from contextlib import suppress
from datetime import UTC, datetime, time
from pathlib import Path

import pyarrow as pa

from forensics.explanation import DAMAGED_FILE
from forensics.store import parquet
from forensics.store.cache import key_of
from forensics.store.inspection import Damage
from forensics.store.layout import FileName
from forensics.store.location import Store, StoredFile
from forensics.store.schema import DAY_COLUMN, conform


def gaps_file(store: Store, damaged: list[Damage], folder: Path) -> StoredFile:
    """A file of `coverage`, named after what it holds."""
    rows = [
        {"capture": "damage", "kind": "file", "gap": True, "source": str(one.file.name)}
        | {"reason": f"{DAMAGED_FILE}: {one.fault}"}
        | dict(zip(("since", "until"), _span(store, one.file), strict=True))
        for one in damaged
    ]
    name = FileName("coverage", None, key_of(rows), 0, 0)
    path = folder / name.writer
    with path.open("wb") as sink:
        parquet.write(sink, "coverage", [conform("coverage", pa.Table.from_pylist(rows))])
    return StoredFile(str(path), name, path.stat().st_size, modified=0, remote=False)


def _span(store: Store, file: StoredFile) -> tuple[datetime | None, datetime | None]:
    """When its rows were: by its footer if that is plausible, else in its day and before it was written."""
    if not file.day:
        return None, None
    table = next(table for table in DAY_COLUMN if table == file.name.table)
    with suppress(OSError, ValueError, OverflowError, pa.ArrowException):
        bounds = parquet.bounds(store.footer(file), DAY_COLUMN[table])
        if bounds and table != "coverage" and all(getattr(bound, "date", str)() == file.day for bound in bounds):
            return min(bounds), max(bounds)
    written = datetime.fromtimestamp(file.modified // 10**9 + 1, UTC).replace(tzinfo=None)
    end = written if written.date() == file.day else datetime.combine(file.day, time(23, 59, 59))
    return datetime.combine(file.day, time.min), end
