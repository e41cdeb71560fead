"""A user's state, with whatever a container keeps in step with it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from steadfact_core.domain.folding import fold
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Commit


class Derived(Protocol):
    """Something worked out from a state, which is cached and evicted with it."""

    @property
    def nbytes(self) -> int: ...


class Follower(Derived, Protocol):
    """It is shown every commit, and saved with the snapshot."""

    def foresee(self, state: State, commit: Commit) -> None: ...

    def catch_up(self, state: State) -> None: ...

    def is_fit_to_save(self, state: State) -> bool: ...

    def to_bytes(self) -> bytes: ...


FollowerLoader = Callable[[State, memoryview | None], Follower]
"""Gives a state's follower, from its packed form when there is one."""

_EMPTY_BYTES = 16_000
_ITEM_BYTES = 1_400
_ID_BYTES = 100


class _Count(NamedTuple):
    basis: int
    memories: int
    size: int


class Fold:
    def __init__(self, state: State, follower: Follower | None) -> None:
        self.state = state
        self.follower = follower
        self.derived: Derived | None = None
        self.snapshot_revision = state.revision
        """Of the snapshot from which it was loaded, or which was last taken of it."""
        self.behind = 0
        """The events applied since then."""
        self.is_named = False
        """Whether this container has told the directory the id of a user whose ledger does not say that it has."""
        self._counted = _Count(basis=-1, memories=0, size=0)

    def apply(self, commits: Iterable[Commit]) -> None:
        for commit in commits:
            if self.follower:
                self.follower.foresee(self.state, commit)
            fold.apply(self.state, commit)
            self.behind += len(commit.events)
        if self.follower:
            self.follower.catch_up(self.state)

    @property
    def nbytes(self) -> int:
        """An estimate, which the memory benchmark holds against what is really allocated."""
        state = self.state
        items = len(state.instructions) + len(state.open_tasks) + len(state.used_tickets)
        ids = len(state.messages) + 3 * len(state.unembedded) + len(state.barred_ids) + 2 * len(state.conversations)
        ids += len(state.unscreened) + 2 * sum(map(len, state.fingerprints.values()))
        packed = state.messages.nbytes + state.decisions.nbytes + state.ended_tasks.nbytes
        derived = sum(each.nbytes for each in (self.follower, self.derived) if each)
        return _EMPTY_BYTES + packed + derived + self._memory_bytes() + items * _ITEM_BYTES + ids * _ID_BYTES

    def _memory_bytes(self) -> int:
        """Counting reads every memory, so it waits until about a hundredth of them may have changed."""
        basis, memories, counted = self.state.basis, self.state.memories, self._counted
        if 100 * (abs(basis - counted.basis) + abs(len(memories) - counted.memories)) > len(memories):
            versions = (version for memory in memories.values() for version in memory.versions)
            size = sum(_ITEM_BYTES + 2 * len(each.text) + 3 * _ID_BYTES * len(each.sources) for each in versions)
            self._counted = _Count(basis, len(memories), size)
        return self._counted.size
