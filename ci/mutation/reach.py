"""Finds the quick cases whose programs compile and call a line of a kernel file.

Each line gets a mark. A line is reached if its mark is still in a called function after preprocessing.
"""

import collections
import functools
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
# What the drivers' own preprocessors define, of the names that kernels ask about.
PREDEFINED = {"gles": "-DGL_ES", "opencl": "-D__ENDIAN_LITTLE__"}


def in_turns(items: Iterable[Item], group_of: Callable[[Item], str], at_once: int = 1) -> list[Item]:
    """The first of each group, then the second of each, and so on."""
    seen: collections.Counter[str] = collections.Counter()

    def turn_of(item: Item) -> int:
        seen[group_of(item)] += 1
        return (seen[group_of(item)] - 1) // at_once

    return sorted(items, key=turn_of)


def mark_of(file: str, row: int | str) -> str:
    return f"LINE_{file.replace('.', '_')}_{row}"


def marked(file: str, text: str) -> str:
    """A macro's marks stand before it, beside its name, since tokens inside it could change its meaning."""
    lines = []
    for directive in re.finditer(r"^(?:.*\\\n)*.*$", text, re.MULTILINE):
        first = text.count("\n", 0, directive.start())
        marks = " ".join(mark_of(file, first + row) for row in range(directive[0].count("\n") + 1))
        if macro := re.match(r"\s*#define (\w+)", directive[0]):
            lines += [f"@MACRO_{macro[1]} {marks}@", directive[0]]
        else:
            lines.append(directive[0] if directive[0].lstrip().startswith("#") else f"{marks} {directive[0]}")
    return "\n".join(lines)


def top_level_blocks(code: str) -> Iterator[tuple[str, str]]:
    """Each pair of outermost braces: the text before it, and the text with it."""
    depth = begin = opening = 0
    for brace in re.finditer(r"[{}]", code):
        opening = brace.start() if depth == 0 else opening
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            yield code[begin:opening], code[begin : brace.end()]
            begin = brace.end()


def called_words(code: str) -> set[str]:
    """The words of the entry points and of every function that they lead to."""
    functions: dict[str, set[str]] = {}
    for head, block in top_level_blocks(code):
        named = re.search(r"(\w+)\s*\([^()]*\)\s*$", head[-2000:])
        name = named[1] if named and "__kernel" not in head else "main"
        functions.setdefault(name, set()).update(re.findall(r"\w+", block))
    words = {"main"}
    while called := words & functions.keys():
        for name in called:
            words |= functions.pop(name)
    return words


class FirstFill(NamedTuple):
    """A part of a case that a simulator has time for."""

    case: str
    # The kernels that it launches.
    path: str
    cost: int

    @property
    def kind(self) -> str:
        """Cases of one kind run much the same lines."""
        return f"{self.path} {self.case.split(':')[0]} {'fill=nonfinite' in self.case}"


@dataclass(eq=False)
class DeviceProgram:
    api: str
    # The file that holds its entry point.
    kernel: str
    name: str
    source: str
    options: list[str]
    # An ordered set.
    cases: dict[str, None]
    first_fills: list[FirstFill]

    @functools.cached_property
    def marks_in_source(self) -> set[str]:
        return set(re.findall(r"LINE_\w+", self.source))

    @functools.cached_property
    def marks(self) -> set[str]:
        # -dU lists the macros that were used. GLSL's own directives are errors here, and do no harm.
        defines = [word for word in self.options if word.startswith("-D")]
        command = ["cpp", "-undef", "-P", "-dU", PREDEFINED[self.api], *defines]
        output = subprocess.run(
            command, input=self.source, capture_output=True, text=True, check=False
        ).stdout
        used = set(re.findall(r"^#define (\w+)", output, re.MULTILINE))
        macros = re.findall(r"@\s*MACRO_(\w+)([^@]*)@", output)
        code = re.sub(r"^#.*|@[^@]*@", "", output, flags=re.MULTILINE)
        return called_words(code) | {mark for name, marks in macros if name in used for mark in marks.split()}

    def reaches(self, file: str, row: int) -> bool:
        return mark_of(file, row) in self.marks_in_source and mark_of(file, row) in self.marks


def list_programs(
    tool: Path, api: str, files: dict[str, str], operators: Sequence[str]
) -> list[DeviceProgram]:
    """Those with the most cases come first."""
    with tempfile.TemporaryDirectory() as kernels, tempfile.TemporaryDirectory() as out:
        for file, text in files.items():
            Path(kernels, file).write_text(marked(file, text))
        subprocess.run([tool, api, kernels, out, *operators], check=True)
        programs = []
        for path in Path(out).glob("*.source"):
            kernel, name, options, *lines = path.with_suffix(".cases").read_text().splitlines()
            rows = in_turns((line.split() for line in lines), lambda row: row[0].split(":")[0])
            cases = dict.fromkeys(row[0] for row in rows)
            fills = [FirstFill(row[1], row[2], int(row[3])) for row in rows]
            programs.append(DeviceProgram(api, kernel, name, path.read_text(), options.split(), cases, fills))
    return sorted(programs, key=lambda program: (-len(program.cases), program.name))
