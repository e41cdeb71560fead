"""Turns text in any of fifty languages into vectors whose dot product says how alike the meanings are."""

from collections.abc import Sequence

import numpy as np

from steadfact_models.catalog import ENCODER
from steadfact_models.network import Floats, Lazy, Network, mean
from steadfact_models.store import ModelStore


class Encoder:
    """Loads on first use. Reads the first 128 tokens of a text, so cut longer ones into passages."""

    name = "paraphrase-multilingual-MiniLM-L12-v2"
    dimensions = 384

    def __init__(self, store: ModelStore) -> None:
        self._network = Lazy(lambda: Network(store, ENCODER))

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text."""
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        if texts:
            network = self._network()
            for batch in network.batches(texts):
                vectors[batch.rows] = mean(network.run(batch), batch.mask)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
