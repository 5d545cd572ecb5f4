#!/usr/bin/env python3
"""Run --grid-tolerance on ten small layouts, and compare each part's stated error with its distance from a fine single
grid. Prints the figures of docs/theory/nests.md, and fails unless nine parts in ten are within twice their error.

Runs on one core. A run that is already in the output folder is kept.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import tomli_w
from zoom import ROOT, solve

Table = dict[str, Any]
AMBIENT = 25
COARSE = {"max_cell": 5, "growth": 1.6}
FINE = {"max_cell": 0.8, "wall_cell": 0.08, "growth": 1.27}
FINE_FOR_BUOYANCY = {"max_cell": 0.4, "wall_cell": 0.2, "growth": 1.27}  # whose layers are thick


def solid(name: str, at: list[float], size: list[float], material: str, **keys: Any) -> Table:
    return {"name": name, "at": at, "size": size, "material": material, **keys}


def part(name: str, at: list[float], size: list[float], power: float, material: str = "alumina", **keys: Any) -> Table:
    return solid(name, at, size, material, power=power, limit="125 degC", **keys)


def side(where: str, kind: str, **keys: Any) -> Table:
    return {"name": where, "side": where, "type": kind, **keys}


def box(size: list[float], turbulence: str, sides: list[Table], blocks: list[Table], gravity: float = 0,
        **tables: Any) -> Table:
    """A board lies on the floor. Gravity acts against x."""
    domain = {"size": size, "turbulence": turbulence} | ({"gravity": [-gravity, 0, 0]} if gravity else {})
    return {"format": 1, "length_unit": "mm", "domain": domain, "boundary": sides,
            "material": {"laminate": {"conductivity": [10, 10, 0.4]}},
            "block": [solid("board", [0, 0, 0], [size[0], size[1], 1.6], "laminate"), *blocks], **tables}


def duct(speed: float) -> list[Table]:
    return [side("xmin", "inlet", velocity=[speed, 0, 0]), side("xmax", "opening")]


def layouts() -> dict[str, Table]:
    sst, top = "k-omega-sst", 1.6
    vents = [side("xmin", "opening"), side("xmax", "opening")]
    mirrors = [side("ymin", "symmetry"), side("ymax", "symmetry")]
    half = mirrors[:1]
    fan = {"name": "fan", "at": [12, 0, top], "size": [0, 8, 8], "direction": "+x", "rated_speed": 10000,
           "curve": [[0, 3], [1e-4, 0]]}
    sink = solid("sink", [36, 8, top + 2], [24, 20, 12], "aluminium", base_thickness=2, fins=8, fin_thickness=0.5,
                 flow_axis="x")
    slot = [{"name": "lip", "at": [20, 0, 8], "size": [0, 12, 8]}]
    skin = [side(where, "wall", htc=10, temperature="25 degC") for where in ("xmin", "xmax", "zmax")]
    return {
        "cubes in line": box([90, 28, 20], "laminar", duct(0.5), [
            part("cube", [24, 10, top], [8, 8, 8], 0.4, repeat={"count": [2, 1, 1], "pitch": [24, 0, 0]})]),
        "flat chips": box([90, 36, 14], sst, duct(3), [
            part("large", [20, 6, top], [16, 16, 2], 1.5), part("small", [56, 22, top], [6, 6, 2], 0.5)]),
        "row of coils": box([80, 27, 20], sst, duct(4) + mirrors, [
            part("coil", [28, 0.5, top], [10, 8, 8], 0.8, "ferrite", repeat={"count": [1, 3, 1], "pitch": [0, 9, 0]})]),
        "behind a fan": box([70, 14, 14], "lvel", vents + half, [
            part("near", [24, 0, top], [10, 5, 3], 0.3), part("far", [48, 0, top], [10, 5, 3], 0.3)], fan=[fan]),
        "sink with bypass": box([100, 36, 22], "lvel", duct(2), [
            part("die", [42, 12, top], [12, 12, 2], 5, "silicon"), part("follower", [72, 12, top], [8, 12, 2], 0.5)],
            heat_sink=[sink]),
        "chimney": box([60, 12, 12], "laminar", vents + half, [
            part("chip", [12, 0, top], [10, 5, 3], 0.1, repeat={"count": [2, 1, 1], "pitch": [26, 0, 0]})], 9.81),
        "wall jet": box([90, 12, 16], sst, duct(0.4) + mirrors, [
            part("chip", [34, 0, top], [10, 5, 2.5], 0.3, repeat={"count": [2, 1, 1], "pitch": [26, 0, 0]})],
            baffle=slot),
        "memory": box([90, 13.5, 24], "lvel", duct(1) + half, [
            part("middle", [20, 0, top], [40, 1.5, 18], 0.4, "laminate"),
            part("outer", [20, 7.5, top], [40, 3, 18], 0.8, "laminate")]),
        "behind a connector": box([80, 16, 14], sst, duct(1) + half, [
            solid("connector", [16, 0, top], [8, 7, 6], "plastic"),
            part("hidden", [32, 0, top], [8, 4, 2], 0.15), part("clear", [32, 8, top], [8, 5, 2], 0.2)]),
        "sealed, radiating": box([50, 12, 12], "laminar", skin + half, [
            part("chip", [10, 0, top], [10, 5, 3], 0.1, repeat={"count": [2, 1, 1], "pitch": [20, 0, 0]})], 9.81,
            radiation={}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--program", type=Path, default=ROOT / "build/rackflow", help="the program")
    parser.add_argument("-o", "--output", type=Path, default=Path("results/grid-tolerance"), help="holds the runs")
    parser.add_argument("--tolerance", type=float, default=0.03, help="the --grid-tolerance")
    parser.add_argument("--max-time", default="600", help="for each search, in seconds")
    parser.add_argument("--only", nargs="+", choices=list(layouts()), default=list(layouts()), help="layouts to run")
    given = parser.parse_args()
    given.output.mkdir(parents=True, exist_ok=True)

    def run(name: str, grid: str, mesh: Table, *options: Any) -> Table:
        folder = given.output / f"{name.replace(',', '').replace(' ', '-')}-{grid}"
        file = folder.with_name(folder.name + ".toml")
        file.write_text(tomli_w.dumps(layouts()[name] | {"mesh": mesh}))
        return solve(given.program, folder, "run", file, *options)

    print("| Layout | Cells | Of the fine grid's | CPU s | Error at the start, % | At the end, % | Stated, % |")
    print("|---|---|---|---|---|---|---|")
    covered: list[bool] = []
    for name in given.only:
        is_buoyant = "gravity" in layouts()[name]["domain"]
        start = run(name, "start", COARSE)
        fine = run(name, "fine", FINE_FOR_BUOYANCY if is_buoyant else FINE, "--tolerance", 0.003)
        found = run(name, str(given.tolerance), COARSE, "--grid-tolerance", given.tolerance,
                    "--max-time", given.max_time)
        rows = []
        for key, exact in fine["objects"].items():
            if exact.get("limit_c") is None:
                continue
            kelvins = [other["objects"][key]["t_max_c"] - exact["t_max_c"] for other in (start, found)]
            kelvins.append(found["objects"][key]["grid_error_k"])
            rows.append([100 * kelvin / (exact["t_max_c"] - AMBIENT) for kelvin in kelvins])
            covered.append(abs(kelvins[1]) <= 2 * kelvins[2])
        columns = [", ".join(f"{value:.1f}" for value in column) for column in zip(*rows)]
        print(f"| {name} | {found['cells']:,} | {found['cells'] / fine['cells']:.2f} | {found['cpu_s']:.0f} "
              f"| {' | '.join(columns)} |", flush=True)
    print(f"\n{sum(covered)} of {len(covered)} parts are within twice their stated error")
    sys.exit(sum(covered) < 0.9 * len(covered))


if __name__ == "__main__":
    main()
