"""How likely it is that a memory concerns a task.

"Book a restaurant" and "I'm allergic to sesame" share no word and little meaning. What they share is a situation, so a
linear model over the encoder's vector sorts both into everyday situations. `tests/benchmarks/fit_relevance.py` fits it.
"""

from functools import cache
from math import log10
from pathlib import Path
from typing import NamedTuple

import numpy as np

from steadfact_core.recall.vectors import Floats

CONCERNS_AT = 0.35
"""From this relevance, one of a few memories belongs in `/context`."""
INSTRUCTION_CONCERNS_AT = 0.05
"""An instruction was given in this very conversation or for these very days, so less is asked of it."""
_SITUATION_AT_MOST = 0.6
"""A shared situation brings a memory into the context, but not ahead of one that the task speaks of."""
WEIGHTS = Path(__file__).with_suffix(".npz")


class Relevance(NamedTuple):
    situations: Floats
    """A column for each situation and a last for none; a row for each dimension and a last for the bias."""
    weights: Floats
    """For meaning and for words, and the bias."""

    def situations_of(self, vectors: Floats) -> Floats:
        odds: Floats = np.exp(vectors @ self.situations[:-1] + self.situations[-1])
        odds /= odds.sum(axis=-1, keepdims=True)
        return odds[..., :-1]

    def score(self, meaning: Floats, words: Floats, situation: Floats) -> Floats:
        """From a cosine, the weighted share of terms in common, and the chance of one situation."""
        by_meaning, by_words, bias = self.weights
        unrelated: Floats = 1 / (1 + np.exp(by_meaning * meaning + by_words * words + bias))
        return 1 - unrelated * (1 - _SITUATION_AT_MOST * situation)


def concerns_at(memories: int) -> float:
    """The more memories there are, the more will resemble any task by chance."""
    return CONCERNS_AT + 0.1 * min(2.0, log10(max(1.0, memories / 10)))


@cache
def fitted(encoder: str, dimensions: int) -> Relevance:
    """Another encoder's vectors would be misread, so with one no text has a situation."""
    with np.load(WEIGHTS) as saved:
        knows_encoder = str(saved["encoder"]) == encoder
        situations = saved["situations"] if knows_encoder else np.zeros((dimensions + 1, 1))
        return Relevance(situations.astype(np.float32), saved["weights"].astype(np.float32))
