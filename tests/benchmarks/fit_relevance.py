"""Fits how memories are matched to tasks, reports on held-out rows, and rewrites `relevance.npz`.

    python -m tests.benchmarks.fit_relevance

`relevance.jsonl` is model-written and model-labelled. A memory concerns the task in its own row, and every task of its
situation.
"""

import json
from pathlib import Path

import numpy as np

from steadfact_core.recall.memories import Probe, Probes
from steadfact_core.recall.relevance import CONCERNS_AT, WEIGHTS, Relevance
from steadfact_models import Encoder, ModelStore

FOLDS = 5
# Most memories concern no given task, and an unrelated one in the prompt misleads.
UNRELATED_ODDS = 6


def descend(inputs, targets, weights, ridge, steps=2000):
    """Softmax regression with a bias, by gradient descent with momentum."""
    inputs = np.column_stack([inputs, np.ones(len(inputs))])
    fitted = velocity = np.zeros((inputs.shape[1], targets.shape[1]))
    for _ in range(steps):
        odds = np.exp(inputs @ fitted)
        errors = (odds / odds.sum(axis=1, keepdims=True) - targets) * (weights / weights.sum())[:, None]
        velocity = 0.95 * velocity - inputs.T @ errors - ridge * fitted
        fitted = fitted + velocity
    return fitted


def fit_situations(rows, probes, names):
    texts = [(row[side], row["situation"]) for row in rows for side in ("memory", "task") if side in row]
    targets = np.eye(len(names))[[names.index(situation) for _, situation in texts]]
    counts = targets @ targets.sum(axis=0)
    return descend(np.array([probes[text].vector for text, _ in texts]), targets, counts**-0.5, ridge=1e-5)


def pairs(rows, probes, encoder, situations):
    """For each task and memory: the signals, and "direct", "situation" or "unrelated"."""
    memories = [row for row in rows if "memory" in row]
    compared = Probes([probes[row["memory"]] for row in memories], encoder, Relevance(situations, np.zeros(3)))
    for task in (row for row in rows if "task" in row):
        signals = np.column_stack(compared.compare(probes[task["task"]])[1:])
        for memory, each in zip(memories, signals, strict=True):
            shares = task["situation"] and task["situation"] == memory["situation"]
            yield each, "direct" if task is memory else "situation" if shares else "unrelated"


def fit_weights(signals, kinds):
    shares = {"direct": 0.8, "situation": 0.2, "unrelated": UNRELATED_ODDS}
    weights = sum((kinds == kind) * share / (kinds == kind).sum() for kind, share in shares.items())
    no, yes = descend(signals, np.eye(2)[(kinds != "unrelated").astype(int)], weights, ridge=1e-5).T
    return yes - no


def main():
    rows = [json.loads(line) for line in Path(__file__).with_name("relevance.jsonl").read_text("utf-8").splitlines()]
    encoder = Encoder(ModelStore())
    texts = [row[side] for row in rows for side in ("memory", "task") if side in row]
    probes = dict(zip(texts, Probe.of(texts, encoder), strict=True))
    names = [*sorted({row["situation"] for row in rows} - {None}), None]

    held_out = []
    for fold in range(FOLDS):
        situations = fit_situations([row for at, row in enumerate(rows) if at % FOLDS != fold], probes, names)
        held_out += pairs(rows[fold::FOLDS], probes, encoder, situations)
    signals, kinds = (np.array(column) for column in zip(*held_out, strict=True))

    situations = fit_situations(rows, probes, names)
    relevance = Relevance(situations, fit_weights(signals[:, :2], kinds))
    for title, used in (("without situations", signals * [1, 1, 0]), ("with situations", signals)):
        recalled = relevance.score(*used.T) >= CONCERNS_AT
        shares = (
            f"{kind} {recalled[kinds == kind].mean():.3f} of {(kinds == kind).sum()}" for kind in np.unique(kinds)
        )
        print(f"{title}: recalled {', '.join(shares)}")
    np.savez(
        WEIGHTS, encoder=encoder.name, situations=situations.astype(np.float16), weights=relevance.weights.round(2)
    )


if __name__ == "__main__":
    main()
