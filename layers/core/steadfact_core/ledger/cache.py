"""The folds that a warm container keeps, least recently used first and bounded in bytes."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from weakref import WeakValueDictionary

from steadfact_core.domain.owners import Owner
from steadfact_core.ledger.folds import Fold


class Slot:
    def __init__(self) -> None:
        self.lock = Lock()
        self.fold: Fold | None = None


class Cache:
    """The latest user stays even when larger than the bound, or each step of their request would load them again."""

    def __init__(self, max_bytes: int) -> None:
        self.nbytes = 0
        self._max_bytes = max_bytes
        self._lock = Lock()
        self._kept: OrderedDict[Owner, tuple[Slot, int]] = OrderedDict()
        # A slot that is evicted while in use must still be the only one for its user.
        self._slots: WeakValueDictionary[Owner, Slot] = WeakValueDictionary()

    @contextmanager
    def hold(self, owner: Owner) -> Iterator[Slot]:
        with self._lock:
            slot = self._slots.setdefault(owner, Slot())
        with slot.lock:
            try:
                yield slot
            finally:
                self._keep(owner, slot)

    def _keep(self, owner: Owner, slot: Slot) -> None:
        size = slot.fold.nbytes if slot.fold else 0
        with self._lock:
            self.nbytes += size - self._kept.pop(owner, (slot, 0))[1]
            if slot.fold:
                self._kept[owner] = (slot, size)
            while self.nbytes > self._max_bytes and len(self._kept) > 1:
                self.nbytes -= self._kept.popitem(last=False)[1][1]
