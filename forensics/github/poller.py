"""Polls for all the scopes that share one rate limit, one request at a time, as GitHub asks of its clients."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Protocol, TypeVar

from forensics.github.budget import Budget
from forensics.github.chores import Chore, Intervals, Means
from forensics.github.client import Client
from forensics.github.following import Known, Repository, Run
from forensics.github.owners import Owner
from forensics.github.refusals import Forbidden, GitHubError, NotFound, RateLimited, without_offline
from forensics.github.scopes import Scope
from forensics.github.tokens import how_to_sign_in
from forensics.parsers.rows.records import Row

_URGENT_IN_A_ROW = 3
_LONGEST_NEGLECT_SECONDS = 20  # of what is not urgent, however short the budget
_LONGEST_RETRY_SECONDS = 60
_LONGEST_PAUSE_FOR_ONCE = 10
_FAILURES_OF_AN_OUTAGE = 3  # in a row; fewer may be one repository's

KnownByRepository = dict[tuple[str, str], Known]  # by host and OWNER/REPO, in lower case

_Answer = TypeVar("_Answer")


class Listener(Protocol):
    def keep(self, jobs: list[Row], lines: list[Row]) -> None: ...
    def warn(self, topic: str, text: str) -> None: ...
    def resolve(self, topic: str, text: str) -> None: ...


class _Ended(Exception):
    pass


class Poller:
    def __init__(
        self, scopes: Sequence[Scope], budget: Budget, intervals: Intervals, listener: Listener, *, once: bool
    ) -> None:
        self.budget = budget
        self.stop = threading.Event()
        self.from_store: KnownByRepository = {}  # another thread sets it, to show what webhooks have added
        self.current_at = time.monotonic()  # every repository has been seen since then
        self._scopes, self._listener, self._once = scopes, listener, once
        self._host, self._names = scopes[0].host, ", ".join(map(str, scopes))
        self._means = Means(
            self._host,
            intervals,
            lambda *question: self._ask(lambda client: client.page_if_changed(*question)),
            lambda path: self._ask(lambda client: client.get_once(path)),
            listener.keep,
        )
        self._client: Client | None = None
        self._known: KnownByRepository = {}
        self._owners: list[Owner] = []
        self._repositories: dict[str, Repository] = {}
        self._troubled: dict[str, set[Chore]] = {}  # by the kind of trouble
        self._failures_in_a_row = self._urgent_in_a_row = 0
        self._filled_in_at = time.monotonic()

    def run(self, known: KnownByRepository) -> None:
        """Until `stop` is set or, with `once`, all has been asked. Raises GitHubError if its settings are unusable."""
        client = Client(self._host, host_chosen=True, owner=self._scopes[0].owner, on_answer=self.budget.see)
        self._client, self._known, self._repositories = client, known, {}
        if not client.signed_in:
            self._listener.warn(
                f"{self._names} token",
                f"GitHub is polled for {self._names} without a token, which allows only a few requests an hour, for "
                f"public repositories; {how_to_sign_in(self._host)}",
            )
        owners = dict.fromkeys(scope.owner for scope in self._scopes if not scope.repository)
        self._owners = [Owner(self._means, name, is_app=client.is_app, signed_in=client.signed_in) for name in owners]
        self._update_repositories()
        with closing(client):
            try:
                while not self.stop.is_set():
                    self._take_turn()
            except _Ended:
                return

    def _take_turn(self) -> None:
        if known := self.from_store:
            self.from_store = {}
            for name, repository in self._repositories.items():
                repository.follow_unfinished(known.get((self._host, name), Known()))
        for repository in self._repositories.values():
            repository.follow_next_missed()
        if not self._once:
            self._wait_for_budget()
        if chore := self._next():
            self._do(chore)
        elif self._once:
            raise _Ended
        else:
            self.stop.wait(self._means.intervals.active / 20)
        self._take_stock()

    def _chores(self) -> Iterator[Chore]:
        yield from self._owners
        for repository in self._repositories.values():
            yield repository
            if repository.done_at or repository.failures:  # its list spares a request for each run
                yield from repository.runs.values()

    def _next(self) -> Chore | None:
        """The one that is latest for its interval, so that a short budget slows all down and starves none."""
        moment = time.monotonic()
        latest: dict[bool, tuple[float, Chore]] = {}
        for chore in self._chores():
            lateness, is_urgent = self._lateness(chore, moment), chore.is_urgent
            if lateness >= 1 and (is_urgent not in latest or lateness > latest[is_urgent][0]):
                latest[is_urgent] = lateness, chore
        urgent, other = (latest[kind][1] if kind in latest else None for kind in (True, False))
        has_room = self._once or self.budget.has_room_to_spare()
        is_its_turn = not urgent or (self._urgent_in_a_row >= _URGENT_IN_A_ROW and not self._once)
        if other and is_its_turn and (has_room or moment - self._filled_in_at > _LONGEST_NEGLECT_SECONDS):
            self._urgent_in_a_row, self._filled_in_at = 0, moment
            return other
        if other and not has_room:
            self._warn_of_shortage("jobs are noticed late")
        self._urgent_in_a_row += 1
        return urgent

    def _lateness(self, chore: Chore, moment: float) -> float:
        """From 1 on, it is due."""
        if self._once:
            return 1 + isinstance(chore, Run) * chore.is_urgent if chore.is_due and chore.failures < 2 else 0
        if chore.failures:
            return (moment - chore.tried_at) / self._retry_after(chore.failures)
        # A run that has just changed is why all the rest is asked, so it goes well ahead.
        head_start = chore.is_due * (10 if isinstance(chore, Run) and not chore.was_missed else 1)
        return head_start + (moment - chore.tried_at) / chore.interval

    def _retry_after(self, failures: int) -> float:
        return float(min(self._means.intervals.retry * 2 ** min(failures - 1, 20), _LONGEST_RETRY_SECONDS))

    def _do(self, chore: Chore) -> None:
        try:
            chore.do()
        except GitHubError as error:
            chore.failures += 1
            self._note(chore, error)
        else:
            chore.done_at, chore.is_due, chore.failures, self._failures_in_a_row = time.monotonic(), False, 0, 0
            for troubled in self._troubled.values():
                troubled.discard(chore)
            if isinstance(chore, Owner):
                self._update_repositories()
        chore.tried_at = time.monotonic()

    def _note(self, chore: Chore, error: GitHubError) -> None:
        reason = without_offline(error)
        if isinstance(error, NotFound | Forbidden):
            kind = "access"
            if type(error) is NotFound:
                reason += "; check the name, and that the token or App has Actions: read there"
        else:
            self._failures_in_a_row += 1
            kind = "limit" if isinstance(error, RateLimited) else "failure"
            if isinstance(error, RateLimited):
                self.budget.hold_until(error.ends_at)
            if self._failures_in_a_row >= _FAILURES_OF_AN_OUTAGE:
                self.budget.hold_until(time.time() + self._retry_after(self._failures_in_a_row - 2))
        self._troubled.setdefault(kind, set()).add(chore)
        self._listener.warn(f"{self._names} {kind}", f"cannot poll GitHub for {chore.name}: {reason}")
        if self._once and self._failures_in_a_row >= _FAILURES_OF_AN_OUTAGE:
            raise _Ended

    def _take_stock(self) -> None:
        for kind, troubled in list(self._troubled.items()):
            troubled.intersection_update(self._chores())
            if not troubled:
                del self._troubled[kind]
                self._listener.resolve(f"{self._names} {kind}", f"Polling GitHub for {self._names} works again.")
        if not self.budget.is_short():
            self._listener.resolve(f"{self._names} budget", f"Polling GitHub for {self._names} is at full pace again.")
        # One of an owner's repositories that is closed to us is warned of, but does not make all the rest late.
        closed = self._troubled.get("access", set())
        watched: list[Chore] = [one for one in self._repositories.values() if one.is_named or one not in closed]
        watched += [owner for owner in self._owners if not owner.done_at]
        self.current_at = min((one.done_at or one.created_at for one in watched), default=time.monotonic())

    def _update_repositories(self) -> None:
        named = {scope.repository.lower(): scope.repository for scope in self._scopes if scope.repository}
        wanted = dict.fromkeys(named.values()) | {
            name: at for one in self._owners for name, at in one.pushed_at.items()
        }
        before, self._repositories = self._repositories, {}
        for name, pushed_at in wanted.items():
            if (key := name.lower()) not in self._repositories:
                known = self._known.pop((self._host, key), Known())
                self._repositories[key] = before.get(key) or Repository(
                    self._means, name, known, is_named=key in named, active_at=pushed_at
                )

    def _ask(self, send: Callable[[Client], _Answer]) -> _Answer:
        assert self._client
        self._wait_for_budget()
        try:
            answer = send(self._client)
        except GitHubError:
            self.budget.results["failed"] += 1
            raise
        self.budget.results["unchanged" if answer is None else "changed"] += 1
        return answer

    def _wait_for_budget(self) -> None:
        while (pause := self.budget.pause()) > 0:
            is_too_long = self._once and pause > _LONGEST_PAUSE_FOR_ONCE
            if self.budget.shortage() and (is_too_long or not self._once):
                self._warn_of_shortage("some runs were left out" if self._once else "jobs are noticed late")
            if is_too_long or self.stop.wait(min(pause, _LONGEST_RETRY_SECONDS)):
                raise _Ended

    def _warn_of_shortage(self, outcome: str) -> None:
        if "limit" not in self._troubled:
            self._listener.warn(
                f"{self._names} budget",
                f"polling GitHub for {self._names} {self.budget.why_short()}, so {outcome}; "
                "name fewer repositories, or raise --github-share",
            )
