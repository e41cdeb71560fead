"""The memories that a request may read: the user's own, and those of the owners in `also`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.memories import Memory
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall.memories import MemoryIndex, memory_index
from steadfact_core.schemas import requests
from steadfact_core.usecases.access.sharing import calls_for
from steadfact_core.usecases.call import Call


@dataclass(frozen=True)
class Memories:
    """One owner's, as a request sees them."""

    owner: str | None
    """None for the user."""
    index: MemoryIndex
    where: Filter
    now: datetime

    def admits(self, memory: Memory) -> bool:
        return self.where.admits_now(memory, self.now)


def of_others(call: Call, also: Sequence[str], where: Filter, now: datetime) -> list[Memories]:
    """One ledger is open at a time, so two requests that name each other's users cannot wait for each other."""
    found = []
    for other in calls_for(call, also):
        with other.open() as ledger:
            found.append(Memories(other.user_id, indexed(other, ledger.fold), where, now))
    return found


def indexed(call: Call, fold: Fold) -> MemoryIndex:
    """An owner whose vectors are another encoder's is found by words, and queued to be embedded again."""
    encoder = call.service.models.encoder
    if fold.state.encoder not in (None, encoder.name):
        call.service.wake(call.owner)
    return memory_index(fold, encoder)


def filter_of(given: requests.Filter, asker: str | None, until: datetime | None = None) -> Filter:
    return Filter(
        asker=asker,
        kind=given.kind,
        agent_id=given.agent_id,
        conversation_id=given.conversation_id,
        tags=frozenset(given.tags),
        metadata=given.metadata,
        since=given.since,
        until=min(filter(None, (given.until, until)), default=None),
    )
