"""The NVL72's compute tray, apart from its study."""

import statistics

import rackflow

from .pages import fill, rounded, table
from .solves import CFM, Solves, hottest, peaks

README = "README.md"
TRAY_PAGE = "docs/examples/nvl72-rack.md"
VERDICTS = "docs/examples/nvl72.md"
TRAY = "nvl72/tray.toml"
BARE = {"vrm_cooling": "air", "fan_speed": 14000, "vrm_protection": False}
INLET_C = 25


def demo(solves: Solves) -> None:
    run = solves.run("demo", TRAY, tolerance=0.01, fields="hdf5")
    fill(README, "The demo solves {:.2f} million cells and {:.1f} kW in {:.0f} s", run["cells"] / 1e6,
         run["balance"]["power_w"] / 1000, run["seconds"]["total"])
    fill(README, "the tray moves {:.0f} CFM, and its hottest padded VRM is at {:.0f} degC",
         run["objects"]["front"]["flow_m3_s"] / CFM, hottest(run, "vrm"))


def resolutions(solves: Solves) -> None:
    fine = BARE | {"resolution": "fine"}
    runs = {"`standard`": solves.run("standard", TRAY, set=BARE, tolerance=0.02),
            "`fine`": solves.run("fine", TRAY, set=fine, tolerance=0.02, fields="hdf5"),
            "`fine`, `--refine 1.3`": solves.run("finer", TRAY, set=fine, tolerance=0.02, refine=1.3,
                                                 start_from=solves.folder / "fine")}
    finest = peaks(solves.kept("finer"), "vrm")
    rows = []
    for label, run in runs.items():
        own = peaks(run, "vrm")
        errors = [100 * (own[name] - celsius) / (celsius - INLET_C) for name, celsius in finest.items()]
        spread = (f"{statistics.median(errors):+.1f} ({min(errors):+.1f} to {max(errors):+.1f})",
                  f"{sum(abs(error) <= 3 for error in errors)} of {len(errors)}") if any(errors) else ("", "")
        rows.append((label, f"{run['cells'] / 1e6:.2f}", f"{run['objects']['front']['flow_m3_s'] / CFM:.1f}",
                     f"{run['objects']['behind-the-tray']['pressure_pa']:.1f}", f"{hottest(run, 'brick'):.1f}",
                     f"{hottest(run, 'vrm'):.1f}", *spread))
    table(TRAY_PAGE, "| Grid | Million cells", rows)
    fill(TRAY_PAGE, "as long, and {:.1f} GB", solves.kept("fine")["peak_memory_bytes"] / 1e9)


def firmware(solves: Solves) -> None:
    speeds = []
    for cartridges in (True, False):
        objects = solves.run(f"firmware-{cartridges}", TRAY, refine=0.5, tolerance=0.02,
                             set={"fan_control": True, "cartridges": cartridges})["objects"]
        speeds += [objects["fan-control"]["speed_rpm"], max(objects[f"side-zone.{n}"]["speed_rpm"] for n in (1, 2))]
    fill(VERDICTS, "the six at the sides | {:,}; {:,} rpm | {:,}; {:,} rpm |", *map(rounded, speeds))


def second_opinion(solves: Solves) -> None:
    row = "board.1/gpu.2/vrm-rear"
    run = solves.run("bare", TRAY, set=BARE, refine=0.5, tolerance=0.02, fields="hdf5")
    out = solves.folder / "eddies"
    zoom = (rackflow.Result(out) if (out / "summary.json").exists() else
            rackflow.zoom(solves.folder / "bare", out=out, ranks=solves.ranks, part=row, margin=14, refine=4,
                          turbulence="les", tolerance=0.02)).summary
    steady = max(zoom["objects"][name]["t_max_steady_c"] for name in peaks(zoom, row))
    table(VERDICTS, "| The hottest phase of that row", (
        (label, f"{rounded(cells):,}", f"{celsius:.0f} degC") for label, cells, celsius in (
            ("SST, in that run of the tray", run["cells"], hottest(run, row)),
            ("SST, in the zoom", zoom["cells"], steady),
            ("resolved eddies, in the zoom", zoom["cells"], hottest(zoom, row)))))


def renew(solves: Solves) -> None:
    for section in (resolutions, firmware, second_opinion):
        section(solves)
