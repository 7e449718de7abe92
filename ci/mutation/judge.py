"""Runs cases with a kernel file replaced, through tests/faults/judge_kernels.cpp, which stays warm."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from checker import CHECKER, run_checked
from trial import Ending, Outcome, Program

# The real program on PoCL's threads, where a group may run before an earlier one has ended.
THREADED = "threads"


def use_threadless_drivers(cache: str) -> None:
    """A fork keeps no threads. `cache` keeps thousands of broken programs out of the user's own."""
    os.environ |= {"POCL_DEVICES": "basic", "POCL_CACHE_DIR": cache}
    os.environ |= {"LP_NUM_THREADS": "0", "MESA_SHADER_CACHE_DISABLE": "true"}
    # A fifth of a small case's time would go to pages that the last one gave back.
    os.environ |= {"MALLOC_TRIM_THRESHOLD_": str(1 << 28), "MALLOC_MMAP_THRESHOLD_": str(1 << 25)}


class Judge:
    def __init__(self, build: Path) -> None:
        self.program = build / "opcts"
        self.tool = build / "tests" / "faults" / "judge_kernels"
        self.servers: dict[str, subprocess.Popen[str]] = {}

    def ask(self, api: str, folder: Path) -> str:
        if api not in self.servers:
            # Compilers complain of most mutants. A server ends with its standard input.
            self.servers[api] = subprocess.Popen(
                [self.tool, api],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        server = self.servers[api]
        assert server.stdin and server.stdout
        print(folder, file=server.stdin, flush=True)
        return server.stdout.readline().strip()

    def run(self, api: str, cases: Sequence[str], replaced: Mapping[str, str]) -> Outcome:
        """Runs cases up to the first failure. `replaced` gives kernel text by file name."""
        if api == CHECKER:
            return run_checked(self.program, cases, replaced)
        if api == THREADED:
            return Program(self.program, ("env", "-u", "POCL_DEVICES")).run("opencl", cases, replaced)
        with tempfile.TemporaryDirectory(prefix="opcts-trial-") as name:
            folder = Path(name)
            (folder / "cases").write_text("\n".join(cases))
            for file, text in replaced.items():
                (folder / "kernels").mkdir(exist_ok=True)
                (folder / "kernels" / file).write_text(text)
            answer = self.ask(api, folder)
            if answer not in list(Ending):
                cause = (folder / "error").read_text() if (folder / "error").exists() else answer
                raise RuntimeError(f"{self.tool} failed on {api}: {cause}")
            return Outcome(Ending(answer), (folder / "begun").read_text().splitlines()[-1])

    def close(self) -> None:
        for server in self.servers.values():
            server.communicate()
