"""Whether this server can do its work. Anyone may ask, so the checks that cost something are not made each time."""

import time
from collections.abc import Callable
from threading import Lock
from uuid import uuid4

from steadfact_core.domain.errors import Unavailable
from steadfact_core.observability import log_failure
from steadfact_core.service import Service

_NOBODY = "0" * 64


class _Check:
    """Tries something at most once in so many seconds, and remembers how that went."""

    def __init__(self, what: str, attempt: Callable[[], object], *, every: float) -> None:
        self._what, self._attempt, self._every = what, attempt, every
        self._lock = Lock()
        self._tried_at, self._fault = float("-inf"), ""

    def fault(self) -> str:
        asked_at = time.monotonic()
        with self._lock:  # those who queue behind an attempt share its outcome
            if self._tried_at < asked_at - (0 if self._fault else self._every):
                self._fault, self._tried_at = self._try(), time.monotonic()
            return self._fault

    def _try(self) -> str:
        try:
            self._attempt()
        except Exception as error:  # noqa: BLE001 - whatever it is, the server is not fit to serve
            if not self._fault:
                log_failure(self._what, error)
            return f"{self._what}: {error if isinstance(error, Unavailable) else type(error).__name__}"
        return ""


class Health:
    def __init__(self, service: Service) -> None:
        self._service, self._probe = service, f"health/{uuid4().hex}"
        self._checks = [
            _Check("the store cannot be read", self._read, every=0),
            _Check("the store cannot be written", self._write, every=5),
            _Check("the encoder cannot be used", lambda: service.models.encoder.encode(["Hello."]), every=30),
            _Check("the judge cannot be used", self._ask_the_judge, every=30),
            _Check("the reranker cannot be used", lambda: service.models.reranker.score("Who?", ["Me."]), every=30),
        ]

    def fault(self) -> str:
        """Empty when all is well. The first call loads the models."""
        return next(filter(None, (check.fault() for check in self._checks)), "")

    def _read(self) -> None:
        self._service.backend.keys.get(_NOBODY)
        list(self._service.backend.log.read(_NOBODY, after=0))

    def _write(self) -> None:
        """A full disk and a read-only replica can both be read."""
        self._service.backend.blobs.put(self._probe, b"Hello.")
        self._service.backend.blobs.delete([self._probe])

    def _ask_the_judge(self) -> None:
        if self._service.settings.judge == "embedded":  # each call to a hosted one costs
            self._service.models.judge.read(["Hello."])
