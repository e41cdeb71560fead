"""BERT and its kin as ONNX graphs, written straight from their checkpoints so that nobody needs PyTorch.

A graph takes word embeddings (`hidden`), since the vocabulary stays outside it in a mapped file.
"""

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np
from onnx import ModelProto, TensorProto

from steadfact_models.catalog import Model
from steadfact_models.prepare.graph import RUNTIME, Array, Graph, floats, ints

Weights = Callable[[str], Array]
"""A checkpoint's tensor as float32, by its name without the architecture's prefix."""

HEADS = 12


class Bert:
    projections = ("query", "key", "value")
    epsilon = 1e-12
    first_place = 0

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.graph = graph = Graph()
        self.width = len(weights("embeddings.LayerNorm.bias"))
        self.hidden = graph.input("hidden", "texts", "tokens", self.width)
        mask = graph.input("mask", "texts", "tokens")
        self.length = graph.op("Shape", mask, start=1)
        ones = ints(1)
        penalty = graph.op("Mul", graph.op("Sub", mask, floats(1)), floats(1e4))
        square = graph.op("Concat", ones, ones, self.length, self.length, axis=0)
        self.padding = graph.op("Expand", graph.op("Unsqueeze", penalty, ints(1, 2)), square)

    def embed(self) -> str:
        graph = self.graph
        first, second = self.weights("embeddings.token_type_embeddings.weight")
        table = self.weights("embeddings.position_embeddings.weight")[self.first_place :]
        places = graph.op("Slice", table + first, ints(0), self.length)
        sides = graph.op("Unsqueeze", graph.input("second", "texts", "tokens"), ints(2))
        words = graph.op("Add", self.hidden, graph.op("Mul", sides, second - first))
        return self.normalize(graph.op("Add", words, places), "embeddings")

    def layer(self, hidden: str, number: int) -> str:
        name = f"encoder.layer.{number}"
        query, key, value = self.dense(hidden, *(f"{name}.attention.self.{part}" for part in self.projections))
        [attended] = self.dense(self.attend(name, query, key, value), f"{name}.attention.output.dense")
        hidden = self.normalize(self.graph.op("Add", attended, hidden), f"{name}.attention.output")
        [wide] = self.dense(hidden, f"{name}.intermediate.dense")
        [narrow] = self.dense(self.graph.op("Gelu", wide, domain=RUNTIME), f"{name}.output.dense")
        return self.normalize(self.graph.op("Add", narrow, hidden), f"{name}.output")

    def attend(self, layer: str, query: str, key: str, value: str) -> str:
        return self.attention(query, key, value, self.padding, scale=(self.width / HEADS) ** -0.5)

    def attention(self, query: str, key: str, value: str, bias: str, scale: float) -> str:
        return self.graph.op(
            "MultiHeadAttention", query, key, value, "", "", bias, domain=RUNTIME, num_heads=HEADS, scale=scale
        )

    def dense(self, values: str, *names: str) -> list[str]:
        quantized = self.graph.quantized(values)
        return [self.graph.linear(quantized, *self.parameters(name)) for name in names]

    def normalize(self, values: str, name: str) -> str:
        return self.graph.op("LayerNormalization", values, *self.parameters(f"{name}.LayerNorm"), epsilon=self.epsilon)

    def classify(self, hidden: str) -> str:
        graph = self.graph
        first = graph.op("Gather", hidden, np.array(0), axis=1)
        pooled = graph.op("Tanh", graph.op("Gemm", first, *self.parameters("pooler.dense"), transB=1))
        return graph.op("Gemm", pooled, *self.parameters("classifier"), transB=1)

    def parameters(self, name: str) -> tuple[Array, Array]:
        return self.weights(f"{name}.weight"), self.weights(f"{name}.bias")


class Roberta(Bert):
    """Differs from BERT only in numbering places from just after the padding token's id."""

    first_place = 2


