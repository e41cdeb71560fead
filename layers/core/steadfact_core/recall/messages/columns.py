"""Storage that grows in place and loads without parsing."""

from collections.abc import Hashable
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Scores = NDArray[np.floating[Any]]
Value = TypeVar("Value", bound=Hashable)

# About what Python spends on a coded value beyond its text.
_CODE_BYTES = 200


class Column:
    """An array with room to append."""

    def __init__(self, dtype: DTypeLike, data: bytes | memoryview = b"") -> None:
        self._room: NDArray[Any] = np.empty(0, dtype)
        self.values = self._room
        self.extend(np.frombuffer(data, dtype))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def nbytes(self) -> int:
        return self._room.nbytes

    def extend(self, values: NDArray[Any]) -> None:
        start, end = len(self), len(self) + len(values)
        if end > len(self._room):
            self._room = np.empty(end + end // 16 + 4, self._room.dtype)
            _copy(self.values, self._room[:start])
        _copy(values, self._room[start:end])
        self.values = self._room[:end]


def _copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    # As bytes, since numpy copies records a field at a time.
    target.view(np.uint8)[:] = source.view(np.uint8)


class Codes(Generic[Value]):
    """Numbers for values that many messages share."""

    def __init__(self, values: list[Value]) -> None:
        self.values = values
        self.nbytes = len(msgspec.msgpack.encode(values)) + _CODE_BYTES * len(values)
        self._codes = {value: code for code, value in enumerate(values)}

    def add(self, value: Value) -> int:
        code = self._codes.setdefault(value, len(self.values))
        if code == len(self.values):
            self.values.append(value)
            self.nbytes += len(msgspec.msgpack.encode(value)) + _CODE_BYTES
        return code

    def find(self, value: Value) -> int:
        return self._codes.get(value, -1)

    def compact(self, codes: Ints) -> tuple[list[Value], Ints]:
        """Only the values that `codes` name, in order of first use, and the codes renumbered to suit."""
        used, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
        order = np.argsort(first)
        return [self.values[code] for code in used[order].tolist()], np.argsort(order)[inverse]


def spread(starts: Ints, counts: Ints) -> Ints:
    """The ranges from each start, end to end: starts 3, 9 and counts 2, 1 give 3, 4, 9."""
    ends = np.cumsum(counts, dtype=np.int64)
    places: Ints = np.repeat(starts - ends + counts, counts) + np.arange(ends[-1] if len(ends) else 0)
    return places


def best(scores: NDArray[Any], count: int) -> Ints:
    """Where the highest scores are, in ascending order of place. Among equals the later wins."""
    if len(scores) <= count:
        return np.arange(len(scores))
    least = np.partition(scores, -count)[-count]
    above, level = np.flatnonzero(scores > least), np.flatnonzero(scores == least)
    return np.sort(np.concatenate([above, level[len(above) - count :]]))


def distinct(values: Ints) -> Ints:
    """As `np.unique`, which is several times slower on small arrays and imports `numpy.ma` on first use."""
    ordered = np.sort(values, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
