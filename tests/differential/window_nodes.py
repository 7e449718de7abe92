"""Convolutions, matrix products, pooling and resizing."""

from typing import Any

import numpy as np
from draws import Array, Draw, Node, integers, nodes


def window(draw: Draw) -> dict[str, Any]:
    """Fits in any image of Draw, and each of its windows holds an input."""
    kernel = draw.numbers(2, 1, 3)
    return {
        "kernel_shape": kernel,
        "strides": draw.numbers(2, 1, 3),
        "dilations": [draw.number(1, 2 if extent == 2 else 1) for extent in kernel],
        "pads": [draw.number(0, extent - 1) for extent in kernel * 2],
    }


def quantized(draw: Draw, values: Array, scale: float, channels: int = 0) -> list[Array]:
    """With its scale and zero point."""
    shape = [channels] if channels else []
    zero = np.iinfo(values.dtype).min + draw.number(110, 146)
    scales = np.asarray(draw.random.uniform(scale, 2 * scale, shape), np.float32)
    return [values, scales, np.full(shape, zero, values.dtype)]


@nodes("Conv", "QLinearConv", "ConvTranspose")
def convolution(draw: Draw, op: str) -> Node:
    groups, inputs, outputs = draw.numbers(3, 1, 3)
    attributes = window(draw) | {"group": groups}
    image, kernel = draw.image(groups * inputs), attributes["kernel_shape"]
    if op == "QLinearConv":
        weights = draw.tensor([groups * outputs, inputs, *kernel], np.uint8)
        operands = quantized(draw, draw.tensor(image, np.uint8), 0.05)
        operands += quantized(draw, weights, 0.01, draw.pick(0, groups * outputs))
        operands += quantized(draw, weights, 0.3)[1:]
        return Node(op, [*operands, draw.tensor([groups * outputs], np.int32)], attributes)
    channels = [groups * outputs, inputs]
    if op == "ConvTranspose":
        channels = [groups * inputs, outputs]
        attributes["output_padding"] = [draw.number(0, stride - 1) for stride in attributes["strides"]]
    bias = draw.pick([], [draw.tensor([groups * outputs])])
    return Node(op, [draw.tensor(image), draw.tensor(channels + kernel), *bias], attributes)


@nodes("MatMul", "QLinearMatMul")
def matmul(draw: Draw, op: str) -> Node:
    rows, depth, columns = draw.numbers(3, 1, 9)
    batch = draw.shape(0, 2)
    left, right = [*draw.broadcast_to(batch), rows, depth], [*draw.broadcast_to(batch), depth, columns]
    if op == "MatMul":
        return Node(
            op, [draw.tensor(draw.pick(left, left, [depth])), draw.tensor(draw.pick(right, right, [depth]))]
        )
    a, b = draw.tensor(left, np.uint8), draw.tensor(right, np.uint8)
    return Node(op, quantized(draw, a, 0.05) + quantized(draw, b, 0.01) + quantized(draw, a, 0.2)[1:])


@nodes("Gemm")
def gemm(draw: Draw, op: str) -> Node:
    rows, depth, columns = draw.numbers(3, 1, 9)
    turn_a, turn_b = draw.numbers(2, 0, 1)
    a = draw.tensor([depth, rows] if turn_a else [rows, depth])
    b = draw.tensor([columns, depth] if turn_b else [depth, columns])
    c = draw.pick([], [draw.tensor(draw.broadcast_to([rows, columns]))])
    return Node(
        op,
        [a, b, *c],
        {"transA": turn_a, "transB": turn_b, "alpha": draw.real(-2, 2), "beta": draw.real(-2, 2)},
    )


@nodes("MaxPool", "AveragePool")
def pool(draw: Draw, op: str) -> Node:
    flag = "storage_order" if op == "MaxPool" else "count_include_pad"
    attributes = window(draw) | {"ceil_mode": draw.number(0, 1), flag: draw.number(0, 1)}
    return Node(op, [draw.tensor(draw.image())], attributes, outputs=2 if op == "MaxPool" else 1, opset=22)


@nodes("MaxUnpool")
def unpool(draw: Draw, op: str) -> Node:
    kernel = draw.numbers(2, 1, 3)
    attributes = {"kernel_shape": kernel, "strides": [extent + draw.number(0, 1) for extent in kernel]}
    n, c, h, w = draw.image()
    size = [
        (extent - 1) * stride + taps
        for extent, stride, taps in zip([h, w], attributes["strides"], kernel, strict=True)
    ]
    return Node(op, list(Node("MaxPool", [draw.tensor([n, c, *size])], attributes, 2).run()), attributes)


@nodes("GlobalAveragePool", "GlobalMaxPool")
def global_pool(draw: Draw, op: str) -> Node:
    return Node(op, [draw.tensor(draw.image())])


@nodes("Resize")
def resize(draw: Draw, op: str) -> Node:
    mode = draw.pick("nearest", "linear", "cubic")
    coordinates = draw.pick(
        "half_pixel",
        "pytorch_half_pixel",
        "half_pixel_symmetric",
        "asymmetric",
        "align_corners",
        "tf_crop_and_resize",
    )
    attributes = {"mode": mode, "coordinate_transformation_mode": coordinates}
    if mode == "nearest":
        attributes["nearest_mode"] = draw.pick("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")
    if mode == "cubic":
        attributes |= {"cubic_coeff_a": draw.pick(-0.75, -0.5), "exclude_outside": draw.number(0, 1)}
    x = draw.tensor(draw.image())
    if coordinates == "tf_crop_and_resize":
        roi = [0, 0, draw.real(-0.2, 0.4), draw.real(0, 1), 1, 1, draw.real(0.6, 1.2), draw.real(0, 1)]
        sizes = [*x.shape[:2], x.shape[2] + draw.number(1, 9), x.shape[3] - draw.number(1, 3)]
        return Node(op, [x, np.array(roi, np.float32), None, integers(sizes)], attributes)
    if draw.pick(True, False):
        return Node(op, [x, None, None, integers([*x.shape[:2], *draw.numbers(2, 1, 19)])], attributes)
    scales = [1, 1, draw.pick(0.5, 2, 3, draw.real(0.3, 0.7)), draw.pick(0.25, 1, 1.5, draw.real(1.3, 3))]
    return Node(op, [x, None, np.array(scales, np.float32)], attributes)
