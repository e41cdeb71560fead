"""The judge that needs no account: a multilingual model that runs in this process."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import get_args

from steadfact_judge.embedded.classifier import WEIGHTS, Classifier
from steadfact_judge.embedded.tasks import FORGETTING, PAIRS, STATEMENTS, Label, Task
from steadfact_judge.judge import Fact, JudgeError, Kind, Reading, Relation
from steadfact_models import ModelStore, ModelUnavailable
from steadfact_models.catalog import JUDGE
from steadfact_models.network import Lazy, Network, Text

__all__ = ["EmbeddedJudge"]

TASKS = (STATEMENTS, PAIRS, FORGETTING)


class EmbeddedJudge:
    """Loads on first use, and may be shared between threads. It reads 256 tokens of a statement or a pair."""

    def __init__(self, store: ModelStore, weights: Path = WEIGHTS) -> None:
        self._weights = weights
        self._network = Lazy(lambda: Network(store, JUDGE))
        self._classifiers = Lazy(lambda: {task.name: Classifier.load(task, weights) for task in TASKS})

    @cached_property
    def name(self) -> str:
        """Changes with the trained weights, so that a decision names the judge that made it."""
        trained = b"".join((self._weights / f"{task.name}.npz").read_bytes() for task in TASKS)
        return f"embedded:{hashlib.sha256(trained).hexdigest()[:8]}"

    def read(self, statements: Sequence[str]) -> list[Reading]:
        return [
            Reading(
                kinds={kind: odds["kind", kind] for kind in get_args(Kind)},
                standing=odds["standing", True],
                dependent=odds["dependent", True],
            )
            for odds in self._predict(STATEMENTS, statements)
        ]

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        return [
            {relation: odds["relation", relation] for relation in get_args(Relation)}
            for odds in self._predict(PAIRS, pairs)
        ]

    def names(self, request: str, memories: Sequence[str]) -> list[float]:
        return [odds["named", True] for odds in self._predict(FORGETTING, [(memory, request) for memory in memories])]

    def answer(self, questions: Sequence[str], candidate: Fact, existing: Sequence[Fact]) -> list[float]:
        """It knows only the questions that it was trained on, and a guess would pass for an answer."""
        raise JudgeError("UNSUPPORTED_CRITERION")

    def rewrite(self, statement: str, turn: str) -> None:
        return None

    def _predict(self, task: Task, texts: Sequence[Text]) -> list[dict[tuple[str, Label], float]]:
        if not texts:
            return []
        try:
            network = self._network()
        except ModelUnavailable as error:
            raise JudgeError("BACKEND") from error
        odds = self._classifiers()[task.name].predict(network, texts)
        return [dict(zip(task.outputs, row, strict=True)) for row in odds.tolist()]
