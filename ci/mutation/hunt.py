"""Runs a mutant through the cases that reach it, the likeliest first, and remembers what came of it."""

import collections
import enum
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checker import CHECKER, simulated_cases
from judge import THREADED, Judge
from mutants import Mutant
from reach import DeviceProgram, in_turns
from trial import Ending

FIRST_PROGRAMS = 2
FIRST_CASES = 400
# Enough programs for each element width or dtype of an operator.
PROGRAMS_IN_A_TURN = 5
# Only what many operators share is in more programs than this. llvmpipe compiles faster than PoCL.
MOST_PROGRAMS = {"gles": 90, "opencl": 30}
# A simulated case takes seconds.
FIRST_SIMULATED = 2
MOST_SIMULATED = 24


class Depth(enum.IntEnum):
    # The first cases of one program on each API.
    GLANCE = enum.auto()
    # Those of the first programs, on the first API that has any, and the first simulated cases.
    SHALLOW = enum.auto()
    THOROUGH = enum.auto()


@dataclass(frozen=True)
class Effort:
    depth: Depth
    # Whether a miss from an earlier build, or from other cases of its program, stands.
    trusts_old_misses: bool

    @property
    def is_thorough(self) -> bool:
        return self.depth == Depth.THOROUGH


@dataclass(frozen=True)
class Trial:
    api: str
    # With the mutant, it identifies a miss.
    name: tuple[str, ...]
    cases: list[str]


def digest_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def trial_of(program: DeviceProgram, most_cases: int | None = None) -> Trial:
    cases = list(program.cases)[:most_cases]
    return Trial(program.api, (program.name, *(["all"] if len(cases) > FIRST_CASES else [])), cases)


