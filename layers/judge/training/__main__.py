"""`python -m training [statements] [pairs] [forgetting]` rebuilds the embedded judge's weights."""

import sys
from collections.abc import Mapping
from pathlib import Path
from random import Random

import numpy as np

from steadfact_judge.embedded import TASKS
from steadfact_judge.embedded.classifier import WEIGHTS, Classifier
from steadfact_judge.embedded.tasks import PAIRS, Task
from steadfact_models import Encoder, ModelStore, catalog
from steadfact_models.network import Floats, Network
from steadfact_models.prepare import prepare
from steadfact_models.prepare.checkpoint import Checkpoint, published
from training import lessons
from training.calibration import calibrate
from training.examples import DATA, Example, Split, read, read_file, split
from training.tuning import tune

LESSONS = {"statements": lessons.statements, "pairs": lessons.pairs, "forgetting": lessons.forgetting}
EPOCHS = {"statements": 4, "pairs": 2, "forgetting": 5}


def rebuild(task: Task, splits: dict[str, Split], network: Network, folder: Path) -> None:
    random = Random(0)
    taught = {name: rows.taught for name, rows in splits.items()}
    epochs = [LESSONS[task.name](taught, random) for _ in range(EPOCHS[task.name])]
    examples = [example for epoch in epochs for example in random.sample(epoch, len(epoch))]
    _teach(task, examples, splits[task.name], network, {}, folder)
    if task is PAIRS:
        drill(splits[task.name], network, folder)


def drill(rows: Split, network: Network, folder: Path) -> None:
    """A short second pass on look-alike pairs, among enough of the others that none is unlearned."""
    random, drills = Random(0), read_file(PAIRS, DATA / "drills-pairs.jsonl")
    examples = [*drills, *drills, *random.sample(rows.taught, 2 * len(drills))]
    start = Classifier.load(PAIRS, folder).weights
    _teach(PAIRS, random.sample(examples, len(examples)), rows, network, start, folder)


def _teach(
    task: Task, examples: list[Example], rows: Split, network: Network, start: Mapping[str, Floats], folder: Path
) -> None:
    tuned = tune(task, examples, network, Checkpoint(published(catalog.JUDGE, catalog.WEIGHTS)), start)
    weights = calibrate(Classifier(task, tuned), rows.held_out, network)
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
