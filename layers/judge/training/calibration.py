"""Makes probabilities mean what they say, on rows that were held out, through the model as it runs in service."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from steadfact_judge.embedded.classifier import Classifier, no_features, softmax, through_trunk
from steadfact_judge.embedded.tasks import Task
from steadfact_models.network import Floats, Network
from training.examples import Example

TEMPERATURES = np.geomspace(0.5, 4, 61, dtype=np.float32)
EARLY_MISSES = 0.002
"""The share of the rows that are not ordinary which an early head may let go as ordinary."""
SURE_AT_LEAST = 0.95


def calibrate(classifier: Classifier, held_out: Sequence[Example], network: Network) -> dict[str, Floats]:
    task, weights = classifier.task, dict(classifier.weights)
    allowed = np.array([[example.allows(*output) for output in task.outputs] for example in held_out])
    for stage, logits in zip(task.stages, _logits(classifier, held_out, network), strict=True):
        temperatures = fit_temperatures(task, logits, allowed)
        weights |= {name: weights[name] / temperatures for name in (f"head.{stage}.weight", f"head.{stage}.bias")}
        mistaken = softmax(task, logits / temperatures)[~allowed[:, task.ordinary_column], task.ordinary_column]
        sure_at = max(SURE_AT_LEAST, np.quantile(mistaken, 1 - EARLY_MISSES))
        weights[f"head.{stage}.sure_at"] = np.array(sure_at, np.float32)
    return weights


def fit_temperatures(task: Task, logits: Floats, allowed: NDArray[np.bool_]) -> Floats:
    """For each output, the divisor under which the right answers to its question are likeliest."""
    right = np.stack([softmax(task, logits / temperature) * allowed for temperature in TEMPERATURES])
    temperatures = np.empty(len(task.outputs), np.float32)
    for columns in map(task.columns, task.questions):
        likelihoods = np.log(right[:, :, columns].sum(axis=2) + 1e-12).sum(axis=1)
        temperatures[columns] = TEMPERATURES[likelihoods.argmax()]
    return temperatures


def _logits(classifier: Classifier, examples: Sequence[Example], network: Network) -> Floats:
    """[head, example, output]"""
    task = classifier.task
    logits = np.empty((len(task.stages), len(examples), len(task.outputs)), np.float32)
    for batch in network.batches([example.text for example in examples]):
        batch, features = through_trunk(network, batch), no_features(batch)
        for head, stage in enumerate(task.stages):
            batch, features, logits[head, batch.rows] = classifier.advance(network, stage, batch, features)
    return logits
