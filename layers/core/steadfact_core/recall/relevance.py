"""How likely it is that a memory concerns a query."""

import numpy as np

from steadfact_core.recall.vectors import Floats

CONCERNS_AT = 0.35
"""From this relevance, a memory belongs in `/context`."""
INSTRUCTION_CONCERNS_AT = 0.1
"""An instruction was given in this very conversation or for these very days, so less is asked of it."""

_MEANING, _WORDS, _BIAS = 9.0, 4.0, -3.6


def relevance(meaning: Floats, words: Floats) -> Floats:
    """`meaning` is a cosine, and `words` the weighted share of terms in common."""
    odds: Floats = np.exp(_MEANING * meaning + _WORDS * words + _BIAS)
    return odds / (1 + odds)
