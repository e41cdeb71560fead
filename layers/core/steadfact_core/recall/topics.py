"""Which categories any text touches on, by a linear model over the encoder's vector.

The reader learns categories from lasting statements alone. This carries them over to questions, replies and data, and
reads about as fast as they are embedded. `tests/benchmarks/fit_topics.py` fits it.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from steadfact_core.recall.vectors import Encoder

WEIGHTS = Path(__file__).with_suffix(".npz")


class Topics:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        with np.load(WEIGHTS) as saved:
            if str(saved["encoder"]) != encoder.name:
                raise ValueError(f"{WEIGHTS.name} was fitted to another encoder")
            self._names, self._weights = saved["categories"].tolist(), saved["weights"].astype(np.float32)

    def odds(self, texts: Sequence[str]) -> list[dict[str, float]]:
        logits = self._encoder.encode(texts) @ self._weights[:-1] + self._weights[-1]
        return [dict(zip(self._names, row, strict=True)) for row in (1 / (1 + np.exp(-logits))).tolist()]
