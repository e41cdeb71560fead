"""The passages' vectors, and which of them lie near a query."""

import numpy as np
from numpy.typing import NDArray

from steadfact_core.recall.messages.columns import Column, Ints, Mask, best, distinct, spread
from steadfact_core.recall.vectors import Floats, layout

_WORD_BITS = 64
_DROPPED = -1


class Embeddings:
    """Each vector is kept twice: packed, and as the bits of its signs, which are eight times cheaper to scan."""

    def __init__(self, dimensions: int, parts: list[memoryview] | None = None) -> None:
        self._layout = layout(dimensions)
        self._words = -(-dimensions // _WORD_BITS)
        packed, owners, *signs = parts or [memoryview(b"")] * (2 + self._words)
        self._packed = Column(self._layout, packed)
        self._owners = Column("<i4", owners)
        self._signs = [Column("<u8", word) for word in signs]
        self._unsigned = len(self._packed)

    def __len__(self) -> int:
        return len(self._packed)

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in (self._packed, self._owners, *self._signs))

    def add(self, row: int, packed: bytes) -> None:
        if len(packed) % self._layout.itemsize:
            raise ValueError("the packed vectors do not have this index's dimensions")
        vectors = np.frombuffer(packed, self._layout)
        self._packed.extend(vectors)
        self._owners.extend(np.full(len(vectors), row, "<i4"))

    def drop(self, first: int, count: int) -> None:
        self._owners.values[first : first + count] = _DROPPED

    def nearest(self, vector: Floats, visible: Mask, count: int) -> Ints:
        """The rows that own the `count` visible vectors whose signs agree most with the query's."""
        self._sign()
        owners = self._owners.values
        eligible = owners != _DROPPED
        if not visible.all():
            eligible &= visible.take(owners)
        if np.count_nonzero(eligible) <= count:
            return distinct(owners[eligible])
        agreement = np.ones(len(owners), np.int16)
        for column, word in zip(self._signs, self._bits(vector[None])[0], strict=True):
            agreement += np.bitwise_count(column.values ^ ~word)
        return distinct(owners[best((agreement * eligible).astype(np.int32), count)])

    def cosines(self, vector: Floats, starts: Ints, counts: Ints) -> Floats:
        """Of each vector in these runs, end to end. For a matrix of vectors, a row for each."""
        packed = self._packed.values.take(spread(starts, counts))
        cosines: Floats = vector @ packed["levels"].astype(np.float32).T * packed["scale"]
        return cosines

    def to_parts(self, places: Ints, owners: Ints) -> list[bytes]:
        self._sign()
        signs = [column.values[places].tobytes() for column in self._signs]
        return [self._packed.values.take(places).tobytes(), owners.astype("<i4").tobytes(), *signs]

    def _sign(self) -> None:
        """Done on demand, so that a cold load signs all its vectors at once."""
        if self._unsigned < len(self):
            words = self._bits(self._packed.values["levels"][self._unsigned :])
            for column, word in zip(self._signs, words.T, strict=True):
                column.extend(np.ascontiguousarray(word))
            self._unsigned = len(self)

    def _bits(self, vectors: Floats) -> NDArray[np.uint64]:
        positive = np.zeros((len(vectors), self._words * _WORD_BITS), np.bool_)
        positive[:, : vectors.shape[1]] = vectors > 0
        return np.packbits(positive, axis=1).view("<u8")