class Deberta(Bert):
    """Differs from BERT in attending to the distance between two tokens instead of embedding their places."""

    projections = ("query_proj", "key_proj", "value_proj")
    epsilon = 1e-7

    def __init__(self, weights: Weights, max_tokens: int) -> None:
        super().__init__(weights)
        graph = self.graph
        self.distances = distance_embeddings(weights, max_tokens)
        # A batch of n tokens has 2n - 1 distances, in the middle of the table; token i is i - j + n - 1 from token j.
        self.window = graph.op("Sub", ints(max_tokens), self.length), graph.op("Add", ints(max_tokens - 1), self.length)
        places = graph.op("Range", np.array(0), graph.op("Squeeze", self.length), np.array(1))
        apart = graph.op("Sub", graph.op("Unsqueeze", places, ints(1)), places)
        apart = graph.op("Add", apart, graph.op("Sub", self.length, ints(1)))
        shape = graph.op("Max", graph.op("Shape", self.padding), ints(1, HEADS, 1, 1))
        self.from_query = graph.op("Expand", apart, shape)
        self.from_key = graph.op("Expand", graph.op("Transpose", apart), shape)

    def embed(self) -> str:
        return self.normalize(self.hidden, "embeddings")

    def attend(self, layer: str, query: str, key: str, value: str) -> str:
        graph, scale = self.graph, (3 * self.width / HEADS) ** -0.5
        by_query = self._by_distance(query, f"{layer}.attention.self.key_proj", self.from_query)
        by_key = self._by_distance(key, f"{layer}.attention.self.query_proj", self.from_key)
        bias = graph.op(
            "Mul", graph.op("Add", by_query, graph.op("Transpose", by_key, perm=[0, 1, 3, 2])), floats(scale)
        )
        return self.attention(query, key, value, graph.op("Add", bias, self.padding), scale)

    def dense(self, values: str, *names: str) -> list[str]:
        outputs = super().dense(values, *names)
        return [self._adapt(values, output, name) for name, output in zip(names, outputs, strict=True)]

    def _adapt(self, values: str, output: str, name: str) -> str:
        """Adds a low-rank correction (LoRA). Its matrices are inputs, so one graph serves every task."""
        graph = self.graph
        outputs, inputs = self.weights(f"{name}.weight").shape
        narrow = graph.op("MatMul", values, graph.input(f"{name}.down", inputs, "rank"))
        return graph.op("Add", output, graph.op("MatMul", narrow, graph.input(f"{name}.up", "rank", outputs)))

    def _by_distance(self, content: str, projection: str, index: str) -> str:
        graph = self.graph
        weight, bias = self.parameters(projection)
        table = (self.distances @ weight.T + bias).reshape(len(self.distances), HEADS, -1).transpose(1, 2, 0)
        near = graph.op(
            "Cast", graph.op("Slice", table.astype(np.float16), *self.window, ints(2)), to=TensorProto.FLOAT
        )
        heads = graph.op("Transpose", graph.op("Reshape", content, ints(0, 0, HEADS, -1)), perm=[0, 2, 1, 3])
        return graph.op("GatherElements", graph.op("MatMul", heads, near), index, axis=3)


def distance_embeddings(weights: Weights, max_tokens: int) -> Array:
    """One row for each distance from 1 - max_tokens to max_tokens - 1. Far distances share rows, logarithmically."""
    table = weights("encoder.rel_embeddings.weight")
    table = (table - table.mean(axis=1, keepdims=True)) / np.sqrt(table.var(axis=1, keepdims=True) + Deberta.epsilon)
    table = table * weights("encoder.LayerNorm.weight") + weights("encoder.LayerNorm.bias")
    exact, distance = len(table) // 4, np.arange(1 - max_tokens, max_tokens)
    far = np.log(np.maximum(abs(distance), exact) / exact) / np.log((len(table) - 1) / exact)
    bucket = np.where(abs(distance) <= exact, distance, np.sign(distance) * (np.ceil(far * (exact - 1)) + exact))
    rows: Array = table[bucket.astype(int) + len(table) // 2]
    return rows


def encoder(model: Model, weights: Weights) -> Iterator[ModelProto]:
    bert = Roberta(weights)
    yield bert.graph.finish(_stack(bert, bert.embed(), range(6)))


def reranker(model: Model, weights: Weights) -> Iterator[ModelProto]:
    bert = Bert(weights)
    yield bert.graph.finish(bert.classify(_stack(bert, bert.embed(), range(6))))


def judge(model: Model, weights: Weights) -> Iterator[ModelProto]:
    depth = 12 // model.stages
    for stage in range(model.stages):
        deberta = Deberta(weights, model.max_tokens)
        hidden = deberta.hidden if stage else deberta.embed()
        yield deberta.graph.finish(_stack(deberta, hidden, range(stage * depth, (stage + 1) * depth)))


def _stack(bert: Bert, hidden: str, numbers: range) -> str:
    return reduce(bert.layer, numbers, hidden)
