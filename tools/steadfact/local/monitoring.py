"""What a server adds to the gateway, in place of CloudWatch: a health check that can fail, and Prometheus metrics."""

import time
from collections.abc import Mapping
from datetime import timedelta
from http import HTTPStatus

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from steadfact.local import bundle
from steadfact.local.gateway import Reply, refusal
from steadfact.local.health import Health
from steadfact.local.runtime import PROJECT, Runtime
from steadfact_core.domain.errors import Unauthenticated, Unavailable
from steadfact_core.usecases.access.identifying import identify

_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25)
_COUNTERS = {
    "JudgeErrors": ("judge_errors", "Times that the judge failed."),
    "FailedTasks": ("failed_tasks", "Tasks that ran out of attempts."),
    "Swept": ("swept", "Pieces of work that the sweeper queued again."),
}


class Monitored:
    """Labels come from the template's routes and never from a request, so none can hold a user's id or text."""

    def __init__(self, runtime: Runtime) -> None:
        self.health = Health(runtime.service)
        self._gateway, self._service = runtime.gateway, runtime.service
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        labels = ("method", "route")
        self._requests = Counter("steadfact_requests", "Requests answered.", (*labels, "status"), registry=registry)
        self._seconds = Histogram(
            "steadfact_request_seconds", "Time to answer.", labels, buckets=_SECONDS, registry=registry
        )
        self._in_progress = Gauge("steadfact_requests_in_progress", "Requests being answered.", registry=registry)
        self._gauge("healthy", "1 when /health answers 200.").set_function(lambda: not self.health.fault())
        self._gauge("cache_bytes", "Size of the cached users.").set_function(lambda: self._service.ledger.cache.nbytes)
        self._gauge("overdue_users", "Users whose work has lasted over five minutes.").set_function(self._overdue)
        counters = {
            metric: Counter(f"steadfact_{name}", meaning, registry=registry)
            for metric, (name, meaning) in _COUNTERS.items()
        }
        self._service.on_count = lambda metric, value: counters[metric].inc(value) if metric in counters else None

    def send(self, method: str, target: str, headers: Mapping[str, str], body: bytes = b"") -> Reply:
        path = target.partition("?")[0]
        if (method, path.removesuffix("/")) == ("GET", "/metrics"):
            return self._metrics(headers)
        matching = (each for each in bundle.routes() if each.method in (method, "ANY") and each.pattern.fullmatch(path))
        labels = next(((route.method, route.path) for route in matching), ("", "unknown"))
        started = time.perf_counter()
        with self._in_progress.track_inprogress():
            if labels == ("GET", "/health") and (fault := self.health.fault()):
                reply = refusal(HTTPStatus.SERVICE_UNAVAILABLE, fault)
            else:
                reply = self._gateway.send(method, target, headers, body)
        self._seconds.labels(*labels).observe(time.perf_counter() - started)
        self._requests.labels(*labels, int(reply.status)).inc()
        return reply

    def _metrics(self, headers: Mapping[str, str]) -> Reply:
        token = next((value for name, value in headers.items() if name.lower() == "authorization"), "")
        try:
            identity = identify(self._service, token)
        except Unauthenticated:
            return refusal(HTTPStatus.UNAUTHORIZED, "the Authorization header must hold a valid bearer token")
        except Unavailable as error:
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        if identity.subject or identity.project != PROJECT:
            return refusal(HTTPStatus.FORBIDDEN, f"metrics span every project, and take a key of the project {PROJECT}")
        return Reply(HTTPStatus.OK, [("Content-Type", _TEXT_FORMAT)], generate_latest(self._registry))

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(f"steadfact_{name}", meaning, registry=self._registry)

    def _overdue(self) -> float:
        """A mark falls due a minute after the work begins, and stays until it ends."""
        try:
            marks = self._service.backend.log.marks(due_by=self._service.clock.now() - timedelta(minutes=4))
            return len({mark.owner_key for mark in marks})
        except Unavailable:
            return float("nan")
