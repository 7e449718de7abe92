"""What a peer is written with."""

from collections.abc import Callable, Sequence
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]

__all__ = ["PEERS", "Call", "Case", "F", "Tensor", "peer", "torch"]

F = torch.nn.functional
Tensor = Any
Call = Callable[[], object]

DTYPES = {
    "u8": torch.uint8,
    "s8": torch.int8,
    "s16": torch.int16,
    "s32": torch.int32,
    "s64": torch.int64,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
}


class Case:
    """A canonical case name. Rank-4 shapes and tensors are N, C, H, W here, as PyTorch has them."""

    def __init__(self, name: str) -> None:
        self.op, *fields = name.split(":")
        self.keys = dict(field.split("=") for field in fields)
        shape = self.integers("shape")
        self.channels_last = self.keys["layout"] == "nhwc"
        self.shape = (
            [shape[axis] for axis in (0, 3, 1, 2)] if self.channels_last and len(shape) == 4 else shape
        )

    def integers(self, key: str, default: str = "", count: int = 1) -> list[int]:
        """One number stands for `count` of them."""
        values = [int(value) for value in self.keys.get(key, default).split("x")]
        return values * count if len(values) == 1 else values

    def integer(self, key: str, default: str = "") -> int:
        return self.integers(key, default)[0]

    def pair(self, key: str, default: str = "1") -> list[int]:
        return self.integers(key, default, 2)

    def even_pad(self) -> list[int]:
        top, left, bottom, right = self.integers("pad", "0", 4)
        if (top, left) != (bottom, right):
            raise NotImplementedError("PyTorch pads both sides alike")
        return [top, left]

    def dtype(self, key: str = "dtype") -> Any:
        if self.keys[key] not in DTYPES:
            raise NotImplementedError(f"PyTorch has no {self.keys[key]}")
        return DTYPES[self.keys[key]]

    def memory_format(self) -> Any:
        return torch.channels_last if self.channels_last else torch.contiguous_format

    def tensor(self, shape: Sequence[int]) -> Tensor:
        """Random and dense, in the case's dtype and layout."""
        dtype = self.dtype()
        values = torch.randn(*shape, device="cuda")
        values = (values if dtype.is_floating_point else values.abs() * 20).to(dtype)
        return values.contiguous(memory_format=self.memory_format()) if len(shape) == 4 else values

    def input(self) -> Tensor:
        """The first input, as a view of a larger tensor if the case has `padding`."""
        top, left, bottom, right = self.integers("padding", "0", 4)
        if top + left + bottom + right == 0:
            return self.tensor(self.shape)
        *outer, rows, columns = self.integers("shape")
        parent = self.tensor([*outer, top + rows + bottom, left + columns + right]).contiguous()
        view = parent[..., top : top + rows, left : left + columns]
        return view.permute(0, 3, 1, 2) if self.channels_last and len(self.shape) == 4 else view


Peer = Callable[[Case], Call]
PEERS: dict[str, Peer] = {}


def peer(*ops: str) -> Callable[[Peer], Peer]:
    """Marks a function that makes a case's tensors and returns the call to time.

    Either may raise NotImplementedError, which leaves the case without a peer.
    """

    def add(function: Peer) -> Peer:
        PEERS.update(dict.fromkeys(ops, function))
        return function

    return add
