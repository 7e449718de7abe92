"""Seeded random nodes, and ONNX Runtime's answer to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper

Array = np.ndarray
onnxruntime.set_default_logger_severity(4)


class Draw:
    def __init__(self, seed: int, label: str) -> None:
        self.random = np.random.default_rng([seed, *label.encode()])

    def number(self, least: int, most: int) -> int:
        return int(self.random.integers(least, most + 1))

    def numbers(self, count: int, least: int, most: int) -> list[int]:
        return [self.number(least, most) for _ in range(count)]

    def pick(self, *choices: Any) -> Any:
        return choices[self.number(0, len(choices) - 1)]

    def real(self, least: float, most: float) -> float:
        return float(np.float32(self.random.uniform(least, most)))

    def shape(self, least_rank: int = 1, most_rank: int = 5) -> list[int]:
        return self.numbers(self.number(least_rank, most_rank), 1, 6)

    def image(self, channels: int = 0) -> list[int]:
        return [self.number(1, 3), channels or self.number(1, 4), *self.numbers(2, 4, 11)]

    def axis(self, shape: Sequence[int]) -> int:
        return self.number(-len(shape), len(shape) - 1)

    def axes(self, shape: Sequence[int]) -> list[int]:
        return self.random.permutation(len(shape))[: self.number(1, len(shape))].tolist()

    def tensor(self, shape: Sequence[int], dtype: type = np.float32) -> Array:
        if np.issubdtype(dtype, np.floating):
            return np.asarray(self.random.normal(0, 2, shape)).astype(dtype)
        limits = np.iinfo(dtype)
        return np.asarray(
            self.random.integers(max(limits.min, -999), min(limits.max, 999) + 1, shape)
        ).astype(dtype)

    def any_tensor(self, shape: Sequence[int]) -> Array:
        return self.tensor(shape, self.pick(np.float32, np.float32, np.uint8, np.int32))

    def broadcast_to(self, shape: Sequence[int]) -> list[int]:
        return [self.pick(1, extent, extent) for extent in shape[self.number(0, len(shape)) :]]


def integers(values: Sequence[int]) -> Array:
    return np.array(values, np.int64)


@dataclass
class Node:
    op: str
    # None leaves an optional input out.
    inputs: list[Array | None]
    attributes: dict[str, Any] = field(default_factory=dict)
    outputs: int = 1
    opset: int = 21

    def given(self) -> dict[str, Array]:
        return {f"x{i}": value for i, value in enumerate(self.inputs) if value is not None}

    def model(self) -> onnx.ModelProto:
        names = ["" if value is None else f"x{i}" for i, value in enumerate(self.inputs)]
        outputs = [f"y{i}" for i in range(self.outputs)]
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), value.shape)
            for name, value in self.given().items()
        ]
        node = helper.make_node(self.op, names, outputs, **self.attributes)
        graph = helper.make_graph(
            [node], self.op, inputs, [onnx.ValueInfoProto(name=name) for name in outputs]
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=10)

    def run(self) -> list[Array]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self.model().SerializeToString(), options).run(None, self.given())


def compute(op: str, *inputs: Array, **attributes: Any) -> Array:
    return Node(op, list(inputs), attributes).run()[0]


MakeNode = Callable[[Draw, str], Node]
NODES: dict[str, MakeNode] = {}


def nodes(*ops: str) -> Callable[[MakeNode], MakeNode]:
    def add(make: MakeNode) -> MakeNode:
        NODES.update(dict.fromkeys(ops, make))
        return make

    return add
