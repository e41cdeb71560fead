"""Where each term occurs.

An occurrence is one 64-bit number: the term's checksum, the message's row, the sentence, and whether that sentence
asks. Sorted, those numbers are the whole inverted index, so there is no vocabulary to build when it loads.
"""

from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from steadfact_core.recall.messages.columns import Ints

Keys = NDArray[np.uint64]

_TERM_SHIFT, _ROW_SHIFT = 32, 10
MOST_ROWS = 1 << (_TERM_SHIFT - _ROW_SHIFT)
SENTENCES = 1 << (_ROW_SHIFT - 1)
_MOST_RECENT = 8192


class Occurrences(NamedTuple):
    """In order of term, then row, then sentence."""

    term: Ints
    row: Ints
    sentence: Ints
    asked: Ints


def keys(terms: list[str], row: int, sentence: int, asked: bool) -> list[int]:
    place = row << _ROW_SHIFT | (sentence % SENTENCES) << 1 | asked
    return [crc32(term.encode()) << _TERM_SHIFT | place for term in terms]


class Postings:
    def __init__(self, data: bytes | memoryview = b"") -> None:
        self._settled: Keys = np.frombuffer(data, "<u8").copy()
        # New occurrences are sorted apart from the rest, so that adding a message does not move the whole index.
        self._recent: Keys = np.empty(0, np.uint64)
        self._dropped: set[int] = set()

    @property
    def nbytes(self) -> int:
        return self._settled.nbytes + self._recent.nbytes

    def add(self, added: list[int]) -> None:
        self._recent = _merge(self._recent, np.sort(np.array(added, np.uint64)))
        if len(self._recent) > _MOST_RECENT:
            self._purge()
            self._settled, self._recent = _merge(self._settled, self._recent), np.empty(0, np.uint64)

    def drop(self, row: int) -> None:
        self._recent = self._recent[_rows(self._recent) != row]
        # Deletions come in batches, which then share one pass over the settled occurrences.
        self._dropped.add(row)

    def find(self, terms: list[str]) -> Occurrences:
        self._purge()
        lowest = np.array([crc32(term.encode()) << _TERM_SHIFT for term in terms], np.uint64)
        bounds = np.stack([lowest, lowest | np.uint64((1 << _TERM_SHIFT) - 1)], axis=1)
        found = [np.empty(0, np.int64)]
        for run in (self._settled, self._recent):
            for term, (start, end) in enumerate(np.searchsorted(run, bounds).tolist()):
                if start < end:
                    found.append((run[start:end] - lowest[term]).view(np.int64) | term << _TERM_SHIFT)
        hits = np.sort(np.concatenate(found), kind="stable")
        return Occurrences(hits >> _TERM_SHIFT, hits >> _ROW_SHIFT & MOST_ROWS - 1, hits >> 1 & SENTENCES - 1, hits & 1)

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


def _rows(run: Keys) -> Ints:
    return run.view(np.int64) >> _ROW_SHIFT & MOST_ROWS - 1


def _merge(first: Keys, second: Keys) -> Keys:
    # The stable sort finds the two sorted runs and merges them in one pass.
    merged = np.concatenate([first, second])
    merged.sort(kind="stable")
    return merged
