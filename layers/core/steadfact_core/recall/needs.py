"""What a request needs: which memories, and whether it is after the past. `tests/benchmarks/fit_needs.py` fits both.

"Order me a pad thai" does not resemble "I'm allergic to peanuts". A learned projection turns a task's vector towards
those of the facts that such tasks have needed.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from steadfact_core.recall.themes import shares
from steadfact_core.recall.vectors import Floats
from steadfact_core.text.terms import fold

WEIGHTS = Path(__file__).with_suffix(".npz")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Intent(NamedTuple):
    """The chances of what a request is."""

    task: float
    fact: float
    """A question about what holds now."""
    past: float
    advice: float
    """A question about what the assistant said."""
    follow_up: float
    """It makes sense only after the turns before it."""


class Needs(NamedTuple):
    projection: Floats
    """A row for each dimension, and a last for what any request needs."""
    weights: Floats
    """A row for a question and one for a task; a column for meaning, words and themes."""
    cues: dict[str, int]
    intents: Floats
    """A column for each intent; a row for each cue, then for each dimension, and a last for the bias."""

    def log_odds(self, request: Floats, intent: Intent, memories: Floats, *likeness: Floats) -> Floats:
        """Of each memory being the one needed, up to a constant."""
        weights = (1 - intent.task) * self.weights[0] + intent.task * self.weights[1]
        towards = intent.task * (request @ self.projection[:-1] + self.projection[-1])
        odds: Floats = memories @ towards + weights @ likeness
        return odds

    def intent(self, text: str, vector: Floats) -> Intent:
        rows = sorted(self.cues[cue] for cue in cues(text) & self.cues.keys())
        odds = self.intents[rows].sum(axis=0) + vector @ self.intents[len(self.cues) : -1] + self.intents[-1]
        return Intent._make(shares(odds).tolist())


def cues(text: str) -> set[str]:
    """Words and pairs of words as they stand, since tense and person are in what search's terms leave out."""
    words = _WORD.findall(fold(text))
    pairs = map(" ".join, zip(["^", *words], [*words, "$"], strict=True))
    return {*words, *pairs, f"#{len(words).bit_length()}"}


@cache
def fitted_needs(encoder: str, dimensions: int) -> Needs:
    """Another encoder's vectors would be misread, so with one only the words and the plain cosine count."""
    with np.load(WEIGHTS) as saved:
        known = {cue: row for row, cue in enumerate(saved["cues"].tolist())}
        projection, intents = saved["projection"].astype(np.float32), saved["intents"].astype(np.float32)
        if str(saved["encoder"]) != encoder:
            projection = np.zeros((dimensions + 1, dimensions), np.float32)
            blind = np.zeros((dimensions, intents.shape[1]), np.float32)
            intents = np.concatenate([intents[: len(known)], blind, intents[-1:]])
        return Needs(projection, saved["weights"].astype(np.float32), known, intents)
