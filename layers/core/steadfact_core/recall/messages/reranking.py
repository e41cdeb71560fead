"""A second look at the leading candidates, by a model that reads each together with the query."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.messages.columns import Scores
from steadfact_core.recall.messages.passages import passages
from steadfact_core.recall.messages.ranker import ranking
from steadfact_core.recall.messages.shortlist import Shortlist
from steadfact_core.recall.vectors import Reranker
from steadfact_core.text.terms import content_terms

_DEPTH = 20
_READ_WHOLE = 400
# The reranker knows only English.
_NON_LATIN_LETTER = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_LOGIT_SCALE = 10


def reread(
    shortlist: Shortlist, logits: Scores, reranker: Reranker, messages: Mapping[str, Message]
) -> Shortlist | None:
    """The shortlist with one more signal, `reranker`; or None if the reranker can read none of it."""
    if _NON_LATIN_LETTER.search(shortlist.query.text):
        return None
    order = ranking(shortlist, logits)
    texts = [_excerpt(shortlist, place, messages) for place in order[:_DEPTH].tolist()]
    readable = [rank for rank, text in enumerate(texts) if text and not _NON_LATIN_LETTER.search(text)]
    if not readable:
        return None
    scores = np.asarray(reranker.score(shortlist.query.text, [texts[rank] for rank in readable]))
    # A candidate that was not read gets the score that would leave it at its rank.
    signal = np.empty(len(order))
    signal[order] = np.sort(scores)[::-1].take(np.searchsorted(readable, np.arange(len(order))), mode="clip")
    signal[order[readable]] = scores
    return replace(shortlist, signals={**shortlist.signals, "reranker": 1 + signal / _LOGIT_SCALE})


def _excerpt(shortlist: Shortlist, place: int, messages: Mapping[str, Message]) -> str:
    """A short candidate whole, or else the passage that best matches the query, between its neighbours."""
    row = int(shortlist.rows[place])
    message = messages[shortlist.table.id(row)]
    texts, speaker = passages(message), f"{message.name}: " if message.name else ""
    if len(texts) < 2 or len(message.content) <= _READ_WHOLE:
        return speaker + " ".join(texts)
    terms = set(shortlist.query.terms)
    fit = np.array([len(terms.intersection(content_terms(text))) for text in texts]) / max(len(terms), 1)
    cosines = shortlist.meaning.by_passage(row)
    best = int(np.argmax(fit + cosines if len(cosines) == len(texts) else fit))
    return speaker + " ".join(texts[max(0, best - 1) : best + 2])
