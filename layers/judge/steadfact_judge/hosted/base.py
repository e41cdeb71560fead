"""All that hosted judges share: which questions a method asks, and what counts as an answer."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import get_args

from steadfact_judge.gate import checked_distribution, checked_probability
from steadfact_judge.hosted.batches import State, batches, excerpt
from steadfact_judge.hosted.budget import Reply, within
from steadfact_judge.hosted.questions import DEPENDENT, KIND, NAMED, NEEDED, RELATION, STANDING, Item, custom
from steadfact_judge.judge import Fact, Failure, JudgeError, Kind, Reading, Relation

logger = logging.getLogger(__name__)


class HostedJudge(ABC):
    """Both a `Judge` and an `ExchangeJudge`. Each method ends within `budget` seconds, with every answer or none."""

    batch_size: int

    def __init__(self, name: str, budget: float) -> None:
        if not 0 < budget < math.inf:
            raise ValueError("a judge's budget must be a positive number of seconds")
        self.name = name
        self.budget = budget

    def read(self, statements: Sequence[str]) -> list[Reading]:
        asked = (KIND, STANDING, DEPENDENT)
        answers = self._ask({}, [Item(question, {"statement": text}) for text in statements for question in asked])
        return [
            Reading(
                kinds=checked_distribution(kinds, get_args(Kind)),
                standing=checked_probability(standing),
                dependent=checked_probability(dependent),
            )
            for kinds, standing, dependent in zip(answers[::3], answers[1::3], answers[2::3], strict=True)
        ]

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        answers = self._ask({}, [Item(RELATION, {"old": old, "new": new}) for old, new in pairs])
        return [checked_distribution(odds, get_args(Relation)) for odds in answers]

    def names(self, request: str, memories: Sequence[str]) -> list[float]:
        return self._yes({"request": request}, [Item(NAMED, {"memory": text}) for text in memories])

    def answer(self, questions: Sequence[str], candidate: Fact, existing: Sequence[Fact]) -> list[float]:
        state: State = {"candidate": _without_owner(candidate), "existing": list(map(_without_owner, existing))}
        return self._yes(state, [Item(custom(question)) for question in questions])

    def needed(self, task: str, exchanges: Sequence[str]) -> list[float]:
        items = [Item(NEEDED, {"exchange": excerpt(text)}) for text in exchanges]
        return self._yes({"task": excerpt(task)}, items)

    def rewrite(self, statement: str, turn: str) -> str | None:
        return None

    @abstractmethod
    def _request(self, state: State, items: Mapping[str, Item]) -> Mapping[str, object]:
        """The service's answers by id, unchecked: a probability of yes, or probabilities by outcome."""

    @abstractmethod
    def _diagnose(self, error: Exception) -> Failure:
        """What an exception from the service's SDK means."""

    def _yes(self, state: State, items: Sequence[Item]) -> list[float]:
        return [checked_probability(answer) for answer in self._ask(state, items)]

    def _ask(self, state: State, items: Sequence[Item]) -> list[object]:
        requests = [partial(self._ask_batch, state, batch) for batch in batches(state, items, self.batch_size)]
        return [answer for answers in self._run(requests) for answer in answers]

    def _ask_batch(self, state: State, batch: Sequence[Item]) -> list[object]:
        items = {f"item_{index}": item for index, item in enumerate(batch)}
        answers = self._request(state, items)
        if answers.keys() != items.keys():
            raise JudgeError("INVALID_RESPONSE")
        return [answers[item_id] for item_id in items]

    def _run(self, requests: Sequence[Callable[[], Reply]]) -> list[Reply]:
        try:
            return within(self.budget, requests)
        except JudgeError as error:
            cause = error.cause
        except TimeoutError:
            cause = "TIMEOUT"
        except Exception as error:  # noqa: BLE001 - its text may quote the user, so only its class is told
            cause = self._diagnose(error)
            logger.warning("The judge %s failed with %s", self.name, type(error).__name__)
        raise JudgeError(cause)  # outside the handlers, so that the SDK's exception is not chained to it


def _without_owner(fact: Fact) -> dict[str, str]:
    return {"text": fact.text, "source": fact.source}
