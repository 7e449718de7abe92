"""Operators that only move data."""

import math

import numpy as np
from draws import Draw, Node, integers, nodes


@nodes("DepthToSpace", "SpaceToDepth")
def depth_space(draw: Draw, op: str) -> Node:
    block = draw.number(1, 4)
    n, c, h, w = draw.numbers(4, 1, 3)
    if op == "SpaceToDepth":
        return Node(op, [draw.tensor([n, c, h * block, w * block])], {"blocksize": block})
    return Node(
        op, [draw.tensor([n, c * block**2, h, w])], {"blocksize": block, "mode": draw.pick("DCR", "CRD")}
    )


@nodes("Pad")
def pad(draw: Draw, op: str) -> Node:
    x, mode = draw.any_tensor(draw.shape(1, 4)), draw.pick("constant", "reflect", "edge", "wrap")
    if mode == "constant":
        pads = [draw.number(-((extent - 1) // 2), 3) for extent in x.shape * 2]
        return Node(op, [x, integers(pads), draw.tensor([], x.dtype.type)])
    return Node(op, [x, integers([draw.number(0, extent - 1) for extent in x.shape * 2])], {"mode": mode})


@nodes("Concat", "Split")
def parts(draw: Draw, op: str) -> Node:
    shape = draw.shape()
    axis, sizes = draw.axis(shape), draw.numbers(draw.number(1, 4), 1, 4)
    shape[axis] = sum(sizes)
    whole = draw.any_tensor(shape)
    if op == "Split":
        return Node(op, [whole, integers(sizes)], {"axis": axis}, outputs=len(sizes))
    return Node(op, [part.copy() for part in np.split(whole, np.cumsum(sizes)[:-1], axis)], {"axis": axis})


@nodes("Slice")
def cut(draw: Draw, op: str) -> Node:
    x = draw.any_tensor(draw.shape())
    axes = draw.axes(x.shape)
    steps = [draw.pick(1, 1, 2, 3, -1, -2) for _ in axes]
    starts = [draw.number(-x.shape[axis], x.shape[axis]) for axis in axes]
    ends = [draw.pick(99 * step, 99 * step, draw.number(-7, 7)) for step in steps]
    return Node(op, [x, *map(integers, (starts, ends, axes, steps))])


@nodes("Transpose")
def transpose(draw: Draw, op: str) -> Node:
    x = draw.any_tensor(draw.shape(1, 6))
    return Node(op, [x], draw.pick({}, {"perm": draw.random.permutation(x.ndim).tolist()}))


@nodes("Reshape")
def reshape(draw: Draw, op: str) -> Node:
    x = draw.any_tensor(draw.shape(2))
    first = draw.pick(0, x.shape[-1], math.prod(x.shape[1:]))
    return Node(op, [x, integers(draw.pick([first, -1], [first, 1, -1], [x.size]))])


@nodes("Gather")
def gather(draw: Draw, op: str) -> Node:
    x = draw.any_tensor(draw.shape(1, 4))
    axis = draw.axis(x.shape)
    indices = draw.random.integers(-x.shape[axis], x.shape[axis], draw.shape(0, 2))
    return Node(op, [x, np.asarray(indices, draw.pick(np.int32, np.int64))], {"axis": axis})
