"""Writes the installed ONNX release's node tests as folders. Its wheel holds only their generators."""

import argparse
from pathlib import Path

import onnx
from onnx import numpy_helper
from onnx.backend.test.case.node import collect_testcases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    for case in collect_testcases(None):
        for number, data_set in enumerate(case.data_sets):
            folder = out / case.name / f"test_data_set_{number}"
            folder.mkdir(parents=True, exist_ok=True)
            declared = (case.model.graph.input, case.model.graph.output)
            for role, values, infos in zip(("input", "output"), data_set, declared, strict=True):
                for position, (value, info) in enumerate(zip(values, infos, strict=False)):
                    # A test with a sequence or an optional is skipped before its data is read.
                    if info.type.HasField("tensor_type"):
                        tensor = (
                            value if isinstance(value, onnx.TensorProto) else numpy_helper.from_array(value)
                        )
                        onnx.save_tensor(tensor, folder / f"{role}_{position}.pb")
        onnx.save(case.model, out / case.name / "model.onnx")


if __name__ == "__main__":
    main()
