"""Ranks a user's memories against a text."""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import chain, compress, repeat
from operator import is_not
from typing import NamedTuple, Self

import numpy as np

from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall.endings import Endings
from steadfact_core.recall.needs import fitted_needs
from steadfact_core.recall.probes import Likeness, Probe, Probes
from steadfact_core.recall.prominence import Prominent
from steadfact_core.recall.task import Task
from steadfact_core.recall.vectors import Encoder, Floats, unpack
from steadfact_core.text.terms import content_terms

__all__ = ["Likeness", "MemoryIndex", "Probe", "Probes", "Ranked", "memory_index"]

_EMBEDDED_ON_THE_SPOT = 32
"""An edit is found by meaning at once. A large import is found by its words until refinement has embedded it."""


class Ranked(NamedTuple):
    memory: Memory
    likeness: Likeness


class Need(NamedTuple):
    memory: Memory
    score: float
    """How much it resembles the request, as in `Likeness`."""
    chance: float
    """That of all the memories, it is the one which the request needs."""


class MemoryIndex:
    """A memory is as relevant as its best version, since "use Slack from now on" names no subject of its own.

    An index never changes once made, so it may be used after the ledger is closed.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.memories: dict[str, Memory] = {}
        self.prominent = Prominent()
        self.endings = Endings()
        self._stated_in: dict[str, tuple[str, ...]] = {}
        # A row for each distinct text of each memory.
        self._rows: dict[str, dict[str, Probe]] = {}
        self._owners: list[str] = []
        self._probes = Probes([], encoder)

    @property
    def nbytes(self) -> int:
        return 2 * self._probes.vectors.nbytes + 1_700 * len(self._owners)

    def following(self, memories: dict[str, Memory]) -> Self:
        """The index of these memories. Only what has changed is read, and a row that must go makes a fresh start."""
        known = self.memories
        if known == memories:
            return self
        # Nearly all stand where they stood, which is quicker to see than to look each one up.
        moved = compress(memories.values(), map(is_not, memories.values(), chain(known.values(), repeat(None))))
        changed = [memory for memory in moved if known.get(memory.id) is not memory]
        has_lost = len(known) + sum(memory.id not in known for memory in changed) > len(memories)
        rows = self._rows_of(changed)
        if has_lost or any(rows[key].get(text) is not probe for key in rows for text, probe in self._of(key).items()):
            kept = {key: rows.get(key) or self._of(key) for key in memories}
            return type(self)(self._encoder)._with(list(memories.values()), kept)
        return self._with(changed, rows)

    def rank(self, query: Probe, admits: Callable[[Memory], bool], limit: int, floor: float = 0.0) -> list[Ranked]:
        columns = self._probes.compare(query)
        return [
            Ranked(memory, Likeness._make(float(column[row]) for column in columns))
            for row, memory in self._best(columns[0], admits, limit, floor)
        ]

    def needed(self, task: Task, admits: Callable[[Memory], bool], limit: int) -> list[Need]:
        """The memories that a request is likeliest to need, by the best of its readings, likeliest first."""
        needs = fitted_needs(self._encoder.name, self._encoder.dimensions)
        probes, readings, intent = self._probes, task.readings, task.intent
        compared = [probes.compare(reading) for reading in readings]
        scores = np.max([columns[0] for columns in compared], axis=0)
        each_readings = [
            needs.log_odds(reading.vector, intent, probes.vectors, meaning, words, probes.shared_themes(reading))
            for reading, (_, meaning, words, _) in zip(readings, compared, strict=True)
        ]
        log_odds = np.max(each_readings, axis=0)
        best = list(self._best(log_odds, admits, limit, -np.inf))
        if not best:
            return []
        odds, last = np.exp(log_odds - log_odds[best[0][0]]), log_odds[best[-1][0]]
        # A memory that was passed over on the way takes no share of the chance.
        total = sum(odds[row] for row, _ in best if log_odds[row] > last) + odds[log_odds <= last].sum()
        return [Need(memory, float(scores[row]), float(odds[row] / total)) for row, memory in best]

    def stated_in(self, message_id: str) -> Iterator[tuple[Memory, Version]]:
        for memory in map(self.memories.__getitem__, self._stated_in.get(message_id, ())):
            yield from ((memory, version) for version in memory.versions if message_id in version.message_ids)

    def _best(
        self, scores: Floats, admits: Callable[[Memory], bool], limit: int, floor: float
    ) -> Iterator[tuple[int, Memory]]:
        seen: set[str] = set()
        for row in np.argsort(-scores, kind="stable").tolist():
            if not limit or scores[row] < floor:
                return
            if (owner := self._owners[row]) not in seen:
                seen.add(owner)
                if admits(memory := self.memories[owner]):
                    limit -= 1
                    yield row, memory

    def _of(self, memory_id: str) -> dict[str, Probe]:
        return self._rows.get(memory_id, {})

    def _vector(self, memory: Memory, version: Version) -> Floats:
        return self._rows[memory.id][_indexed_text(memory, version)].vector

    def _with(self, changed: list[Memory], rows: dict[str, dict[str, Probe]]) -> Self:
        added = [(key, probe) for key in rows for text, probe in rows[key].items() if text not in self._of(key)]
        index = copy(self)
        index.memories = self.memories | {memory.id: memory for memory in changed}
        index._rows = self._rows | rows
        if added:
            index._owners = self._owners + [key for key, _ in added]
            index._probes = self._probes.plus([probe for _, probe in added])
        index._stated_in = stated_in = dict(self._stated_in)
        for memory in changed:
            for message_id in (source.message_id for version in memory.versions for source in version.sources):
                if memory.id not in (others := stated_in.get(message_id, ())):
                    stated_in[message_id] = (*others, memory.id)
        index.prominent = self.prominent.following(changed)
        index.endings = self.endings.following(changed, index._vector)
        return index

    def _rows_of(self, memories: list[Memory]) -> dict[str, dict[str, Probe]]:
        encoder = self._encoder
        rows: dict[str, dict[str, Probe]] = {memory.id: {} for memory in memories}
        unembedded: list[tuple[str, str, Version]] = []
        for memory in memories:
            for text, version in {_indexed_text(memory, each): each for each in memory.versions}.items():
                probe = self._of(memory.id).get(text)
                if not (probe and probe.vector.any()):
                    probe = Probe(_stored_vector(version, encoder), frozenset(content_terms(text)))
                    unembedded += [] if probe.vector.any() else [(memory.id, text, version)]
                rows[memory.id][text] = probe
        if newest := unembedded[-_EMBEDDED_ON_THE_SPOT:]:
            for (key, text, _), vector in zip(newest, encoder.encode([each.text for *_, each in newest]), strict=True):
                rows[key][text] = rows[key][text]._replace(vector=vector)
        return rows


def memory_index(fold: Fold, encoder: Encoder) -> MemoryIndex:
    earlier = fold.derived if isinstance(fold.derived, MemoryIndex) else MemoryIndex(encoder)
    fold.derived = index = earlier.following(fold.state.shown_memories)
    return index


def _indexed_text(memory: Memory, version: Version) -> str:
    return " ".join(filter(None, (version.text, memory.profile.title, memory.profile.key, memory.profile.speaker)))


def _stored_vector(version: Version, encoder: Encoder) -> Floats:
    """All zeros for a version that this encoder has yet to embed."""
    if not version.vector or version.vector.encoder != encoder.name:
        return np.zeros(encoder.dimensions, np.float32)
    vector: Floats = unpack(version.vector.packed, encoder.dimensions)[0]
    return vector
