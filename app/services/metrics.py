"""Prometheus metrics. No label names a user or a job."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from app.gateway import Gateway
from app.store.census import live_jobs_by_state
from app.traffic import BOUNDS
from schemas.states import LIVE


class _Snapshot(Collector):
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = list(metrics)

    def collect(self) -> list[Metric]:
        return self._metrics


async def render_metrics(gateway: Gateway) -> bytes:
    live = await gateway.db.read(live_jobs_by_state)
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Snapshot([*_of_gateway(gateway, live), *_of_process(gateway)]))
    return generate_latest(registry)


def _gauge(name: str, meaning: str, label: str, values: dict[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"batchgate_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _of_gateway(gateway: Gateway, live: Sequence[tuple[str, str, int]]) -> Iterator[Metric]:
    jobs = GaugeMetricFamily("batchgate_live_jobs", "Jobs that have not ended.", labels=["drms", "state"])
    counts = {(drms, state.value): 0 for drms in gateway.sites for state in sorted(LIVE)}
    for labels, count in (counts | {(drms, state): count for drms, state, count in live}).items():
        jobs.add_metric(labels, count)
    yield jobs
    sites = gateway.sites.items()
    yield _gauge("drms_up", "Whether the scheduler answers.", "drms", {name: not site.outage for name, site in sites})
    yield _gauge("drms_accepting", "Whether jobs are taken.", "drms", {name: site.accepting for name, site in sites})
    confirmed = {name: site.confirmed_at for name, site in sites if site.confirmed_at}
    yield _gauge("drms_confirmed_timestamp_seconds", "When the scheduler last listed its jobs.", "drms", confirmed)
    fetched = {name: keys.fetched_at for name, keys in gateway.authenticator.issuer_keys.items() if keys.fetched_at}
    yield _gauge("issuer_keys_timestamp_seconds", "When the issuer's keys were last fetched.", "issuer", fetched)


def _of_process(gateway: Gateway) -> Iterator[Metric]:
    """Workers share a port, so each scrape reaches one of them: the label keeps their counts apart."""
    worker = str(os.getpid())
    requests = CounterMetricFamily("batchgate_requests", "Answers.", labels=["worker", "operation", "status"])
    seconds = HistogramMetricFamily(
        "batchgate_request_seconds", "The time until an answer begins.", labels=["worker", "operation"]
    )
    for operation, tally in gateway.traffic.items():
        for status, count in tally.statuses.items():
            requests.add_metric([worker, operation, str(status)], count)
        buckets = zip([*map(str, BOUNDS), "+Inf"], accumulate(tally.buckets), strict=True)
        seconds.add_metric([worker, operation], list(buckets), tally.seconds)
    yield from (requests, seconds)
    streams = sum(len(usage.streams) for usage in gateway.authenticator.usages.values())
    yield _gauge("open_streams", "Waits, event streams, logs and transfers.", "worker", {worker: streams})
    failures = CounterMetricFamily("batchgate_audit_failures", "Lines that could not be written.", labels=["worker"])
    failures.add_metric([worker], gateway.audit.failures)
    yield failures
