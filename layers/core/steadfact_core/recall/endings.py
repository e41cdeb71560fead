"""The vectors of the statements that were replaced or are to expire, by which other words for them are known."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.recall.vectors import Floats


class _Ending(NamedTuple):
    at: float
    known_from: float
    """A replacement counts at once, whatever its date, and an expiry only when its time has come."""
    vector: Floats


@dataclass(frozen=True)
class Endings:
    _by_memory: dict[str, list[_Ending]] = field(default_factory=dict)

    def between(self, said_at: datetime, now: datetime) -> Floats:
        """A row for each statement that has ended by now, and had not when something was said."""
        at, known_from, vectors = self._columns
        return vectors[(said_at.timestamp() < at) & (known_from <= now.timestamp())]

    def following(self, changed: Iterable[Memory], vector_of: Callable[[Memory, Version], Floats]) -> "Endings":
        found = {memory.id: list(_endings(memory, vector_of)) for memory in changed}
        if not any(endings or key in self._by_memory for key, endings in found.items()):
            return self
        return Endings({key: endings for key, endings in (self._by_memory | found).items() if endings})

    @cached_property
    def _columns(self) -> tuple[NDArray[np.float64], NDArray[np.float64], Floats]:
        rows = [ending for endings in self._by_memory.values() for ending in endings]
        at, known_from = np.array([row.at for row in rows]), np.array([row.known_from for row in rows])
        return at, known_from, np.array([row.vector for row in rows], np.float32)


def _endings(memory: Memory, vector_of: Callable[[Memory, Version], Floats]) -> Iterator[_Ending]:
    for version in memory.versions:
        if version.status == "superseded" and version.valid_to:
            yield _Ending(version.valid_to.timestamp(), -np.inf, vector_of(memory, version))
        elif version.status == "active" and (expiry := memory.profile.expires_at):
            yield _Ending(expiry.timestamp(), expiry.timestamp(), vector_of(memory, version))
