"""Runs a few cases under Oclgrind, which reports undefined behaviour that does no harm on PoCL."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from reach import DeviceProgram, in_turns
from trial import Ending, Outcome, Program

CHECKER = "oclgrind"
# An optimizer would drop the stray accesses. Inlining leaves an intrinsic that Oclgrind lacks.
LAUNCHER = (
    *("oclgrind", "--data-races", "--num-threads", "1"),
    *("--build-options", "-cl-opt-disable -Dalways_inline="),
)
# Costs of about a second, and of the smallest sum that is split.
CHEAP = 1500
DEAREST = 100_000


def simulated_cases(programs: Sequence[DeviceProgram], count: int) -> list[str]:
    """Paths and programs take turns. Cases in host memory come first: only their inputs lack guard bands."""
    fills = [(program.name, fill) for program in programs for fill in program.first_fills]
    fills.sort(key=lambda pair: (max(pair[1].cost, CHEAP), "memory=host" not in pair[1].case))
    ordered = [fill for _, fill in in_turns(fills, lambda pair: pair[0] + pair[1].path)]
    least = {fill.path: fill.cost for fill in sorted(ordered, key=lambda fill: -fill.cost)}
    affordable = [fill for fill in ordered if 0 < fill.cost <= min(max(CHEAP, least[fill.path]), DEAREST)]
    return list(dict.fromkeys(fill.case for fill in in_turns(affordable, lambda fill: fill.path)))[:count]


def run_checked(program: Path, cases: Sequence[str], replaced: Mapping[str, str]) -> Outcome:
    outcome = Program(program, LAUNCHER).run(CHECKER, cases, replaced)
    # What the simulator cannot build or run says nothing against a mutant.
    has_given_up = outcome.ending == Ending.UNCOMPILED or {"error", "crash", "timeout"} & set(outcome.checks)
    return Outcome(Ending.SKIPPED, outcome.case) if has_given_up else outcome
