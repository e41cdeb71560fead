"""How near messages lie to a query's vector."""

import numpy as np

from steadfact_core.recall.messages.columns import Ints, Mask, Scores, distinct
from steadfact_core.recall.messages.embeddings import Embeddings
from steadfact_core.recall.messages.table import NONE, Rows
from steadfact_core.recall.vectors import Floats

_MEASURED = 1024
# A message that awaits its vectors is taken to be this much nearer than usual for its coverage of the query.
_USUAL_COSINE, _MATCH_COSINE = 0.05, 0.6


class Meaning:
    def __init__(self, vector: Floats | None, embeddings: Embeddings, rows: Rows, visible: Mask) -> None:
        self._vector, self._embeddings, self._rows = vector, embeddings, rows
        self._cosines = np.full(len(rows) + 1, np.nan, np.float32)
        self._cosines[NONE] = 0
        self.near: Ints = np.empty(0, np.int32) if vector is None else embeddings.nearest(vector, visible, _MEASURED)
        self._measure(self.near)
        self._usual = float(self._cosines[self.near].mean()) if len(self.near) else _USUAL_COSINE

    def rough(self, coverage: Scores) -> Scores:
        """For every row, at no further cost: those not yet measured are guessed from their coverage of the terms."""
        guesses = self._usual + _MATCH_COSINE * coverage
        guesses[self.near] = self._cosines[self.near]
        return guesses

    def cosines(self, rows: Ints, coverage: Scores) -> Scores:
        """Of each row's nearest passage."""
        self._measure(distinct(rows[np.isnan(self._cosines[rows])]))
        cosines = self._cosines[rows]
        return np.where(np.isnan(cosines), self._usual + _MATCH_COSINE * coverage[rows], cosines)

    def by_passage(self, row: int) -> Scores:
        return self._by_passage(np.array([row]))

    def _measure(self, rows: Ints) -> None:
        rows = rows[self._rows["vector_count"][rows] > 0]
        if len(cosines := self._by_passage(rows)):
            counts = self._rows["vector_count"][rows].astype(int)
            self._cosines[rows] = np.maximum.reduceat(cosines, np.cumsum(counts) - counts)

    def _by_passage(self, rows: Ints) -> Scores:
        if self._vector is None:
            return np.empty(0)
        return self._embeddings.cosines(
            self._vector, self._rows["vector_start"][rows], self._rows["vector_count"][rows]
        )
