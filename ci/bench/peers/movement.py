"""Data movement and pooling. PyTorch's indices are 64-bit, and its columns are the transpose of im2col's."""

from .case import Call, Case, F, Tensor, peer, torch


def permuted(case: Case, source: Tensor, shape: list[int], split: list[int]) -> Call:
    """Copies `source` into a tensor of `shape`, which is `split` as `source` is."""
    output = case.tensor(shape).view(split)
    return lambda: output.copy_(source)


@peer("channel_shuffle")
def channel_shuffle(case: Case) -> Call:
    x, groups = case.input(), case.integer("groups", "1")
    # It takes no padded view.
    return lambda: F.channel_shuffle(x.contiguous(memory_format=case.memory_format()), groups)


@peer("depth_to_space")
def depth_to_space(case: Case) -> Call:
    x, b = case.input(), case.integer("block")
    if case.keys.get("mode") == "crd":
        return lambda: F.pixel_shuffle(x, b)
    n, deep, h, w = case.shape
    c = deep // b**2
    source = x.view(n, b, b, c, h, w).permute(0, 3, 4, 1, 5, 2)
    return permuted(case, source, [n, c, h * b, w * b], [n, c, h, b, w, b])


@peer("space_to_depth")
def space_to_depth(case: Case) -> Call:
    x, b = case.input(), case.integer("block")
    if case.keys.get("mode") == "crd":
        return lambda: F.pixel_unshuffle(x, b)
    n, c, h, w = case.shape
    source = x.view(n, c, h // b, b, w // b, b).permute(0, 3, 5, 1, 2, 4)
    return permuted(case, source, [n, c * b * b, h // b, w // b], [n, b, b, c, h // b, w // b])


@peer("im2col")
def im2col(case: Case) -> Call:
    x = case.input()
    window = case.pair("kernel"), case.pair("dilation"), case.even_pad(), case.pair("stride")
    return lambda: F.unfold(x, *window)


@peer("col2im")
def col2im(case: Case) -> Call:
    n, rows, columns = case.shape
    x = case.tensor([n, columns, rows])
    window = (
        case.pair("size"),
        case.pair("kernel"),
        case.pair("dilation"),
        case.even_pad(),
        case.pair("stride"),
    )
    return lambda: F.fold(x, *window)


@peer("max_pool")
def max_pool(case: Case) -> Call:
    x, ceil = case.input(), bool(case.integer("ceil", "0"))
    window = case.pair("kernel"), case.pair("stride"), case.even_pad(), case.pair("dilation")
    return lambda: F.max_pool2d(x, *window, ceil_mode=ceil, return_indices=True)


@peer("max_unpool")
def max_unpool(case: Case) -> Call:
    x = case.input()
    kernel, stride, pad = case.pair("kernel"), case.pair("stride"), case.even_pad()
    covered = [(case.shape[2 + i] - 1) * stride[i] + kernel[i] - 2 * pad[i] for i in range(2)]
    size = case.pair("size") if "size" in case.keys else covered
    pooled = case.tensor(case.shape[:2] + size).float()
    indices = F.max_pool2d(pooled, kernel, stride, pad, return_indices=True)[1]
    return lambda: F.max_unpool2d(x, indices, kernel, stride, pad, size)


@peer("deconv_upsample")
def deconv_upsample(case: Case) -> Call:
    x = case.input()
    n, c, h, w = case.shape
    down, across = case.pair("stride")
    top, left, bottom, right = case.integers("pad", "0", 4)
    inner_top, inner_right = case.pair("inner_border", "0")
    top += inner_top
    y_end, x_end = top + (h - 1) * down + 1, left + (w - 1) * across + 1
    shape = n, c, y_end + bottom, x_end + right + inner_right

    def call() -> None:
        output = torch.empty(
            shape, dtype=x.dtype, device=x.device, memory_format=case.memory_format()
        ).zero_()
        output[:, :, top:y_end:down, left:x_end:across] = x

    return call
