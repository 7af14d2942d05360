"""A file's CRC-32, kept in its own footer. Most damage fails to decode, but some would read as other rows."""

import io
import re
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO

KEY = "forensics.crc32"  # its value is LENGTH:CRC, where LENGTH counts the bytes before the footer

_BLANK = b"0" * 8  # stands for the CRC while that is worked out
_TRAILER_BYTES = 8  # the footer's length, and PAR1


class SummingSink(io.RawIOBase):
    """Passes a Parquet file on, and holds its footer back until the sum is known."""

    def __init__(self, sink: BinaryIO) -> None:
        self._sink = sink
        self._length = self._sum = 0
        self._footer: bytearray | None = None

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        if self._footer is None:
            self._length += len(content)
            self._sum = zlib.crc32(content, self._sum)
            self._sink.write(content)
        else:
            self._footer += content
        return len(content)

    def begin_footer(self) -> dict[str, bytes]:
        """The metadata that the footer must have."""
        self._footer = bytearray()
        return {KEY: _value(self._length, _BLANK)}

    def finish(self) -> None:
        footer = bytes(self._footer or b"")
        stated = b"%08x" % zlib.crc32(footer, self._sum)
        self._sink.write(_replace_last(footer, _value(self._length, _BLANK), _value(self._length, stated)))


def holds(content: memoryview, metadata: Mapping[bytes, bytes]) -> bool | None:
    """None if the file has no sum of its own: it is older, or another program wrote it anew and copied the metadata."""
    length = len(content) - _TRAILER_BYTES - int.from_bytes(content[-_TRAILER_BYTES:-4], "little")
    if not (stated := re.fullmatch(rb"%d:(.{8})" % length, metadata.get(KEY.encode(), b""), re.DOTALL)):
        return None
    footer = _replace_last(bytes(content[length:]), stated[0], _value(length, _BLANK))
    return stated[1] == b"%08x" % zlib.crc32(footer, zlib.crc32(content[:length]))


def _value(length: int, crc: bytes) -> bytes:
    return b"%d:%s" % (length, crc)


def _replace_last(content: bytes, old: bytes, new: bytes) -> bytes:
    return new.join(content.rsplit(old, 1))
