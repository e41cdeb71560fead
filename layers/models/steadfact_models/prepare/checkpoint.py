"""Finds a model's published files, refuses any that are not the pinned ones, and reads its tensors."""

import os
from pathlib import Path
from typing import Any, cast

import ml_dtypes  # noqa: F401 - teaches NumPy bfloat16, in which the encoder is published
import numpy as np
from safetensors import safe_open

from steadfact_models.catalog import Model
from steadfact_models.prepare.graph import Array, quantize_rows
from steadfact_models.store import ModelUnavailable, checksum

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library loads
from huggingface_hub import hf_hub_download

WORDS_AT_ONCE = 8192


def published(model: Model, file: str) -> Path:
    """From `$STEADFACT_WEIGHTS/<publisher>/<model>/` where that is set, or else from the model hub."""
    if folder := os.environ.get("STEADFACT_WEIGHTS"):
        path = Path(folder, model.repository, file).expanduser()
        if not path.is_file():
            raise ModelUnavailable(f"STEADFACT_WEIGHTS is set, but {path} is missing")
    else:
        try:
            path = Path(hf_hub_download(model.repository, file, revision=model.revision))
        except OSError as error:
            raise ModelUnavailable(
                f"cannot download {model.repository}/{file}; to work offline, set STEADFACT_WEIGHTS: {error}"
            ) from error
    if checksum(path) != model.checksums[file]:
        raise ModelUnavailable(f"{path} is not the pinned file: its SHA-256 should be {model.checksums[file]}")
    return path


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._file = cast(Any, safe_open(path, "numpy"))  # its stubs are untyped
        names = self._file.keys()
        self._names = {name.removeprefix("bert.").removeprefix("deberta."): name for name in names}

    def __call__(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(self._names[name]), np.float32)

    def names(self, prefix: str) -> list[str]:
        return [name for name in self._names if name.startswith(prefix)]

    def vocabulary(self) -> Array:
        """The word embeddings in eight bits, converted a slice at a time since they are most of the model."""
        words = self._file.get_slice(self._names["embeddings.word_embeddings.weight"])
        count, width = words.get_shape()
        table = np.empty(count, [("levels", np.int8, width), ("scale", np.float32, (1,))])
        for start in range(0, count, WORDS_AT_ONCE):
            rows = slice(start, min(start + WORDS_AT_ONCE, count))
            table["levels"][rows], table["scale"][rows] = quantize_rows(words[rows].astype(np.float32))
        return table
