"""Measures `serve`: webhooks across a kill -9, and the fleet's page with many readers beside `explain`."""

import argparse
import asyncio
import hashlib
import hmac
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import aiohttp

from benchmarks.fleet.measure import FORENSICS, Command, Score, run, typical
from benchmarks.fleet.plan import POLLS_WRITER, Fleet

_SECRET = "the benchmark's secret"
_DELIVERIES_A_SECOND, _DELIVERY_SECONDS = 200, 60
_READERS, _READING_SECONDS, _FLUSH_SECONDS = 20, 60, 5
_PAGE_SHARE = 1 / 3
_STEPS = [{"name": f"Step {number}", "status": "completed", "conclusion": "success"} for number in range(12)]


class Server:
    def __init__(self, store: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._command = [*FORENSICS, "serve", "--offline", "--store", str(store), "--port", str(port)]
        self.start()

    def start(self) -> None:
        environment = os.environ | {"FORENSICS_WEBHOOK_SECRET": _SECRET}
        self.process = subprocess.Popen(self._command, env=environment, stderr=subprocess.DEVNULL)

    async def ready(self, session: aiohttp.ClientSession) -> None:
        while self.process.poll() is None:
            with suppress(aiohttp.ClientError):
                async with session.get(f"{self.url}/healthz"):
                    return
            await asyncio.sleep(0.1)
        sys.exit("serve did not start")

    def megabytes(self) -> float:
        """Of the server and its children together."""
        pids = [str(self.process.pid)]
        for children in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            with suppress(OSError):
                pids += children.read_text().split()
        pages = 0
        for pid in pids:
            with suppress(OSError):
                pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def serving(store: Path) -> Iterator[Server]:
    server = Server(store)
    try:
        yield server
    finally:
        server.process.terminate()
        server.process.wait()


def _delivery(number: int) -> bytes:
    """Three to a job, as GitHub sends them."""
    job_id, status = number // 3 + 1, ("queued", "in_progress", "completed")[number % 3]
    stamp = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    job = {"id": job_id, "run_id": job_id, "name": f"delivery {number}", "status": status, "labels": ["build"]}
    job |= {"html_url": f"https://github.com/acme/shop/actions/runs/{job_id}/job/{job_id}", "created_at": stamp}
    if status != "queued":
        job |= {"started_at": stamp, "runner_name": f"build-runner-{job_id}", "steps": _STEPS}
    if status == "completed":
        job |= {"completed_at": stamp, "conclusion": "success"}
    return json.dumps({"action": status, "workflow_job": job, "repository": {"description": "x" * 8000}}).encode()


async def _deliver_across_a_kill(server: Server) -> dict[int, float]:
    """The seconds that each acknowledged delivery took. They are sent on time, whether or not the last was answered."""
    acknowledged: dict[int, float] = {}

    async def deliver(number: int) -> None:
        body, began = _delivery(number), time.perf_counter()
        signature = hmac.new(_SECRET.encode(), body, hashlib.sha256).hexdigest()
        headers = {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Event": "workflow_job"}
        with suppress(aiohttp.ClientError, TimeoutError):
            async with session.post(f"{server.url}/webhooks/github", data=body, headers=headers) as answer:
                if answer.ok:
                    acknowledged[number] = time.perf_counter() - began

    as_github = aiohttp.TCPConnector(limit=0, force_close=True)
    async with aiohttp.ClientSession(connector=as_github, timeout=aiohttp.ClientTimeout(10)) as session:
        await server.ready(session)
        total, began = _DELIVERIES_A_SECOND * _DELIVERY_SECONDS, time.perf_counter()
        async with asyncio.TaskGroup() as group:
            for number in range(total):
                await asyncio.sleep(began + number / _DELIVERIES_A_SECOND - time.perf_counter())
                group.create_task(deliver(number))
                if number == total // 2:
                    server.process.kill()
                    server.process.wait()
                    server.start()
    return acknowledged


def measure_webhooks(store: Path, score: Score) -> None:
    with serving(store) as server:
        acknowledged = asyncio.run(_deliver_across_a_kill(server))
    names = run([*FORENSICS, "sql", "--store", store, "--format", "csv", "SELECT name FROM stored_jobs"]).output
    lost = {f"delivery {number}" for number in acknowledged} - set(names.splitlines())
    seconds = statistics.quantiles(acknowledged.values(), n=100)
    print(
        f"Webhooks: {len(acknowledged):,} of {_DELIVERIES_A_SECOND * _DELIVERY_SECONDS:,} acknowledged; "
        f"half within {seconds[49]:.3f} s, 99 in 100 within {seconds[98]:.3f} s"
    )
    score.figure("acknowledged deliveries lost", len(lost), 0)


async def _read_while_rows_come(server: Server, store: Path) -> tuple[list[float], list[float], int]:
    """Each request's seconds, the memory's samples, and how many different pages were served."""
    seconds: list[float] = []
    megabytes: list[float] = []
    pages: set[bytes] = set()

    async def read() -> None:
        while time.perf_counter() < until:
            began = time.perf_counter()
            async with session.get(server.url, raise_for_status=True) as answer:
                pages.add(await answer.read())
            seconds.append(time.perf_counter() - began)
            await asyncio.sleep(0.1)  # thirty times as often as the page asks

    async def sample() -> None:
        while time.perf_counter() < until:
            megabytes.append(server.megabytes())
            await asyncio.sleep(0.05)

    async def flush() -> None:
        for number in range(1, _READING_SECONDS // _FLUSH_SECONDS):
            polls: Command = [sys.executable, "-m", "benchmarks.fleet.polls", store, number]
            await asyncio.gather(asyncio.to_thread(run, polls), asyncio.sleep(_FLUSH_SECONDS))

    async with aiohttp.ClientSession() as session:
        await server.ready(session)
        async with session.get(server.url) as first:
            if b"Broken now" not in await first.read():
                sys.exit("the fleet's page shows no incident")
        until = time.perf_counter() + _READING_SECONDS
        await asyncio.gather(sample(), flush(), *(read() for _ in range(_READERS)))
    return seconds, megabytes, len(pages)


def measure_page(folder: Path, size: list[str], score: Score) -> None:
    run([sys.executable, "-m", "benchmarks.fleet.generate", folder, *size])
    fleet = Fleet.read(folder)
    for added in fleet.store.glob(f"*/*/{POLLS_WRITER}*"):
        added.unlink()
    explain: Command = [*FORENSICS, "explain", "--offline", "--store", fleet.store]
    run(explain)  # makes the digests, as a collector would have
    peer = typical([run(explain) for _ in range(3)])
    with serving(fleet.store) as server:
        seconds, megabytes, pages = asyncio.run(_read_while_rows_come(server, fleet.store))
    slow = statistics.quantiles(seconds, n=100)[98]
    print(
        f"{fleet.jobs:,} jobs and {fleet.lines:,} lines: explain takes {peer}; 99 in 100 of {len(seconds):,} pages "
        f"came within {slow:.3f} s, and the page changed {pages - 1} times in {_READING_SECONDS} s"
    )
    score.figure(f"{folder.name}, the page to explain", slow / peer.seconds, _PAGE_SHARE)
    score.figure(f"{folder.name}, peak GB", max(megabytes) / 1024, 1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serving", description=__doc__)
    parser.add_argument("--only", choices=["webhooks", "page"])
    parser.add_argument("--data", type=Path, help="keep the generated fleets here for the next time")
    options, score = parser.parse_args(), Score()
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "page":
            measure_webhooks(Path(scratch, "deliveries"), score)
        if options.only != "webhooks":
            data = options.data or Path(scratch)
            measure_page(data / "day", ["--days", "1"], score)
            measure_page(data / "whole-logs", ["--lines", "1000000"], score)
    print("", *score.figures, sep="\n")


if __name__ == "__main__":
    main()
