"""Makes probabilities mean what they say, on rows that were held out, through the model as it runs in service."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from steadfact_judge.embedded.classifier import Classifier, through_trunk, softmax
from steadfact_judge.embedded.tasks import Task
from steadfact_models.network import Floats, Network
from training.examples import Example

TEMPERATURES = np.geomspace(0.5, 4, 61, dtype=np.float32)
SCREEN_MISSES = 0.002
"""The share of the rows that are not ordinary which the screen may mistake for ordinary."""
SCREEN_FLOOR = 0.9


def calibrate(classifier: Classifier, held_out: Sequence[Example], network: Network) -> dict[str, Floats]:
    task, weights = classifier.task, dict(classifier.weights)
    batches = [through_trunk(network, batch) for batch in network.batches([example.text for example in held_out])]
    rows = [held_out[row] for batch in batches for row in batch.rows]
    allowed = np.array([[example.allows(*output) for output in task.outputs] for example in rows])
    logits = {
        "head": np.concatenate([classifier.head(network, batch) for batch in batches]),
        "screen": np.concatenate([classifier.screen(batch) for batch in batches]),
    }
    for name in logits:
        temperatures = fit_temperatures(task, logits[name], allowed)
        logits[name] /= temperatures
        weights |= {part: weights[part] / temperatures for part in (f"{name}.weight", f"{name}.bias")}

    ordinary = task.outputs.index(task.ordinary)
    mistaken = softmax(task, logits["screen"])[~allowed[:, ordinary], ordinary]
    return weights | {"screen.sure_at": np.array(max(SCREEN_FLOOR, np.quantile(mistaken, 1 - SCREEN_MISSES)), "f")}


def fit_temperatures(task: Task, logits: Floats, allowed: NDArray[np.bool_]) -> Floats:
    """For each output, the divisor under which the right answers to its question are likeliest."""
    right = np.stack([softmax(task, logits / temperature) * allowed for temperature in TEMPERATURES])
    temperatures = np.empty(len(task.outputs), np.float32)
    for columns in map(task.columns, task.questions):
        likelihoods = np.log(right[:, :, columns].sum(axis=2) + 1e-12).sum(axis=1)
        temperatures[columns] = TEMPERATURES[likelihoods.argmax()]
    return temperatures
