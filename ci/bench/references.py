#!/usr/bin/env python3
"""Times the CPU references beside PyTorch, each on one thread, and prints a Markdown table."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from peers.case import PEERS, Case, Tensor, torch

HERE = Path(__file__).parent
# Both sides keep freed memory. Otherwise page faults, which follow the allocator's history, swamp the times.
REUSED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}
SUMS = {"col2im", "deconv"}


class HostCase(Case):
    """On the CPU, with sums in float64 as the references have them."""

    def tensor(self, shape: Sequence[int]) -> Tensor:
        values = torch.randn(*shape, dtype=torch.float64 if self.op in SUMS else self.dtype())
        return values.contiguous(memory_format=self.memory_format()) if len(shape) == 4 else values


def reference_ms(program: Path, name: str) -> float:
    return 1000 * float(subprocess.run([program, name], check=True, capture_output=True).stdout)


def peer_ms(name: str) -> float:
    case = HostCase(name)
    call = PEERS[case.op](case)
    seconds = []
    for _ in range(5):
        start = time.process_time()
        call()
        seconds.append(time.process_time() - start)
    return 1000 * min(seconds)


def with_ten_times_the_batch(name: str) -> str:
    head, tail = name.split("shape=")
    batch, rest = tail.split("x", 1)
    return f"{head}shape={10 * int(batch)}x{rest}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE / "../../build/tests/reference_times")
    parser.add_argument("cases", type=Path, nargs="?", default=HERE / "cases/references.txt")
    arguments = parser.parse_args()
    if not REUSED_MEMORY.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, os.environ | REUSED_MEMORY)
    torch.set_num_threads(1)

    print("| Case | Reference, ms | PyTorch, ms | Speed-up | Time at 10× the batch |\n|---|--:|--:|--:|--:|")
    ratios = []
    for name in arguments.cases.read_text().split():
        ours, theirs = reference_ms(arguments.program, name), peer_ms(name)
        growth = reference_ms(arguments.program, with_ten_times_the_batch(name)) / ours
        ratios.append(theirs / ours)
        print(f"| `{name}` | {ours:.1f} | {theirs:.1f} | {ratios[-1]:.2f}× | {growth:.0f}× |", flush=True)
    mean, least = statistics.geometric_mean(ratios), min(ratios)
    print(f"\nGeometric mean {mean:.2f}×, least {least:.2f}×; PyTorch {torch.__version__}.")


if __name__ == "__main__":
    main()
