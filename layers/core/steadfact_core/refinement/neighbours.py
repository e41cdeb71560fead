"""The few memories with which a statement is compared."""

from collections.abc import Collection
from datetime import datetime

from steadfact_core.domain.memories import Memory
from steadfact_core.recall.memories import MemoryIndex, Probe

_NEAREST = 4
_LEAST_RELEVANCE = 0.03


def shares_voice(memory: Memory, audiences: Collection[str | None], speaker: str | None) -> bool:
    """Two named speakers never contradict each other, and a private memory never meets a shared one."""
    profile = memory.profile
    return profile.labels.audience in audiences and (not speaker or profile.speaker in (None, speaker))


def neighbours(
    index: MemoryIndex, probe: Probe, *, audiences: Collection[str | None], speaker: str | None, at: datetime
) -> list[Memory]:
    def comparable(memory: Memory) -> bool:
        stands = memory.active or memory.held or memory.version_at(at)
        return bool(stands) and shares_voice(memory, audiences, speaker) and not memory.expired(at)

    near = [memory for memory, _ in index.rank(probe, comparable, _NEAREST, floor=_LEAST_RELEVANCE)]
    # "Use Slack from now on" shares no word with the memory that it changes, which is often the one last spoken of.
    latest = max(filter(comparable, index.memories.values()), key=lambda each: each.current.last_said, default=None)
    return near if latest is None or latest in near else [*near, latest]
