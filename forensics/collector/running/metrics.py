"""Health at /healthz and Prometheus metrics at /metrics."""

import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from forensics.collector.running.incidents import Incidents
from forensics.collector.running.recorder import Recorder
from forensics.errors import ForensicsError
from forensics.times import now

if TYPE_CHECKING:
    from forensics.collector.running.polling import Polling

_STUCK_SECONDS = 60


class Figures(Collector):
    def __init__(self, recorder: Recorder, incidents: Incidents, polling: "Polling | None" = None) -> None:
        self._polling = polling
        self._recorder = recorder
        self._incidents = incidents

    @property
    def store_lag(self) -> float:
        return time.monotonic() - self._recorder.sink.stored_at

    def collect(self) -> Iterator[Metric]:
        recorder = self._recorder
        needed = (watch for watch in recorder.watches.all if not watch.resource.is_optional)
        proofs = [watch.proved_until for watch in needed if watch.opened_at and watch.proved_until]
        watch_lag = (now() - min(proofs, default=now())).total_seconds()
        yield CounterMetricFamily("forensics_lines", "Log lines read.", recorder.sink.lines)
        yield CounterMetricFamily("forensics_gaps", "Holes in what was recorded.", recorder.sink.gaps)
        yield GaugeMetricFamily("forensics_pods", "Pods whose logs are being followed.", recorder.logs.pod_count)
        lag = GaugeMetricFamily("forensics_lag_seconds", "Time since it was last known to be current.", labels=["of"])
        lag.add_metric(["store"], self.store_lag)
        lag.add_metric(["watch"], max(watch_lag, 0))
        if self._polling:
            lag.add_metric(["github"], self._polling.lag)
            asked = CounterMetricFamily("forensics_github_requests", "Requests that polling sent.", labels=["result"])
            for result, count in self._polling.results.items():
                asked.add_metric([result], count)
            yield asked
        yield lag
        yield GaugeMetricFamily("forensics_spooled_rows", "Rows waiting for the bucket.", recorder.sink.spooled_rows)
        opened = GaugeMetricFamily("forensics_open_incidents", "Incidents not cleared.", labels=["cause", "scale_set"])
        for incident in self._incidents.open.values():
            opened.add_metric([incident.cause, incident.scale_set or ""], 1)
        yield opened


@asynccontextmanager
async def serving_metrics(figures: Figures, address: str, port: int) -> AsyncIterator[None]:
    registry = CollectorRegistry()
    registry.register(figures)
    ProcessCollector(registry=registry)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def health(_: web.Request) -> web.Response:
        """An outage of the API server is not ours: a restart would only lose more."""
        if figures.store_lag > _STUCK_SECONDS:
            return web.Response(status=503, text="nothing has been stored for over a minute\n")
        return web.Response(text="ok\n")

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/healthz", health)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await _listen(runner, address, port)
        yield
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, address: str, port: int) -> None:
    try:
        # On its own, :: would leave IPv4 out, and fail where there is no IPv6.
        await web.TCPSite(runner, None if address == "::" else address, port).start()
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such address"
        raise ForensicsError(
            f"cannot serve metrics on {address}:{port}: {reason}; pass another --metrics-port or --metrics-address"
        ) from error
