"""Runs a mutant through the cases that reach it, the likeliest first, and remembers what came of it."""

import collections
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from checker import CHECKER, simulated_cases
from judge import Judge
from mutants import Mutant
from reach import DeviceProgram, in_turns
from trial import Ending

# Enough programs for each element width or dtype of an operator.
FIRST_PROGRAMS = 5
FIRST_CASES = 400
# Only what many operators share is in more programs than this. llvmpipe compiles faster than PoCL.
MOST_PROGRAMS = {"gles": 90, "opencl": 30}
# A simulated case takes seconds.
FIRST_SIMULATED = 2
MOST_SIMULATED = 16


@dataclass(frozen=True)
class Effort:
    # If not, only the first cases of the first programs, on the first API that has any.
    is_thorough: bool
    # Whether a miss from an earlier build, or from other cases of its program, stands.
    trusts_old_misses: bool


def digest_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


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
        # By file, the latest last: neighbouring mutants tend to die in the same case.
        self.kills: dict[str, list[tuple[str, str]]] = collections.defaultdict(list)

    def reaching(self, mutant: Mutant, api: str) -> list[DeviceProgram]:
        """The kernels that share a line take turns."""
        programs = [one for one in self.programs[api] if one.reaches(mutant.file, mutant.row)]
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
        chosen = in_turns(chosen, lambda one: one.api, FIRST_PROGRAMS)
        for api, case in self.kills[mutant.file][-3:]:
            if lead := next((one for one in chosen if one.api == api and case in one.cases), None):
                chosen.insert(0, chosen.pop(chosen.index(lead)))
        return chosen

    def hunt(self, mutant: Mutant, original: str, effort: Effort) -> Ending:
        text = mutant.apply(original)
        key = digest_of(mutant.file, text)
        # A kill stands for as long as its case is in the level.
        if self.memory.results.get(key) in self.cases:
            return self.note_kill(mutant, self.memory.results[key])
        endings: dict[str, Ending] = {}
        for program in self.candidates(mutant, effort):
            if endings.get(program.api) == Ending.UNCOMPILED:
                continue
            endings[program.api] = self.try_program(mutant, text, key, program, effort)
            if endings[program.api] == Ending.CAUGHT:
                return self.note_kill(mutant, self.memory.results[key])
        if set(endings.values()) == {Ending.UNCOMPILED}:
            return Ending.UNCOMPILED
        return self.simulate(mutant, text, key, effort)

    def simulate(self, mutant: Mutant, text: str, key: str, effort: Effort) -> Ending:
        programs = self.reaching(mutant, "opencl") if "opencl" in self.programs else []
        count = MOST_SIMULATED if effort.is_thorough else FIRST_SIMULATED
        cases = simulated_cases(programs[:FIRST_PROGRAMS], count)
        tried = digest_of(key, CHECKER, str(count))
        if cases and self.try_cases(CHECKER, cases, {mutant.file: text}, key, tried, effort) == Ending.CAUGHT:
            return self.note_kill(mutant, self.memory.results[key])
        return Ending.MISSED

    def note_kill(self, mutant: Mutant, kill: str) -> Ending:
        api, case = kill.split()
        self.kills[mutant.file].append((api, case))
        return Ending.REPORTED if api == CHECKER else Ending.CAUGHT

    def try_program(
        self, mutant: Mutant, text: str, key: str, program: DeviceProgram, effort: Effort
    ) -> Ending:
        if digest_of(key, program.api) in self.memory.results:
            return Ending.UNCOMPILED
        cases = list(program.cases)[: None if effort.is_thorough else FIRST_CASES]
        tried = digest_of(key, program.api, program.name, *(["all"] if len(cases) > FIRST_CASES else []))
        likely = [case for _, case in reversed(self.kills[mutant.file]) if case in program.cases]
        return self.try_cases(program.api, cases, {mutant.file: text}, key, tried, effort, likely)

    def try_cases(
        self,
        api: str,
        cases: list[str],
        replaced: dict[str, str],
        key: str,
        tried: str,
        effort: Effort,
        likely: Sequence[str] = (),
    ) -> Ending:
        """A kill is remembered under `key`, and a miss under `tried`."""
        miss = digest_of(self.build, *cases)
        if self.memory.results.get(tried) == miss or (
            effort.trusts_old_misses and tried in self.memory.results
        ):
            return Ending.MISSED
        outcome = self.judge.run(api, [*dict.fromkeys([*likely, *cases])], replaced)
        if outcome.ending == Ending.CAUGHT:
            self.memory.store(key, f"{api} {outcome.case}")
        elif outcome.ending == Ending.UNCOMPILED:
            self.memory.store(digest_of(key, api), outcome.ending)
        else:
            self.memory.store(tried, miss)
        return outcome.ending

    def require_sound(self) -> None:
        """A case that fails with no mutant would kill them all."""
        kills = sorted({kill for kills in self.kills.values() for kill in kills})
        for api in [*self.programs, CHECKER]:
            cases = [case for on, case in kills if on == api and f"{api} {case}" not in self.memory.results]
            if cases and (control := self.judge.run(api, cases, {})).ending != Ending.MISSED:
                raise RuntimeError(f"{control.case} does not pass on {api} even with no mutant")
            for case in cases:
                self.memory.store(f"{api} {case}", "passes")
