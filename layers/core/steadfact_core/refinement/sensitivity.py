"""Whether words are of a category that is never to be stored. No hosted judge is asked, whichever is chosen."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import steadfact_judge as advice
from steadfact_core.domain import policy
from steadfact_core.models import Models
from steadfact_core.spans import Span
from steadfact_core.text.sentences import sentences


class Weighed(NamedTuple):
    statement: advice.Statement
    categories: frozenset[str]
    """Those that it may be of."""


def weigh(models: Models, turns: Sequence[advice.Turn]) -> list[list[Weighed]]:
    found = list(zip(turns, models.tagger.read(turns) if turns else [], strict=True))
    topics = iter(models.topics.odds([turn.text[slice(*each.span)] for turn, stated in found for each in stated]))

    def weighed(each: advice.Statement, durable: float) -> Weighed:
        return Weighed(each, policy.suspected(durable, each.reading.categories, next(topics)))

    return [[weighed(each, _durable(each, turn, stated)) for each in stated] for turn, stated in found]


def _durable(statement: advice.Statement, turn: advice.Turn, stated: Sequence[advice.Statement]) -> float:
    """The most of any statement in its sentence, since the reader may split off half of a fact as talk."""
    within = [span for span in turn.sentences if _overlap(span, statement.span)]
    near = (each for each in stated if any(_overlap(span, each.span) for span in within))
    return max(each.reading.durable for each in (statement, *near))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class Sieve:
    def __init__(self, models: Models, never_store: Collection[str]) -> None:
        self.models, self._never_store = models, frozenset(never_store)

    def catches(self, weighed: Weighed) -> bool:
        return not self._never_store.isdisjoint(weighed.categories)

    def caught_in(self, texts: Sequence[str]) -> list[advice.Reading | None]:
        """For each memory's text, the reading of its first forbidden statement."""
        found = weigh(self.models, [advice.Turn(text, sentences(text)) for text in texts])
        return [next((each.statement.reading for each in stated if self.catches(each)), None) for stated in found]

    def sentences_among(self, texts: Iterable[str]) -> set[str]:
        return self._among(texts, policy.TOUCHES_ON_AT)

    def labels_among(self, texts: Iterable[str]) -> set[str]:
        return self._among(texts, policy.LABEL_TOUCHES_ON_AT)

    def _among(self, texts: Iterable[str], least: float) -> set[str]:
        distinct = list(dict.fromkeys(texts))
        topics = zip(distinct, self.models.topics.odds(distinct), strict=True)
        return {text for text, odds in topics if any(odds[name] >= least for name in self._never_store)}
