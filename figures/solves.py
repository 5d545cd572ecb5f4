"""Runs the shipped cases, and keeps their results."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rackflow

from .pages import ROOT

Table = dict[str, Any]
CFM = 4.719474e-4  # m^3/s
LITRE_A_MINUTE = 1e-3 / 60
SOLVED = ("converged", "oscillating", "finished")


@dataclass
class Solves:
    program: Path
    folder: Path  # of this program's runs alone, so one that is there is not solved again
    ranks: int

    def run(self, name: str, case: str, ranks: int | None = None, **options: Any) -> Table:
        """The summary of a case under cases/."""
        out = self.folder / name
        if not (out / "summary.json").exists() or self.kept(name)["status"] not in SOLVED:
            print(f"Solving {name}", flush=True)
            options.setdefault("fields", "none")
            rackflow.run(ROOT / "cases" / case, out=out, ranks=ranks or self.ranks, **options)
        return self.kept(name)

    def kept(self, name: str) -> Table:
        return rackflow.Result(self.folder / name).summary

    def printed(self, name: str, *command: object) -> str:
        """What a benchmark prints."""
        file = self.folder / f"{name}.md"
        if not file.exists():
            print(f"Measuring {name}", flush=True)
            done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=True)
            self.folder.mkdir(parents=True, exist_ok=True)
            file.write_text(done.stdout)
        return file.read_text()

    def study(self, name: str, file: str, **options: Any) -> rackflow.StudyResult:
        """A study keeps the runs that its folder has."""
        print(f"Solving {name}", flush=True)
        return rackflow.study(ROOT / "cases" / file, out=self.folder / name, ranks=self.ranks, **options)


def peaks(summary: Table, word: str) -> dict[str, float]:
    """Of the parts with a limit whose names hold the word."""
    return {name: part["t_max_c"] for name, part in summary["objects"].items() if word in name and part.get("limit_c")}


def hottest(summary: Table, word: str) -> float:
    return max(peaks(summary, word).values())
