"""Builds an ONNX graph whose linear layers are in 8-bit integers.

Plain dynamic quantisation changes these models' words, as a few huge activations take the whole
range. So each token gets its own scale, and is first turned by a Hadamard matrix, which spreads a
huge value over 64 channels. The weights are turned to match, so the product is the same. ONNX
Runtime's own block-wise operator is slower than floats on AVX2.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

BLOCK = 64
WEIGHT_LIMIT = 63
"""Seven bits: AVX2 adds two products in 16 bits, which full weights would overflow."""
HADAMARD = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / np.float32(8)

Weights = Callable[[str], np.ndarray]
"""A checkpoint's tensor, by name, in single precision."""


class Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._names = (f"v{number}" for number in count())
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []

    def input(self, name: str, shape: Sequence[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: Any, kind: Any = np.float32) -> str:
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(np.asarray(value, kind), name))
        return name

    def op(self, kind: str, *inputs: str, also: Sequence[str] = (), **attributes: Any) -> str:
        """Its first output. `also` names any others. A kind such as "ms.Gelu" is Microsoft's."""
        name, domain = next(self._names), "com.microsoft" if kind.startswith("ms.") else ""
        kind = kind.removeprefix("ms.")
        self._nodes.append(
            helper.make_node(kind, inputs, [name, *also], domain=domain, **attributes)
        )
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape, np.int64))

    def linears(self, x: str, *layers: str, bias: bool = True) -> list[str]:
        """The outputs of several layers that all take `x`, which is (1, tokens, width)."""
        matrices = [self.weights(f"{layer}.weight") for layer in layers]
        blocks = self.op("MatMul", self.reshape(x, -1, BLOCK), self.constant(HADAMARD))
        turned = self.reshape(blocks, 1, -1, matrices[0].shape[1])
        last = self.constant([-1], np.int64)
        highest, lowest = (self.op(kind, turned, last) for kind in ("ReduceMax", "ReduceMin"))
        scale = self.op("Max", highest, self.op("Neg", lowest), self.constant(1e-8))
        step, zero = self.constant(1 / 127), self.constant(128, np.uint8)
        whole = self.op("QuantizeLinear", self.op("Div", turned, scale), step, zero)
        outputs = []
        for layer, matrix in zip(layers, matrices, strict=True):
            integers, steps = _quantised(matrix)
            factors = self.constant(integers, np.int8), step, self.constant(steps), zero
            y = self.op("Mul", self.op("ms.MatMulIntegerToFloat", whole, *factors), scale)
            outputs.append(self.op("Add", y, self.tensor(f"{layer}.bias")) if bias else y)
        return outputs

    def linear(self, x: str, layer: str, bias: bool = True) -> str:
        return self.linears(x, layer, bias=bias)[0]

    def adapted(self, x: str, y: str, name: str, shape: Sequence[int]) -> str:
        """The output `y` of a layer, with a low-rank change that is given at each run."""
        outputs, inputs = shape
        down = self.input(f"{name}.down", [inputs, "rank"])
        up = self.input(f"{name}.up", ["rank", outputs])
        return self.op("Add", y, self.op("MatMul", self.op("MatMul", x, down), up))

    def tensor(self, name: str) -> str:
        return self.constant(self.weights(name))

    def layer_norm(self, x: str, layer: str, epsilon: float) -> str:
        terms = self.tensor(f"{layer}.weight"), self.tensor(f"{layer}.bias")
        return self.op("LayerNormalization", x, *terms, epsilon=epsilon)

    def rms_norm(self, x: str, layer: str, epsilon: float) -> str:
        gain = self.tensor(f"{layer}.weight")
        return self.op("SimplifiedLayerNormalization", x, gain, epsilon=epsilon)

    def save(self, path: Path, *outputs: str) -> None:
        """The weights go in a second file, which is mapped rather than parsed."""
        results = [helper.make_tensor_value_info(x, TensorProto.FLOAT, None) for x in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, results)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        while self._constants:
            model.graph.initializer.append(self._constants.pop())
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")


def _quantised(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (outputs, inputs) to integers shaped (inputs, outputs), and each output's step."""
    turned = (matrix.reshape(-1, BLOCK) @ HADAMARD).reshape(matrix.shape)
    steps = np.maximum(np.abs(turned).max(axis=1), 1e-12) / WEIGHT_LIMIT
    return np.ascontiguousarray(np.rint(turned / steps[:, None]).astype(np.int8).T), steps
