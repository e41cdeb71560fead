"""Turns text into vectors whose dot product says how alike the meanings are, within a language and across them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from steadfact_models.catalog import ENCODER
from steadfact_models.network import Floats, Lazy, Network
from steadfact_models.store import ModelStore

COMMON = Path(__file__).with_name("common.npy")
"""The directions that all chat in a language shares, as columns. `tests/benchmarks/fit_common.py` finds them."""


class Encoder:
    """Loads on first use. Reads the first 256 tokens of a text, so cut longer ones into passages."""

    name = "granite-embedding-107m-multilingual"
    """Stored with every vector. Change it whenever a text would get another vector, and users are embedded again."""
    dimensions = 384

    def __init__(self, store: ModelStore, common: Floats | None = None) -> None:
        self._network = Lazy(lambda: Network(store, ENCODER))
        self._common: Floats = np.load(COMMON) if common is None else common

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text."""
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        if texts:
            network = self._network()
            for batch in network.batches(texts):
                vectors[batch.rows] = network.run(batch)[:, 0]
        # The model's own vectors crowd into one cone, where unrelated texts look alike and most signs agree.
        vectors -= vectors @ self._common @ self._common.T
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
