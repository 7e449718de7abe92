#!/usr/bin/env python3
"""Plants each fault of tests/faults/planted in its kernel file, and requires the quick level to catch it."""

import argparse
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from trial import APIS, ROOT, Ending, Outcome, Program, apis_of, kernel_files

FOLDER = ROOT / "tests" / "faults" / "planted"


@dataclass(frozen=True)
class Fault:
    name: str
    kind: str
    file: str
    # Occurs in the file exactly once.
    find: str
    replace: str
    # An operator, with or without a variant. No other key: the level must find the fault by itself.
    filter: str
    # Only where the file compiles on both APIs and the fault applies to one.
    api: str = ""
    # A check that must be among those that fail.
    check: str = ""

    def applies_to(self, api: str) -> bool:
        return api == self.api if self.api else api in apis_of(self.file)

    def plant(self, files: dict[str, str]) -> str:
        if not re.fullmatch(r"\w+(:variant=\w+)?", self.filter):
            raise ValueError("its filter may name only an operator and a variant")
        if (count := files.get(self.file, "").count(self.find)) != 1:
            raise ValueError(f"its text occurs {count} times in {self.file}, not once")
        return files[self.file].replace(self.find, self.replace)

    def require_caught(self, outcome: Outcome) -> None:
        if outcome.ending != Ending.CAUGHT:
            raise ValueError(f"{outcome.ending} {outcome.detail}".strip())
        if self.check and self.check not in outcome.checks:
            raise ValueError(f"{outcome.case} failed {', '.join(outcome.checks)}, not {self.check}")


def read_faults(path: Path) -> list[Fault]:
    return [Fault(**entry) for entry in tomllib.loads(path.read_text())["fault"]]


def catch_all(program: Program, api: str, faults: list[Fault]) -> int:
    """Returns how many were caught."""
    files = kernel_files()
    catching_cases = []
    for fault in faults:
        try:
            outcome = program.run(api, [fault.filter], {fault.file: fault.plant(files)})
            fault.require_caught(outcome)
        except ValueError as problem:
            print(f"NOT CAUGHT on {api}: {fault.name}: {problem}", flush=True)
            continue
        print(f"caught on {api}: {fault.name} ({', '.join(outcome.checks)}): {outcome.case}", flush=True)
        catching_cases.append(outcome.case)
    if catching_cases and (control := program.run(api, catching_cases, {})).ending != Ending.MISSED:
        sys.exit(f"{control.case} does not pass on {api} even with no fault, so it proves nothing")
    return len(catching_cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", nargs="*", type=Path, help="files of faults (default: all)")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "opcts")
    parser.add_argument("--api", choices=APIS, action="append", help="default: both")
    parser.add_argument("--name", default="", help="only the faults whose name holds this")
    options = parser.parse_args()

    faults = [
        fault for path in options.entries or sorted(FOLDER.glob("*.toml")) for fault in read_faults(path)
    ]
    faults = [fault for fault in faults if options.name in fault.name]
    if not faults:
        parser.error("no fault is selected")
    missed = 0
    for api in options.api or APIS:
        applicable = [fault for fault in faults if fault.applies_to(api)]
        caught = catch_all(Program(options.program), api, applicable)
        print(f"{api}: {caught} of {len(applicable)} faults caught")
        missed += len(applicable) - caught
    print(f"{len(faults)} faults of {len({fault.kind for fault in faults})} kinds")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
