"""The memories that may belong in a prompt whatever the task, kept apart so that no request reads all the others."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from steadfact_core.domain.records.memories import Memory

PINNED, HEALTH, DIET, IDENTITY, PEOPLE, OTHER = range(6)
_RANKS = {"health": HEALTH, "diet": DIET, "identity": IDENTITY, "people": PEOPLE}


def rank_of(memory: Memory) -> int:
    """Its place in a profile."""
    return PINNED if memory.profile.pinned else _RANKS.get(category_of(memory) or "", OTHER)


def category_of(memory: Memory) -> str | None:
    """The one of its categories that ranks highest."""
    return _highest(memory.profile.categories or ())


@lru_cache(512)
def _highest(categories: tuple[str, ...]) -> str | None:
    return min(categories, key=lambda category: _RANKS.get(category, OTHER), default=None)


@dataclass(frozen=True)
class Prominent:
    standing: dict[str, Memory] = field(default_factory=dict)
    with_held_versions: dict[str, Memory] = field(default_factory=dict)
    _places: dict[str, tuple[int, float, str]] = field(default_factory=dict)

    @cached_property
    def by_rank(self) -> list[list[str]]:
        """For each rank above OTHER, the ids of its memories, the latest said first."""
        ids: list[list[str]] = [[] for _ in range(OTHER)]
        for rank, _, memory_id in sorted(self._places.values()):
            ids[rank].append(memory_id)
        return ids

    def following(self, changed: Iterable[Memory]) -> "Prominent":
        standing, held, places = dict(self.standing), dict(self.with_held_versions), dict(self._places)
        for memory in changed:
            for group in (standing, held, places):
                group.pop(memory.id, None)
            if memory.profile.standing:
                standing[memory.id] = memory
            if memory.held:
                held[memory.id] = memory
            if memory.active and (rank := rank_of(memory)) < OTHER:
                places[memory.id] = rank, -memory.active.last_said.timestamp(), memory.id
        return Prominent(standing, held, places)
