#!/usr/bin/env python3
"""Cases a second from start to exit, with an empty driver cache and then a filled one.

Further arguments go to `opcts run`. Without --filters, it runs the first nine operators.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

FIRST_NINE = (
    "channel_shuffle depth_to_space space_to_depth im2col col2im max_pool max_unpool deconv_upsample deconv"
)
# Where PoCL, Mesa, and NVIDIA's OpenCL and GLES keep compiled programs.
CACHE_VARIABLES = (
    "POCL_CACHE_DIR",
    "MESA_SHADER_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "__GL_SHADER_DISK_CACHE_PATH",
)


def timed_run(command: list[str], cache: str) -> tuple[float, int, int]:
    """Seconds, cases and programs built."""
    with tempfile.TemporaryDirectory() as out:
        environment = os.environ | dict.fromkeys(CACHE_VARIABLES, cache)
        before = time.perf_counter()
        subprocess.run([*command, "--out", out], env=environment, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - before
        run = json.loads(Path(out, "run.json").read_text())
        return seconds, run["planned"]["count"], run["programs_built"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--opcts", default="build/opcts")
    parser.add_argument("--filters", default=FIRST_NINE, help="separated by spaces")
    parser.add_argument("--warm-runs", type=int, default=3, help="of which the median counts")
    options, further = parser.parse_known_args()
    command = [options.opcts, "run", *options.filters.split(), *further]
    with tempfile.TemporaryDirectory() as cache:
        cold, cases, programs = timed_run(command, cache)
        warm = statistics.median(timed_run(command, cache)[0] for _ in range(options.warm_runs))
    print("| Cases | Cases a program | Cold, seconds | Cold, cases/s | Warm, seconds | Warm, cases/s |")
    print("|--:" * 6 + "|")
    rates = " | ".join(f"{seconds:.1f} | {cases / seconds:,.0f}" for seconds in (cold, warm))
    print(f"| {cases:,} | {cases / programs:.0f} | {rates} |")


if __name__ == "__main__":
    main()
