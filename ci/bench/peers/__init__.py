"""PyTorch's way to do each operator. Every module in this folder adds its own with `@peer`."""

import importlib
import pkgutil
import statistics
import sys

from .case import PEERS, Case, torch

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f".{_module.name}", __name__)

torch.backends.cudnn.benchmark = True
torch.backends.cudnn.allow_tf32 = False
torch.backends.cuda.matmul.allow_tf32 = False

SAMPLES = 25
FLUSH_BYTES = 512 << 20


def description() -> str:
    return (
        f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, cuDNN {torch.backends.cudnn.version()}"
    )


def median_ms(name: str) -> float | None:
    """As `opcts bench` times a case. None where PyTorch has no such operator, or none for the dtype."""
    case = Case(name)
    if case.op not in PEERS:
        return None
    with torch.no_grad():
        try:
            call = PEERS[case.op](case)
            for _ in range(3):
                call()
        except RuntimeError as error:  # NotImplementedError is one.
            print(f"no peer for {name}: {error}", file=sys.stderr)
            return None
        flush = torch.zeros(2, FLUSH_BYTES, dtype=torch.uint8, device="cuda")
        events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(SAMPLES)]
        # The host runs ahead of the copies, so its own overhead stays out of the times.
        for start, end in events:
            flush[1].copy_(flush[0])
            start.record()
            call()
            end.record()
        torch.cuda.synchronize()
    return float(statistics.median(start.elapsed_time(end) for start, end in events))
