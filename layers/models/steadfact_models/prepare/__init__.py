"""Turns published checkpoints into the files that run. Only this package needs onnx, safetensors and the hub."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from filelock import FileLock
from rich.console import Console
from rich.progress import Progress

from steadfact_models.catalog import EMBEDDINGS, MODELS, TOKENIZER, WEIGHTS, Model
from steadfact_models.prepare import transformers
from steadfact_models.prepare.checkpoint import Checkpoint, published
from steadfact_models.store import ModelStore

GRAPHS = {"encoder": transformers.encoder, "judge": transformers.judge, "reranker": transformers.reranker}


def prepare(store: ModelStore, names: Iterable[str] = tuple(MODELS)) -> None:
    """Prepares each named model that the store lacks. A second process waits for the first and then has no work."""
    names = list(names)
    if unknown := [name for name in names if name not in MODELS]:
        raise ValueError(f"there is no model called {unknown[0]!r}: choose from {', '.join(MODELS)}")
    for model in (MODELS[name] for name in names if not store.holds(MODELS[name])):
        with store.workspace() as workspace, FileLock(store.folder / f".{model.name}.lock"):
            if not store.holds(model):
                folder = Path(workspace, model.folder)
                _convert(model, folder)
                store.install(model, folder)


def _convert(model: Model, folder: Path) -> None:
    tokenizer, weights = published(model, TOKENIZER), published(model, WEIGHTS)  # the hub draws its own progress bar
    checkpoint = Checkpoint(weights)
    folder.mkdir()
    shutil.copyfile(tokenizer, folder / TOKENIZER)
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task(f"Preparing the {model.name}", total=1 + model.stages)
        np.save(folder / EMBEDDINGS, checkpoint.vocabulary())
        progress.advance(task)
        for file, graph in zip(model.graphs, GRAPHS[model.name](model, checkpoint), strict=True):
            onnx.save(graph, folder / file)
            progress.advance(task)
