"""Runs the pretrained models on ONNX Runtime. Importing this package loads neither NumPy nor a model."""

from importlib import import_module
from typing import TYPE_CHECKING

from steadfact_models.store import ModelStore, ModelUnavailable

if TYPE_CHECKING:
    from steadfact_models.encoder import Encoder
    from steadfact_models.reranker import Reranker

__all__ = ["Encoder", "ModelStore", "ModelUnavailable", "Reranker"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{name.lower()}"), name)
