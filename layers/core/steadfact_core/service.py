"""The one place where a backend, the models and the ledger are wired together."""

from functools import cache
from typing import TYPE_CHECKING

from steadfact_core.backends import Backend
from steadfact_core.clock import Clock
from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.state import State
from steadfact_core.ledger.ledger import Ledger
from steadfact_core.models import Models
from steadfact_core.observability import emit_count, log_failure
from steadfact_core.settings import Settings

if TYPE_CHECKING:
    from steadfact_core.recall.following import FollowingIndex


class Service:
    """What one container holds between requests."""

    def __init__(
        self, backend: Backend, settings: Settings, models: Models | None = None, clock: Clock | None = None
    ) -> None:
        self.backend, self.settings = backend, settings
        self.models = models or Models(settings)
        self.clock = clock or Clock()
        load_index = self._load_index if settings.indexes_messages else None
        self.ledger = Ledger(backend, self.clock, settings.cache_mb * 2**20, load_index)

    def wake(self, owner: Owner) -> None:
        """The work is stored and marked already, so if the queue fails, the sweeper finds it."""
        try:
            self.backend.queue.wake(owner.key)
        except Unavailable as error:
            log_failure("work was not queued", error, owner=owner.key)

    def count(self, metric: str, value: int = 1) -> None:
        if self.settings.metrics:
            emit_count(metric, value)

    def _load_index(self, state: State, packed: memoryview | None) -> "FollowingIndex":
        from steadfact_core.recall.following import FollowingIndex

        return FollowingIndex(self.models.encoder, state, packed)


def service_for(context: object) -> Service:
    """The local runtime brings its service on the invocation's context. Lambda's comes from the environment."""
    return getattr(context, "service", None) or _deployed()


@cache
def _deployed() -> Service:
    from steadfact_core.backends.aws import aws_backend

    settings = Settings.from_environment()
    return Service(aws_backend(settings.table, settings.bucket, settings.queue_url), settings)
