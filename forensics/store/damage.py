"""Tells a damaged file from a sound one."""

import errno
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from forensics.errors import ForensicsError
from forensics.store import checksum
from forensics.store.schema import FORMAT_KEY, check_file_format

UNREADABLE = "the disk cannot read it"  # unlike the other faults, this one may pass
_MARK = b"PAR1"
_GARBLED = "a part of it is garbled"


class Undecided(Exception):
    """Only decoding every row could tell, and that was not allowed."""


def fault_in(content: bytes, name: str, *, may_decode: bool = True) -> str | None:
    """What is wrong with a file, as the end of a sentence. Refuses one of a newer format."""
    if not content:
        return "it is empty"
    if not content.endswith(_MARK):
        return "its end is missing"
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        metadata: Mapping[bytes, bytes] = file.metadata.metadata or {}
        is_sound = checksum.holds(memoryview(content), metadata)
        if is_sound is False:
            return _GARBLED
        if not metadata.get(FORMAT_KEY.encode(), b"").isdigit():
            return "it states no format version"
        check_file_format(metadata, name)
        if is_sound is None:
            _decode(file, may_decode)
    except (OSError, ValueError, pa.ArrowException) as error:
        if isinstance(error, MemoryError):
            raise
        return _GARBLED
    return None


def fault_at(path: str | Path, *, may_decode: bool = True) -> str | None:
    """The same for a local file."""
    try:
        content = Path(path).read_bytes()
    except PermissionError as error:
        raise ForensicsError(f"cannot read {path}: Permission denied; ask for read access to the store") from error
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        return UNREADABLE
    return fault_in(content, str(path), may_decode=may_decode)


def _decode(file: pq.ParquetFile, may_decode: bool) -> None:
    if not may_decode:
        raise Undecided
    for group in range(file.num_row_groups):
        rows = file.read_row_group(group, use_threads=False)
        rows.validate(full=True)
        if len(rows) != file.metadata.row_group(group).num_rows:
            raise ValueError("rows are missing")
