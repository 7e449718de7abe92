"""Runs the real program with one kernel file replaced, and says what came of it."""

import enum
import functools
import json
import re
import resource
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
APIS = ("gles", "opencl")
# Far off: a hang is found by CPU time, because a busy machine would turn a clock's limit into false catches.
CLOCK_SECONDS = 900
CPU_SECONDS = 120


class Ending(enum.StrEnum):
    CAUGHT = "caught"
    # By a checker alone.
    REPORTED = "reported"
    MISSED = "missed"
    UNCOMPILED = "did not compile"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    case: str = ""
    # The checks that failed, or "crash", "timeout" or "error".
    checks: tuple[str, ...] = ()
    detail: str = ""


def kernel_files() -> dict[str, str]:
    """The text of each file under kernels/, by the name that --kernel-dir knows it by."""
    paths = sorted(path for path in (ROOT / "kernels").glob("*/**/*") if path.is_file())
    return {path.name: path.read_text() for path in paths}


@functools.cache
def path_of(file: str) -> Path:
    return next((ROOT / "kernels").rglob(file), Path(file))


def apis_of(file: str) -> tuple[str, ...]:
    """The APIs that can compile a kernel file."""
    if "glsl" in file:
        return ("gles",)
    is_plain_opencl = "opencl" in file or path_of(file).is_relative_to(ROOT / "kernels" / "tuned")
    return ("opencl",) if is_plain_opencl else APIS


def outcome_of(results: Path) -> Outcome:
    records = [json.loads(line) for line in results.read_text().splitlines()]
    for record in records:
        if record["status"] in ("pass", "skip"):
            continue
        reason = record.get("reason", "")
        if "did not build" in reason:
            return Outcome(Ending.UNCOMPILED, record["case"], detail=reason)
        checks = tuple(re.findall(r"check '(\w+)' failed", reason))
        return Outcome(Ending.CAUGHT, record["case"], checks or (record["status"],), reason)
    return Outcome(Ending.MISSED if any(record["status"] == "pass" for record in records) else Ending.SKIPPED)


@dataclass(frozen=True)
class Program:
    path: Path
    # The words of a command that runs it.
    launcher: Sequence[str] = ()

    def run(self, api: str, cases: Sequence[str], replaced: Mapping[str, str]) -> Outcome:
        """Runs filters or cases up to the first failure. `replaced` gives kernel text by file name."""
        with tempfile.TemporaryDirectory(prefix="opcts-trial-") as name:
            folder = Path(name)
            (folder / "cases").write_text("\n".join(cases))
            command = [*self.launcher, str(self.path.resolve()), "run", "--cases-from", "cases"]
            command += ["--device", api, "--out", "out", "--fail-fast", "--jobs", "1"]
            command += ["--timeout", str(CLOCK_SECONDS)]
            if replaced:
                (folder / "kernels").mkdir()
                command += ["--kernel-dir", "kernels"]
            for file, text in replaced.items():
                (folder / "kernels" / file).write_text(text)
            ran = subprocess.run(
                command,
                cwd=folder,
                capture_output=True,
                text=True,
                errors="replace",
                preexec_fn=self.limit_resources,
                check=False,
            )
            results = folder / "out" / "results.jsonl"
            outcome = outcome_of(results) if results.exists() and results.stat().st_size > 0 else None
            if outcome is None or (outcome.ending == Ending.MISSED and ran.returncode not in (0, 2)):
                raise RuntimeError(f"opcts exited with {ran.returncode} on {api}: {ran.stderr}")
            if outcome.ending == Ending.MISSED and ran.returncode == 2 and "skipped" not in ran.stderr:
                raise RuntimeError(f"opcts stopped early on {api}: {ran.stderr}")
            return outcome

    def limit_resources(self) -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
