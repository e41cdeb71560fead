"""Which pretrained models are used, pinned by checksum, and what their prepared files are called."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

RECIPE = 2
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
    repository="ibm-granite/granite-embedding-107m-multilingual",
    revision="d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    checksums={
        WEIGHTS: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
        TOKENIZER: "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    },
    max_tokens=256,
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

MODELS = {model.name: model for model in (ENCODER, JUDGE, RERANKER)}
