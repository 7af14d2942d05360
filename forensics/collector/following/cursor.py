"""A place in a container's log that outlives connections: each line passes it once."""

from collections import Counter, deque
from datetime import datetime, timedelta

from forensics.times import parse_time

LONGEST_LINE = 16 << 20
_CUT = b" [line cut at 16 MiB]"
_LONGEST_STAMP = len("2026-03-02T10:00:00.123456789+05:30 ")
# `sinceTime` is cut to seconds, and stdout and stderr are stamped apart, so times can step back a little.
_OVERLAP = timedelta(seconds=1)
_PAUSE = timedelta(milliseconds=100)


def stamp_of(data: bytes, start: int = 0) -> datetime | None:
    """The kubelet's stamp on the line that starts there."""
    stamp, space, _ = data[start : start + _LONGEST_STAMP].partition(b" ")
    try:
        return parse_time(stamp.decode()) if space and b"T" in stamp else None
    except ValueError:
        return None


def last_stamp(block: bytes) -> datetime | None:
    return stamp_of(block, _last_line(block))


class Splitter:
    """Cuts a response into blocks of whole lines."""

    def __init__(self) -> None:
        self.rest = bytearray()

    def feed(self, chunk: bytes) -> bytes:
        end = chunk.rfind(b"\n") + 1
        if not end:
            self.rest += chunk[: LONGEST_LINE + 1 - len(self.rest)]
            return b""
        block = b"".join((self.rest, chunk[:end]))
        if len(block) > LONGEST_LINE and (first_end := block.find(b"\n")) > LONGEST_LINE:
            block = block[:LONGEST_LINE] + _CUT + block[first_end:]
        self.rest = bytearray(chunk[end:])
        # The kubelet reports an error in the body, with no stamp. It is only known as one when nothing follows it.
        while block and not stamp_of(block, last := _last_line(block)):
            self.rest[:0], block = block[last:], block[:last]
        return block


class Cursor:
    def __init__(self, stored_until: datetime | None = None) -> None:
        self.time = stored_until  # of the latest line
        self._resuming = stored_until is not None
        self._recent: deque[tuple[datetime, bytes]] = deque()
        self._repeats: Counter[bytes] = Counter()
        self._burst: list[bytes] = []

    def rewind(self) -> datetime | None:
        """Prepares for a new connection, and returns the time to ask from."""
        if not self.time:
            return None
        since = _floor(self.time - _OVERLAP)
        lines = (line for _, block in self._recent for line in block[:-1].split(b"\n"))
        self._repeats = Counter(line for line in lines if (stamp_of(line) or since) >= since)
        self._burst = []
        return since

    def continues(self, block: bytes) -> bool:
        """Whether a connection's first block reaches back to lines that were read, so that nothing lies between."""
        if self._resuming:
            return (stamp_of(block) or datetime.max) <= (self.time or datetime.min)
        return block[: block.find(b"\n")] in self._repeats

    def advance(self, block: bytes) -> bytes:
        """The block's new lines."""
        if self._resuming:
            block = self._skip_stored(block)
        elif self._repeats:
            block = self._skip_repeats(block)
        if block and (stamp := last_stamp(block)):
            self.time = max(stamp, self.time or stamp)
            self._recent.append((stamp, block))
            while len(self._recent) > 1 and self._recent[0][0] < self.time - 3 * _OVERLAP:
                self._recent.popleft()
        return block

    def _skip_repeats(self, block: bytes) -> bytes:
        """Counts occurrences, because lines may be identical, stamp and all."""
        fresh = []
        for line in block[:-1].split(b"\n"):
            if line not in self._repeats:
                fresh.append(line + b"\n")
            elif self._repeats[line] > 1:
                self._repeats[line] -= 1
            else:
                del self._repeats[line]
        if self.time and (last_stamp(block) or self.time) > self.time + _OVERLAP:
            self._repeats.clear()
        return b"".join(fresh)

    def _skip_stored(self, block: bytes) -> bytes:
        """After a restart only the last stored time is known. The burst that holds it is stored again, so that
        redaction sees a secret of several lines from its start. Views hide the repeats."""
        start = 0
        while start < len(block):
            end = block.find(b"\n", start) + 1
            stamp = stamp_of(block, start)
            if stamp and self._burst and stamp - (stamp_of(self._burst[-1]) or stamp) > _PAUSE:
                self._burst.clear()
            if stamp and self.time and stamp >= self.time:
                self._resuming = False
                return b"".join(self._burst) + block[start:]
            self._burst.append(block[start:end])
            start = end
        return b""


def _last_line(block: bytes) -> int:
    return block.rfind(b"\n", 0, -1) + 1


def _floor(moment: datetime) -> datetime:
    return moment.replace(microsecond=0)
