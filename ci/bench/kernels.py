#!/usr/bin/env python3
"""Times opcts's kernels beside PyTorch on one NVIDIA GPU, and prints a Markdown table for each case set.

A set is a file of case names in ci/bench/cases, where `{a,b}` stands for each of its choices.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Row:
    case: str
    variant: str
    ms: float
    share: float
    share_of: str
    peer_ms: float | None = None


def expand(line: str) -> Iterator[str]:
    choices = re.search(r"\{([^{}]*)\}", line)
    if choices is None:
        yield line
        return
    for choice in choices[1].split(","):
        yield from expand(line[: choices.start()] + choice + line[choices.end() :])


def with_shape(name: str) -> str:
    """Turns `nchw=NxCxHxW` into `shape=` in the case's layout, so that one line serves both layouts."""
    order = r"\1x\3x\4x\2" if "layout=nhwc" in name else r"\1x\2x\3x\4"
    return re.sub(r"nchw=(\d+)x(\d+)x(\d+)x(\d+)", "shape=" + order, name)


def read_set(name: str) -> list[str]:
    path = Path(name) if Path(name).is_file() else HERE / "cases" / f"{name}.txt"
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in (HERE / "cases").glob("*.txt")))
        sys.exit(f"{name} is neither a file nor one of the sets: {known}")
    lines = (line.partition("#")[0].strip() for line in path.read_text("utf-8-sig").splitlines())
    return [with_shape(case) for line in lines if line for case in expand(line)]


def time_opcts(cases: list[str], options: argparse.Namespace) -> list[Row]:
    common = [*cases, "--device", options.device]
    if options.kernel_dir:
        common += ["--kernel-dir", options.kernel_dir]
    with tempfile.TemporaryDirectory() as folder:
        commands = [["bench", *common, "--no-judge", "--out", folder]]
        # `run` judges on every core, which `bench` cannot do while it times.
        if not options.no_judge:
            commands.insert(0, ["run", *common, "--shrink", "0", "--timeout", "600"])
        for command in commands:
            if subprocess.run([options.opcts, *command], stdout=sys.stderr, check=False).returncode != 0:
                sys.exit(f"opcts {command[0]} did not pass, so there is no table")
        lines = [json.loads(line) for line in Path(folder, "bench.jsonl").read_text("utf-8").splitlines()]
    if skipped := [line["case"] for line in lines if "median_ms" not in line]:
        sys.exit(f"the device cannot run {skipped[0]}")
    return [Row(x["case"], x["variant"], x["median_ms"], x["share"], x["share_of"]) for x in lines]


def summary(label: str, rows: list[Row]) -> str:
    shares = [row.share for row in rows]
    cells = [label, str(len(rows)), f"{statistics.geometric_mean(shares):.0%}", f"{min(shares):.0%}"]
    ratios = [row.peer_ms / row.ms for row in rows if row.peer_ms]
    cells += [f"{statistics.geometric_mean(ratios):.2f}", f"{min(ratios):.2f}"] if ratios else ["", ""]
    return f"| {' | '.join(cells)} |"


def tables(rows: list[Row]) -> Iterator[str]:
    yield "| Case | Variant | ms | Share of ceiling | PyTorch ms | Speed-up |\n|---|---|--:|--:|--:|--:|"
    for row in rows:
        peer = f"{row.peer_ms:.4f} | {row.peer_ms / row.ms:.2f}" if row.peer_ms else " | "
        yield f"| `{row.case}` | {row.variant} | {row.ms:.4f} | {row.share:.0%} {row.share_of} | {peer} |"
    yield "\n| Operator | Cases | Share, geometric mean | Least | Speed-up, geometric mean | Least |"
    yield "|---|--:|--:|--:|--:|--:|"
    for op in dict.fromkeys(row.case.partition(":")[0] for row in rows):
        yield summary(op, [row for row in rows if row.case.startswith(op + ":")])
    yield summary("all", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", metavar="SET", help="a name in ci/bench/cases, or a file")
    parser.add_argument("--opcts", default=str(HERE.parent.parent / "build/opcts"), help="the program")
    parser.add_argument("--device", default="gpu", help="as opcts takes it; PyTorch runs on CUDA's first")
    parser.add_argument("--kernel-dir", help="as opcts takes it")
    parser.add_argument("--match", default="", metavar="REGEX", help="only the cases that hold this")
    parser.add_argument("--no-judge", action="store_true", help="do not check the results first")
    parser.add_argument("--no-peer", action="store_true", help="leave PyTorch out")
    parser.add_argument("--list", action="store_true", help="only print the cases")
    options = parser.parse_args()

    sets = {
        name: [case for case in read_set(name) if re.search(options.match, case)] for name in options.sets
    }
    for name, cases in sets.items():
        if not cases:
            sys.exit(f"no case of {name} is picked")
        if options.list:
            print(*cases, sep="\n")
            continue
        rows = time_opcts(cases, options)
        print(f"### {name}\n")
        if not options.no_peer:
            import peers  # Late, since only this needs PyTorch.

            print(peers.description(), end="\n\n")
            for row in rows:
                row.peer_ms = peers.median_ms(row.case)
        print(*tables(rows), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
