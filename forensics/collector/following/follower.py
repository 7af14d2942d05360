"""Reads one run of one container to its end, over as many connections as that takes."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime, timedelta

import aiohttp

from forensics.collector.cluster.api import Api, ApiError, Json, KubeletRefusal, Query
from forensics.collector.cluster.containers import ContainerRun, container_runs
from forensics.collector.following.backlog import Backlog
from forensics.collector.following.cursor import Splitter, stamp_of
from forensics.collector.following.gathering import let_lines_gather
from forensics.collector.following.log_record import LogRecord
from forensics.collector.notices import Notices
from forensics.collector.settings import Pace
from forensics.times import now, parse_time

_POLL_SECONDS = 1
_DRAIN_SECONDS = 0.4  # for lines that are on their way when the collector is stopped
_LAST_WORDS_SECONDS = 5  # a healthy stream ends within a second or two of its container


class _OtherRun(ApiError):
    def __init__(self) -> None:
        super().__init__(404, "a newer container took its place")


class Follower:
    """Alternates between following and a plain read. Only the latter, by reaching the end, proves anything."""

    def __init__(self, api: Api, pod: Json, run: ContainerRun, record: LogRecord, notices: Notices, pace: Pace) -> None:
        self.run = run
        self.tail: int | None = None
        self._api = api
        self._record = record
        self._notices = notices
        self._pace = pace
        self._namespace = pod["metadata"]["namespace"]
        self._node = pod["spec"].get("nodeName")
        self._path = f"/api/v1/namespaces/{self._namespace}/pods/{pod['metadata']['name']}"
        self._may_restart = pod["spec"].get("restartPolicy") != "Never" or _is_sidecar(pod, run.key.container)
        self._gone_at: datetime | None = None
        self._stopped_at: float | None = None
        self._polling = False
        self._changed = asyncio.Event()
        self._changed_at = time.monotonic()
        self._deadline: asyncio.Timeout | None = None
        self._read_through = datetime.min  # nothing that was logged before this is unread
        self._reached_end = False  # or is waiting there for more
        self._trouble: ApiError | None = None
        self._refused_since: float | None = None
        self._denials = 0  # in a row

    def update(self, run: ContainerRun | None) -> None:
        """None: the pod was deleted, or the container has restarted twice, so this log can't be opened again."""
        if run != self.run:
            self.run = run or self.run
            self._gone_at = self._gone_at or (None if run else now())
            self._wake()

    def stop(self) -> None:
        """Asks for one last read."""
        self._stopped_at = self._stopped_at or time.monotonic()
        self._wake()

    async def follow(self) -> None:
        try:
            while not self._gone_at:
                if await self._take_a_turn():
                    return
            self._finish_unreachable()
        except asyncio.CancelledError:
            if self.run.started and (self._trouble or not self._reached_end):
                self._record.abandon(self.run, f"the log was not read to its end: {self._trouble or 'out of time'}")
            raise
        finally:
            self._record.close()

    async def _take_a_turn(self) -> bool:
        """Whether there is nothing more to do."""
        self._changed.clear()
        began = time.monotonic()
        if not self.run.started and (self.run.ended or self._stopped_at):
            return True
        if not self.run.started and not self.run.imminent:
            await self._changed.wait()
            return False
        try:
            if not (self.run.ended or self._stopped_at or self._polling):
                await self._read(self.run, follow=True)
            if not self._gone_at and await self._read_plainly():
                return True
        except ApiError as error:
            self._note(error)
            if self._gives_up(error):
                return True
            await asyncio.sleep(error.retry_after)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), began + self._pause() - time.monotonic())
        return False

    def _pause(self) -> float:
        """A right that is missing is not granted in a moment. A change to the container ends any pause."""
        if self._denials and not self._stopped_at:
            return min(3.0 ** min(self._denials - 1, 9), self._pace.refused)
        return _POLL_SECONDS if self._polling else self._pace.retry(time.monotonic() - self._changed_at)

    async def _read_plainly(self) -> bool:
        """Whether this was the last read."""
        run, stopping = self.run, bool(self._stopped_at)
        await self._read(run, follow=False)
        if run.ended:
            self._record.finish(run)
        return run.ended or stopping

    async def _read(self, run: ContainerRun, *, follow: bool) -> None:
        asked_at, splitter, backlog, empty = now(), Splitter(), Backlog(), True
        silence = None if follow else self._pace.answer
        async with self._api.stream(f"{self._path}/log", self._query(run, follow), silence) as response:
            self._trouble, self._reached_end, self._denials = None, follow, 0
            while chunk := await self._next_chunk(response, follow):
                if block := splitter.feed(chunk):
                    if empty and not self._record.cursor.continues(block):
                        await self._confirm_identity(block, run)
                        self._record.begin(self.run, stamp_of(block) or asked_at, asked_at)
                    empty = False
                    if await self._record.add(block, backlog.skips(block, now()) if follow else []):
                        self._changed_at = time.monotonic()
                if follow:
                    await let_lines_gather(response, len(chunk))
        if chunk is None:
            return
        if rest := bytes(splitter.rest):
            await self._take_unfinished(rest, run, confirmed=not empty)
        self._reached_end = True
        if follow:
            self._read_through = now()
            return
        if empty and not (run.ended_at and self._read_through >= run.ended_at):
            self._record.note_rotation(asked_at)
        # A status gives whole seconds: a plain read in a container's last second may have come before its last line.
        self._read_through = max(self._read_through, asked_at - timedelta(seconds=1))
        if not run.ended:
            self._record.prove_quiet(run, stamp_of(rest) or asked_at)

    def _query(self, run: ContainerRun, follow: bool) -> Query:
        query: dict[str, str | int] = {"container": run.key.container, "timestamps": "true"}
        if since := self._record.cursor.rewind():
            query["sinceTime"] = f"{since.isoformat()}Z"
        elif self.tail:
            query["tailLines"] = self.tail
        return query | {name: "true" for name, wanted in (("follow", follow), ("previous", run.previous)) if wanted}

    async def _take_unfinished(self, rest: bytes, run: ContainerRun, *, confirmed: bool) -> None:
        """With a stamp, it is a line that has no newline yet. Without, it is the kubelet's error."""
        if not stamp_of(rest):
            raise ApiError(200, " ".join(rest[:300].decode(errors="replace").split()))
        if not confirmed:
            await self._confirm_identity(rest, run)
        self._record.unfinished = rest

    async def _next_chunk(self, response: aiohttp.ClientResponse, follow: bool) -> bytes | None:
        """Empty at the end; None when a followed stream has been silent for too long to be trusted."""
        if not follow:
            return await response.content.readany()
        if (patience := self._patience()) <= 0:
            return None
        try:
            async with asyncio.timeout(patience) as self._deadline:
                return await response.content.readany()
        except TimeoutError:
            return None
        finally:
            self._deadline = None

    def _patience(self) -> float:
        if self._gone_at:  # this connection is the only one that there will be
            return self._pace.silence
        if self._stopped_at:
            return self._stopped_at + _DRAIN_SECONDS - time.monotonic()
        return min(self._pace.silence, _LAST_WORDS_SECONDS) if self.run.ended else self._pace.silence

    async def _confirm_identity(self, block: bytes, asked: ContainerRun) -> None:
        """A request names no UID and no restart, so the answer may be a successor's log."""
        if self._may_restart and self._record.cursor.time:
            await asyncio.sleep(1)  # the kubelet learns of a restart before the API server does
        try:
            pod = await self._api.get(self._path)
        except ApiError as error:
            if error.passing and self._record.cursor.time:
                raise
            return  # deleted since, or not ours to get: the watch's word stands
        if pod["metadata"]["uid"] != asked.key.pod_uid:
            self.update(None)
            succeeded_at = (pod.get("status") or {}).get("startTime")
            if succeeded_at and (stamp_of(block) or datetime.max) >= parse_time(succeeded_at):
                raise _OtherRun
        elif (run := container_runs(pod).get(asked.key)) is None or run.previous != asked.previous:
            self.update(run)
            raise _OtherRun

    def _note(self, error: ApiError) -> None:
        self._trouble = error if self.run.started else None
        self._denials = self._denials + 1 if error.status == 403 or isinstance(error, KubeletRefusal) else 0
        if isinstance(error, KubeletRefusal):
            kubelet = f"the kubelet of node {self._node}" if self._node else "a kubelet"
            self._trouble = self._trouble and ApiError(error.status, f"{kubelet} refuses the API server: {error}")
            self._notices.warn_once(
                ("kubelet", error.status),
                f"{kubelet} refuses the API server ({error.status}: {error}), so its logs cannot be read; your own "
                f"login is fine, and the cluster's administrator should {_remedy_for(error)}",
            )
        elif error.status == 403:
            rule = f"get on pods/log in namespace {self._namespace}"
            self._notices.warn_once("pods/log", f"not allowed to read logs ({error}); grant {rule}")
        elif error.status == 200 and "fsnotify watcher" in str(error):
            self._polling = True
            advice = "raise fs.inotify.max_user_instances there"
            self._notices.warn_once("inotify", f"a node can follow no more logs, so they are polled; {advice}")

    def _gives_up(self, error: ApiError) -> bool:
        """A log that is refused for long enough will never be served. A missing pod is for its watch to report."""
        waited = time.monotonic() - self._changed_at
        refused = self.run.ended and error.status in (200, 400)
        self._refused_since = (self._refused_since or time.monotonic()) if refused else None
        if self._stopped_at and error.status != 429 and (waited > 1 or self._denials):
            self._record.abandon(self.run, f"the log was not served: {self._trouble or error}")
        elif self._refused_since and time.monotonic() - self._refused_since > self._pace.answer:
            self._record.finish(self.run, f"the log is no longer served: {error}")
        else:
            return False
        return True

    def _finish_unreachable(self) -> None:
        if self._read_through >= (self.run.ended_at or self._gone_at or now()):
            self._record.finish(self.run)
        elif self.run.started or self._record.cursor.time:
            cause = f" ({self._trouble})" if self._trouble and self._trouble.status != 404 else ""
            self._record.finish(self.run, f"the container was gone before its log was read to the end{cause}")

    def _wake(self) -> None:
        self._changed.set()
        self._changed_at = time.monotonic()
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._patience())


def _remedy_for(refusal: KubeletRefusal) -> str:
    """Rights for the anonymous user would open every container on the node to anyone."""
    if refusal.status == 401 or "system:anonymous" in str(refusal):
        return "check the API server's --kubelet-client-certificate against the kubelet's clientCAFile"
    return "bind the ClusterRole system:kubelet-api-admin to the API server's user"


def _is_sidecar(pod: Json, name: str) -> bool:
    return any(one["name"] == name and "restartPolicy" in one for one in pod["spec"].get("initContainers") or [])
