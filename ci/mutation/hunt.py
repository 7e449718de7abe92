"""Runs a mutant through the cases that reach it, the likeliest first, and remembers what came of it."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from mutants import Mutant
from reach import DeviceProgram
from trial import Ending, Program

# Enough programs for each element width or dtype of an operator.
FIRST_PROGRAMS = 5
# Per API. Only what many operators share is in more programs than this.
MOST_PROGRAMS = 30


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
    def __init__(self, program: Program, programs: dict[str, list[DeviceProgram]], memory: Memory) -> None:
        self.program = program
        self.programs = programs
        self.memory = memory
        self.cases = {f"{api} {case}" for api in programs for one in programs[api] for case in one.cases}
        # By file and row: a line's mutants tend to die in the same program.
        self.last_killer: dict[tuple[str, int], DeviceProgram] = {}

    def reaching(self, mutant: Mutant, api: str) -> Iterator[DeviceProgram]:
        return (one for one in self.programs[api] if one.reaches(mutant.file, mutant.row))

    def is_reached(self, mutant: Mutant) -> bool:
        return any(next(self.reaching(mutant, api), None) for api in self.programs)

    def candidates(self, mutant: Mutant, is_thorough: bool) -> Iterator[list[DeviceProgram]]:
        """In batches that each take one run. GLES is first, since llvmpipe compiles faster than PoCL."""
        for api in self.programs:
            reaching = self.reaching(mutant, api)
            first = list(itertools.islice(reaching, FIRST_PROGRAMS))
            if not first:
                continue
            lead = self.last_killer.get((mutant.file, mutant.row), first[0])
            lead = lead if lead.api == api else first[0]
            yield [lead]
            yield [one for one in first if one is not lead]
            if not is_thorough:
                return
            for _ in range(FIRST_PROGRAMS, MOST_PROGRAMS, FIRST_PROGRAMS):
                yield list(itertools.islice(reaching, FIRST_PROGRAMS))

    def hunt(self, mutant: Mutant, original: str, is_thorough: bool) -> Ending:
        text = mutant.apply(original)
        key = digest_of(mutant.file, text)
        # A kill stands for as long as its case is in the level.
        if self.memory.results.get(key) in self.cases:
            return Ending.CAUGHT
        endings: dict[str, Ending] = {}
        for batch in self.candidates(mutant, is_thorough):
            if not batch or endings.get(batch[0].api) == Ending.UNCOMPILED:
                continue
            ending = self.run_batch(mutant, text, key, batch)
            if ending == Ending.CAUGHT:
                return ending
            endings[batch[0].api] = ending
        return Ending.UNCOMPILED if set(endings.values()) == {Ending.UNCOMPILED} else Ending.MISSED

    def run_batch(self, mutant: Mutant, text: str, key: str, batch: list[DeviceProgram]) -> Ending:
        api = batch[0].api
        uncompiled = digest_of(key, api)
        if uncompiled in self.memory.results:
            return Ending.UNCOMPILED
        keys = {one: digest_of(key, api, *one.cases) for one in batch}
        untried = [one for one in batch if keys[one] not in self.memory.results]
        if not untried:
            return Ending.MISSED
        outcome = self.program.run(api, [case for one in untried for case in one.cases], {mutant.file: text})
        if outcome.ending == Ending.CAUGHT:
            self.memory.store(key, f"{api} {outcome.case}")
            self.last_killer[mutant.file, mutant.row] = next(
                one for one in untried if outcome.case in one.cases
            )
        elif outcome.ending == Ending.UNCOMPILED:
            self.memory.store(uncompiled, outcome.ending)
        else:
            for one in untried:
                self.memory.store(keys[one], Ending.MISSED)
        return outcome.ending

    def require_sound(self) -> None:
        """A case that fails with no mutant would kill them all."""
        for api in self.programs:
            kills = self.cases.intersection(self.memory.results.values())
            cases = [kill.removeprefix(api + " ") for kill in sorted(kills) if kill.startswith(api + " ")]
            if cases and (control := self.program.run(api, cases, {})).ending == Ending.CAUGHT:
                raise RuntimeError(f"{control.case} fails on {api} with no mutant")
