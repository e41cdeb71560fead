"""The whole service in one process: the gateway, refinement's workers and the sweeper."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread
from uuid import uuid4

from aws_lambda_powertools.utilities.batch.exceptions import BatchProcessingError

from steadfact.local.functions import Functions
from steadfact.local.gateway import Gateway
from steadfact.local.policy_file import check_enforceable, read_policy
from steadfact.local.stores import Store
from steadfact_core.clock import Clock
from steadfact_core.domain.errors import Damaged
from steadfact_core.models import Models
from steadfact_core.observability import log_failure
from steadfact_core.service import Service
from steadfact_core.settings import Settings
from steadfact_core.usecases.access.keys import create_key
from steadfact_core.usecases.operating.upgrading import complete_directory
from steadfact_core.usecases.planning.stored import sweep_plans
from steadfact_core.usecases.sweeping import attend_to_policy

PROJECT = "default"
_WORKERS = 2
_SWEEP_SECONDS = 30
_PLAN_SWEEP_SECONDS = 3600
_WAIT_SECONDS = 0.2


def local_settings(**overrides: object) -> Settings:
    """All the functions share one cache here, and workers are few, so they change users often."""
    given = {"indexes_messages": True, "turn_seconds": 0.3, "bucket": "", **overrides}
    # Here `policy` is the text of a whole policy file.
    if (policy := str(given.get("policy", os.environ.get("STEADFACT_POLICY", "")))).strip():
        given |= read_policy(policy)
    else:
        given["policy"] = ""
    check_enforceable(settings := Settings.from_environment(**given))
    return settings


class Runtime:
    def __init__(
        self, store: Store, settings: Settings | None = None, models: Models | None = None, clock: Clock | None = None
    ) -> None:
        self.store = store
        self.service = Service(store.backend, settings or local_settings(), models, clock)
        self.functions = Functions(lambda _: self.service)
        self.gateway = Gateway(self.functions, self.service.settings.allowed_origins)

    def add_key(self, name: str, secret: str | None = None, project: str = PROJECT) -> str:
        return create_key(self.store.backend.keys, project, name, self.service.clock.now(), secret)

    def refine_next(self, wait: float = 0) -> bool:
        """Hands one message of the queue to the refine function. If that fails, the sweeper queues the work again."""
        if not (received := self.store.inbox.receive(wait)):
            return False
        receipt, body = received
        record = {"messageId": str(uuid4()), "body": body, "attributes": {}, "eventSource": "aws:sqs"}
        try:
            with suppress(BatchProcessingError):  # the function has logged it
                self.functions.invoke("Refine", {"Records": [record]})
        finally:
            self.store.inbox.acknowledge(receipt)
        return True

    def sweep(self) -> None:
        self.functions.invoke("Sweep", {"id": str(uuid4())})

    @contextmanager
    def working(self) -> Iterator[None]:
        """Runs the background work, beginning with whatever an earlier run left unfinished."""
        backend, stopping = self.store.backend, Event()
        try:
            complete_directory(backend)
            attend_to_policy(self.service)
        except Damaged as error:  # only a running service can erase a damaged user
            log_failure("earlier users could not be listed", error)
        for mark in list(backend.log.marks(due_by=self.service.clock.now() + timedelta(days=1))):
            backend.queue.wake(mark.owner_key, resuming=True)

        def sweep_now_and_then() -> None:
            if not stopping.wait(_SWEEP_SECONDS):
                self.sweep()

        def expire_plans() -> None:
            """On AWS the bucket's lifecycle rule does this."""
            sweep_plans(self.service)
            stopping.wait(_PLAN_SWEEP_SECONDS)

        jobs = [*[lambda: self.refine_next(_WAIT_SECONDS)] * _WORKERS, sweep_now_and_then, expire_plans]
        threads = [Thread(target=_repeat, args=(job, stopping), name="steadfact", daemon=True) for job in jobs]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            for thread in threads:
                thread.join()


def _repeat(job: Callable[[], object], stopping: Event) -> None:
    while not stopping.is_set():
        try:
            job()
        except Exception as error:  # noqa: BLE001 - a thread that died would leave the queue unserved
            log_failure("background work failed", error)
            stopping.wait(1)
