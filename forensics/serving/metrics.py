"""GET /metrics."""

from collections import Counter
from collections.abc import Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from forensics.fleet import Fleet
from forensics.serving.lookout import Lookout
from forensics.serving.webhooks import RESULTS, Webhooks
from forensics.telling.teller import Teller
from forensics.times import now

Labels = tuple[str | None, ...]

_SENDS = [(channel, result) for channel in ("notify", "check") for result in ("sent", "failed")]


class Figures(Collector):
    def __init__(self, lookout: Lookout, webhooks: Webhooks | None, teller: Teller | None) -> None:
        self._lookout, self._webhooks, self._teller = lookout, webhooks, teller
        self._started_at = now()

    def collect(self) -> Iterator[Metric]:
        webhooks, teller, fleet = self._webhooks, self._teller, self._lookout.fleet
        deliveries = CounterMetricFamily("forensics_webhook_deliveries", "Webhook deliveries.", labels=["result"])
        for result in RESULTS:
            deliveries.add_metric([result], webhooks.results[result] if webhooks else 0)
        yield deliveries
        sends = CounterMetricFamily("forensics_sends", "Messages and check runs.", labels=["channel", "result"])
        for labels in _SENDS:
            sends.add_metric(labels, teller.sends[labels] if teller else 0)
        yield sends
        spooled = webhooks.inbox.spooled_rows if webhooks else 0
        yield GaugeMetricFamily("forensics_spooled_rows", "Rows that wait on local disk for the bucket.", spooled)
        current_at = {"fleet": fleet and fleet.looked_at, "cluster": fleet and fleet.watched_until}
        lags: dict[Labels, float] = {
            (name,): max(0, (now() - (moment or self._started_at)).total_seconds())
            for name, moment in current_at.items()
        }
        yield _gauge("forensics_lag_seconds", "Time since it was last known to be current.", ["of"], lags)
        if fleet:
            yield from _of_fleet(fleet)


def _of_fleet(fleet: Fleet) -> Iterator[Metric]:
    waiting: Counter[Labels] = Counter((job.scale_set, job.stage, job.cause) for job in fleet.waiting)
    yield _gauge("forensics_waiting_jobs", "Jobs that wait for a runner.", ["scale_set", "stage", "cause"], waiting)
    longest: dict[Labels, float] = {(one.name,): 0 for one in fleet.scale_sets}
    longest |= {(job.scale_set,): max(0, (fleet.moment - job.since).total_seconds()) for job in reversed(fleet.waiting)}
    yield _gauge("forensics_longest_wait_seconds", "The longest wait that goes on.", ["scale_set"], longest)
    stages: dict[Labels, float] = {
        (one.scale_set, one.stage, percentile): seconds
        for one in fleet.stage_waits
        for percentile, seconds in (("50", one.median_seconds), ("90", one.p90_seconds))
    }
    labels = ["scale_set", "stage", "percentile"]
    yield _gauge("forensics_stage_wait_seconds", "A job's time in a stage, over the past hour.", labels, stages)
    opened: dict[Labels, float] = {(one.cause, one.scale_set): 1 for one in fleet.open_incidents}
    yield _gauge("forensics_open_incidents", "Incidents not cleared.", ["cause", "scale_set"], opened)


def _gauge(name: str, meaning: str, labels: list[str], values: Mapping[Labels, float]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=labels)
    for key, value in values.items():
        gauge.add_metric([label or "" for label in key], value)
    return gauge
