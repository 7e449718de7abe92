#!/usr/bin/env python3
"""Mutates kernel files, and reports the share of the mutants that the quick level kills.

Fails if a survivor has no reason in tests/faults/survivors, or if a reason there no longer holds.
"""

import argparse
import collections
import contextlib
import enum
import sys
import tempfile
from pathlib import Path

from hunt import Depth, Effort, Hunter, Memory
from judge import Judge, use_threadless_drivers
from mutants import Mutant, mutants_of
from reach import list_programs
from survivors import Key, Label, read_labels
from trial import APIS, ROOT, Ending, apis_of, kernel_files, path_of


class Fate(enum.StrEnum):
    KILLED = "killed"
    REPORTED = "killed by Oclgrind"
    SURVIVED = "survived"
    EQUIVALENT = "equivalent"
    UNCOMPILED = "do not compile"
    UNREACHED = "not reached"


DEATHS = {Fate.KILLED, Fate.REPORTED}
Tally = collections.Counter[Fate]


class Parser(argparse.ArgumentParser):
    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return arg_line.split()


def parse_options(words: list[str]) -> argparse.Namespace:
    parser = Parser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument(
        "files", nargs="*", default=["*"], help="names or patterns, such as tuned/* (default: all)"
    )
    parser.add_argument("--except", dest="left_out", nargs="+", default=[], metavar="FILE")
    parser.add_argument("--operators", nargs="+", default=[], help="use only these operators' cases")
    parser.add_argument("--share", type=float, default=1, help="of the mutants, to sample (default: 1)")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument(
        "--held-out",
        type=float,
        metavar="SHARE",
        help="run instead this share of the mutants outside the sample, drawn with the next seed",
    )
    parser.add_argument("--api", choices=APIS, action="append", help="default: both")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--cache", type=Path, help="a file of results, so that a rerun does only what is new")
    parser.add_argument("--shallow", action="store_true", help="give each mutant only its first programs")
    parser.add_argument("--least", type=float, default=0, metavar="PERCENT", help="fail below this score")
    return parser.parse_args(words)


def fate_of(hunter: Hunter, mutant: Mutant, original: str, label: Label | None, is_shallow: bool) -> Fate:
    if not hunter.is_reached(mutant):
        return Fate.UNREACHED
    is_equivalent = label is not None and label.is_equivalent
    # A known survivor could only raise the score by dying. Without its label it is hunted anew.
    depth = Depth.GLANCE if label else Depth.SHALLOW if is_shallow else Depth.THOROUGH
    ending = hunter.hunt(mutant, original, Effort(depth, trusts_old_misses=label is not None))
    if ending == Ending.MISSED:
        return Fate.EQUIVALENT if is_equivalent else Fate.SURVIVED
    return {Ending.CAUGHT: Fate.KILLED, Ending.REPORTED: Fate.REPORTED}.get(ending, Fate.UNCOMPILED)


def key_of(mutant: Mutant) -> Key:
    return mutant.file, mutant.line, mutant.becomes


def counted(tally: Tally) -> int:
    return sum(tally[fate] for fate in (*DEATHS, Fate.SURVIVED))


def percent_killed(tally: Tally) -> float:
    """100 where no mutant counts."""
    return 100 - 100 * tally[Fate.SURVIVED] / max(counted(tally), 1)


def print_table(tallies: dict[str, Tally]) -> None:
    print("| File | " + " | ".join(Fate) + " | score |\n|---" + "|--:" * (len(Fate) + 1) + "|")
    for file, tally in tallies.items():
        score = f"{percent_killed(tally):.1f}%" if counted(tally) else ""
        print(f"| {file} | " + " | ".join(str(tally[fate]) for fate in Fate) + f" | {score} |")


def chosen_files(options: argparse.Namespace) -> dict[str, str]:
    def is_among(file: str, patterns: list[str]) -> bool:
        return any(path_of(file).match(pattern) for pattern in patterns)

    return {
        file: text
        for file, text in kernel_files().items()
        if is_among(file, options.files) and not is_among(file, options.left_out)
    }


def is_chosen(mutant: Mutant, options: argparse.Namespace) -> bool:
    is_sampled = mutant.is_drawn(options.seed, options.share)
    if options.held_out is None:
        return is_sampled
    return not is_sampled and mutant.is_drawn(options.seed + 1, options.held_out)


def score(options: argparse.Namespace, judge: Judge) -> bool:
    files = chosen_files(options)
    mutants = [mutant for file, text in files.items() for mutant in mutants_of(file, text)]
    sample = [mutant for mutant in mutants if is_chosen(mutant, options)]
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
    hunter = Hunter(judge, programs, Memory(options.cache))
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
    dead = {key for key, met in fates.items() if met <= DEATHS}
    problems += [f"killed, so its label must go: {key}" for key in labels if key in dead]

    total = sum(tallies.values(), Tally())
    print_table({**tallies, f"{len(sample)} of {len(mutants)} mutants": total})
    if total[Fate.KILLED] == 0 or percent_killed(total) < options.least:
        problems.append("too few mutants are killed")
    for problem in problems:
        print(problem, file=sys.stderr)
    return not problems


def main() -> int:
    options = parse_options(sys.argv[1:])
    judge = Judge(options.build)
    with tempfile.TemporaryDirectory() as cache, contextlib.closing(judge):
        use_threadless_drivers(cache)
        return 0 if score(options, judge) else 1


if __name__ == "__main__":
    sys.exit(main())
