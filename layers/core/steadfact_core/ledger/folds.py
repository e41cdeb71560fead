"""A user's state, with the indexes that follow it in the containers that search."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from steadfact_core.domain import fold
from steadfact_core.domain.events import Commit
from steadfact_core.domain.state import State

if TYPE_CHECKING:
    from steadfact_core.recall.following import FollowingIndex
    from steadfact_core.recall.memories import MemoryIndex

IndexLoader = Callable[[State, memoryview | None], "FollowingIndex"]
"""Gives the index of a state's messages, from its packed form when there is one."""

_EMPTY_BYTES = 16_000
_ITEM_BYTES = 1_400
_ID_BYTES = 100


class Fold:
    def __init__(self, state: State, index: "FollowingIndex | None") -> None:
        self.state = state
        self.index = index
        self.memory_index: MemoryIndex | None = None
        self.snapshot_revision = state.revision
        """Of the snapshot from which it was loaded, or which was last taken of it."""
        self.behind = 0
        """The events applied since then."""
        self._memory_bytes = (-1, 0)

    def apply(self, commits: Iterable[Commit]) -> None:
        for commit in commits:
            if self.index:
                self.index.foresee(self.state, commit)
            fold.apply(self.state, commit)
            self.behind += len(commit.events)
        if self.index:
            self.index.catch_up(self.state)

    @property
    def nbytes(self) -> int:
        """An estimate, which the memory benchmark holds against what is really allocated."""
        state = self.state
        if self._memory_bytes[0] != state.basis:
            versions = (version for memory in state.memories.values() for version in memory.versions)
            size = sum(_ITEM_BYTES + 2 * len(each.text) + 3 * _ID_BYTES * len(each.sources) for each in versions)
            self._memory_bytes = (state.basis, size)
        items = len(state.instructions) + len(state.open_tasks) + len(state.stubs)
        ids = len(state.messages) + 3 * len(state.unembedded) + len(state.barred_ids) + 2 * len(state.conversations)
        ids += 2 * sum(map(len, state.fingerprints.values()))
        shelves = state.messages.nbytes + state.decisions.nbytes + state.ended_tasks.nbytes
        indexes = sum(each.nbytes for each in (self.index, self.memory_index) if each)
        return _EMPTY_BYTES + shelves + indexes + self._memory_bytes[1] + items * _ITEM_BYTES + ids * _ID_BYTES
