"""When things have been kept for long enough."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.memories import Memory

_DAY = timedelta(days=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Retention(NamedTuple):
    """In days. None keeps for ever."""

    messages: int | None
    memories: int | None

    def expired_messages(self, state: State, now: datetime) -> frozenset[str]:
        if not self.messages:
            return frozenset()
        cutoff = now - self.messages * _DAY
        return frozenset(message.id for message in state.messages.values() if message.chat_time <= cutoff)

    def expired_memories(self, state: State, now: datetime) -> list[Memory]:
        if not self.memories:
            return []
        return [memory for memory in state.memories.values() if last_stated(memory) <= now - self.memories * _DAY]

    def due(self, state: State, owner: Owner) -> datetime | None:
        """The user's first daily slot at which something is too old. Without slots, each message would cost a purge."""
        ends = []
        if self.messages and state.oldest_message:
            ends.append(state.oldest_message + self.messages * _DAY)
        if self.memories:
            ends += [last_stated(memory) + self.memories * _DAY for memory in state.memories.values()]
        if not ends:
            return None
        slot = _EPOCH + timedelta(seconds=int(owner.user, 16) % int(_DAY.total_seconds()))
        return min(ends) + (slot - min(ends)) % _DAY


def last_stated(memory: Memory) -> datetime:
    """Text written through the API counts from then, however long it had been true."""
    return max(v.last_said if v.worded_by else max(v.last_said, v.recorded_at) for v in memory.versions)
