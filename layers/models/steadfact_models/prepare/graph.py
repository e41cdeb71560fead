"""Writes an ONNX graph one operation at a time, with its matrices in eight bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Array = NDArray[Any]
Operand = str | Array
"""The name of a value in the graph, or a constant."""

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's fused operations."""
LEVELS = 127


class Graph:
    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []

    def input(self, name: str, *shape: str | int) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return name

    def op(self, kind: str, *operands: Operand, domain: str = "", **attributes: Any) -> str:
        names = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def quantized(self, values: str) -> tuple[str, str]:
        """Levels and scales. Each token has a scale of its own, so that its batch-mates cannot change its result."""
        peak = self.op("ReduceMax", self.op("Abs", values), ints(-1))
        levels = self.op("QuantizeLinear", self.op("Div", values, peak), floats(1 / LEVELS), _ZERO)
        return levels, peak

    def linear(self, quantized: tuple[str, str], weight: Array, bias: Array) -> str:
        inputs, peak = quantized
        levels, scales = quantize_rows(weight)
        product = self.op(
            "MatMulIntegerToFloat", inputs, levels.T, floats(1 / LEVELS), scales[:, 0], _ZERO, domain=RUNTIME
        )
        return self.op("Add", self.op("Mul", product, peak), bias)

    def finish(self, output: str) -> ModelProto:
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "steadfact", self._inputs, [result], self._constants)
        operations = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operations, ir_version=10)

    def _constant(self, value: Array) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name


def quantize_rows(matrix: Array) -> tuple[Array, Array]:
    """Signed bytes, and the scale that each row's bytes are multiplied by."""
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / LEVELS
    return np.rint(matrix / scales).astype(np.int8), scales.astype(np.float32)


def ints(*values: int) -> Array:
    return np.array(values, np.int64)


def floats(value: float) -> Array:
    return np.array(value, np.float32)


_ZERO = np.array(128, np.uint8)
