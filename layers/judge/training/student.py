"""The judge in PyTorch, with adapters and heads to train. It mirrors the prepared graphs and their weights."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

HEADS = 12
EPSILON = 1e-7
LAYERS_PER_STAGE = 2
FROZEN_LAYERS = 3
"""The lowest layers have no adapters, which spares them the backward pass."""
DROPOUT = 0.1
PROJECTIONS = tuple(f"attention.self.{part}_proj" for part in ("query", "key", "value"))
ADAPTED = (*PROJECTIONS, "attention.output.dense", "intermediate.dense", "output.dense")


class Student:
    def __init__(
        self, base: Mapping[str, Tensor], course: Mapping[str, Any], rank: int, start: Mapping[str, Any]
    ) -> None:
        """Adapters and heads that `start` lacks begin by changing nothing."""
        self.frozen, self.stages, self.by_token = base, course["heads"].tolist(), bool(course["by_token"])
        self.is_learning = True
        self.layers = [f"encoder.layer.{number}" for number in range(LAYERS_PER_STAGE * (self.stages[-1] + 1))]
        trained: dict[str, Tensor] = {}
        for name in (f"{layer}.{part}" for layer in self.layers[FROZEN_LAYERS:] for part in ADAPTED):
            outputs, inputs = base[f"{name}.weight"].shape
            trained[f"{name}.down"] = torch.randn(inputs, rank) / inputs**0.5
            trained[f"{name}.up"] = torch.zeros(rank, outputs)
        width, outputs = base["words"].shape[1] * (1 if self.by_token else 3), len(course["questions"])
        for stage in self.stages:
            trained |= {f"head.{stage}.weight": torch.zeros(width, outputs), f"head.{stage}.bias": torch.zeros(outputs)}
        trained |= {name: torch.tensor(start[name], dtype=torch.float32) for name in trained if name in start}
        self.trained = {name: each.to(base["words"].device).requires_grad_() for name, each in trained.items()}

    def __call__(self, ids: Tensor, mask: Tensor, second: Tensor) -> Tensor:
        """[head, text, place, output]: logits."""
        hidden, padding = self._normalize("embeddings", self.frozen["words"][ids]), (mask - 1)[:, None, None] * 1e4
        leading = torch.zeros_like(mask)
        leading[:, 0] = 1
        pooling = functional.normalize(torch.stack([leading, mask - second - leading, second], dim=1), p=1, dim=2)
        logits = []
        for number, layer in enumerate(self.layers, start=1):
            hidden = self._layer(layer, hidden, padding)
            if number % LAYERS_PER_STAGE == 0 and (stage := number // LAYERS_PER_STAGE - 1) in self.stages:
                features = hidden if self.by_token else (pooling @ hidden).flatten(1)[:, None]
                head = functional.dropout(features, DROPOUT, self.is_learning) @ self.trained[f"head.{stage}.weight"]
                logits.append(head.float() + self.trained[f"head.{stage}.bias"])
        return torch.stack(logits)

    def _layer(self, name: str, hidden: Tensor, padding: Tensor) -> Tensor:
        attended = self._dense(f"{name}.attention.output.dense", self._attend(name, hidden, padding))
        hidden = self._normalize(f"{name}.attention.output", hidden + attended)
        wide = functional.gelu(self._dense(f"{name}.intermediate.dense", hidden))
        return self._normalize(f"{name}.output", hidden + self._dense(f"{name}.output.dense", wide))

    def _attend(self, layer: str, hidden: Tensor, padding: Tensor) -> Tensor:
        texts, tokens, width = hidden.shape
        query, key, value = (
            self._dense(f"{layer}.{part}", hidden).view(texts, tokens, HEADS, -1).transpose(1, 2)
            for part in PROJECTIONS
        )
        middle = len(self.frozen["distances"]) // 2
        distances = self.frozen["distances"][middle - tokens + 1 : middle + tokens]
        as_queries, as_keys = (
            functional.linear(distances, *self._parameters(f"{layer}.{part}")).view(len(distances), HEADS, -1)
            for part in PROJECTIONS[:2]
        )
        places = torch.arange(tokens, device=hidden.device)
        apart = (places[:, None] - places + tokens - 1).expand(texts, HEADS, -1, -1)
        by_query = (query @ as_keys.permute(1, 2, 0)).gather(3, apart)
        by_key = (key @ as_queries.permute(1, 2, 0)).gather(3, apart.mT)
        scores = (query @ key.mT + by_query + by_key.mT).float() * (3 * width / HEADS) ** -0.5 + padding
        return (scores.softmax(dim=3) @ value).transpose(1, 2).flatten(2)

    def _dense(self, name: str, values: Tensor) -> Tensor:
        rows = values.flatten(0, 1).to(self.frozen[f"{name}.weight"].dtype)
        outputs = functional.linear(rows, *self._parameters(name))
        if f"{name}.up" in self.trained:
            down, up = (self.trained[f"{name}.{part}"].to(rows.dtype) for part in ("down", "up"))
            outputs.addmm_(rows @ down, up)
        return outputs.unflatten(0, values.shape[:2])

    def _normalize(self, name: str, values: Tensor) -> Tensor:
        weight, bias = self._parameters(f"{name}.LayerNorm")
        return functional.layer_norm(values.float(), values.shape[-1:], weight, bias, EPSILON)

    def _parameters(self, name: str) -> tuple[Tensor, Tensor]:
        return self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
