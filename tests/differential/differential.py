"""Holds every operator's reference to ONNX Runtime, on seeded random parameters."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import formula_nodes  # noqa: F401
import movement_nodes  # noqa: F401
import numpy as np
import onnx
import window_nodes  # noqa: F401
from composed import COMPOSED
from draws import NODES, Draw, Node


def write_backend_test(node: Node, folder: Path) -> None:
    data = folder / "test_data_set_0"
    data.mkdir(parents=True)
    onnx.save(node.model(), folder / "model.onnx")
    for kind, arrays in (("input", node.given().values()), ("output", node.run())):
        for i, array in enumerate(arrays):
            onnx.save_tensor(onnx.numpy_helper.from_array(array), data / f"{kind}_{i}.pb")


def check_nodes(program: str, seeds: range, folder: Path) -> list[tuple[str, str]]:
    """Each draw's operator, and what went wrong if anything did. A skip has gone wrong too."""
    for op, make in NODES.items():
        for seed in seeds:
            write_backend_test(make(Draw(seed, op), op), folder / "tests" / f"{op}_{seed}")
    command = [program, "onnx", folder / "tests", "--device", "reference", "--out", folder / "run"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    results = [json.loads(line) for line in (folder / "run/results.jsonl").read_text().splitlines()]
    assert len(results) == len(NODES) * len(seeds)
    return [
        (result.get("op", ""), "" if result["status"] == "pass" else f"{result['case']}: {result['reason']}")
        for result in results
    ]


def check_composed(program: str, seeds: range, folder: Path) -> list[tuple[str, str]]:
    outcomes = []
    for make in COMPOSED:
        for seed in seeds:
            op = make.__name__
            keys, x, wanted = make(Draw(seed, op))
            name = op + "".join(
                f":{key}={'x'.join(map(str, np.ravel(value)))}" for key, value in keys.items()
            )
            np.save(folder / "x.npy", x)
            out = folder / f"{op}_{seed}"
            command = [program, "eval", name, "--in", f"input={folder / 'x.npy'}", "--out", out]
            ran = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode == 0
            agrees = ran and np.array_equal(np.load(out / "output.npy"), wanted)
            outcomes.append((op, "" if agrees else f"{name} differs, with seed {seed}"))
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--draws", type=int, default=50, help="for each operator")
    arguments = parser.parse_args()
    seeds = range(arguments.draws)
    with tempfile.TemporaryDirectory() as folder:
        outcomes = check_nodes(arguments.program, seeds, Path(folder))
        outcomes += check_composed(arguments.program, seeds, Path(folder))

    listed = subprocess.run([arguments.program, "ops"], capture_output=True, text=True, check=True).stdout
    operators = {line.split()[0] for line in listed.splitlines()}
    problems = [problem for _, problem in outcomes if problem]
    problems += [f"{op} was never drawn" for op in sorted(operators - {op for op, _ in outcomes})]
    print(
        *problems,
        f"{len(outcomes)} draws over {len(operators)} operators: {len(problems)} problems.",
        sep="\n",
    )
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
