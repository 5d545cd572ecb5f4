#!/usr/bin/env python3
"""Measure the rows of docs/theory/performance.md and print them as Markdown. The machine must be otherwise idle."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "benchmarks/peer")]
from accept import MPI_ENV  # noqa: E402
from race import CASE, REAL_AIR, race  # noqa: E402

TRAY = ROOT / "cases/nvl72/tray.toml"
NOT_CONVERGED = 3  # an exit status
Summary = dict[str, Any]
Rows = Iterator[tuple[str, str]]  # the measure, and what was measured

# The network that the prediction assumes: an estimate for InfiniBand, with a node's link shared among its ranks.
LATENCY_S = 2e-6
BYTES_PER_S = 0.5e9


def launch(words: list[Any], ranks: int, threads: int) -> subprocess.CompletedProcess[str]:
    binding = ["--bind-to", "none"] if threads > 1 else []
    command = ["mpirun", "--oversubscribe", *binding, "-n", ranks, *words]
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False,
                          env=os.environ | MPI_ENV | {"OMP_NUM_THREADS": str(threads)})


def iteration_cost(summary: Summary) -> float:
    """Seconds of flow for each cell and iteration."""
    return float(summary["seconds"]["flow"] / summary["iterations"] / summary["cells"])


def summary_of(build: Path, case: Path, refine: float, *options: Any, ranks: int = 2, threads: int = 1,
               status: int = 0) -> Summary:
    with tempfile.TemporaryDirectory() as out:
        run = launch([build / "rackflow", "run", case, "-o", out, "--fields", "none", "--refine", refine, *options],
                     ranks, threads)
        if run.returncode != status:
            sys.exit(f"rackflow ended with status {run.returncode}: {run.stderr[-300:]}")
        summary: Summary = json.loads(Path(out, "summary.json").read_text())
        return summary


def bytes_per_cell(summary: Summary) -> float:
    return float(summary["peak_memory_bytes"] / summary["cells"])


@dataclass
class Bench:
    """Runs each configuration once."""

    build: Path
    openfoam: str
    portable: Path | None
    done: dict[tuple[Any, ...], Summary] = field(default_factory=dict)

    def solve(self, refine: float, *options: Any, ranks: int = 2, threads: int = 1, case: Path = CASE) -> Summary:
        key = (refine, options, ranks, threads, case)
        if key not in self.done:
            self.done[key] = summary_of(self.build, case, refine, *options, ranks=ranks, threads=threads)
        return self.done[key]

    def kernels(self, ranks: int = 2, threads: int = 1) -> Summary:
        if (ranks, threads) not in self.done:
            run = launch([self.build / "kernel_benchmark", CASE, 3], ranks, threads)
            if run.returncode != 0:
                sys.exit(f"kernel_benchmark failed: {run.stderr[-300:]}")
            self.done[ranks, threads] = json.loads(run.stdout)
        return self.done[ranks, threads]

    def traffic(self, refine: float, *settings: str) -> Summary:
        run = launch([self.build / "traffic_benchmark", TRAY, refine, *settings], 8, 1)
        if run.returncode != 0:
            sys.exit(f"traffic_benchmark failed: {run.stderr[-300:]}")
        counts: Summary = json.loads(run.stdout)
        return counts


def raced(bench: Bench, case: Path, refine: int, title: str) -> Rows:
    result = race(str(bench.build / "rackflow"), bench.openfoam, case, refine, 2)
    yield (f"Time to the answer against OpenFOAM, {title}",
           f"{result.speed_up:.1f}x ({result.seconds:.1f} s against {result.peer_seconds:.0f} s; "
           f"{result.iterations} iterations)")
    yield "... one flow iteration", f"{result.per_iteration:.1f}x"
    yield ("... its pressure drop and worst rise: from its own tight answer; from OpenFOAM's",
           "{:.1f}, {:.1f}; {:.1f}, {:.1f} %".format(*(100 * error for error in result.errors)))


def against_openfoam(bench: Bench) -> Rows:
    yield from raced(bench, CASE, 1, "0.2 M cells")
    yield from raced(bench, CASE, 2, "1.7 M cells")


def real_air(bench: Bench) -> Rows:
    yield from raced(bench, REAL_AIR, 1, "0.2 M cells of real air")


def kernels(bench: Bench) -> Rows:
    rates = bench.kernels()
    for name in ("smoother", "residual", "transport"):
        yield (f"The {name} against the triad ({rates['triad'] / 1e9:.0f} GB/s), {rates['cells'] / 1e6:.1f} M cells",
               f"{100 * rates[name] / rates['triad']:.0f} %")


def memory(bench: Bench) -> Rows:
    yield "Memory at 1.7 M cells", f"{bytes_per_cell(bench.solve(2)):.0f} B a cell"


def second_core(bench: Bench) -> Rows:
    alone = bench.solve(2, ranks=1)
    for name, ranks, threads in (("ranks", 2, 1), ("threads", 1, 2)):
        both = bench.solve(2, ranks=ranks, threads=threads)
        gain = iteration_cost(alone) / iteration_cost(both)
        triad_gain = bench.kernels(ranks, threads)["triad"] / bench.kernels(1, 1)["triad"]
        yield (f"2 {name} against 1: an iteration; the whole run; the triad",
               f"{gain:.2f}x; {alone['seconds']['total'] / both['seconds']['total']:.2f}x; {triad_gain:.2f}x")


def tray(bench: Bench) -> Rows:
    ratio = iteration_cost(bench.solve(1, case=TRAY)) / iteration_cost(bench.solve(2))
    yield "The tray's cost for each cell and iteration, against the benchmark's", f"{ratio:.2f}x"
    counts = ", ".join(str(bench.solve(1, case=TRAY, ranks=ranks)["iterations"]) for ranks in (1, 2, 3))
    demo = bench.solve(1, "--tolerance", 0.01, case=TRAY)["iterations"]
    yield "The tray's iterations on 1, 2 and 3 ranks; at the demo's tolerance of 0.01", f"{counts}; {demo}"


def large(bench: Bench) -> Rows:
    small, big = bench.solve(2), bench.solve(4)
    time = big["seconds"]["total"] / small["seconds"]["total"]
    size = big["peak_memory_bytes"] / small["peak_memory_bytes"]
    yield ("8 times the cells (13 M): time",
           f"{time:.1f}x ({big['iterations']} iterations against {small['iterations']})")
    yield "... and memory", f"{size:.1f}x ({bytes_per_cell(big):.0f} B a cell)"


def many_ranks(bench: Bench) -> Rows:
    counts = [bench.solve(1, ranks=ranks)["iterations"] for ranks in (1, 2, 8, 32)]
    yield "Iterations on 1, 2, 8 and 32 ranks, 0.2 M cells", ", ".join(map(str, counts))


def portable(bench: Bench) -> Rows:
    """The builds differ by less than two runs of one do, so they take turns, and each one's quickest run counts."""
    if bench.portable:
        turns = [[iteration_cost(summary_of(build, CASE, 2)) for build in (bench.portable, bench.build)]
                 for _ in range(5)]
        anywhere, native = (min(costs) for costs in zip(*turns))
        yield "An iteration without `-march=native`", f"{anywhere / native:.2f}x the time"


