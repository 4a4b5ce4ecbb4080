"""The server's measures, in Prometheus form. No label takes its value from a caller or from stored text."""

import functools
import os
import time
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import prometheus_client as prometheus
from prometheus_client import multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from beliefgraph.base import errors
from beliefgraph.store.backlog import Left

CONTENT_TYPE = prometheus.CONTENT_TYPE_PLAIN_0_0_4
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
_own = prometheus.CollectorRegistry()
prometheus.ProcessCollector(registry=_own)
_requests = prometheus.Histogram(
    "beliefgraph_request_seconds", "HTTP requests.", ["route", "status"], buckets=_SECONDS, registry=_own
)
_errors = prometheus.Counter("beliefgraph_errors", "Errors in HTTP replies.", ["code"], registry=_own)
_open = prometheus.Gauge(
    "beliefgraph_in_flight",
    "HTTP requests being served, and open WebSockets.",
    ["protocol"],
    multiprocess_mode="livesum",
    registry=_own,
)
_neo4j_up = prometheus.Gauge(
    "beliefgraph_neo4j_up", "Whether Neo4j answers.", multiprocess_mode="livemostrecent", registry=_own
)
_backlog = prometheus.Gauge(
    "beliefgraph_backlog",
    "Observations that are pending or failed, and claims with a stale embedding.",
    ["kind"],
    multiprocess_mode="livemostrecent",
    registry=_own,
)
_in_flight = {protocol: _open.labels(protocol) for protocol in ("http", "websocket")}
# Each starts at 0, or a rate would miss its first error.
_by_code = {kind.code: _errors.labels(kind.code) for kind in vars(errors).values() if hasattr(kind, "code")}


@functools.cache
def _timer(route: str, status: int) -> prometheus.Histogram:
    return _requests.labels(route, status)


def count_errors(faults: Iterable[Mapping[str, Any]]) -> None:
    for fault in faults:
        _by_code[fault.get("extensions", {}).get("code", errors.BeliefGraphError.code)].inc()


class Measuring:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        status, began, in_flight = 500, time.perf_counter(), _in_flight[scope["type"]]

        def noting_status(message: Message) -> Awaitable[None]:
            nonlocal status
            status = message.get("status", status)
            return send(message)

        in_flight.inc()
        try:
            return await self._app(scope, receive, noting_status)
        finally:
            in_flight.dec()
            if scope["type"] == "http":
                route = getattr(scope.get("route"), "path", "other")
                _timer(route, status).observe(time.perf_counter() - began)


def note_backlog(left: Sequence[Left]) -> None:
    for kind in ("pending", "failed", "stale"):
        _backlog.labels(kind).set(sum(getattr(entry, kind) for entry in left))


def exposition(*, neo4j_up: bool) -> bytes:
    _neo4j_up.set(neo4j_up)
    folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
    if not folder:
        return prometheus.generate_latest(_own)
    # Each worker keeps its numbers in files there. One that was killed has nothing in flight any more.
    for file in Path(folder).glob("gauge_livesum_*.db"):
        if not _is_alive(int(file.stem.rpartition("_")[2])):
            file.unlink(missing_ok=True)
    together = prometheus.CollectorRegistry()
    multiprocess.MultiProcessCollector(together)  # type: ignore[no-untyped-call]
    return prometheus.generate_latest(together)


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
