"""Where each term occurs.

An occurrence is one 64-bit number: checksums of the term's family and of the term, the message's row, and whether the
sentence asks. Sorted, those numbers are the whole inverted index, so there is no vocabulary to build when it loads.
A family is the words that begin alike, such as "injury" and "injured", which stemming leaves apart.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from steadfact_core.recall.messages.columns import Ints, Mask

Keys = NDArray[np.uint64]

_FAMILY_SHIFT, _TERM_SHIFT, _ROW_SHIFT = 37, 24, 1
_TERM_MASK = (1 << _FAMILY_SHIFT - _TERM_SHIFT) - 1
_ROW_MASK = (1 << _TERM_SHIFT - _ROW_SHIFT) - 1
_FAMILY_LETTERS = 5
_MOST_RECENT = 8192


class Occurrences(NamedTuple):
    """Those of each sought term's whole family."""

    term: Ints
    row: Ints
    exact: Mask
    asked: Mask


class Batch:
    """Occurrences on their way into the index."""

    def __init__(self) -> None:
        self._terms: list[str] = []
        self._places: list[int] = []
        self._counts: list[int] = []

    def add(self, row: int, terms: list[str], asked: bool) -> None:
        self._terms += terms
        self._places.append(row << _ROW_SHIFT | asked)
        self._counts.append(len(terms))

    def keys(self) -> Keys:
        distinct = set(self._terms)
        known = dict(zip(distinct, _checksums(distinct), strict=True))
        checksums = np.fromiter(map(known.__getitem__, self._terms), np.uint64, len(self._terms))
        return np.sort(checksums | np.repeat(np.array(self._places, np.uint64), self._counts))


class Postings:
    def __init__(self, data: bytes | memoryview = b"") -> None:
        self._settled: Keys = np.frombuffer(data, "<u8").copy()
        # New occurrences are sorted apart from the rest, so that adding a message does not move the whole index.
        self._recent: Keys = np.empty(0, np.uint64)
        self._dropped: set[int] = set()

    @property
    def nbytes(self) -> int:
        return self._settled.nbytes + self._recent.nbytes

    def add(self, batch: Batch) -> None:
        self._recent = _merge(self._recent, batch.keys())
        if len(self._recent) > _MOST_RECENT:
            self._purge()
            self._settled, self._recent = _merge(self._settled, self._recent), np.empty(0, np.uint64)

    def drop(self, row: int) -> None:
        self._recent = self._recent[_rows(self._recent) != row]
        # Deletions come in batches, which then share one pass over the settled occurrences.
        self._dropped.add(row)

    def find(self, terms: list[str]) -> Occurrences:
        self._purge()
        sought = np.array(_checksums(terms), np.uint64)
        within = np.uint64((1 << _FAMILY_SHIFT) - 1)
        bounds = np.stack([sought & ~within, sought | within], axis=1)
        runs = (self._settled, self._recent)
        found = [run[start:end] for run in runs for start, end in run.searchsorted(bounds).tolist()]
        term = np.repeat(np.tile(np.arange(len(terms)), len(runs)), [len(keys) for keys in found])
        keys = np.concatenate([self._recent[:0], *found])
        return Occurrences(term, _rows(keys), (keys ^ sought[term]) >> _TERM_SHIFT == 0, keys & 1 == 1)

    def to_bytes(self, renumbered: Ints) -> bytes:
        """With each row as `renumbered[row]`, which must keep their order."""
        self._purge()
        merged = _merge(self._settled, self._recent)
        rows = _rows(merged)
        merged -= (rows - renumbered[rows]).astype(np.uint64) << _ROW_SHIFT
        return merged.astype("<u8", copy=False).tobytes()

    def _purge(self) -> None:
        if self._dropped:
            self._settled = self._settled[~np.isin(_rows(self._settled), list(self._dropped))]
            self._dropped.clear()


def _checksums(terms: Iterable[str]) -> list[int]:
    return [
        crc32(_family(term).encode()) >> _FAMILY_SHIFT - 32 << _FAMILY_SHIFT
        | (crc32(term.encode()) & _TERM_MASK) << _TERM_SHIFT
        for term in terms
    ]


def _family(term: str) -> str:
    # Numbers and codes that begin alike are not related.
    return term[:_FAMILY_LETTERS] if term.isalpha() else term


def _rows(run: Keys) -> Ints:
    return run.view(np.int64) >> _ROW_SHIFT & _ROW_MASK


def _merge(first: Keys, second: Keys) -> Keys:
    # The stable sort finds the two sorted runs and merges them in one pass.
    merged = np.concatenate([first, second])
    merged.sort(kind="stable")
    return merged
