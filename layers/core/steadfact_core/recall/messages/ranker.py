"""From signals to an order and a score. `tests/benchmarks/fit_ranker.py` writes the weights."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from steadfact_core.recall.messages.columns import Ints, Scores
from steadfact_core.recall.messages.shortlist import Shortlist

WEIGHTS = Path(__file__).with_name("weights.json")
_LEADERS = 3
_MARGIN = 0.05


class Match(NamedTuple):
    id: str
    score: float
    """From 0 to 1, and comparable across queries."""
    signals: dict[str, float]
    """What each signal added to the log-odds by which it was ranked."""


class Ranker(msgspec.Struct, frozen=True):
    """Ranks by a weighted sum, which orders one query's candidates but says nothing of whether the best is any good.

    So the score starts from the strength of the leaders' evidence, and falls with a candidate's distance behind them.
    """

    weights: dict[str, float]
    evidence: dict[str, float]
    slope: float
    bias: float

    def logits(self, shortlist: Shortlist) -> Scores:
        logits: Scores = np.array(list(self.weights.values())) @ [shortlist.signals[name] for name in self.weights]
        if shortlist.sole_match:
            # A neighbour that has only borrowed the query's words never outranks the message that lent them.
            lender, borrowers = shortlist.sole_match
            logits[lender] = logits.max(where=borrowers, initial=logits[lender] - _MARGIN) + _MARGIN
        return logits

    def matches(self, shortlist: Shortlist, limit: int) -> list[Match]:
        logits = self.logits(shortlist)
        order = ranking(shortlist, logits)
        strength = self.bias + sum(weight * lead(shortlist, order, name) for name, weight in self.evidence.items())
        top = order[:limit]
        scores = 1 / (1 + np.exp(self.slope * (logits[order[0]] - logits[top]) - strength))
        parts = np.array([shortlist.signals[name][top] * weight for name, weight in self.weights.items()]).T.round(3)
        return [
            Match(
                shortlist.table.id(row),
                score,
                {name: part for name, part in zip(self.weights, own, strict=True) if part},
            )
            for row, score, own in zip(shortlist.rows[top].tolist(), scores.tolist(), parts.tolist(), strict=True)
        ]


def ranking(shortlist: Shortlist, logits: Scores) -> Ints:
    """Places from best to worst. Of two that are level but for rounding, the one said later leads."""
    return np.lexsort((shortlist.table.rows["time"][shortlist.rows], logits.round(4)))[::-1]


def lead(shortlist: Shortlist, order: Ints, signal: str) -> float:
    """The most that any of the leading candidates has of a signal."""
    return float(shortlist.signals[signal][order[:_LEADERS]].max())


RANKERS = msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, Ranker])
