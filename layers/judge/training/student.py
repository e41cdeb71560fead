"""The judge's upper layers in PyTorch, with adapters and heads to train. It mirrors the prepared graphs."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from steadfact_judge.embedded.classifier import pooling
from steadfact_judge.embedded.tasks import Task
from steadfact_models.catalog import JUDGE
from steadfact_models.network import Batch, Floats
from steadfact_models.prepare.transformers import HEADS, Deberta, Weights, distance_embeddings

RANK = 8
LAYERS_PER_STAGE = 2
DROPOUT = 0.1
ADAPTED = (
    *(f"attention.self.{projection}" for projection in Deberta.projections),
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class Head:
    """A linear layer on features that are standardized by a first sample."""

    def __init__(self, sample: Tensor, outputs: int) -> None:
        spread = sample.std(dim=0)
        self.mean, self.scale = sample.mean(dim=0), torch.where(spread > 0, 1 / (spread + 0.05), 0)
        self.weight = torch.zeros(sample.shape[1], outputs, requires_grad=True)
        self.bias = torch.zeros(outputs, requires_grad=True)

    def __call__(self, features: Tensor) -> Tensor:
        return functional.dropout((features - self.mean) * self.scale, 2 * DROPOUT) @ self.weight + self.bias

    def resume(self, name: str, weights: Mapping[str, Floats]) -> None:
        weight, bias = torch.tensor(weights[f"{name}.weight"]), torch.tensor(weights[f"{name}.bias"])
        self.weight.data = torch.where(self.scale[:, None] > 0, weight / self.scale[:, None], 0)
        self.bias.data = bias + self.mean @ weight

    def export(self, name: str) -> dict[str, Floats]:
        weight = self.weight.detach() * self.scale[:, None]
        return {f"{name}.weight": weight.numpy(), f"{name}.bias": (self.bias.detach() - self.mean @ weight).numpy()}


class Student:
    """Takes batches that have been through the trunk."""

    def __init__(self, task: Task, checkpoint: Weights, sample: list[Batch], start: Mapping[str, Floats]) -> None:
        self.stages = task.stages
        numbers = range(LAYERS_PER_STAGE * task.stages.start, LAYERS_PER_STAGE * task.stages.stop)
        self.layers = [f"encoder.layer.{number}" for number in numbers]
        self.frozen: dict[str, Tensor] = {}
        self.adapters: dict[str, Tensor] = {}
        distances = torch.tensor(distance_embeddings(checkpoint, JUDGE.max_tokens))
        for layer in self.layers:
            self._load(layer, checkpoint, distances)
        for name in self.adapters.keys() & start.keys():
            self.adapters[name].data = torch.tensor(start[name])
        with torch.no_grad():
            by_stage = zip(*map(self._features, sample), strict=True)
            self.heads = [Head(torch.cat(features), len(task.outputs)) for features in by_stage]
        if start:
            for stage, head in zip(self.stages, self.heads, strict=True):
                head.resume(f"head.{stage}", start)

    def __call__(self, batch: Batch) -> list[Tensor]:
        """Each head's logits. Only the last shapes the adapters, so that leaving early costs the others nothing."""
        *early, last = self._features(batch)
        inputs = [*(features.detach() for features in early), last]
        return [head(features) for head, features in zip(self.heads, inputs, strict=True)]

    def export(self) -> dict[str, Floats]:
        weights = {name: matrix.detach().half().float().numpy() for name, matrix in self.adapters.items()}
        for stage, head in zip(self.stages, self.heads, strict=True):
            weights |= head.export(f"head.{stage}")
        return weights

    def _load(self, layer: str, checkpoint: Weights, distances: Tensor) -> None:
        for part in (*ADAPTED, "attention.output.LayerNorm", "output.LayerNorm"):
            for name in (f"{layer}.{part}.weight", f"{layer}.{part}.bias"):
                self.frozen[name] = torch.tensor(checkpoint(name), dtype=torch.bfloat16 if part in ADAPTED else None)
        for name in (f"{layer}.{part}" for part in ADAPTED):
            outputs, inputs = self.frozen[f"{name}.weight"].shape
            self.adapters[f"{name}.down"] = (torch.randn(inputs, RANK) / inputs**0.5).requires_grad_()
            self.adapters[f"{name}.up"] = torch.zeros(RANK, outputs, requires_grad=True)
        for name in (f"{layer}.attention.self.query_proj", f"{layer}.attention.self.key_proj"):
            table = functional.linear(distances.bfloat16(), *self._parameters(name))
            self.frozen[f"{name}.distances"] = table.view(len(table), HEADS, -1).permute(1, 2, 0).float()

    def _features(self, batch: Batch) -> list[Tensor]:
        hidden, padding = torch.tensor(batch.hidden), torch.tensor(batch.mask - 1)[:, None, None] * 1e4
        layers = [hidden := self._layer(name, hidden, padding) for name in self.layers]
        ends = layers[LAYERS_PER_STAGE - 1 :: LAYERS_PER_STAGE]
        pooled = [(torch.tensor(pooling(batch)) @ end).flatten(1) for end in ends]
        return [torch.cat(pooled[: count + 1], dim=1) for count in range(len(pooled))]

    def _layer(self, name: str, hidden: Tensor, padding: Tensor) -> Tensor:
        attended = self._dense(
            f"{name}.attention.output.dense", self._attend(f"{name}.attention.self", hidden, padding)
        )
        hidden = self._normalize(f"{name}.attention.output", hidden + attended)
        wide = functional.gelu(self._dense(f"{name}.intermediate.dense", hidden))
        return self._normalize(f"{name}.output", hidden + self._dense(f"{name}.output.dense", wide))

    def _attend(self, name: str, hidden: Tensor, padding: Tensor) -> Tensor:
        texts, tokens, width = hidden.shape
        query, key, value = (
            self._dense(f"{name}.{part}", hidden).float().view(texts, tokens, HEADS, -1).transpose(1, 2)
            for part in Deberta.projections
        )
        window = slice(JUDGE.max_tokens - tokens, JUDGE.max_tokens + tokens - 1)
        apart = (torch.arange(tokens)[:, None] - torch.arange(tokens) + tokens - 1).expand(texts, HEADS, -1, -1)
        by_query = (query @ self.frozen[f"{name}.key_proj.distances"][..., window]).gather(3, apart)
        by_key = (key @ self.frozen[f"{name}.query_proj.distances"][..., window]).gather(3, apart.mT)
        scores = (query @ key.mT + by_query + by_key.mT) * (3 * width / HEADS) ** -0.5 + padding
        return (functional.dropout(scores.softmax(dim=3), DROPOUT) @ value).transpose(1, 2).flatten(2)

    def _dense(self, name: str, values: Tensor) -> Tensor:
        rows = values.bfloat16().flatten(0, 1)
        down, up = self.adapters[f"{name}.down"].bfloat16(), self.adapters[f"{name}.up"].bfloat16()
        return functional.linear(rows, *self._parameters(name)).addmm_(rows @ down, up).unflatten(0, values.shape[:2])

    def _normalize(self, name: str, values: Tensor) -> Tensor:
        return functional.layer_norm(values, values.shape[-1:], *self._parameters(f"{name}.LayerNorm"), Deberta.epsilon)

    def _parameters(self, name: str) -> tuple[Tensor, Tensor]:
        return self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
