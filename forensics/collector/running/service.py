"""`collect`, from start to summary."""

import asyncio
import signal
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from forensics.collector.notices import Notices
from forensics.collector.running.incidents import Incidents
from forensics.collector.running.recorder import Assignment, Recorder, recording
from forensics.errors import ForensicsError
from forensics.store.prune import prune
from forensics.store.spool import Undelivered
from forensics.threads import in_background

if TYPE_CHECKING:
    from forensics.collector.running.polling import Polled, Polling


@dataclass(frozen=True)
class Plan:
    once: bool = False
    duration: timedelta | None = None
    retain: timedelta | None = None
    metrics: tuple[str, int] | None = None
    rules: Sequence[Path] = ()
    github: "Polled | None" = None


def run(assignment: Assignment, plan: Plan, stop_signals: Sequence[signal.Signals]) -> None:
    async def main() -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        for number in stop_signals:
            signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
        await collect(assignment, plan, stop)

    asyncio.run(main())


async def collect(assignment: Assignment, plan: Plan, stop: asyncio.Event) -> None:
    notices = Notices(assignment.redact)
    if plan.retain:
        snapshot = min(assignment.pace.snapshot, plan.retain.total_seconds() / 2)
        assignment = replace(assignment, pace=replace(assignment.pace, snapshot=snapshot))
    try:
        async with AsyncExitStack() as stack:
            stack.callback(notices.status, "")
            async with _until(stop) as interrupted:
                recorder = await stack.enter_async_context(recording(assignment, notices))
            if interrupted.expired():
                return
            await _record(recorder, assignment, plan, notices, stop)
    except Undelivered as error:
        if plan.once:
            raise
        notices.say(f"warning: {error}")
    else:
        notices.say(_summary(recorder, plan))


async def _record(
    recorder: Recorder, assignment: Assignment, plan: Plan, notices: Notices, stop: asyncio.Event
) -> None:
    incidents = Incidents(assignment.store.address, recorder.cluster, notices, plan.rules)
    polling = _start_polling(recorder, assignment, plan, notices)
    async with AsyncExitStack() as stack:
        if plan.metrics:
            from forensics.collector.running.metrics import Figures, serving_metrics

            await stack.enter_async_context(serving_metrics(Figures(recorder, incidents, polling), *plan.metrics))
        recorder.spawn(_show_status(recorder, notices))
        async with _until(stop, plan.duration):
            if plan.once:
                await _take_once(recorder, assignment, plan, notices)
                if polling:
                    await polling.done.wait()
            else:
                recorder.spawn(incidents.keep_watch(assignment.pace.incidents))
                await _follow(recorder, assignment, plan, notices)
                await stop.wait()
        await _last_reads(recorder, assignment.pace.farewell, catch_up=not plan.once)


def _start_polling(recorder: Recorder, assignment: Assignment, plan: Plan, notices: Notices) -> "Polling | None":
    if not plan.github:
        return None
    from forensics.collector.running.polling import Polling

    polling = Polling(plan.github, assignment.store, recorder.sink, notices, once=plan.once)
    recorder.spawn(polling.run())
    scopes = ", ".join(f"{scope.host}/{scope}" for scope in plan.github.scopes)
    notices.say(f"Polling {scopes}, within {plan.github.share * 100:g}% of GitHub's rate limit")
    return polling


@asynccontextmanager
async def _until(stop: asyncio.Event, longest: timedelta | None = None) -> AsyncIterator[asyncio.Timeout]:
    """Leaves the block quietly when told to stop, or when the time is up."""

    async def expire_on_stop() -> None:
        await stop.wait()
        if not timeout.expired():
            timeout.reschedule(0)

    with suppress(TimeoutError):
        async with asyncio.timeout(None if longest is None else longest.total_seconds()) as timeout:
            waiter = asyncio.create_task(expire_on_stop())
            try:
                yield timeout
            finally:
                waiter.cancel()


async def _take_once(recorder: Recorder, assignment: Assignment, plan: Plan, notices: Notices) -> None:
    recorder.logs.stop()
    await recorder.watches.list_once()
    recorder.require_arc()
    notices.say(f"Reading context {recorder.context} into {assignment.store.address}")
    await recorder.logs.wait()
    if plan.retain:
        await recorder.sink.flushed()
        await _prune(assignment, plan.retain, notices)


async def _follow(recorder: Recorder, assignment: Assignment, plan: Plan, notices: Notices) -> None:
    await recorder.watches.list_once()
    recorder.spawn(recorder.watches.follow())
    notices.say(f"Following context {recorder.context} into {assignment.store.address}")
    if plan.retain:
        recorder.spawn(_keep_pruning(recorder, assignment, plan.retain, notices))
    if not recorder.sees_arc:
        notices.warn_once("arc", f"{recorder.nothing_found}; watching for them")
        while not recorder.sees_arc:
            await asyncio.sleep(0.5)
        notices.resolve("arc", "Found ARC.")
    else:
        recorder.warn_of_missing_parts()


async def _last_reads(recorder: Recorder, seconds: float, *, catch_up: bool) -> None:
    await recorder.end_chores()
    recorder.logs.stop()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            if catch_up:
                await recorder.watches.catch_up()
            await recorder.logs.wait()


async def _keep_pruning(recorder: Recorder, assignment: Assignment, retain: timedelta, notices: Notices) -> None:
    while True:
        await recorder.sink.flushed()
        await _prune(assignment, retain, notices)
        await asyncio.sleep(assignment.pace.snapshot)


async def _prune(assignment: Assignment, retain: timedelta, notices: Notices) -> None:
    try:
        await in_background(lambda: prune(assignment.store, retain))
    except ForensicsError as error:
        notices.warn_once("prune", str(error))


async def _show_status(recorder: Recorder, notices: Notices) -> None:
    while True:
        lines, since = recorder.sink.lines, time.monotonic()
        await asyncio.sleep(1)
        rate = round((recorder.sink.lines - lines) / (time.monotonic() - since))
        pods, gaps = _count(recorder.logs.pod_count, "pod"), _count(recorder.sink.gaps, "gap")
        notices.status(f"Following {pods}, {rate:,} lines/s, {gaps}. Ctrl-C stops.")


def _summary(recorder: Recorder, plan: Plan) -> str:
    sink = recorder.sink
    read = f"{_count(sink.lines, 'line')}, {_count(sink.objects, 'object revision')} and {_count(sink.events, 'event')}"
    gaps = f"{_count(sink.gaps, 'gap')} (see `forensics status`)" if sink.gaps else "no gaps"
    polled = f" GitHub gave {_count(sink.job_answers, 'new job state')}." if plan.github else ""
    return f"Read {read}, with {gaps}.{polled} Next: forensics explain"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
