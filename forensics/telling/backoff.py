"""When to try again."""

from datetime import datetime, timedelta

_FIRST_PAUSE = timedelta(seconds=5)
_LONGEST_PAUSE = timedelta(minutes=5)


class Backoff:
    def __init__(self) -> None:
        self._pause = timedelta()
        self._until = datetime.min

    @property
    def is_failing(self) -> bool:
        return bool(self._pause)

    def allows(self, now: datetime) -> bool:
        return now >= self._until

    def failed(self, now: datetime) -> None:
        self._pause = min(max(_FIRST_PAUSE, 2 * self._pause), _LONGEST_PAUSE)
        self._until = now + self._pause

    def succeeded(self) -> None:
        self._pause, self._until = timedelta(), datetime.min
