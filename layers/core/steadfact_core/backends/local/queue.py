from collections import OrderedDict
from threading import Condition
from uuid import uuid4

from steadfact_core.schemas.events import Wake


class MemoryQueue:
    """Like a FIFO queue, it hands out one message of a user at a time. The sweeper restores what a restart loses."""

    def __init__(self) -> None:
        self._waiting: OrderedDict[tuple[str, int | None], Wake] = OrderedDict()
        self._in_flight: dict[str, str] = {}
        self._changed = Condition()

    def wake(self, owner_key: str, mark: int | None = None) -> None:
        with self._changed:
            self._waiting.setdefault((owner_key, mark), Wake(owner=owner_key, mark=mark))
            self._changed.notify()

    def receive(self, wait: float) -> tuple[str, str] | None:
        """A receipt and the message's body."""
        with self._changed:
            if not (wake := self._changed.wait_for(self._next, wait)):
                return None
            del self._waiting[wake.owner, wake.mark]
            receipt = uuid4().hex
            self._in_flight[receipt] = wake.owner
            return receipt, wake.model_dump_json()

    def acknowledge(self, receipt: str) -> None:
        with self._changed:
            del self._in_flight[receipt]
            self._changed.notify()

    def _next(self) -> Wake | None:
        return next((wake for wake in self._waiting.values() if wake.owner not in self._in_flight.values()), None)
