"""Makes probabilities mean what they say, on the tuning part, through the model as it runs in service."""

from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from steadfact_judge.embedded.classifier import Classifier, features, ordinariness, places, softmax
from steadfact_judge.embedded.tasks import Task
from steadfact_models.network import Floats, Network
from training.examples import Example

EXAMPLES = 1_500
TEMPERATURES = np.geomspace(0.5, 4, 31, dtype=np.float32)
EARLY_MISSES = 0.005
"""The share of the texts which the last head finds out of the ordinary that an early head may let go."""
SURE_AT_LEAST = 0.9


def calibrate(classifier: Classifier, examples: Sequence[Example], network: Network) -> dict[str, Floats]:
    task, weights = classifier.task, dict(classifier.weights)
    examples = Random(0).sample(examples, min(EXAMPLES, len(examples)))
    bits = np.array([bits for example in examples for bits in example.allowed])
    allowed = (bits[:, None] >> np.arange(len(task.outputs)) & 1).astype(np.bool_)
    ordinary = {}
    for stage, logits in _logits(classifier, examples, network).items():
        temperatures = fit_temperatures(task, np.concatenate(logits), allowed)
        weights |= {name: weights[name] / temperatures for name in (f"head.{stage}.weight", f"head.{stage}.bias")}
        ordinary[stage] = np.array([ordinariness(task, softmax(task, each / temperatures)) for each in logits])
    is_unusual = ordinary[task.heads[-1]] < 1 - ordinary[task.heads[-1]]
    for stage in task.heads:
        sure_at = max(SURE_AT_LEAST, np.quantile(ordinary[stage][is_unusual], 1 - EARLY_MISSES))
        weights[f"head.{stage}.sure_at"] = np.array(sure_at, np.float32)
        print(f"{task.name}: {np.mean(ordinary[stage] >= sure_at):.2f} may leave at stage {stage}, from {sure_at:.4f}")
    return weights


def fit_temperatures(task: Task, logits: Floats, allowed: NDArray[np.bool_]) -> Floats:
    """For each output, the divisor under which the right answers to its question are likeliest."""
    right = np.stack([softmax(task, logits / temperature) * allowed for temperature in TEMPERATURES])
    temperatures = np.empty(len(task.outputs), np.float32)
    for columns in map(task.columns, task.questions):
        likelihoods = np.log(right[:, :, columns].sum(axis=2) + 1e-12).sum(axis=1)
        temperatures[columns] = TEMPERATURES[likelihoods.argmax()]
    return temperatures


def _logits(classifier: Classifier, examples: Sequence[Example], network: Network) -> dict[int, list[Floats]]:
    """For each head and example, [place, output]."""
    task, weights = classifier.task, classifier.weights
    found: dict[int, dict[int, Floats]] = {stage: {} for stage in task.heads}
    for batch in network.embed([example.encoded for example in examples]):
        for stage in range(task.heads[-1] + 1):
            batch = batch._replace(hidden=network.run(batch, stage, weights))
            if stage in task.heads:
                logits = features(task, batch) @ weights[f"head.{stage}.weight"] + weights[f"head.{stage}.bias"]
                found[stage] |= {row: logits[at][places(task, batch)[at]] for at, row in enumerate(batch.rows)}
    return {stage: [by_row[row] for row in range(len(examples))] for stage, by_row in found.items()}
