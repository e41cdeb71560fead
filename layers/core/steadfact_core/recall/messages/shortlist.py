"""The messages worth ranking, and the signals that they are ranked by."""

from dataclasses import dataclass

import numpy as np

from steadfact_core.recall.messages.columns import Ints, Mask, Scores, best
from steadfact_core.recall.messages.keywords import Keywords
from steadfact_core.recall.messages.meaning import Meaning
from steadfact_core.recall.messages.query import Query
from steadfact_core.recall.messages.reading import ASKS, ENDS_ASKING, TELLS_NAME, TELLS_NUMBER, TELLS_TIME
from steadfact_core.recall.messages.table import NONE, Rows, Table

_SIZE = 120
# What a term is worth to a message when it was said four turns before it, three, ... in it, ... four turns after.
_REACH = np.array([0.5, 0.6, 0.85, 0.9, 1, 0.7, 0.6, 0.4, 0.35], np.float32)
_ITSELF = len(_REACH) // 2
_LEADERS = 10
_SUBSTANTIAL_TERMS = 20
_CLEARLY_NEARER = 0.15


@dataclass(frozen=True)
class Shortlist:
    query: Query
    meaning: Meaning
    table: Table
    rows: Ints
    signals: dict[str, Scores]
    lenders: list[tuple[int, Mask]]
    """The place of a message that alone matches the query, and which candidates only borrow from it."""

    @property
    def is_monologue(self) -> bool:
        """One who is never answered changes the subject at will, so a message's neighbours say less about it."""
        speakers = self.table.rows["speaker"][self.rows]
        return bool((speakers == speakers[0]).all())


def draw(
    query: Query, keywords: Keywords, meaning: Meaning, table: Table, visible: Mask, limit: int
) -> Shortlist | None:
    """None when nothing ties any message to the query."""
    coverage, timeliness = keywords.coverage(), query.timeliness(table.rows)
    rows, rough = _candidates(query, coverage, timeliness, meaning, table.rows, visible, max(_SIZE, limit))
    if not len(rows):
        return None
    around, records = _around(rows, table.rows, visible), table.rows.take(rows)
    earlier, previous, own, following = meaning.cosines(around[_ITSELF - 2 : _ITSELF + 2], coverage)
    answers = (table.rows["traits"][around[_ITSELF - 1]] & ASKS) > 0
    offers = records["traits"] & query.wants
    held = coverage[rows]
    signals: dict[str, Scores] = {
        "keywords": held,
        "completeness": keywords.completeness()[rows],
        "words_nearby": keywords.joint_coverage(around, _reach(around, table.rows)) - held,
        "words_in_question": keywords.asked()[around[_ITSELF - 1]],
        "meaning": own,
        "meaning_rank": 1 / np.sqrt(1 + np.sort(-own).searchsorted(-own)),
        "meaning_nearby": np.maximum(np.maximum(earlier, previous), following),
        "meaning_of_question": previous * answers,
        "conversation": _conversation_share(rough, records["conversation"]),
        "current_conversation": (records["conversation"] == query.conversation) * 1.0,
        "speaker": query.speakers[records["speaker"]],
        # A query that names a speaker of these messages is likelier to be about them.
        "speaker_named": np.full(len(rows), float(query.names_speaker)),
        "date": timeliness[rows],
        "gives_time": (offers & TELLS_TIME > 0) * 1.0,
        "gives_number": (offers & TELLS_NUMBER > 0) * 1.0,
        "gives_name": (offers & TELLS_NAME > 0) * 1.0,
        "has_name": (records["traits"] & TELLS_NAME > 0) * 1.0,
        "opening": (around[:_ITSELF] == NONE).mean(axis=0),
        "ends_asking": (records["traits"] & ENDS_ASKING > 0) * 1.0,
        "substance": np.minimum(records["length"] / _SUBSTANTIAL_TERMS, 1),
    }
    return Shortlist(query, meaning, table, rows, signals, _lenders(keywords.sole_match(), around, held, own))


def _candidates(
    query: Query, coverage: Scores, timeliness: Scores, meaning: Meaning, rows: Rows, visible: Mask, count: int
) -> tuple[Ints, Scores]:
    """The best rows by a sum cheap enough to take over them all, and their sums. It need only be roughly right."""
    nearby = _nearby(coverage, rows)
    tied = (coverage[:-1] > 0) | (nearby > 0) | (timeliness > 0.1)
    tied[meaning.near] = True
    rough = (2 * coverage + 1.5 * meaning.rough(coverage))[:-1] + nearby + 0.6 * timeliness
    rough += 0.5 * query.speakers.take(rows["speaker"])
    if query.conversation != NONE:
        rough += 0.2 * (rows["conversation"] == query.conversation)
    eligible = np.flatnonzero(tied & visible)
    chosen = eligible[best(rough[eligible].astype(np.float32), count)]
    return chosen, rough[chosen]


def _nearby(coverage: Scores, rows: Rows) -> Scores:
    """What each row borrows from the two turns before it and the one after. Hidden rows have no coverage to lend."""
    holders = np.flatnonzero(coverage > 0)
    borrowed = np.zeros(len(coverage))
    after = rows["next"][holders]
    borrowed[after] += 0.7 * coverage[holders]
    borrowed[np.where(after == NONE, NONE, rows["next"][after])] += 0.5 * coverage[holders]
    borrowed[rows["previous"][holders]] += 0.3 * coverage[holders]
    return borrowed[:-1]


def _around(candidates: Ints, rows: Rows, visible: Mask) -> Ints:
    """A column for each candidate: the turns around it, as far as the first that is hidden."""
    around = np.empty((len(_REACH), len(candidates)), np.intp)
    around[_ITSELF] = candidates
    for step, links in ((-1, rows["previous"]), (1, rows["next"])):
        for distance in range(_ITSELF):
            start = around[_ITSELF + step * distance]
            reached = links[start]
            around[_ITSELF + step * (distance + 1)] = np.where((start != NONE) & visible[reached], reached, NONE)
    return around


def _reach(around: Ints, rows: Rows) -> Scores:
    """A long turn holds many words by chance, and lends less of each to its neighbours."""
    focus = np.sqrt(_SUBSTANTIAL_TERMS / np.maximum(rows["length"][around], _SUBSTANTIAL_TERMS))
    focus[_ITSELF] = 1
    reach: Scores = (_REACH[:, None] * focus).astype(np.float32)
    return reach


def _conversation_share(rough: Scores, conversations: Ints) -> Scores:
    """How much of the leading candidates' weight lies in each candidate's conversation."""
    leaders = best(rough, _LEADERS)
    weights = np.exp(3 * (rough[leaders] - rough.max()))
    share: Scores = (conversations[:, None] == conversations[leaders]) @ (weights / weights.sum())
    return share


def _lenders(sole_match: int | None, around: Ints, coverage: Scores, cosines: Scores) -> list[tuple[int, Mask]]:
    """The candidate nearest in meaning, and the only one with the query's words."""
    rows, nearest = around[_ITSELF], int(cosines.argmax())
    outdone = [(nearest, (cosines < cosines[nearest] - _CLEARLY_NEARER) & (coverage <= coverage[nearest]))]
    outdone += [(place, coverage < coverage[place] / 2) for place in np.flatnonzero(rows == sole_match).tolist()]
    return [(place, weaker & (around == rows[place]).any(axis=0)) for place, weaker in outdone]
