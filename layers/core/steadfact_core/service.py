"""The one place where a backend, the models and the ledger are wired together."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from steadfact_core.backends import Backend
from steadfact_core.clock import Clock
from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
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
        self.unfinished_vectors: dict[bytes, list[bytes]] = {}
        """Of long messages, which are embedded over several turns."""
        self.on_count: Callable[[str, int], object] = lambda metric, value: None
        """A server counts for Prometheus through this."""
        self.is_stopping = False
        """Once a server sets it, a request no longer waits for its task."""

    def wake(self, owner: Owner) -> None:
        """The work is stored and marked already, so if the queue fails, the sweeper finds it."""
        try:
            self.backend.queue.wake(owner.key)
        except Unavailable as error:
            log_failure("work was not queued", error, owner=owner.key)

    def count(self, metric: str, value: int = 1) -> None:
        self.on_count(metric, value)
        if self.settings.metrics:
            emit_count(metric, value)

    def _load_index(self, state: State, packed: memoryview | None) -> "FollowingIndex":
        from steadfact_core.recall.following import FollowingIndex

        return FollowingIndex(self.models.encoder, state, packed)


def service_for(context: object) -> Service:
    """The local runtime brings its service on the invocation's context. Lambda's comes from the environment."""
    return getattr(context, "service", None) or _deployed()


def settings_for(context: object) -> Settings:
    """For a request that may need no backend."""
    service: Service | None = getattr(context, "service", None)
    return service.settings if service else Settings.from_environment()


@cache
def _deployed() -> Service:
    from steadfact_core.backends.aws import aws_backend

    settings = Settings.from_environment()
    return Service(aws_backend(settings.table, settings.bucket, settings.queue_url), settings)
