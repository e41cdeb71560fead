"""A prepared model in memory: text becomes tokens, tokens become batches, and batches run through its graphs."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from steadfact_models.catalog import EMBEDDINGS, TOKENIZER, Model
from steadfact_models.store import ModelDamaged, ModelStore
from steadfact_models.tokens import Encoded, Text, Vocabulary

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
import onnxruntime

Floats = NDArray[np.float32]
Value = TypeVar("Value")

TOKENS_PER_BATCH = 256
"""Enough rows to keep the matrix kernels busy. Larger batches only add padding and leave the cache."""


class Batch(NamedTuple):
    """Texts of similar length, padded to the longest."""

    rows: list[int]
    """Where each text stood in the request."""
    hidden: Floats
    """[text, token, width]"""
    mask: Floats
    """[text, token]: 1 for a token, 0 for padding."""
    second: Floats
    """[text, token]: 1 for a token of a pair's second text."""

    def only(self, chosen: NDArray[np.bool_]) -> "Batch":
        rows = [row for row, keep in zip(self.rows, chosen, strict=True) if keep]
        return Batch(rows, self.hidden[chosen], self.mask[chosen], self.second[chosen])


class Lazy(Generic[Value]):
    """Made on first use, once, however many threads ask. A failure is tried again."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make = make
        self._lock = Lock()
        self._value: Value | None = None

    def __call__(self) -> Value:
        with self._lock:
            if self._value is None:
                self._value = self._make()
            return self._value


class Network:
    """Safe to share between threads."""

    def __init__(self, store: ModelStore, model: Model) -> None:
        folder = store.locate(model)
        self.vocabulary = _loaded(folder / TOKENIZER, lambda file: Vocabulary(file, model.max_tokens))
        # Most of a multilingual model is its vocabulary. Mapped, it costs only the pages of the words that occur.
        self._embeddings = _loaded(folder / EMBEDDINGS, lambda file: np.asarray(np.load(file, mmap_mode="r")))
        self._stages = [_loaded(folder / graph, partial(_session, _options())) for graph in model.graphs]
        self._inputs = [{item.name: item.shape for item in stage.get_inputs()} for stage in self._stages]

    def batches(self, texts: Sequence[Text], budget: int = TOKENS_PER_BATCH) -> Iterator[Batch]:
        """The texts' word embeddings, shortest first. Tokens past the model's limit are dropped."""
        return self.embed([self.vocabulary.encode(text) for text in texts], budget)

    def embed(self, encodings: Sequence[Encoded], budget: int = TOKENS_PER_BATCH) -> Iterator[Batch]:
        for rows in by_length([len(encoding.ids) for encoding in encodings], budget):
            ids, mask, second = np.zeros((3, len(rows), len(encodings[rows[-1]].ids)), np.int32)
            for place, row in enumerate(rows):
                length = len(encodings[row].ids)
                ids[place, :length] = encodings[row].ids
                second[place, :length] = encodings[row].second
                mask[place, :length] = 1
            words = self._embeddings[ids]
            yield Batch(rows, words["levels"] * words["scale"], mask.astype(np.float32), second.astype(np.float32))

    def run(self, batch: Batch, stage: int = 0, adapters: Mapping[str, Floats] | None = None) -> Floats:
        """One graph's output. An adapter that is not given changes nothing."""
        given = {"hidden": batch.hidden, "mask": batch.mask, "second": batch.second, **(adapters or {})}
        shapes = self._inputs[stage]
        # A graph's adapters all have one rank, which is zero where it is given none.
        rank = next((len(given[name]) for name in shapes if name in given and shapes[name][0] == "rank"), 0)
        feed = {
            name: given[name] if name in given else np.zeros([rank if n == "rank" else n for n in shape], np.float32)
            for name, shape in shapes.items()
        }
        output: Floats = self._stages[stage].run(None, feed)[0]
        return output


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indexes, shortest first, in groups that fit the budget when padded."""
    rows: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if rows and lengths[row] * (len(rows) + 1) > budget:
            yield rows
            rows = []
        rows.append(row)
    if rows:
        yield rows


def mean(hidden: Floats, mask: Floats) -> Floats:
    """Each text's average over the tokens that the mask selects."""
    means: Floats = (mask[:, None, :] @ hidden)[:, 0] / np.maximum(mask.sum(axis=1, keepdims=True), 1)
    return means


def _loaded(file: Path, load: Callable[[Path], Value]) -> Value:
    try:
        return load(file)
    except (MemoryError, PermissionError):
        raise
    except Exception as error:  # each library has errors of its own, with no common base
        raise ModelDamaged(f"{file} is damaged: remove its folder, and the model is prepared again") from error


def _options() -> onnxruntime.SessionOptions:
    threads = os.environ.get("STEADFACT_THREADS") or "0"
    if not threads.isdecimal():
        raise ValueError(f"STEADFACT_THREADS must be a whole number, not {threads!r}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(threads)  # 0: one for each core
    options.enable_cpu_mem_arena = False  # each stage would keep the memory of its largest batch
    options.add_session_config_entry("session.force_spinning_stop", "1")  # threads spin within a run, and rest after it
    options.add_session_config_entry("session.x64quantprecision", "1")  # 8-bit sums overflow on CPUs without VNNI
    return options


def _session(options: onnxruntime.SessionOptions, graph: Path) -> onnxruntime.InferenceSession:
    slower_when_fused = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower_when_fused)