def fallback(bench: Bench) -> Rows:
    """No case is known to stall the multigrid, so an option hands the pressure to the solver that would take over."""
    own, petsc = (summary_of(bench.build, CASE, 2, "--max-iterations", 48, *options, status=NOT_CONVERGED)
                  for options in ((), ("--", "-pressure_ksp_type", "cg")))
    yield ("The first 48 iterations at 1.7 M cells with PETSc's pressure solver",
           f"{iteration_cost(petsc) / iteration_cost(own):.0f}x the time; {bytes_per_cell(petsc):,.0f} B a cell")


def print_prediction(bench: Bench) -> None:
    """One flow iteration on cubic boxes with six neighbours; the three axes exchange one after another."""
    counted = bench.kernels()
    per_cell = 2 * iteration_cost(bench.solve(2))
    print(f"\n{per_cell * 1e9:.0f} ns a cell; to each neighbour {counted['messages']:.0f} messages, with "
          f"{counted['bytes_per_halo_cell']:.0f} B for each cell of the shared face; "
          f"{counted['reductions']:.0f} reductions")
    plain, nested = bench.traffic(0.5), bench.traffic(0.4, "resolution=fine")
    more = {name: nested[name] / plain[name] for name in plain if name != "cells"}
    print("Nests multiply the messages by {messages:.1f}, the bytes by {bytes_per_face_cell:.1f} and the reductions by "
          "{reductions:.1f}\n".format(**more))
    sizes = (64, 256, 1024, 4096)
    print("| Cells | " + " | ".join(f"{ranks:,} ranks" for ranks in sizes) + " |\n|" + "---|" * (len(sizes) + 1))
    for name, cells in (("100 million", 1e8), ("1 billion", 1e9)):
        for kind, factor in (("", dict.fromkeys(more, 1)), (", nested", more)):
            entries = []
            for ranks in sizes:
                work = per_cell * cells / ranks
                halo_bytes = 6 * counted["bytes_per_halo_cell"] * (cells / ranks)**(2 / 3)
                total = (work + factor["messages"] * 3 * counted["messages"] * LATENCY_S
                         + factor["bytes_per_face_cell"] * halo_bytes / BYTES_PER_S
                         + factor["reductions"] * counted["reductions"] * 2 * math.log2(ranks) * LATENCY_S)
                entries.append(f"{total * 1e3:,.0f} ms, {100 * work / total:.0f} %")
            print(f"| {name}{kind} | " + " | ".join(entries) + " |")


PARTS: dict[str, Callable[[Bench], Rows]] = {
    part.__name__: part
    for part in (against_openfoam, real_air, kernels, memory, second_core, tray, many_ranks, portable, fallback,
                 large)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with rackflow and the benchmarks")
    parser.add_argument("--openfoam", required=True, help="the prefix of conda-forge's openfoam=2412")
    parser.add_argument("--portable", type=Path, help="a build with RACKFLOW_NATIVE=OFF")
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    args = parser.parse_args()
    bench = Bench(args.build.resolve(), args.openfoam, args.portable)
    print("| Measure | Measured |\n|---|---|")
    for name in args.only:
        for measure, measured in PARTS[name](bench):
            print(f"| {measure} | {measured} |", flush=True)
    if "kernels" in args.only:
        print_prediction(bench)
    return 0


if __name__ == "__main__":
    sys.exit(main())
