#!/usr/bin/env python3
"""Mutates kernel files, and reports the share of the mutants that the quick level kills.

Fails if a survivor has no reason in tests/faults/survivors, or if a reason there no longer holds.
"""

import argparse
import collections
import enum
import os
import sys
import tempfile
from pathlib import Path

from hunt import Hunter, Memory
from mutants import Mutant, mutants_of
from reach import list_programs
from survivors import Key, Label, read_labels
from trial import APIS, ROOT, Ending, Program, apis_of, kernel_files, path_of

# For a batch of programs. A mutant that takes longer hangs.
CPU_SECONDS = 20


class Fate(enum.StrEnum):
    KILLED = "killed"
    SURVIVED = "survived"
    EQUIVALENT = "equivalent"
    UNCOMPILED = "do not compile"
    UNREACHED = "not reached"


Tally = collections.Counter[Fate]


class Parser(argparse.ArgumentParser):
    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return arg_line.split()


def parse_options() -> argparse.Namespace:
    parser = Parser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument(
        "files", nargs="*", default=["*"], help="names or patterns, such as tuned/* (default: all)"
    )
    parser.add_argument("--except", dest="left_out", nargs="+", default=[], metavar="FILE")
    parser.add_argument("--operators", nargs="+", default=[], help="use only these operators' cases")
    parser.add_argument("--share", type=float, default=1, help="of the mutants, to sample (default: 1)")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--api", choices=APIS, action="append", help="default: both")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--cache", type=Path, help="a file of results, so that a rerun does only what is new")
    parser.add_argument("--shallow", action="store_true", help="give each mutant only its first programs")
    parser.add_argument("--least", type=float, default=0, metavar="PERCENT", help="fail below this score")
    return parser.parse_args()


def fate_of(hunter: Hunter, mutant: Mutant, original: str, label: Label | None, is_shallow: bool) -> Fate:
    if not hunter.is_reached(mutant):
        return Fate.UNREACHED
    is_equivalent = label is not None and label.is_equivalent
    ending = hunter.hunt(mutant, original, is_thorough=not (is_shallow or is_equivalent))
    if ending == Ending.MISSED:
        return Fate.EQUIVALENT if is_equivalent else Fate.SURVIVED
    return Fate.KILLED if ending == Ending.CAUGHT else Fate.UNCOMPILED


def key_of(mutant: Mutant) -> Key:
    return mutant.file, mutant.line, mutant.becomes


def percent_killed(tally: Tally) -> float:
    counted = tally[Fate.KILLED] + tally[Fate.SURVIVED]
    return 100 * tally[Fate.KILLED] / counted if counted else 100


def print_table(tallies: dict[str, Tally]) -> None:
    print("| File | " + " | ".join(Fate) + " | score |\n|---" + "|--:" * (len(Fate) + 1) + "|")
    for file, tally in tallies.items():
        score = f"{percent_killed(tally):.1f}%" if tally[Fate.KILLED] + tally[Fate.SURVIVED] else ""
        print(f"| {file} | " + " | ".join(str(tally[fate]) for fate in Fate) + f" | {score} |")


def score(options: argparse.Namespace) -> bool:
    def is_among(file: str, patterns: list[str]) -> bool:
        return any(path_of(file).match(pattern) for pattern in patterns)

    files = kernel_files()
    files = {
        f: text
        for f, text in files.items()
        if is_among(f, options.files) and not is_among(f, options.left_out)
    }
    mutants = [mutant for file, text in files.items() for mutant in mutants_of(file, text)]
    sample = [mutant for mutant in mutants if mutant.is_drawn(options.seed, options.share)]
    if not sample:
        sys.exit("no mutant is selected")
    labels = read_labels()
    existing = set(map(key_of, mutants))
    problems = [
        f"no such mutant any more: {key}" for key in labels if key[0] in files and key not in existing
    ]

    apis = [
        api for api in APIS if api in (options.api or APIS) and any(api in apis_of(file) for file in files)
    ]
    lister = options.build / "tests" / "faults" / "list_programs"
    programs = {api: list_programs(lister, api, files, options.operators) for api in apis}
    hunter = Hunter(Program(options.build / "opcts", CPU_SECONDS), programs, Memory(options.cache))
    tallies: dict[str, Tally] = collections.defaultdict(Tally)
    fates: dict[Key, set[Fate]] = collections.defaultdict(set)
    for mutant in sample:
        label = labels.get(key_of(mutant))
        fate = fate_of(hunter, mutant, files[mutant.file], label, options.shallow)
        tallies[mutant.file][fate] += 1
        fates[key_of(mutant)].add(fate)
        if fate == Fate.SURVIVED and label is None:
            print(
                f"{mutant.file}:{mutant.row + 1} survives:\n- {mutant.line}\n+ {mutant.becomes}", flush=True
            )
            problems.append(f"a survivor with no reason: {mutant.file}:{mutant.row + 1}")
    hunter.require_sound()
    equivalents = [key for key, label in labels.items() if label.is_equivalent]
    problems += [f"killed, so not equivalent: {key}" for key in equivalents if fates[key] == {Fate.KILLED}]

    total = sum(tallies.values(), Tally())
    print_table({**tallies, f"{len(sample)} of {len(mutants)} mutants": total})
    if total[Fate.KILLED] == 0 or percent_killed(total) < options.least:
        problems.append("too few mutants are killed")
    for problem in problems:
        print(problem, file=sys.stderr)
    return not problems


def main() -> int:
    options = parse_options()
    # Keeps thousands of broken programs out of the user's caches.
    with tempfile.TemporaryDirectory() as cache:
        os.environ |= {"POCL_CACHE_DIR": cache, "MESA_SHADER_CACHE_DISABLE": "true"}
        # Small cases run faster on one thread.
        os.environ |= {"LP_NUM_THREADS": "0", "POCL_MAX_PTHREAD_COUNT": "1"}
        return 0 if score(options) else 1


if __name__ == "__main__":
    sys.exit(main())
