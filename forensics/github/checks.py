"""Check runs on a commit, written no faster than GitHub's secondary rate limits allow."""

import hashlib
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from forensics.github.client import Client
from forensics.github.hosts import host_in, host_of_override
from forensics.github.reference import parse_repository
from forensics.github.refusals import Forbidden, GitHubError, NotFound, RateLimited

NAME = "Runner wait (forensics)"
WAITING, GATED = "waiting", "gated"

Place = tuple[str, str]  # a host, and OWNER/REPO

# GitHub allows 80 writes a minute and 500 an hour, and asks for a second between two.
_SECONDS_BETWEEN_WRITES = 1.0
_WRITES_A_MINUTE, _WRITES_AN_HOUR = 40, 450
_CREATIONS_AN_HOUR = 300  # the rest is kept for saying that a wait is over
_READS_A_MINUTE, _READS_AN_HOUR = 100, 1500
_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_SHA = re.compile(r"\w{1,64}", re.ASCII)


class OverBudget(Exception):
    """Nothing was asked. Try again later."""


@dataclass(frozen=True)
class ListedJob:
    sha: str
    outcome: str  # waiting, gated, started, cancelled, or ended without a runner


@dataclass(frozen=True)
class CheckText:
    title: str
    summary: str
    link: str | None


def place_of(host: str | None, repository: str | None) -> Place | None:
    """None unless they are fit for an address."""
    host = host or host_of_override() or host_in("GH_HOST") or "github.com"
    try:
        named_host, name = parse_repository(f"https://{host}/{repository or ''}")
    except ValueError:
        return None
    return named_host or host, name


class _Tally:
    def __init__(self) -> None:
        self.times: deque[datetime] = deque()

    def is_full(self, now: datetime, a_minute: int, an_hour: int) -> bool:
        while self.times and now - self.times[0] >= _HOUR:
            self.times.popleft()
        return len(self.times) >= an_hour or (len(self.times) >= a_minute and now - self.times[-a_minute] < _MINUTE)


class Checks:
    def __init__(self, cluster: str | None, clock: Callable[[], datetime]) -> None:
        # Two clusters may hold jobs of one commit. The id is public, so it does not spell the name.
        self._external_id = f"forensics-{hashlib.sha256((cluster or '').encode(errors='replace')).hexdigest()[:8]}"
        self._clock = clock
        self._clients: dict[str, Client] = {}
        self._reads, self._writes = _Tally(), _Tally()
        self._next_write = 0.0
        self._paused_until = datetime.min

    def is_signed_in(self, place: Place) -> bool:
        with self._client(place) as client:
            return client.signed_in

    def jobs(self, place: Place, run_id: int) -> dict[int, ListedJob]:
        listed = self._read(place, f"actions/runs/{run_id}/jobs", "jobs")
        return {
            job["id"]: ListedJob(job["head_sha"], _outcome(job))
            for job in listed
            if isinstance(job.get("id"), int)
            and isinstance(job.get("head_sha"), str)
            and _SHA.fullmatch(job["head_sha"])
        }

    def find(self, place: Place, sha: str) -> int | None:
        """Ours on that commit. It is looked for only if one could be made next."""
        self._mind(self._writes, _WRITES_A_MINUTE, _CREATIONS_AN_HOUR)
        try:
            with _as_app():
                listed = self._read(
                    place, f"commits/{sha}/check-runs", "check_runs", spare=True, check_name=NAME, filter="all"
                )
        except NotFound:
            return None
        return next((_id(one) for one in listed if one.get("external_id") == self._external_id), None)

    def create(self, place: Place, sha: str, text: CheckText) -> int:
        with self._writing(place) as client:
            return _id(client.post(f"/repos/{place[1]}/check-runs", self._body(text) | {"head_sha": sha}))

    def update(self, place: Place, check_id: int, text: CheckText) -> None:
        with self._writing(place) as client:
            client.patch(f"/repos/{place[1]}/check-runs/{check_id}", self._body(text))

    def _body(self, text: CheckText) -> dict[str, Any]:
        """Never in progress, since a merge can be made to wait for that."""
        return {
            "name": NAME,
            "external_id": self._external_id,
            "status": "completed",
            "conclusion": "neutral",
            "output": {"title": text.title, "summary": text.summary},
        } | ({"details_url": text.link} if text.link else {})

    def _read(self, place: Place, path: str, key: str, *, spare: bool = False, **query: str) -> list[dict[str, Any]]:
        """A `spare` one is outside the budget for reads, so that they cannot starve the write that it precedes."""
        if not spare:
            self._mind(self._reads, _READS_A_MINUTE, _READS_AN_HOUR)
            self._reads.times.append(self._clock())
        with self._client(place) as client:
            return list(client.items(f"/repos/{place[1]}/{path}", key, **query))

    @contextmanager
    def _writing(self, place: Place) -> Iterator[Client]:
        self._mind(self._writes, _WRITES_A_MINUTE, _WRITES_AN_HOUR)
        time.sleep(max(0, self._next_write - time.monotonic()))
        self._writes.times.append(self._clock())
        self._next_write = time.monotonic() + _SECONDS_BETWEEN_WRITES
        with _as_app(), self._client(place) as client:
            yield client

    def _mind(self, tally: _Tally, a_minute: int, an_hour: int) -> None:
        if self._clock() < self._paused_until or tally.is_full(self._clock(), a_minute, an_hour):
            raise OverBudget

    @contextmanager
    def _client(self, place: Place) -> Iterator[Client]:
        host = place[0]
        if host not in self._clients:
            self._clients[host] = Client(host, host_chosen=False)
        try:
            yield self._clients[host]
        except RateLimited as error:
            self._paused_until = self._clock() + min(timedelta(seconds=error.ends_at - time.time()), _HOUR)
            raise


@contextmanager
def _as_app() -> Iterator[None]:
    try:
        yield
    except GitHubError as error:
        if not isinstance(error, Forbidden) and "authenticate via a GitHub App" not in str(error):
            raise
        raise GitHubError(
            "it refused access (403); only a GitHub App may write checks,"
            " so pass --github-app-id and --github-app-key, and give the App Checks: write"
        ) from None


def _id(check_run: dict[str, Any]) -> int:
    if not isinstance(found := check_run.get("id"), int):
        raise GitHubError("it answered with a check run that has no id; check the proxy and GITHUB_API_URL")
    return found


def _outcome(job: dict[str, Any]) -> str:
    if job.get("status") in ("waiting", "pending", "requested", "action_required"):
        return GATED
    if job.get("status") not in ("in_progress", "completed"):
        return WAITING
    if job["status"] == "in_progress" or job.get("runner_name") or job.get("conclusion") == "success":
        return "started"
    return "cancelled" if job.get("conclusion") == "cancelled" else "ended"
