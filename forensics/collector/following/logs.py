"""Gives each run of each container of the known pods one follower."""

import asyncio
from collections.abc import Callable

from forensics.collector.cluster.api import Api, Json
from forensics.collector.cluster.containers import ContainerRun, RunKey, container_runs, phase
from forensics.collector.following.follower import Follower
from forensics.collector.following.log_record import LogRecord
from forensics.collector.notices import Notices
from forensics.collector.recording.resume import Stored
from forensics.collector.recording.sink import Sink
from forensics.collector.settings import Pace


class Logs:
    def __init__(
        self, api: Api, sink: Sink, stored: Stored, notices: Notices, pace: Pace, tasks: asyncio.TaskGroup
    ) -> None:
        self.wanted: Callable[[Json], bool] = lambda pod: True
        self.reading: dict[Follower, asyncio.Task[None]] = {}
        self.on_ended: Callable[[Json], None] = lambda pod: None  # a pod that is being read has ended
        self._api = api
        self._sink = sink
        self._stored = stored
        self._notices = notices
        self._pace = pace
        self._tasks = tasks
        self._pods: dict[str, dict[RunKey, Follower | None]] = {}  # None: nothing more to read
        self._stopping = False

    @property
    def pod_count(self) -> int:
        return len({follower.run.key.pod_uid for follower in self.reading if follower.run.started})

    def see(self, pod: Json, *, deleted: bool) -> None:
        if pod["metadata"]["uid"] in self._pods or self.wanted(pod):
            self.read(pod, deleted=deleted)

    def read(self, pod: Json, *, deleted: bool = False, tail: int | None = None) -> None:
        uid = pod["metadata"]["uid"]
        followers, runs = self._pods.setdefault(uid, {}), container_runs(pod)
        for key in runs.keys() - followers.keys():
            followers[key] = self._start(pod, runs[key], tail)
        for key, follower in list(followers.items()):
            if follower and key in runs:
                follower.update(runs[key])
            if follower and (deleted or _is_out_of_reach(key, runs)):
                follower.update(None)
            if _is_out_of_reach(key, runs):
                del followers[key]
        if phase(pod) in ("Failed", "Succeeded") or any(
            run.ended for key, run in runs.items() if key.container == "runner"
        ):
            self.on_ended(pod)
        if deleted:
            del self._pods[uid]

    def stop(self) -> None:
        """From now on each log is read to its present end, and no further."""
        self._stopping = True
        for follower in self.reading:
            follower.stop()

    async def wait(self) -> None:
        while self.reading:
            await asyncio.wait(list(self.reading.values()))

    def _start(self, pod: Json, run: ContainerRun, tail: int | None) -> Follower | None:
        stored = self._stored.logs.pop(run.key, None)
        if stored and stored.complete:
            return None
        record = LogRecord(self._sink, pod, run.key, stored, self._pace.checkpoint)
        follower = Follower(self._api, pod, run, record, self._notices, self._pace)
        follower.tail = tail
        if self._stopping:
            follower.stop()
        self.reading[follower] = self._tasks.create_task(follower.follow())
        self.reading[follower].add_done_callback(lambda _: self._forget(follower))
        return follower

    def _forget(self, follower: Follower) -> None:
        del self.reading[follower]
        followers = self._pods.get(follower.run.key.pod_uid, {})
        if follower.run.key in followers:
            followers[follower.run.key] = None


def _is_out_of_reach(key: RunKey, runs: dict[RunKey, ContainerRun]) -> bool:
    """A status can drop a run for a moment, as when a kubelet restarts. Two restarts later it is surely gone."""
    return any(other.container == key.container and other.restart > key.restart + 1 for other in runs)
