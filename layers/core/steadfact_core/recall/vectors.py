"""What search needs of its models, and vectors as they are stored."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Encoder(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def dimensions(self) -> int: ...

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text."""


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """For each text, the log-odds that it answers the query."""


def layout(dimensions: int) -> np.dtype[np.void]:
    """One packed vector. It carries its own scale, so packed vectors can be concatenated."""
    return np.dtype([("scale", "<f4"), ("levels", "i1", (dimensions,))])


def pack(vectors: Floats) -> bytes:
    """Rows of floats, at a byte for each dimension."""
    if not len(vectors):
        return b""
    packed = np.empty(len(vectors), layout(vectors.shape[1]))
    packed["scale"] = np.maximum(np.abs(vectors).max(axis=1) / 127, np.finfo(np.float32).tiny)
    packed["levels"] = np.rint(vectors / packed["scale"][:, None])
    return packed.tobytes()


def unpack(data: bytes, dimensions: int) -> Floats:
    packed = np.frombuffer(data, layout(dimensions))
    vectors: Floats = packed["levels"] * packed["scale"][:, None]
    return vectors
