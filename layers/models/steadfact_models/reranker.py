"""Scores how well passages answer a query by reading each together with it. English only."""

from collections.abc import Sequence

import numpy as np

from steadfact_models.catalog import RERANKER
from steadfact_models.network import Floats, Lazy, Network
from steadfact_models.store import ModelStore


class Reranker:
    """Loads on first use. Reads 256 tokens of query and passage together."""

    def __init__(self, store: ModelStore) -> None:
        self._network = Lazy(lambda: Network(store, RERANKER))

    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """One logit for each text: about -11 for an unrelated one, and above 0 for an answer."""
        scores = np.empty(len(texts), np.float32)
        if texts:
            network = self._network()
            for batch in network.batches([(query, text) for text in texts]):
                scores[batch.rows] = network.run(batch)[:, 0]
        return scores
