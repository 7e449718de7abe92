#!/usr/bin/env python3
"""Fails unless each kernel file is in one sample of tests/faults/samples, or is left out with a reason."""

import collections
import sys
import tomllib

from score import chosen_files, parse_options
from trial import ROOT, kernel_files

FOLDER = ROOT / "tests" / "faults" / "samples"


def main() -> int:
    places = collections.Counter(tomllib.loads((FOLDER / "left_out.toml").read_text()).keys())
    for sample in FOLDER.glob("*.args"):
        places.update(chosen_files(parse_options([f"@{sample}"])).keys())
    files = kernel_files()
    problems = [f"{file} is in {places[file]} samples, not one" for file in files if places[file] != 1]
    problems += [f"{file} is left out, but is no kernel file" for file in places if file not in files]
    print("\n".join(problems) or f"each of {len(files)} kernel files has its place")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
