"""BERT's layers as an ONNX graph whose matrix products are in 8-bit integers.

Each wordpiece is scaled by its own largest value, and a batch has no padding. So a
text's vectors do not depend on the texts that it is encoded with.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray
from onnx import TensorProto, helper

Array = NDArray[Any]

INPUT = "embeddings"
_CONTRIB = "com.microsoft"
# Without VNNI, x86 adds two products in 16 bits, which 8-bit weights would overflow.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 127
_INPUT_ZERO = 128
_TINY = 1e-6
_NO_GAIN = numpy.ones(1, numpy.float32)


class Graph:
    """Takes `INPUT`, (batch, pieces, width). Its constants are in `arrays`."""

    def __init__(
        self, weights: Mapping[str, Array], *, layers: int, heads: int, epsilon: float
    ) -> None:
        self.arrays: dict[str, Array] = {}
        self._nodes: list[Any] = []
        self._gains: dict[str, Array] = {}
        self._weights, self._heads, self._epsilon = weights, heads, epsilon
        self._states = [self._normalised(INPUT, "embeddings")]
        for layer in range(layers):
            self._states.append(self._layer(self._states[-1], f"encoder.layer.{layer}"))

    def serialize(self, depths: Sequence[int]) -> bytes:
        """A model that gives the states after so many layers. It lacks `arrays`."""
        outputs = [self._op("Identity", self._states[depth]) for depth in depths]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [None] * 3)],
            [
                helper.make_tensor_value_info(x, TensorProto.FLOAT, None)
                for x in outputs
            ],
            [_placeholder(name, array) for name, array in self.arrays.items()],
        )
        operators = [helper.make_opsetid("", 19), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        return bytes(model.SerializeToString())

    def _layer(self, states: str, name: str) -> str:
        parts = [f"{name}.attention.self.{x}" for x in ("query", "key", "value")]
        attended = self._op(
            "MultiHeadAttention",
            *self._products(states, parts),
            numpy.concatenate([self._weights[f"{part}.bias"] for part in parts]),
            domain=_CONTRIB,
            num_heads=self._heads,
        )
        states = self._output(attended, states, f"{name}.attention.output")
        wide = self._op(
            "BiasGelu",
            *self._products(states, [f"{name}.intermediate.dense"]),
            self._weights[f"{name}.intermediate.dense.bias"],
            domain=_CONTRIB,
        )
        return self._output(wide, states, f"{name}.output")

    def _output(self, inner: str, residual: str, name: str) -> str:
        [product] = self._products(inner, [f"{name}.dense"])
        biased = self._op("Add", product, self._weights[f"{name}.dense.bias"])
        return self._normalised(self._op("Add", biased, residual), name)

    def _normalised(self, inputs: str, name: str) -> str:
        gain, bias = (
            self._weights[f"{name}.LayerNorm.{x}"] for x in ("weight", "bias")
        )
        output = self._op(
            "LayerNormalization", inputs, gain, bias, epsilon=self._epsilon
        )
        self._gains[output] = gain
        return output

    def _products(self, inputs: str, names: Sequence[str]) -> list[str]:
        """The inputs times each linear layer's weights, without its bias."""
        matrices = [self._weights[f"{name}.weight"] for name in names]
        balance = _balance(matrices, self._gains.get(inputs, _NO_GAIN))
        inputs = self._op("Mul", inputs, 1 / balance)
        axis = self._constant([-1])
        highest = self._op("ReduceMax", inputs, axis)
        lowest = self._op("Neg", self._op("ReduceMin", inputs, axis))
        largest = self._op("Max", highest, lowest, self._constant(_TINY))
        scaled = self._op("Mul", inputs, self._op("Reciprocal", largest))
        step = self._constant(1 / _LARGEST_INPUT)
        zero = self._constant(_INPUT_ZERO, TensorProto.UINT8)
        rounded = self._op("QuantizeLinear", scaled, step, zero)
        products = []
        for matrix in matrices:
            weights, steps = _quantised(matrix * balance)
            product = self._op(
                "MatMulIntegerToFloat",
                *(rounded, weights, step, steps, zero),
                domain=_CONTRIB,
            )
            products.append(self._op("Mul", product, largest))
        return products

    def _constant(self, value: float | list[int], kind: int = TensorProto.FLOAT) -> str:
        if isinstance(value, list):
            return self._op("Constant", value_ints=value)
        return self._op("Constant", value=helper.make_tensor("", kind, [], [value]))

    def _op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.arrays[f"array{len(self.arrays)}"] = value
                value = f"array{len(self.arrays) - 1}"
            names.append(value)
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output


def _balance(matrices: Sequence[Array], gain: Array) -> Array:
    """By how much to shrink each input and to enlarge its weights.

    A few large inputs or weights would leave few steps for the others. This is
    SmoothQuant (Xiao et al., 2023), with a layer norm's gain in place of sample data.
    """
    squares = [numpy.einsum("ij,ij->j", matrix, matrix) for matrix in matrices]
    sizes = numpy.sqrt(numpy.sum(squares, axis=0))
    balance: Array = numpy.sqrt((numpy.abs(gain) + _TINY) / (sizes + _TINY))
    return balance


def _quantised(weights: Array) -> tuple[Array, Array]:
    """(inputs, outputs) integers, and what a step of one is worth in each column."""
    largest = numpy.maximum(weights.max(axis=1), -weights.min(axis=1))
    steps = numpy.maximum(largest, _TINY) / _LARGEST_WEIGHT
    rounded = numpy.rint(weights / steps[:, None]).astype(numpy.int8)
    return numpy.ascontiguousarray(rounded.T), steps


def _placeholder(name: str, array: Array) -> Any:
    # Passing arrays beside the model spares copying them in and out of a protobuf.
    tensor = TensorProto(
        name=name,
        dims=array.shape,
        data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
        data_location=TensorProto.EXTERNAL,
    )
    tensor.external_data.add(key="location", value=name)
    return tensor
