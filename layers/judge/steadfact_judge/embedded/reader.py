"""The reader that needs no account: it tags each token of a turn, in one pass with the turn before it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from steadfact_judge.embedded import spans
from steadfact_judge.embedded.classifier import WEIGHTS, Classifier
from steadfact_judge.embedded.inputs import windows
from steadfact_judge.embedded.tasks import TURNS
from steadfact_judge.judge import JudgeError
from steadfact_judge.reader import Statement, Turn
from steadfact_models import ModelStore, ModelUnavailable
from steadfact_models.catalog import JUDGE
from steadfact_models.network import Lazy, Network


class EmbeddedReader:
    """Loads on first use, and may be shared between threads."""

    def __init__(self, store: ModelStore, weights: Path = WEIGHTS) -> None:
        self._network = Lazy(lambda: Network(store, JUDGE))
        self._tagger = Lazy(lambda: Classifier.load(TURNS, weights))

    @property
    def network(self) -> Network:
        try:
            return self._network()
        except ModelUnavailable as error:
            raise JudgeError("BACKEND") from error

    def read(self, turns: Sequence[Turn]) -> list[list[Statement]]:
        network = self.network
        shown = [windows(turn, network.vocabulary) for turn in turns]
        answers = iter(self._tagger().predict(network, [window.encoded for each in shown for window in each]))
        found = []
        for turn, its_windows in zip(turns, shown, strict=True):
            pieces = [piece for window in its_windows for piece in window.pieces]
            odds = [next(answers) for _ in its_windows]
            found.append(list(spans.statements(turn, pieces, np.concatenate(odds))) if pieces else [])
        return found
