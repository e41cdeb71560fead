"""Answers one task's questions: mDeBERTa with the task's adapters, and a linear head on what its layers give."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from steadfact_judge.embedded.tasks import Task
from steadfact_models.catalog import TRUNK
from steadfact_models.network import Batch, Floats, Network, Text

WEIGHTS = Path(__file__).with_name("weights")


class Classifier:
    """`weights` holds the adapters, a `head`, and a `screen`: a small head on the trunk, which is never tuned."""

    def __init__(self, task: Task, weights: Mapping[str, Floats]) -> None:
        self.task = task
        self.weights = weights

    @classmethod
    def load(cls, task: Task, folder: Path = WEIGHTS) -> "Classifier":
        with np.load(folder / f"{task.name}.npz") as saved:
            return cls(task, {name: saved[name].astype(np.float32) for name in saved})

    def predict(self, network: Network, texts: Sequence[Text]) -> Floats:
        """[text, output]: probabilities, which add up to one within each question."""
        odds = np.empty((len(texts), len(self.task.outputs)), np.float32)
        ordinary = self.task.outputs.index(self.task.ordinary)
        for batch in network.batches(texts):
            batch = through_trunk(network, batch)
            odds[batch.rows] = softmax(self.task, self.screen(batch))
            unsure = odds[batch.rows, ordinary] < self.weights["screen.sure_at"]
            if unsure.any():
                batch = batch.only(unsure)
                odds[batch.rows] = softmax(self.task, self.head(network, batch))
        return odds

    def screen(self, batch: Batch) -> Floats:
        return screen_features(batch) @ self.weights["screen.weight"] + self.weights["screen.bias"]

    def head(self, network: Network, batch: Batch) -> Floats:
        pooled = []
        for stage in range(TRUNK, self.task.stages):
            batch = batch._replace(hidden=network.run(batch, stage, self.weights))
            pooled.append(pooling(batch) @ batch.hidden)
        features = np.concatenate(pooled, axis=1)
        return features.reshape(len(features), -1) @ self.weights["head.weight"] + self.weights["head.bias"]


def through_trunk(network: Network, batch: Batch) -> Batch:
    for stage in range(TRUNK):
        batch = batch._replace(hidden=network.run(batch, stage))
    return batch


def pooling(batch: Batch) -> Floats:
    """[text, 3, token]: weights that pick out the leading token, the first text's mean and the second text's mean."""
    leading = np.zeros_like(batch.mask)
    leading[:, 0] = 1
    parts = np.stack([leading, batch.mask - batch.second - leading, batch.second], axis=1)
    weights: Floats = parts / np.maximum(parts.sum(axis=2, keepdims=True), 1)
    return weights


def screen_features(batch: Batch) -> Floats:
    _, first, second = (pooling(batch) @ batch.hidden).transpose(1, 0, 2)
    return np.concatenate([first, second, np.abs(first - second)], axis=1)


def softmax(task: Task, logits: Floats) -> Floats:
    odds = np.empty_like(logits)
    for columns in map(task.columns, task.questions):
        powers = np.exp(logits[:, columns] - logits[:, columns].max(axis=1, keepdims=True))
        odds[:, columns] = powers / powers.sum(axis=1, keepdims=True)
    return odds
