"""Writes all that tuning needs into one folder: each task's examples as tokens, and the model's frozen weights."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from rich.progress import track

from steadfact.local.runtime import local_settings
from steadfact_core.models import Models
from steadfact_judge.embedded.tasks import Task
from steadfact_models import catalog
from steadfact_models.prepare.checkpoint import Checkpoint, published
from steadfact_models.prepare.graph import Array, quantize_rows
from steadfact_models.prepare.transformers import distance_embeddings
from steadfact_models.tokens import Vocabulary
from training.examples import Example, Row
from training.histories import CATEGORIES, History, Part, read_histories
from training.lessons import Syllabus
from training.mining import mine

EPOCHS = {"turns": 3, "pairs": 2, "forgetting": 4}
_IMPORTANCE = {
    "kind": 1.0,
    "begins": 1.0,
    "voice": 0.4,
    "subject": 0.4,
    "standing": 0.2,
    "dependent": 0.3,
    "changes": 0.3,
}
_IMPORTANCE |= dict.fromkeys(CATEGORIES, 0.15)


def syllabus(folder: Path, part: Part, models: Models) -> Syllabus:
    histories = read_histories(part)
    mined = [row for history in track(histories, f"Mining {part}") for row in _mined(folder, history, models)]
    vocabulary = Vocabulary(models.store.locate(catalog.JUDGE) / catalog.TOKENIZER, catalog.JUDGE.max_tokens)
    return Syllabus(part, histories, mined, vocabulary, models.encoder)


def write(folder: Path, tasks: Sequence[Task]) -> None:
    models = Models(local_settings())
    taught, tuning = syllabus(folder, "taught", models), syllabus(folder, "tuning", models)
    courses = {}
    for task in tasks:
        random = Random(0)
        epochs = [taught.epoch(task, random) for _ in range(EPOCHS[task.name])]
        shuffled = [example for epoch in epochs for example in random.sample(epoch, len(epoch))]
        courses[f"{task.name}-taught"] = _packed(task, shuffled)
        courses[f"{task.name}-tuning"] = _packed(task, tuning.epoch(task, random))
    # Most of the model is its vocabulary, of which training needs only the words that occur.
    used = np.unique(np.concatenate([course["ids"] for course in courses.values()]))
    for name, course in courses.items():
        digest = hashlib.sha256(course["ids"].tobytes() + course["allowed"].tobytes()).hexdigest()[:8]
        _save(
            folder / f"{name}.npz",
            {**course, "ids": used.searchsorted(course["ids"]).astype(np.int32), "digest": digest},
        )
    words = np.load(models.store.locate(catalog.JUDGE) / catalog.EMBEDDINGS, mmap_mode="r")[used]
    _save(folder / "base-words.npz", {"words": words["levels"], "words.scale": words["scale"]})
    _write_layers(folder, Checkpoint(published(catalog.JUDGE, catalog.WEIGHTS)))


def _mined(folder: Path, history: History, models: Models) -> list[Row]:
    file = folder / "mined" / f"{history.id}-{hashlib.sha256(_spelling(history).encode()).hexdigest()[:8]}.json"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(mine(history, models)))
    rows: list[Row] = json.loads(file.read_text())
    return rows


def _spelling(history: History) -> str:
    return repr([(m.text, [(k.span, k.key, sorted(k.labels)) for k in m.marks]) for m in history.messages])


def _packed(task: Task, examples: Sequence[Example]) -> dict[str, Any]:
    """A target stands at each token for which the task answers, or else at the text's first."""
    second = np.concatenate([each.encoded.second for each in examples]).astype(np.bool_)
    lengths = np.array([len(each.encoded.ids) for each in examples])
    places = np.flatnonzero(second) if task.by_token else lengths.cumsum() - lengths
    allowed, weights = np.zeros(len(second), np.int64), np.zeros(len(second), np.float16)
    allowed[places] = [bits for each in examples for bits in each.allowed]
    weights[places] = [weight for each in examples for weight in each.weights]
    return {
        "ids": np.concatenate([each.encoded.ids for each in examples]),
        "second": second,
        "lengths": lengths,
        "allowed": allowed,
        "weights": weights,
        "heads": task.heads,
        "by_token": task.by_token,
        "questions": [list(task.questions).index(question) for question, _ in task.outputs],
        "importance": np.array([_IMPORTANCE.get(question, 1) for question in task.questions], np.float32),
    }


def _write_layers(folder: Path, checkpoint: Checkpoint) -> None:
    shared = {name: checkpoint(name) for name in ("embeddings.LayerNorm.weight", "embeddings.LayerNorm.bias")}
    _save(folder / "base-shared.npz", shared | {"distances": distance_embeddings(checkpoint, catalog.JUDGE.max_tokens)})
    for number in range(2 * catalog.JUDGE.stages):
        if (file := folder / f"base-layer-{number}.npz").exists():
            continue
        layer: dict[str, Array] = {name: checkpoint(name) for name in checkpoint.names(f"encoder.layer.{number}.")}
        for name in [name for name, tensor in layer.items() if tensor.ndim == 2]:
            layer[name], layer[f"{name}.scale"] = quantize_rows(layer[name])
        _save(file, layer)


def _save(file: Path, arrays: Mapping[str, Any]) -> None:
    with (partial := file.with_suffix(".partial")).open("wb") as out:
        np.savez_compressed(out, **arrays)
    partial.replace(file)
