from itertools import count
from threading import Condition
from uuid import uuid4

from steadfact_core.schemas.events import Wake

_GIVES_WAY_TO = 50
"""Work that has had a turn lets this many later messages go first, and no more, so that it cannot starve."""


class MemoryQueue:
    """Like a FIFO queue, it hands out one message of a user at a time. The sweeper restores what a restart loses."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[str, int | None], int] = {}
        self._in_flight: dict[str, str] = {}
        self._places = count()
        self._changed = Condition()

    def wake(self, owner_key: str, mark: int | None = None, *, resuming: bool = False) -> None:
        with self._changed:
            # The sweeper's messages are about old work too.
            place = next(self._places) + (_GIVES_WAY_TO if resuming or mark else 0)
            self._waiting[owner_key, mark] = min(place, self._waiting.get((owner_key, mark), place))
            self._changed.notify()

    def receive(self, wait: float) -> tuple[str, str] | None:
        """A receipt and the message's body."""
        with self._changed:
            if not (chosen := self._changed.wait_for(self._next, wait)):
                return None
            del self._waiting[chosen]
            receipt, (owner_key, mark) = uuid4().hex, chosen
            self._in_flight[receipt] = owner_key
            return receipt, Wake(owner=owner_key, mark=mark).model_dump_json()

    def acknowledge(self, receipt: str) -> None:
        with self._changed:
            del self._in_flight[receipt]
            self._changed.notify()

    def _next(self) -> tuple[str, int | None] | None:
        busy = set(self._in_flight.values())
        return min((each for each in self._waiting if each[0] not in busy), key=self._waiting.__getitem__, default=None)
