"""Texts, ready to be compared by meaning and by words."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from steadfact_core.recall.relevance import Relevance, fitted
from steadfact_core.recall.themes import fitted_themes
from steadfact_core.recall.vectors import Encoder, Floats
from steadfact_core.text.terms import content_terms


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


class Probes:
    """They never change once made: `plus` gives new ones, at the cost of copying a few arrays."""

    def __init__(self, probes: Sequence[Probe], encoder: Encoder, relevance: Relevance | None = None) -> None:
        self._relevance = relevance or fitted(encoder.name, encoder.dimensions)
        self.vectors: Floats = np.empty((0, encoder.dimensions), np.float32)
        self._situations = self._relevance.situations_of(self.vectors)
        self._themes_of = fitted_themes(encoder.name, encoder.dimensions).of
        self._themes = self._themes_of(self.vectors)
        self._codes: dict[str, int] = {}
        # An entry for each term of each text.
        self._terms = self._rows = np.empty(0, np.intp)
        self._append(probes)

    def plus(self, probes: Sequence[Probe]) -> Self:
        more = copy(self)
        more._append(probes)
        return more

    def compare(self, query: Probe) -> tuple[Floats, Floats, Floats, Floats]:
        """A column for each field of `Likeness`."""
        known = [self._codes[term] for term in query.terms if term in self._codes]
        is_asked = np.zeros(len(self._codes), np.bool_)
        is_asked[known] = True
        entries = np.flatnonzero(is_asked[self._terms])
        shared = np.bincount(self._rows[entries], self._rarity[self._terms[entries]], len(self.vectors))
        asked = self._rarity[known].sum() + (len(query.terms) - len(known)) * np.log1p(len(self.vectors) + 10)
        # Measured against the shorter side, so that neither a long request nor a long memory dilutes a match.
        words = (shared / np.maximum(np.minimum(self._totals, asked), 1e-6)).astype(np.float32)
        meaning: Floats = self.vectors @ query.vector
        situation: Floats = self._situations @ self._relevance.situations_of(query.vector)
        return self._relevance.score(meaning, words, situation), meaning, words, situation

    def shared_themes(self, query: Probe) -> Floats:
        """For each text, from 0 to 1."""
        shared: Floats = self._themes @ self._themes_of(query.vector)
        return shared

    def _append(self, probes: Sequence[Probe]) -> None:
        codes = self._codes = dict(self._codes)
        terms = [codes.setdefault(term, len(codes)) for probe in probes for term in sorted(probe.terms)]
        rows = [row for row, probe in enumerate(probes, len(self.vectors)) for _ in probe.terms]
        vectors = np.array([probe.vector for probe in probes], np.float32).reshape(-1, self.vectors.shape[1])
        self._terms = np.concatenate([self._terms, np.array(terms, np.intp)])
        self._rows = np.concatenate([self._rows, np.array(rows, np.intp)])
        self.vectors = np.concatenate([self.vectors, vectors])
        self._situations = np.concatenate([self._situations, self._relevance.situations_of(vectors)])
        self._themes = np.concatenate([self._themes, self._themes_of(vectors)])
        self._rarity = np.log1p((len(self.vectors) + 10) / (np.bincount(self._terms) + 1))
        self._totals = np.bincount(self._rows, self._rarity[self._terms], len(self.vectors))
