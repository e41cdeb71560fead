"""Ranks a user's memories and instructions against a text."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from steadfact_core.domain.memories import Memory, Version
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall.relevance import Relevance, fitted
from steadfact_core.recall.vectors import Encoder, Floats, unpack
from steadfact_core.text.terms import content_terms

_EMBEDDED_ON_THE_SPOT = 32
"""An edit is found by meaning at once. A large import is found by its words until refinement has embedded it."""


class Probe(NamedTuple):
    vector: Floats
    terms: frozenset[str]

    @classmethod
    def of(cls, texts: Sequence[str], encoder: Encoder) -> list["Probe"]:
        vectors = encoder.encode(texts) if texts else ()
        return [cls(vector, frozenset(content_terms(text))) for text, vector in zip(texts, vectors, strict=True)]


class Likeness(NamedTuple):
    score: float
    meaning: float
    words: float
    situation: float


class Ranked(NamedTuple):
    memory: Memory
    likeness: Likeness


class Probes:
    """Some texts, ready to be compared with others."""

    def __init__(self, probes: Sequence[Probe], encoder: Encoder, relevance: Relevance | None = None) -> None:
        self.vectors = np.array([probe.vector for probe in probes], np.float32).reshape(-1, encoder.dimensions)
        self._relevance = relevance or fitted(encoder.name, encoder.dimensions)
        self._situations = self._relevance.situations_of(self.vectors)
        self._rows: defaultdict[str, list[int]] = defaultdict(list)
        for row, probe in enumerate(probes):
            for term in probe.terms:
                self._rows[term].append(row)
        weights = {term: self._weight(term) for term in self._rows}
        self._totals = np.array([sum(map(weights.__getitem__, probe.terms)) for probe in probes], np.float32)

    def compare(self, query: Probe) -> tuple[Floats, Floats, Floats, Floats]:
        """A column for each field of `Likeness`."""
        shared = np.zeros(len(self.vectors), np.float32)
        for term in query.terms & self._rows.keys():
            shared[self._rows[term]] += self._weight(term)
        # Measured against the shorter side, so that neither a long request nor a long memory dilutes a match.
        asked = sum(map(self._weight, query.terms))
        words = (shared / np.maximum(np.minimum(self._totals, asked), 1e-6)).astype(np.float32)
        meaning: Floats = self.vectors @ query.vector
        situation: Floats = self._situations @ self._relevance.situations_of(query.vector)
        return self._relevance.score(meaning, words, situation), meaning, words, situation

    def _weight(self, term: str) -> float:
        return log(1 + (len(self.vectors) + 10) / (len(self._rows.get(term, ())) + 1))


class MemoryIndex:
    """A memory is as relevant as its best version, since "use Slack from now on" names no subject of its own."""

    def __init__(self, memories: dict[str, Memory], encoder: Encoder, earlier: "MemoryIndex | None") -> None:
        self.memories = dict(memories)
        self._list = list(memories.values())
        versions = [version for memory in self._list for version in memory.versions]
        texts = [_indexed_text(memory, version) for memory in self._list for version in memory.versions]
        self._known: dict[str, Probe] = _probes(dict(zip(texts, versions, strict=True)), encoder, earlier)
        self._probes = Probes([self._known[text] for text in texts], encoder)
        self._owners = np.repeat(np.arange(len(self._list)), [len(memory.versions) for memory in self._list])

    @property
    def nbytes(self) -> int:
        return 2 * self._probes.vectors.nbytes + 1_500 * len(self._known)

    @cached_property
    def versions_by_message(self) -> dict[str, list[Version]]:
        stated = defaultdict(list)
        for memory in self._list:
            for version in memory.versions:
                for message_id in version.message_ids:
                    stated[message_id].append(version)
        return stated

    def rank(self, query: Probe, admits: Callable[[Memory], bool], limit: int, floor: float = 0.0) -> list[Ranked]:
        columns = self._probes.compare(query)
        scores = columns[0]
        ranked: dict[int, Ranked] = {}
        for row in np.argsort(-scores, kind="stable").tolist():
            if len(ranked) == limit or scores[row] < floor:
                break
            if (owner := int(self._owners[row])) not in ranked and admits(memory := self._list[owner]):
                ranked[owner] = Ranked(memory, Likeness._make(float(column[row]) for column in columns))
        return list(ranked.values())


def memory_index(fold: Fold, encoder: Encoder) -> MemoryIndex:
    """It never changes once made, so it may be used after the ledger is closed."""
    if not fold.memory_index or fold.memory_index.memories != fold.state.memories:
        fold.memory_index = MemoryIndex(fold.state.memories, encoder, fold.memory_index)
    return fold.memory_index


def _indexed_text(memory: Memory, version: Version) -> str:
    return " ".join(filter(None, (version.text, memory.profile.title, memory.profile.key, memory.profile.speaker)))


def _probes(versions: dict[str, Version], encoder: Encoder, earlier: MemoryIndex | None) -> dict[str, Probe]:
    known = {text: probe for text, probe in (earlier._known if earlier else {}).items() if text in versions}
    missing = {text: version for text, version in versions.items() if text not in known or not known[text].vector.any()}
    vectors = {
        text: unpack(version.vector.packed, encoder.dimensions)[0]
        for text, version in missing.items()
        if version.vector and version.vector.encoder == encoder.name
    }
    if unembedded := [text for text in missing if text not in vectors][-_EMBEDDED_ON_THE_SPOT:]:
        vectors.update(zip(unembedded, encoder.encode([versions[text].text for text in unembedded]), strict=True))
    nowhere = np.zeros(encoder.dimensions, np.float32)
    return known | {text: Probe(vectors.get(text, nowhere), frozenset(content_terms(text))) for text in missing}
