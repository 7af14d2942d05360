"""How much may be asked of GitHub, and when. ARC may depend on the same rate limit, so most of it is left alone."""

import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC

import httpx

from forensics.github.refusals import number_in, server_time

_HOUR = 3600
_USUAL_LIMIT = 5000  # assumed until GitHub states one, and where an Enterprise Server has none
_LEFT_TO_OTHERS = 0.1  # of the limit, whoever used the rest
_LEAST_AT_ONCE = 100
_MOST_KEPT_FOR_URGENT = 20
# GitHub's secondary limit is 900 a minute, and counts a 304 too.
_MOST_A_SECOND = 7.5
_MOST_IN_A_BURST = 150


class Budget:
    def __init__(self, share: float, *, is_paced: bool = True, clock: Callable[[], float] = time.time) -> None:
        """If `is_paced`, half of an hour's share may go at once and the rest evenly, so that no hour ends blind."""
        self.share = share
        self.results: Counter[str] = Counter(changed=0, unchanged=0, failed=0)
        self._is_paced, self._clock = is_paced, clock
        self._limit = self._remaining = _USUAL_LIMIT
        self._spent = 0
        self._resets_at = clock() + _HOUR
        self._held_until = self._burst_ends_at = 0.0

    @property
    def allowance(self) -> int:
        """Requests an hour."""
        return max(1, int(self._limit * self.share))

    def see(self, response: httpx.Response) -> None:
        moment = self._start_hour_if_due()
        # By GitHub's clock, which ours may be far from.
        left = (number_in(response, "x-ratelimit-reset") or 0) - server_time(response).replace(tzinfo=UTC).timestamp()
        if left > 0:
            self._resets_at = min(self._resets_at, moment + left + 1)
        is_free = response.status_code == httpx.codes.NOT_MODIFIED and "Authorization" in response.request.headers
        self._spent += not is_free
        self._limit = number_in(response, "x-ratelimit-limit") or self._limit
        remaining = number_in(response, "x-ratelimit-remaining")
        self._remaining = self._limit if remaining is None else remaining
        self._burst_ends_at = max(self._burst_ends_at, moment) + 1 / _MOST_A_SECOND
        if response.is_error and (pause := number_in(response, "retry-after")):
            self.hold_until(moment + pause)

    def hold_until(self, moment: float) -> None:
        self._held_until = max(self._held_until, min(moment, self._clock() + _HOUR))

    def pause(self) -> float:
        """Seconds until the next request may go."""
        moment = self._clock()
        crowded = self._burst_ends_at - _MOST_IN_A_BURST / _MOST_A_SECOND - moment
        return max(self.shortage(), self._held_until - moment, crowded)

    def has_room_to_spare(self) -> bool:
        """For a request that can wait, with some urgent ones after it."""
        return not self.shortage(spare=min(_MOST_KEPT_FOR_URGENT, self.allowance // 10))

    def shortage(self, *, spare: int = 0) -> float:
        """Seconds until the share has room for a request, and that many more."""
        moment = self._start_hour_if_due()
        left, allowance = self._resets_at - moment, self.allowance
        wanted = self._spent + 1 + spare
        if wanted > allowance or self._is_nearly_gone:
            return left
        spread = allowance - max(allowance / 2, _LEAST_AT_ONCE)
        if not self._is_paced or spread <= 0:
            return 0
        return max(0, left - _HOUR * (allowance - wanted) / spread)

    def is_short(self) -> bool:
        """It stays so for longer than a request must wait, so that a warning does not come and go."""
        return self.shortage(spare=self.allowance // 4) > 0

    def why_short(self) -> str:
        if self._is_nearly_gone:
            return f"leaves the rate limit's last {self._remaining:,} requests to others"
        return f"needs more than its share of the rate limit ({self.allowance:,} of {self._limit:,} requests an hour)"

    @property
    def _is_nearly_gone(self) -> bool:
        return self._remaining <= self._limit * min(_LEFT_TO_OTHERS, 1 - self.share)

    def _start_hour_if_due(self) -> float:
        moment = self._clock()
        if moment >= self._resets_at:
            self._spent, self._remaining, self._resets_at = 0, self._limit, moment + _HOUR
        return moment
