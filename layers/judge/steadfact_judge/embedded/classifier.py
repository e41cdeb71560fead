"""Answers one task's questions: mDeBERTa with the task's adapters, and a linear head after each adapted stage."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from steadfact_judge.embedded.tasks import Task
from steadfact_models.catalog import TRUNK
from steadfact_models.network import Batch, Floats, Network, Text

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

    def predict(self, network: Network, texts: Sequence[Text]) -> Floats:
        """[text, output]: probabilities, which add up to one within each question."""
        odds = np.empty((len(texts), len(self.task.outputs)), np.float32)
        for batch in network.batches(texts):
            batch, features = through_trunk(network, batch), no_features(batch)
            for stage in self.task.stages:
                batch, features, logits = self.advance(network, stage, batch, features)
                odds[batch.rows] = softmax(self.task, logits)
                unsure = odds[batch.rows, self.task.ordinary_column] < self.weights[f"head.{stage}.sure_at"]
                if not unsure.any():
                    break
                batch, features = batch.only(unsure), features[unsure]
        return odds

    def advance(self, network: Network, stage: int, batch: Batch, features: Floats) -> tuple[Batch, Floats, Floats]:
        """The batch after this stage, its features from every stage so far, and the logits of this stage's head."""
        batch = batch._replace(hidden=network.run(batch, stage, self.weights))
        features = np.hstack([features, (pooling(batch) @ batch.hidden).reshape(len(features), -1)])
        return batch, features, features @ self.weights[f"head.{stage}.weight"] + self.weights[f"head.{stage}.bias"]


def through_trunk(network: Network, batch: Batch) -> Batch:
    for stage in range(TRUNK):
        batch = batch._replace(hidden=network.run(batch, stage))
    return batch


def no_features(batch: Batch) -> Floats:
    return np.empty((len(batch.rows), 0), np.float32)


def pooling(batch: Batch) -> Floats:
    """[text, 3, token]: weights that pick out the leading token, the first text's mean and the second text's mean."""
    leading = np.zeros_like(batch.mask)
    leading[:, 0] = batch.second.any(axis=1)  # it was pretrained to sum up a pair, and is noise for a single text
    parts = np.stack([leading, batch.mask - batch.second - leading, batch.second], axis=1)
    weights: Floats = parts / np.maximum(parts.sum(axis=2, keepdims=True), 1)
    return weights


def softmax(task: Task, logits: Floats) -> Floats:
    odds = np.empty_like(logits)
    for columns in map(task.columns, task.questions):
        powers = np.exp(logits[:, columns] - logits[:, columns].max(axis=1, keepdims=True))
        odds[:, columns] = powers / powers.sum(axis=1, keepdims=True)
    return odds
