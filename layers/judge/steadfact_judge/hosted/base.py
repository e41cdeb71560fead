"""What all hosted judges share: their yes-or-no questions, a time limit, and failures that quote nobody."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from steadfact_judge.hosted.batches import excerpt
from steadfact_judge.hosted.budget import Reply, within
from steadfact_judge.hosted.questions import NAMED, NEEDED, Item, State, about, custom
from steadfact_judge.judge import Fact, Failure, JudgeError

logger = logging.getLogger(__name__)


class Hosted(ABC):
    """Each call ends within `budget` seconds, with every answer or none."""

    def __init__(self, name: str, budget: float) -> None:
        if not 0 < budget < math.inf:
            raise ValueError("a judge's budget must be a positive number of seconds")
        self.name = name
        self.budget = budget

    def names(self, request: str, memories: Sequence[str]) -> list[float]:
        return self._yes({"request": request}, [Item(NAMED, {"memory": text}) for text in memories])

    def answer(self, questions: Sequence[str], candidate: Fact, existing: Sequence[Fact]) -> list[float]:
        return self._yes(about(candidate, existing), [Item(custom(question)) for question in questions])

    def needed(self, task: str, exchanges: Sequence[str]) -> list[float]:
        return self._yes({"task": excerpt(task)}, [Item(NEEDED, {"exchange": excerpt(text)}) for text in exchanges])

    @abstractmethod
    def _yes(self, state: State, items: Sequence[Item]) -> list[float]:
        """The probability of yes, for each item's question."""

    @abstractmethod
    def _diagnose(self, error: Exception) -> Failure:
        """What an exception from the service's SDK means."""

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