class Memory:
    """Results by mutated source, in a file that only grows, so that a stopped run loses nothing."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        lines = path.read_text().splitlines() if path and path.exists() else []
        self.results: dict[str, str] = dict(json.loads(line) for line in lines)

    def store(self, key: str, result: str) -> None:
        self.results[key] = result
        if self.path:
            with self.path.open("a") as file:
                print(json.dumps([key, result]), file=file)


class Hunter:
    def __init__(self, judge: Judge, programs: dict[str, list[DeviceProgram]], memory: Memory) -> None:
        self.judge = judge
        self.programs = programs
        self.memory = memory
        # A miss stands until the fills, the references or the checks may have changed.
        self.build = hashlib.sha256(judge.tool.read_bytes()).hexdigest()
        self.cases = {f"{api} {case}" for api in programs for one in programs[api] for case in one.cases}
        self.cases |= {
            f"{CHECKER} {fill.case}" for one in programs.get("opencl", []) for fill in one.first_fills
        }
        self.cases |= {f"{THREADED} {case}" for one in programs.get("opencl", []) for case in one.cases}
        # By file, the latest last: neighbouring mutants tend to die in the same case.
        self.kills: dict[str, list[tuple[str, str]]] = collections.defaultdict(list)

    def reaching(self, mutant: Mutant, api: str) -> list[DeviceProgram]:
        """The kernels that share a line take turns."""
        programs = [one for one in self.programs.get(api, []) if one.reaches(mutant.file, mutant.row)]
        return in_turns(programs, lambda one: one.kernel)

    def is_reached(self, mutant: Mutant) -> bool:
        return any(self.reaching(mutant, api) for api in self.programs)

    def candidates(self, mutant: Mutant, effort: Effort) -> list[DeviceProgram]:
        chosen: list[DeviceProgram] = []
        for api in self.programs:
            if chosen and not effort.is_thorough:
                break
            most = MOST_PROGRAMS[api] if effort.is_thorough else FIRST_PROGRAMS
            chosen += self.reaching(mutant, api)[:most]
        # Each API's first programs come before the many that repeat them.
        chosen = in_turns(chosen, lambda one: one.api, PROGRAMS_IN_A_TURN)
        for api, case in self.kills[mutant.file][-3:]:
            if lead := next((one for one in chosen if one.api == api and case in one.cases), None):
                chosen.insert(0, chosen.pop(chosen.index(lead)))
        return chosen

    def trials(self, mutant: Mutant, effort: Effort) -> Iterator[Trial]:
        """What the first programs miss is often undefined behaviour, so the checker comes before the rest."""
        if effort.depth == Depth.GLANCE:
            for api in self.programs:
                yield from (trial_of(program, FIRST_CASES) for program in self.reaching(mutant, api)[:1])
            return
        candidates = self.candidates(mutant, effort)
        for program in candidates[:FIRST_PROGRAMS]:
            yield trial_of(program, None if effort.is_thorough else FIRST_CASES)
        reaching = self.reaching(mutant, "opencl")[:PROGRAMS_IN_A_TURN]
        simulated = simulated_cases(reaching, MOST_SIMULATED if effort.is_thorough else FIRST_SIMULATED)
        yield Trial(CHECKER, ("first",), simulated[:FIRST_SIMULATED])
        if effort.is_thorough:
            yield from map(trial_of, candidates[FIRST_PROGRAMS:PROGRAMS_IN_A_TURN])
            yield from (Trial(THREADED, (one.name,), list(one.cases)) for one in reaching[:1])
            yield Trial(CHECKER, ("further",), simulated[FIRST_SIMULATED:])
            yield from map(trial_of, candidates[PROGRAMS_IN_A_TURN:])

    def hunt(self, mutant: Mutant, original: str, effort: Effort) -> Ending:
        text = mutant.apply(original)
        key = digest_of(mutant.file, text)
        # A kill stands for as long as its case is in the level.
        if self.memory.results.get(key) in self.cases:
            return self.note_kill(mutant, self.memory.results[key])
        apis: set[str] = set()
        for trial in self.trials(mutant, effort):
            api = trial.api if trial.api in self.programs else "opencl"
            apis |= {api} if trial.cases else set()
            if trial.cases and self.builds(key, api) and self.kills_in(trial, mutant, text, effort):
                return self.note_kill(mutant, self.memory.results[key])
        return Ending.MISSED if any(self.builds(key, api) for api in apis) else Ending.UNCOMPILED

    def builds(self, key: str, api: str) -> bool:
        """As far as is known."""
        return digest_of(key, api) not in self.memory.results

    def note_kill(self, mutant: Mutant, kill: str) -> Ending:
        api, case = kill.split()
        self.kills[mutant.file].append((api, case))
        return Ending.REPORTED if api == CHECKER else Ending.CAUGHT

    def kills_in(self, trial: Trial, mutant: Mutant, text: str, effort: Effort) -> bool:
        key = digest_of(mutant.file, text)
        tried = digest_of(key, trial.api, *trial.name)
        miss = digest_of(self.build, *trial.cases)
        known = self.memory.results.get(tried)
        if known == miss or (known and effort.trusts_old_misses):
            return False
        own = set(trial.cases)
        likely = [case for api, case in reversed(self.kills[mutant.file]) if api == trial.api and case in own]
        outcome = self.judge.run(trial.api, [*dict.fromkeys([*likely, *trial.cases])], {mutant.file: text})
        if outcome.ending == Ending.CAUGHT:
            self.memory.store(key, f"{trial.api} {outcome.case}")
        elif outcome.ending == Ending.UNCOMPILED:
            self.memory.store(digest_of(key, trial.api), outcome.ending)
        else:
            self.memory.store(tried, miss)
        return outcome.ending == Ending.CAUGHT

    def require_sound(self) -> None:
        """A case that fails with no mutant would kill them all."""
        kills = sorted({kill for kills in self.kills.values() for kill in kills})
        for api in [*self.programs, THREADED, CHECKER]:
            cases = [case for on, case in kills if on == api and f"{api} {case}" not in self.memory.results]
            if cases and (control := self.judge.run(api, cases, {})).ending != Ending.MISSED:
                raise RuntimeError(f"{control.case} does not pass on {api} even with no mutant")
            for case in cases:
                self.memory.store(f"{api} {case}", "passes")
