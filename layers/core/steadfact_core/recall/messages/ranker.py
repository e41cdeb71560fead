"""From signals to an order and a score. `tests/benchmarks/fit_ranker.py` writes the weights."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from steadfact_core.recall.messages.columns import Ints, Scores
from steadfact_core.recall.messages.shortlist import Shortlist

WEIGHTS = Path(__file__).with_name("weights.json")
LEADERS = 3
_MARGIN = 0.05
_DECIMALS = 3


class Match(NamedTuple):
    id: str
    score: float
    """From 0 to 1, and comparable across queries."""
    signals: dict[str, float]
    """What each signal added to the log-odds by which it was ranked."""


class Ranker(msgspec.Struct, frozen=True):
    """Ranks by a weighted sum, which orders one query's candidates but says nothing of whether the best is any good.

    So the best scores the chance that an answer is among the leaders, and the others less as they fall behind it.
    """

    weights: dict[str, float]
    evidence: dict[str, float]
    bias: float

    def logits(self, shortlist: Shortlist) -> Scores:
        logits: Scores = np.array(list(self.weights.values())) @ [shortlist.signals[name] for name in self.weights]
        # A neighbour that has only borrowed its relevance never outranks the message that lent it.
        for lender, borrowers in shortlist.lenders:
            logits[lender] = logits.max(where=borrowers, initial=logits[lender] - _MARGIN) + _MARGIN
        return logits

    def matches(self, shortlist: Shortlist, limit: int) -> list[Match]:
        logits = self.logits(shortlist).round(_DECIMALS)
        order = ranking(shortlist, logits)
        strength = self.bias + sum(weight * lead(shortlist, order, name) for name, weight in self.evidence.items())
        top = order[:limit]
        scores = np.exp((logits[top] - logits[order[0]]) / 2) / (1 + np.exp(-strength))
        ids = map(shortlist.table.id, shortlist.rows[top].tolist())
        return list(map(Match, ids, scores.tolist(), self._explain(shortlist, top)))

    def _explain(self, shortlist: Shortlist, places: Ints) -> list[dict[str, float]]:
        parts = np.array([shortlist.signals[name][places] * weight for name, weight in self.weights.items()])
        return [
            {name: part for name, part in zip(self.weights, own, strict=True) if part}
            for own in parts.T.round(_DECIMALS).tolist()
        ]


def ranking(shortlist: Shortlist, logits: Scores) -> Ints:
    """Places from best to worst. Of two that are level, the one said later leads."""
    return np.lexsort((shortlist.table.rows["time"][shortlist.rows], logits))[::-1]


def lead(shortlist: Shortlist, order: Ints, signal: str) -> float:
    """The most that any of the leading candidates has of a signal."""
    return float(shortlist.signals[signal][order[:LEADERS]].max())


RANKERS = msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, Ranker])
