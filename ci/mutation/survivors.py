"""The mutants that are known to survive, each with its reason, from tests/faults/survivors."""

import tomllib
from dataclasses import dataclass

from trial import ROOT

# A file, a line, and what the line becomes.
Key = tuple[str, str, str]


@dataclass(frozen=True)
class Label:
    is_equivalent: bool
    reason: str


def read_labels() -> dict[Key, Label]:
    labels: dict[Key, Label] = {}
    for path in sorted((ROOT / "tests" / "faults" / "survivors").glob("*.toml")):
        for file, entries in tomllib.loads(path.read_text()).items():
            for entry in entries:
                label = Label("equivalent" in entry, entry.get("equivalent") or entry["not_killed"])
                labels |= {(file, entry["line"], becomes): label for becomes in entry["becomes"]}
    return labels
