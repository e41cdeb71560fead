"""What a text is about, among some thirty everyday themes. `tests/benchmarks/fit_themes.py` fits the weights.

To the encoder, "I can't stand hostels" is nearer to any other dislike than to "Where should I stay in Oslo?".
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from steadfact_core.recall.vectors import Floats

WEIGHTS = Path(__file__).with_suffix(".npz")


class Themes(NamedTuple):
    weights: Floats
    """A column for each theme and a last for none; a row for each dimension and a last for the bias."""

    def of(self, vectors: Floats) -> Floats:
        """The square roots of the chances, so that a dot product is 1 for texts with the same mix of themes."""
        roots: Floats = np.sqrt(shares(vectors @ self.weights[:-1] + self.weights[-1]))
        return roots[..., :-1]


def shares(log_odds: Floats) -> Floats:
    odds: Floats = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


@cache
def fitted_themes(encoder: str, dimensions: int) -> Themes:
    """Another encoder's vectors would be misread, so with one no text has a theme."""
    with np.load(WEIGHTS) as saved:
        weights = saved["weights"] if str(saved["encoder"]) == encoder else np.zeros((dimensions + 1, 1))
        return Themes(weights.astype(np.float32))
