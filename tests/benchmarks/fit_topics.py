"""Fits which categories a text touches on, and rewrites `topics.npz`: `python -m tests.benchmarks.fit_topics`.

It learns from the taught part of the histories. `never_store.py` reports on the other two.
"""

import numpy as np

from steadfact_core.recall.topics import WEIGHTS
from steadfact_core.text.sentences import sentences
from steadfact_models import Encoder, ModelStore
from training.histories import CATEGORIES, read_histories

# Talk has no labels. Most of it touches on nothing, so it counts as that, but too lightly to outweigh its topic.
TALK_WEIGHT = 0.15
RIDGE, RATE, MOMENTUM, STEPS = 1e-5, 6, 0.97, 600


def examples():
    messages = [message for history in read_histories("taught") for message in history.messages]
    for message in messages:
        for mark in message.marks:
            if mark.is_lasting and "dep" not in mark.labels:
                yield message.text[slice(*mark.span)], [name in mark.labels for name in CATEGORIES], 1.0
    talk = [each.text[start:end] for each in messages if not each.marks for start, end in sentences(each.text)]
    yield from ((text, [False] * len(CATEGORIES), TALK_WEIGHT) for text in talk[::3])


def descend(vectors, targets, weights):
    """A logistic regression for each category, with the bias in the last row."""
    inputs = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    fitted = velocity = np.zeros((inputs.shape[1], targets.shape[1]), np.float32)
    for _ in range(STEPS):
        errors = (1 / (1 + np.exp(-inputs @ fitted)) - targets) * (weights / weights.sum())[:, None]
        velocity = MOMENTUM * velocity - RATE * (inputs.T @ errors + RIDGE * fitted)
        fitted = fitted + velocity
    return fitted


def main():
    texts, targets, weights = zip(*examples(), strict=True)
    encoder = Encoder(ModelStore())
    fitted = descend(encoder.encode(texts), np.array(targets, np.float32), np.array(weights, np.float32))
    np.savez(WEIGHTS, encoder=encoder.name, categories=CATEGORIES, weights=fitted.astype(np.float16))
    print(f"Fitted to {len(texts):,} texts.")


if __name__ == "__main__":
    main()
