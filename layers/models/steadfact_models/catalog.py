"""Which pretrained models are used, pinned by checksum, and what their prepared files are called."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

RECIPE = 1
"""Raise this when preparing would give different files, so that nobody loads stale ones. A test holds the line."""

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
EMBEDDINGS = "embeddings.npy"


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    revision: str
    checksums: Mapping[str, str]
    max_tokens: int
    stages: int = 1
    """How many graphs its layers are cut into, so that a caller can stop early."""

    @property
    def folder(self) -> str:
        origin = repr((RECIPE, self.max_tokens, self.stages, sorted(self.checksums.items())))
        return f"{self.name}-{hashlib.sha256(origin.encode()).hexdigest()[:12]}"

    @property
    def graphs(self) -> list[str]:
        return [f"stage-{number}.onnx" for number in range(self.stages)]

    @property
    def files(self) -> list[str]:
        return [TOKENIZER, EMBEDDINGS, *self.graphs]


ENCODER = Model(
    name="encoder",
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    checksums={
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
    max_tokens=128,
)
JUDGE = Model(
    name="judge",
    repository="MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
    revision="8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    checksums={
        WEIGHTS: "65af59b1ff4450b09ecbf13ca35c840dbf038b26ff8e10e5ea89ca724828ed1e",
        TOKENIZER: "3aca3ce69a0a35aeb144a52c4f1d41c4246b8785f8f398315cc8fb6b24057810",
    },
    max_tokens=256,
    stages=6,
)
RERANKER = Model(
    name="reranker",
    repository="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    checksums={
        WEIGHTS: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    },
    max_tokens=256,
)
TRUNK = 2
"""How many of the judge's stages are the same for every task. Those above take adapters."""

MODELS = {model.name: model for model in (ENCODER, JUDGE, RERANKER)}
