"""The embedded model's answers about single statements and pairs."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import get_args

from steadfact_judge.embedded.classifier import WEIGHTS, Classifier
from steadfact_judge.embedded.inputs import pair
from steadfact_judge.embedded.reader import EmbeddedReader
from steadfact_judge.embedded.tasks import FORGETTING, PAIRS, TASKS, Task
from steadfact_judge.judge import Fact, JudgeError, Reading, Relation
from steadfact_judge.reader import Turn, gist
from steadfact_models import ModelStore
from steadfact_models.network import Lazy


class EmbeddedJudge:
    """Loads on first use, and may be shared between threads. It reads 256 tokens of a pair."""

    def __init__(self, store: ModelStore, weights: Path = WEIGHTS) -> None:
        self.reader = EmbeddedReader(store, weights)
        self._weights = weights
        self._classifiers = {task.name: Lazy(partial(Classifier.load, task, weights)) for task in (PAIRS, FORGETTING)}

    @cached_property
    def name(self) -> str:
        """Changes with the trained weights, so that a decision names the judge that made it."""
        trained = b"".join((self._weights / f"{task.name}.npz").read_bytes() for task in TASKS)
        return f"embedded:{hashlib.sha256(trained).hexdigest()[:8]}"

    def read(self, statements: Sequence[str]) -> list[Reading]:
        return [gist(found).reading for found in self.reader.read(list(map(Turn.alone, statements)))]

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        return list(map(_relations, self._predict(PAIRS, [pair(old, new) for old, new in pairs])))

    def names(self, request: str, memories: Sequence[str]) -> list[float]:
        answers = self._predict(FORGETTING, [(memory, request) for memory in memories])
        return [odds[FORGETTING.column("named")] for odds in answers]

    def answer(self, questions: Sequence[str], candidate: Fact, existing: Sequence[Fact]) -> list[float]:
        """It knows only the questions that it was trained on, and a guess would pass for an answer."""
        raise JudgeError("UNSUPPORTED_CRITERION")

    def _predict(self, task: Task, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        if not pairs:
            return []
        network = self.reader.network
        answers = self._classifiers[task.name]().predict(network, list(map(network.vocabulary.encode, pairs)))
        return [odds[0].tolist() for odds in answers]


def _relations(odds: Sequence[float]) -> Mapping[Relation, float]:
    """Statements about different things can always both hold."""
    same_subject = odds[PAIRS.column("same_subject")]
    relations = {name: same_subject * odds[PAIRS.column("relation", name)] for name in get_args(Relation)}
    relations["compatible"] = min(1.0, relations["compatible"] + 1 - same_subject)
    return relations
