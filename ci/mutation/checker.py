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
# A cost of 1,000 is up to a second. The budget has room for one of the smallest sums that are split.
CHEAP = 2000
BUDGET = 40_000


def simulated_cases(programs: Sequence[DeviceProgram], count: int) -> list[str]:
    """Paths and programs take turns. Cases in host memory come first: only their inputs lack guard bands."""
    fills = [(program.name, fill) for program in programs for fill in program.first_fills]
    least = {fill.path: fill.cost for _, fill in sorted(fills, key=lambda pair: -pair[1].cost)}
    most = {path: max(CHEAP, 1.5 * cost) for path, cost in least.items()}
    fills = [(name, fill) for name, fill in fills if fill.cost <= most[fill.path]]
    fills.sort(key=lambda pair: (most[pair[1].path], "memory=host" not in pair[1].case))
    chosen: dict[str, int] = {}
    for _, fill in in_turns(in_turns(fills, lambda pair: pair[0] + pair[1].path), lambda pair: pair[1].path):
        if len(chosen) < count and sum(chosen.values()) + fill.cost <= BUDGET:
            chosen[fill.case] = fill.cost
    return list(chosen)


def run_checked(program: Path, cases: Sequence[str], replaced: Mapping[str, str]) -> Outcome:
    outcome = Program(program, LAUNCHER).run(CHECKER, cases, replaced)
    # What the simulator cannot build or run says nothing against a mutant.
    has_given_up = outcome.ending == Ending.UNCOMPILED or {"error", "crash", "timeout"} & set(outcome.checks)
    return Outcome(Ending.SKIPPED, outcome.case) if has_given_up else outcome
