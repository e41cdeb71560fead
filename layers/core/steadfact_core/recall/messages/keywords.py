"""How well messages match a query's terms. Every statistic is taken over the visible messages alone."""

import numpy as np

from steadfact_core.recall.messages.columns import Ints, Mask, Scores
from steadfact_core.recall.messages.postings import Postings
from steadfact_core.recall.messages.query import Query
from steadfact_core.recall.messages.table import Rows
from steadfact_core.text.terms import is_pair

# BM25's k1 and b. Length counts against a message only up to a point, so that a very long one can still be found.
_SATURATION, _LENGTH_PENALTY, _LONGEST = 1.2, 0.5, 4
# A term counts in full once it reaches this much of BM25's score for one mention in a message of usual length.
_ENOUGH = 0.8
# Against a term itself: another word of its family, and a term that no message has.
_RELATIVE_WEIGHT, _ABSENT_WEIGHT = 0.6, 0.7


class Keywords:
    """Holds an entry for each pair of a query term and a message that has the term or another of its family."""

    def __init__(self, query: Query, postings: Postings, rows: Rows, visible: Mask) -> None:
        self._size = len(rows)
        found = postings.find(query.terms)
        seen = visible[found.row]
        pairs, entry = np.unique((found.term * self._size + found.row)[seen], return_inverse=True)
        self._term, self._row = np.divmod(pairs, self._size)
        self._asked = np.bincount(entry, found.asked[seen], len(pairs)) > 0
        exact = np.bincount(entry, found.exact[seen], len(pairs)) > 0

        messages = int(np.count_nonzero(visible))
        paired = np.array([is_pair(term) for term in query.terms], bool)
        weights = _weights(self._term, exact, query.importance, paired, messages)
        usual_length = max(float((rows["length"] * visible).sum()) / messages, 1)
        self._share = weights * _presence(np.bincount(entry), rows["length"][self._row] / usual_length)
        plain = query.importance * ~paired
        self._plain_share = plain[self._term] / (plain.sum() or 1)

    def coverage(self) -> Scores:
        """For each row, the share of the query that it holds, counting rare terms for more."""
        return self._by_row(self._share)

    def completeness(self) -> Scores:
        """For each row, the share of the query's words that it holds, rare or not."""
        return self._by_row(self._plain_share)

    def asked(self) -> Scores:
        """For each row, the share of the query that its questions hold."""
        return self._by_row(self._share * self._asked)

    def joint_coverage(self, around: Ints, reach: Scores) -> Scores:
        """For each column of rows, the share that they hold between them, each row discounted by its `reach`."""
        slots = np.zeros(self._size + 1, np.int32)
        slots[around.ravel()] = np.arange(1, around.size + 1)
        slot = slots[self._row]
        held = np.flatnonzero(slot)
        present, term = np.unique(self._term[held], return_inverse=True)
        shares = np.zeros((around.size + 1, len(present)), np.float32)
        shares[slot[held], term] = self._share[held]
        joint: Scores = (shares[slots[around]] * reach[..., None]).max(axis=0).sum(axis=1)
        return joint

    def sole_match(self) -> int | None:
        """The row that has every term that any row has, if there is just one."""
        counts = np.bincount(self._row)
        rows = np.flatnonzero(counts == np.count_nonzero(np.bincount(self._term)))
        return int(rows[0]) if len(rows) == 1 else None

    def _by_row(self, values: Scores) -> Scores:
        # One more than the rows, so that the row NONE reads as zero.
        return np.bincount(self._row, values, self._size + 1).astype(float, copy=False)


def _weights(term: Ints, exact: Mask, importance: Scores, paired: Mask, messages: int) -> Scores:
    """Each entry's share of the query."""
    holders, relatives = (np.bincount(terms, minlength=len(importance)) for terms in (term[exact], term))
    # A pair of characters that nobody wrote most likely straddles two words.
    importance = importance * np.where(relatives, 1, _ABSENT_WEIGHT * ~paired)
    own = _rarity(np.where(holders, holders, relatives), messages) * importance
    family = _rarity(relatives, messages) * importance * _RELATIVE_WEIGHT
    # As though every query had one more rare term, since matching all of a short query proves less.
    weights: Scores = np.where(exact, own[term], family[term]) / (own.sum() + np.log(messages + 10))
    return weights


def _rarity(holders: Ints, messages: int) -> Scores:
    # The added ten keep a store of two messages from making much of a term that one of them lacks.
    rarity: Scores = np.log1p((messages + 10 - holders) / (np.maximum(holders, 1) + 0.5))
    return rarity


def _presence(mentions: Ints, length: Scores) -> Scores:
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * np.minimum(length, _LONGEST))
    presence: Scores = np.minimum(mentions * (_SATURATION + 1) / (mentions + damping) / _ENOUGH, 1)
    return presence
