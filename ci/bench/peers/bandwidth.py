"""The other operators that memory bandwidth limits."""

from .case import Call, Case, F, Tensor, peer, torch

UNARY = {
    "relu": F.relu,
    "sigmoid": torch.sigmoid,
    "hard_swish": F.hardswish,
    "tanh": torch.tanh,
    "gelu": F.gelu,
    "erf": torch.erf,
    "exp": torch.exp,
    "log": torch.log,
    "sqrt": torch.sqrt,
    "abs": torch.abs,
    "neg": torch.neg,
}
BINARY = {
    "add": torch.add,
    "sub": torch.sub,
    "mul": torch.mul,
    "div": torch.div,
    "min": torch.minimum,
    "max": torch.maximum,
}


def as_named(case: Case) -> Tensor:
    """The first input with its axes in the order of the case's name, in which its keys count them."""
    x = case.input()
    return x.permute(0, 2, 3, 1) if case.channels_last and x.dim() == 4 else x


def dense(case: Case, shape: list[int]) -> Tensor:
    return case.tensor(shape).contiguous()


def height_and_width(case: Case, values: list[int]) -> list[int]:
    return values[1:3] if case.channels_last else values[2:]


@peer(*UNARY)
def unary(case: Case) -> Call:
    x = case.input()
    if case.keys.get("form") == "tanh":
        return lambda: F.gelu(x, approximate="tanh")
    return lambda: UNARY[case.op](x)


@peer(*BINARY)
def binary(case: Case) -> Call:
    x, other = as_named(case), dense(case, case.integers("other", case.keys["shape"]))
    return lambda: BINARY[case.op](x, other)


@peer("cast")
def cast(case: Case) -> Call:
    case.keys.setdefault("to", "f32")
    x, to = case.input(), case.dtype("to")
    return lambda: x.to(to)


@peer("quantize")
def quantize(case: Case) -> Call:
    if case.keys["dtype"] != "f32" or "axis" in case.keys:
        raise NotImplementedError("PyTorch quantizes f32, and this peer does so by one scale")
    x = case.input()
    return lambda: torch.quantize_per_tensor(x, 0.05, 3, torch.quint8)


@peer("batch_norm")
def batch_norm(case: Case) -> Call:
    x, training = case.input(), bool(case.integer("training", "0"))
    lists = [case.tensor(case.shape[1:2]).abs() for _ in range(4)]
    return lambda: F.batch_norm(x, *lists, training=training)


@peer("softmax", "log_softmax")
def softmax(case: Case) -> Call:
    x, axis, function = as_named(case), case.integer("axis", "-1"), getattr(torch, case.op)
    return lambda: function(x, axis)


@peer("layer_norm")
def layer_norm(case: Case) -> Call:
    x = as_named(case)
    row = list(x.shape[case.integer("axis", "-1") :])
    scale, bias = dense(case, row), dense(case, row) if case.integer("bias", "0") else None
    return lambda: F.layer_norm(x, row, scale, bias)


@peer("reduce_sum", "reduce_mean")
def reduce(case: Case) -> Call:
    x, function = as_named(case), torch.sum if case.op == "reduce_sum" else torch.mean
    axes = case.integers("axes") if "axes" in case.keys else list(range(x.dim()))
    return lambda: function(x, axes)


@peer("global_avg_pool")
def global_avg_pool(case: Case) -> Call:
    x = case.input()
    return lambda: F.adaptive_avg_pool2d(x, 1)


@peer("avg_pool")
def avg_pool(case: Case) -> Call:
    x, window = case.input(), (case.pair("kernel"), case.pair("stride"), case.even_pad())
    return lambda: F.avg_pool2d(
        x, *window, bool(case.integer("ceil", "0")), bool(case.integer("count_pad", "0"))
    )


@peer("transpose")
def transpose(case: Case) -> Call:
    x = as_named(case)
    turned = x.permute(case.integers("perm") if "perm" in case.keys else list(reversed(range(x.dim()))))
    return lambda: turned.contiguous()


@peer("slice")
def slice_(case: Case) -> Call:
    x = as_named(case)
    start, step = case.integers("start", "0", x.dim()), case.integers("step", "1", x.dim())
    size = case.integers("size", count=x.dim()) if "size" in case.keys else list(x.shape)
    if min(step) < 0:
        raise NotImplementedError("PyTorch slices forwards only")
    view = x[tuple(slice(a, a + n * by, by) for a, n, by in zip(start, size, step, strict=True))]
    return lambda: view.clone(memory_format=torch.contiguous_format)


@peer("concat")
def concat(case: Case) -> Call:
    parts, axis = [as_named(case)], case.integer("axis", "0")
    for extent in case.integers("others"):
        shape = case.integers("shape")
        shape[axis] = extent
        parts.append(dense(case, shape))
    return lambda: torch.cat(parts, axis)


@peer("pad")
def pad(case: Case) -> Call:
    x, pads = case.input(), case.integers("pads", "0", 8)
    (top, left), (bottom, right) = height_and_width(case, pads[:4]), height_and_width(case, pads[4:])
    mode = case.keys.get("mode", "constant")
    mode = {"edge": "replicate", "wrap": "circular"}.get(mode, mode)
    return lambda: F.pad(x, (left, right, top, bottom), mode)


@peer("resize")
def resize(case: Case) -> Call:
    x, size = case.input(), height_and_width(case, case.integers("size"))
    mode = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic"}[case.keys.get("mode", "nearest")]
    return lambda: F.interpolate(x, size, mode=mode)
