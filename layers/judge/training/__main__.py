"""`python -m training [statements] [pairs] [forgetting]` rebuilds the embedded judge's weights."""

import sys
from pathlib import Path
from random import Random

import numpy as np

from steadfact_judge.embedded import TASKS
from steadfact_judge.embedded.classifier import WEIGHTS, Classifier
from steadfact_judge.embedded.tasks import Task
from steadfact_models import Encoder, ModelStore, catalog
from steadfact_models.network import Network
from steadfact_models.prepare import prepare
from steadfact_models.prepare.checkpoint import Checkpoint, published
from training import lessons
from training.calibration import calibrate
from training.examples import Split, read, split
from training.tuning import tune

LESSONS = {"statements": lessons.statements, "pairs": lessons.pairs, "forgetting": lessons.forgetting}
EPOCHS = {"statements": 7, "pairs": 2, "forgetting": 5}


def rebuild(task: Task, splits: dict[str, Split], network: Network, folder: Path) -> None:
    random = Random(0)
    taught = {name: rows.taught for name, rows in splits.items()}
    epochs = [LESSONS[task.name](taught, random) for _ in range(EPOCHS[task.name])]
    examples = [example for epoch in epochs for example in random.sample(epoch, len(epoch))]
    tuned = tune(task, examples, network, Checkpoint(published(catalog.JUDGE, catalog.WEIGHTS)))
    weights = calibrate(Classifier(task, tuned), splits[task.name].held_out, network)
    halved = {name: matrix.astype(np.float16) for name, matrix in weights.items() if name.startswith("encoder.")}
    np.savez_compressed(folder / f"{task.name}.npz", allow_pickle=False, **(weights | halved))


def main(names: list[str]) -> None:
    if not set(names) <= set(LESSONS):
        sys.exit(f"choose tasks from {', '.join(LESSONS)}")
    store = ModelStore()
    prepare(store, ["encoder", "judge"])
    encoder, network = Encoder(store), Network(store, catalog.JUDGE)
    splits = {task.name: split(read(task), encoder) for task in TASKS}
    for task in TASKS:
        if task.name in names:
            rebuild(task, splits, network, WEIGHTS)


if __name__ == "__main__":
    main(sys.argv[1:] or list(LESSONS))
