"""Rebuilds the embedded judge's weights. Stopped at any point, it resumes from its folder."""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from steadfact.local.runtime import local_settings
from steadfact_core.models import Models
from steadfact_judge.embedded.classifier import WEIGHTS, Classifier
from steadfact_judge.embedded.tasks import TASKS, Task
from steadfact_models import catalog
from steadfact_models.network import Network
from training import courses
from training.calibration import calibrate

STEPS = ("write", "tune", "install")


def install(folder: Path, task: Task) -> None:
    """Calibrates the tuned weights, and puts them in the judge's package."""
    models = Models(local_settings())
    with np.load(folder / f"{task.name}-tuned.npz") as saved:
        tuned = Classifier(task, {name: saved[name].astype(np.float32) for name in saved})
    examples = courses.syllabus(folder, "tuning", models).epoch(task, Random(0))
    weights = calibrate(tuned, examples, Network(models.store, catalog.JUDGE))
    halved = {name: matrix.astype(np.float16) for name, matrix in weights.items() if name.startswith("encoder.")}
    np.savez_compressed(WEIGHTS / f"{task.name}.npz", allow_pickle=False, **(weights | halved))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(".cache/training"))
    parser.add_argument("--task", action="append", choices=[task.name for task in TASKS])
    parser.add_argument("--step", action="append", choices=STEPS)
    parser.add_argument("--go-on", action="store_true", help="start from the weights in the package, not afresh")
    given = parser.parse_args()
    tasks, steps = [task for task in TASKS if task.name in (given.task or [task.name])], given.step or STEPS
    if "write" in steps:
        courses.write(given.folder, tasks)
    for task in tasks:
        if "tune" in steps:
            from training.tuning import tune  # the only step that needs PyTorch

            start = WEIGHTS / f"{task.name}.npz" if given.go_on else None
            np.savez(given.folder / f"{task.name}-tuned.npz", **tune(given.folder, task.name, start=start))
        if "install" in steps:
            install(given.folder, task)


if __name__ == "__main__":
    main()
