"""What messages and check runs both need: links, warnings, counts, and a thread for whatever may hang."""

import threading
from collections import Counter
from collections.abc import Callable

Link = Callable[[int | None, bool], str | None]  # of a run's id, and whether to sign the address


class Outlets:
    def __init__(self, link: Link, warn: Callable[[str], None]) -> None:
        self.link, self.warn = link, warn
        # Every key is there from the start, so that another thread can iterate over them.
        self.sends = Counter({(channel, result): 0 for channel in ("notify", "check") for result in ("sent", "failed")})
        self._lock = threading.Lock()

    def count(self, channel: str, result: str) -> None:
        with self._lock:
            self.sends[channel, result] += 1


class Errand:
    """One piece of work at a time, which never keeps the process from ending."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None

    @property
    def is_done(self) -> bool:
        return self._thread is None or not self._thread.is_alive()

    def begin(self, work: Callable[[], None]) -> None:
        self._thread = threading.Thread(target=work, name="telling", daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> None:
        if self._thread:
            self._thread.join(seconds)
