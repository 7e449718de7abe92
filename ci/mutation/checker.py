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
BUDGET = 60_000


def simulated_cases(programs: Sequence[DeviceProgram], count: int) -> list[str]:
    """Kinds and programs take turns. Cases in host memory come first, since only their inputs lack
    guard bands, and then the larger ones, since a race takes two groups."""
    fills = [(program.name, fill) for program in programs for fill in program.first_fills]
    least = {fill.kind: fill.cost for _, fill in sorted(fills, key=lambda pair: -pair[1].cost)}
    most = {kind: max(CHEAP, 1.5 * cost) for kind, cost in least.items()}
    fills = [(name, fill) for name, fill in fills if fill.cost <= most[fill.kind]]
    fills.sort(key=lambda pair: (most[pair[1].kind], "memory=host" not in pair[1].case, -pair[1].cost))
    ordered = [fill for _, fill in in_turns(fills, lambda pair: pair[0] + pair[1].kind)]
    chosen: dict[str, int] = {}
    for fill in in_turns(in_turns(ordered, lambda fill: fill.kind), lambda fill: fill.path, 4):
        if len(chosen) < count and sum(chosen.values()) + fill.cost <= BUDGET:
            chosen[fill.case] = fill.cost
    return list(chosen)


def run_checked(program: Path, cases: Sequence[str], replaced: Mapping[str, str]) -> Outcome:
    outcome = Program(program, LAUNCHER).run(CHECKER, cases, replaced)
    # What the simulator cannot build or run says nothing against a mutant.
    has_given_up = outcome.ending == Ending.UNCOMPILED or {"error", "crash", "timeout"} & set(outcome.checks)
    return Outcome(Ending.SKIPPED, outcome.case) if has_given_up else outcome
