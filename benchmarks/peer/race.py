#!/usr/bin/python3
"""Race rackflow against OpenFOAM on bench-steady.toml: same cells, same ranks, one after the other.

OpenFOAM's time is the moment after which its answer stays within 0.5 %, found with hindsight and without meshing.
rackflow's is the whole process at default settings, so it must know by itself when to stop; its answer must lie within
1 % (pressure drop) and 2 % (each temperature rise) of its own at --tolerance 5e-4, and within 5 % and 10 % of
OpenFOAM's.

With --real-air the case is bench-tray.toml, whose flow swings. Both then give means, and the tight tolerance is 2e-3.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "scripts"))
from accept import launch  # noqa: E402

CASE = ROOT / "cases/acceptance/bench-steady.toml"
REAL_AIR = ROOT / "cases/acceptance/bench-tray.toml"
INLET_C = 25.0


def solve(program: str, case: Path, ranks: int, *options: str) -> tuple[float, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        run = launch(program, case, Path(out), ranks, "--fields", "none", *options)
        seconds = time.perf_counter() - start
        if run.returncode != 0:
            sys.exit(f"rackflow ended with status {run.returncode}: {run.stderr[-300:]}")
        return seconds, json.loads(Path(out, "summary.json").read_text())


def solve_peer(prefix: str, case: Path, ranks: int, refine: int) -> dict[str, Any]:
    length = ["--means", "--iterations", 400 * refine] if case == REAL_AIR else ["--iterations", 140 + 60 * refine]
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(["micromamba", "run", "-p", prefix, sys.executable, str(HERE / "openfoam_twin.py"), str(case),
                        "--out", out, "--ranks", str(ranks), "--refine", str(refine), *map(str, length)],
                       stdout=sys.stderr, check=True)
        peer: dict[str, Any] = json.loads(Path(out, "peer.json").read_text())
    if not peer["settled"]:
        sys.exit("OpenFOAM did not settle, so there is no time to compare with")
    return peer


def pressure_drop(summary: dict[str, Any]) -> float:
    return float(summary["objects"]["front"]["pressure_pa"] - summary["objects"]["rear"]["pressure_pa"])


def errors(summary: dict[str, Any], drop: float, parts: dict[str, Any]) -> tuple[float, float]:
    """Relative distance from another answer: of the pressure drop, and of the worst temperature rise."""
    powered = {name: part for name, part in summary["objects"].items()
               if part["kind"] == "block" and part.get("power_w")}
    rises = [(part["t_mean_c"] - INLET_C) / (parts[name]["t_mean_c"] - INLET_C) for name, part in powered.items()]
    return abs(pressure_drop(summary) / drop - 1), max(abs(ratio - 1) for ratio in rises)


@dataclass
class Result:
    seconds: float
    peer_seconds: float
    iterations: int
    per_iteration: float
    bytes_per_cell: float
    errors: tuple[float, ...]  # drop and rise: against the tight answer, then against OpenFOAM's

    @property
    def speed_up(self) -> float:
        return self.peer_seconds / self.seconds

    @property
    def accurate(self) -> bool:
        return all(error <= limit for error, limit in zip(self.errors, (0.01, 0.02, 0.05, 0.1)))


def race(program: str, openfoam: str, case: Path, refine: int, ranks: int) -> Result:
    size = ("--refine", str(refine))
    runs = [solve(program, case, ranks, *size) for _ in range(3)]
    summary = runs[0][1]
    _, tight = solve(program, case, ranks, *size, "--tolerance", "2e-3" if case == REAL_AIR else "5e-4")
    peer = solve_peer(openfoam, case, ranks, refine)
    if any(s["cells"] != peer["cells"] for _, s in runs):
        sys.exit(f"rackflow solved {summary['cells']} cells, OpenFOAM {peer['cells']}")
    peer_flow = peer["stages"]["flow"]
    own_iteration = summary["seconds"]["flow"] / summary["iterations"]
    return Result(statistics.median(s for s, _ in runs), peer["seconds_to_answer"], summary["iterations"],
                  peer_flow["seconds"] / peer_flow["iterations"] / own_iteration,
                  summary["peak_memory_bytes"] / summary["cells"],
                  errors(summary, pressure_drop(tight), tight["objects"])
                  + errors(summary, peer["pressure_drop_pa"], peer["blocks"]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--openfoam", required=True,
                        help="made by: micromamba create -p DIR -c conda-forge openfoam=2412")
    parser.add_argument("--refine", type=int, default=1, choices=[1, 2], help="1: 0.2 M cells; 2: 1.7 M")
    parser.add_argument("--real-air", action="store_true", help="race on bench-tray.toml, to settled means")
    parser.add_argument("--ranks", type=int, default=2)
    parser.add_argument("--at-least", type=float, default=1, help="fail below this speed-up")
    args = parser.parse_args()

    result = race(args.program, args.openfoam, REAL_AIR if args.real_air else CASE, args.refine, args.ranks)
    print(f"{result.speed_up:.1f}x to the answer ({result.seconds:.1f} s against {result.peer_seconds:.1f}), "
          f"{result.per_iteration:.1f}x an iteration, {result.bytes_per_cell:.0f} B a cell; "
          + "drop and rise off by {:.1%}, {:.1%}; from OpenFOAM's by {:.1%}, {:.1%}".format(*result.errors))
    return 0 if result.speed_up >= args.at_least and result.accurate else 1


if __name__ == "__main__":
    sys.exit(main())
