"""Operators that ONNX has no node for, put together from nodes that it has."""

from collections.abc import Callable
from typing import Any

import numpy as np
from draws import Array, Draw, compute, integers
from window_nodes import window

# The keys of the case, its input, and the output that is wanted.
Composed = tuple[dict[str, Any], Array, Array]


def rearranged(x: Array, split: list[int], order: list[int], shape: list[int]) -> Array:
    turned = compute("Transpose", compute("Reshape", x, integers(split)), perm=order)
    return compute("Reshape", turned, integers(shape))


def padded(x: Array, top: int, left: int, bottom: int, right: int) -> Array:
    return compute("Pad", x, integers([0, 0, top, left, 0, 0, bottom, right]))


def whole_numbers(draw: Draw, shape: list[int]) -> Array:
    """Their sums are exact, so the outputs can be compared for equality."""
    return draw.tensor(shape, np.int32).astype(np.float32)


def window_keys(attributes: dict[str, Any]) -> dict[str, Any]:
    names = {"kernel": "kernel_shape", "stride": "strides", "dilation": "dilations", "pad": "pads"}
    return {key: attributes[name] for key, name in names.items()}


def channel_shuffle(draw: Draw) -> Composed:
    groups, size = draw.numbers(2, 1, 5)
    x = draw.tensor(draw.image(groups * size))
    return {"groups": groups}, x, rearranged(x, [0, groups, size, -1], [0, 2, 1, 3], list(x.shape))


def im2col(draw: Draw) -> Composed:
    attributes, x = window(draw), whole_numbers(draw, draw.image())
    row = [x.shape[1], *attributes["kernel_shape"]]
    pickers = np.eye(np.prod(row), dtype=np.float32).reshape(-1, *row)
    columns = compute("Conv", x, pickers, **attributes)
    return window_keys(attributes), x, rearranged(columns, [0, 0, -1], [0, 2, 1], [0, 0, 0])


def col2im(draw: Draw) -> Composed:
    keys, image, rows = im2col(draw)
    x, size = whole_numbers(draw, list(rows.shape)), list(image.shape[2:])
    operands = compute("Transpose", x, perm=[0, 2, 1]), integers(size), integers(keys["kernel"])
    summed = compute(
        "Col2Im", *operands, strides=keys["stride"], dilations=keys["dilation"], pads=keys["pad"]
    )
    return keys | {"size": size}, x, summed


def deconv_upsample(draw: Draw) -> Composed:
    x, stride, pad = whole_numbers(draw, draw.image()), draw.numbers(2, 1, 4), draw.numbers(4, 0, 2)
    top, right = (draw.number(0, step - 1) for step in stride)
    spread = compute(
        "ConvTranspose", x, np.ones([x.shape[1], 1, 1, 1], np.float32), group=x.shape[1], strides=stride
    )
    keys = {"stride": stride, "pad": pad, "inner_border": [top, right]}
    return keys, x, padded(spread, pad[0] + top, pad[1], pad[2], pad[3] + right)


def space_to_batch(draw: Draw) -> Composed:
    (n, c, h, w), (down, across), pad = draw.image(), draw.numbers(2, 1, 3), draw.numbers(4, 0, 1)
    x = draw.tensor([n, c, h * down - pad[0] - pad[2], w * across - pad[1] - pad[3]])
    batched = rearranged(padded(x, *pad), [n, c, h, down, w, across], [3, 5, 0, 1, 2, 4], [-1, c, h, w])
    return {"block": [down, across], "pad": pad}, x, batched


def batch_to_space(draw: Draw) -> Composed:
    keys, spatial, batched = space_to_batch(draw)
    return {"block": keys["block"], "crop": keys["pad"]}, batched, spatial


COMPOSED: list[Callable[[Draw], Composed]] = [
    channel_shuffle,
    im2col,
    col2im,
    deconv_upsample,
    space_to_batch,
    batch_to_space,
]
