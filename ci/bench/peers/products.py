"""Convolutions and matrix products."""

from .case import Call, Case, F, Tensor, peer, torch


def channel_bias(case: Case) -> Tensor:
    return case.tensor([case.integer("channels", "1")]) if case.integer("bias", "0") else None


@peer("conv")
def conv(case: Case) -> Call:
    x, groups, bias = case.input(), case.integer("groups", "1"), channel_bias(case)
    weights = case.tensor([case.integer("channels", "1"), case.shape[1] // groups, *case.pair("kernel")])
    window = case.pair("stride"), case.even_pad(), case.pair("dilation")
    return lambda: F.conv2d(x, weights, bias, *window, groups)


@peer("deconv")
def deconv(case: Case) -> Call:
    x, groups, bias = case.input(), case.integer("groups", "1"), channel_bias(case)
    weights = case.tensor([case.shape[1], case.integer("channels", "1") // groups, *case.pair("kernel")])
    window = case.pair("stride"), case.even_pad(), case.pair("output_pad", "0"), groups, case.pair("dilation")
    return lambda: F.conv_transpose2d(x, weights, bias, *window)


@peer("matmul", "gemm")
def matmul(case: Case) -> Call:
    a, b = case.input(), case.tensor(case.integers("weights"))
    a = a.mT if case.integer("transpose_input", "0") else a
    b = b.mT if case.integer("transpose_weights", "0") else b
    if "bias" not in case.keys:
        return lambda: torch.matmul(a, b)
    bias = case.tensor([1] if case.keys["bias"] == "scalar" else case.integers("bias"))
    alpha, beta = float(case.keys.get("alpha", 1)), float(case.keys.get("beta", 1))
    return lambda: torch.addmm(bias, a, b, alpha=alpha, beta=beta)
