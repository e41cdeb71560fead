"""Answers one task's questions: mDeBERTa with the task's adapters, and a linear head after some of its stages."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from steadfact_judge.embedded.tasks import Task
from steadfact_models.network import Batch, Floats, Network
from steadfact_models.tokens import Encoded

WEIGHTS = Path(__file__).with_name("weights")


class Classifier:
    """The last head gives the answer, except that a text leaves early once a head is sure that it is ordinary."""

    def __init__(self, task: Task, weights: Mapping[str, Floats]) -> None:
        self.task = task
        self.weights = weights

    @classmethod
    def load(cls, task: Task, folder: Path = WEIGHTS) -> "Classifier":
        with np.load(folder / f"{task.name}.npz") as saved:
            return cls(task, {name: saved[name].astype(np.float32) for name in saved})

    def predict(self, network: Network, inputs: Sequence[Encoded]) -> list[Floats]:
        """For each input, [place, output]: probabilities, which add up to one within each question."""
        answers = dict(answer for batch in network.embed(inputs) for answer in self._answers(network, batch))
        return [answers[row] for row in range(len(inputs))]

    def _answers(self, network: Network, batch: Batch) -> Iterator[tuple[int, Floats]]:
        """Each row with the odds of every head that it reaches, so that the last to speak has the last word."""
        task = self.task
        for stage in range(task.heads[-1] + 1):
            batch = batch._replace(hidden=network.run(batch, stage, self.weights))
            if stage not in task.heads:
                continue
            head = f"head.{stage}"
            odds = softmax(task, features(task, batch) @ self.weights[f"{head}.weight"] + self.weights[f"{head}.bias"])
            answers = [each[counted] for each, counted in zip(odds, places(task, batch), strict=True)]
            yield from zip(batch.rows, answers, strict=True)
            unsure = np.array([ordinariness(task, each) < self.weights[f"{head}.sure_at"] for each in answers])
            if not unsure.any():
                return
            batch = batch.only(unsure)


def features(task: Task, batch: Batch) -> Floats:
    """[text, place, feature]"""
    return batch.hidden if task.by_token else (pooling(batch) @ batch.hidden).reshape(len(batch.rows), 1, -1)


def places(task: Task, batch: Batch) -> NDArray[np.bool_]:
    """[text, place]: where an answer is wanted."""
    return batch.second > 0 if task.by_token else np.ones((len(batch.rows), 1), np.bool_)


def pooling(batch: Batch) -> Floats:
    """[text, 3, token]: weights that pick out the leading token, the first text's mean and the second text's mean."""
    leading = np.zeros_like(batch.mask)
    leading[:, 0] = 1
    parts = np.stack([leading, batch.mask - batch.second - leading, batch.second], axis=1)
    weights: Floats = parts / np.maximum(parts.sum(axis=2, keepdims=True), 1)
    return weights


def ordinariness(task: Task, odds: Floats) -> float:
    """A text is as ordinary as its least ordinary place."""
    return float(odds[:, task.ordinary_columns].sum(axis=1).min())


def softmax(task: Task, logits: Floats) -> Floats:
    odds = np.empty_like(logits)
    for columns in map(task.columns, task.questions):
        powers = np.exp(logits[..., columns] - logits[..., columns].max(axis=-1, keepdims=True))
        odds[..., columns] = powers / powers.sum(axis=-1, keepdims=True)
    return odds
