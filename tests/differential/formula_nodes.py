"""Elementwise operators, conversions, reductions and norms."""

import numpy as np
from draws import Draw, Node, integers, nodes
from onnx import helper


@nodes("Relu", "Sigmoid", "HardSwish", "Tanh", "Erf", "Exp", "Abs", "Neg", "Log", "Sqrt")
def plain_unary(draw: Draw, op: str) -> Node:
    x = draw.tensor(draw.shape(0))
    return Node(op, [np.asarray(abs(x)) if op in ("Log", "Sqrt") else x])


@nodes("LeakyRelu", "Elu", "HardSigmoid", "Gelu", "Clip")
def unary(draw: Draw, op: str) -> Node:
    x = draw.tensor(draw.shape(0))
    if op == "Clip":
        return Node(op, [x, *(draw.pick(None, draw.tensor([]), draw.tensor([])) for _ in range(2))])
    if op == "Gelu":
        return Node(op, [x], {"approximate": draw.pick("none", "tanh")})
    return Node(
        op, [x], {"alpha": draw.real(0.01, 2)} | ({"beta": draw.real(0, 1)} if op == "HardSigmoid" else {})
    )


@nodes("Add", "Sub", "Mul", "Div", "Min", "Max", "PRelu")
def binary(draw: Draw, op: str) -> Node:
    shape = draw.shape(0)
    dtype = np.float32 if op == "PRelu" else draw.pick(np.float32, np.float32, np.int32)
    right = draw.tensor(draw.broadcast_to(shape), dtype)
    left = draw.tensor(shape if op == "PRelu" else draw.broadcast_to(shape), dtype)
    return Node(op, [left, np.where(right == 0, dtype(7), right)])


@nodes("Cast")
def cast(draw: Draw, op: str) -> Node:
    """ONNX leaves a float outside an integer type's range undefined, so none is."""
    dtypes = (np.float32, np.float16, np.int32, np.int64, np.int16, np.int8, np.uint8)
    x, to = draw.tensor(draw.shape(), draw.pick(*dtypes)), np.dtype(draw.pick(*dtypes))
    return Node(
        op,
        [abs(x) if x.dtype.kind == "f" and to.kind == "u" else x],
        {"to": helper.np_dtype_to_tensor_dtype(to)},
    )


@nodes("QuantizeLinear", "DequantizeLinear")
def quantization(draw: Draw, op: str) -> Node:
    shape, dtype = draw.shape(), draw.pick(np.uint8, np.int8)
    axis = draw.axis(shape)
    each = draw.pick([], [shape[axis]])
    scale = np.asarray(draw.random.uniform(0.01, 0.1, each), np.float32)
    x = draw.tensor(shape, np.float32 if op == "QuantizeLinear" else dtype)
    return Node(op, [x, scale, draw.tensor(each, dtype)], {"axis": axis})


@nodes("ReduceSum", "ReduceMean", "ReduceMin", "ReduceMax")
def reduction(draw: Draw, op: str) -> Node:
    shape = draw.shape()
    axes = draw.pick([], [integers(draw.axes(shape))], [integers([draw.axis(shape)])])
    return Node(op, [draw.tensor(shape), *axes], {"keepdims": draw.number(0, 1)})


@nodes("ArgMin", "ArgMax")
def argument(draw: Draw, op: str) -> Node:
    shape = draw.shape()
    attributes = {
        "axis": draw.axis(shape),
        "keepdims": draw.number(0, 1),
        "select_last_index": draw.number(0, 1),
    }
    return Node(op, [draw.tensor(shape).round()], attributes)


@nodes("Softmax", "LogSoftmax")
def softmax(draw: Draw, op: str) -> Node:
    shape = draw.shape()
    return Node(op, [draw.tensor(shape)], {"axis": draw.axis(shape)}, opset=draw.pick(11, 13, 21))


@nodes("BatchNormalization")
def batch_norm(draw: Draw, op: str) -> Node:
    shape = draw.shape(2, 5)
    scale, bias, mean, deviation = (draw.tensor([shape[1]]) for _ in range(4))
    return Node(op, [draw.tensor(shape), scale, bias, mean, deviation**2], {"epsilon": draw.real(1e-5, 0.1)})


@nodes("LayerNormalization")
def layer_norm(draw: Draw, op: str) -> Node:
    shape = draw.shape()
    axis = draw.axis(shape)
    operands = [draw.tensor(shape), *(draw.tensor(shape[axis:]) for _ in range(draw.number(1, 2)))]
    return Node(op, operands, {"axis": axis, "epsilon": draw.real(1e-5, 0.1)}, outputs=draw.pick(1, 3))
