"""Solves what the README and the manual quote, and writes the figures and pictures into them.

Each changed line is printed: read the words round it. Times need an otherwise idle machine.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import rackflow

from . import claims, grids, loop, racks, speed, studies, tray
from .pages import ROOT
from .solves import Solves


def pictures(solves: Solves) -> None:
    command = [sys.executable, str(ROOT / "scripts/pictures.py"), str(solves.program)]
    subprocess.run(command, check=True)
    subprocess.run([*command, "air-dam", "rack-exhaust"], check=True)


def validation(solves: Solves) -> None:
    subprocess.run([ROOT / "scripts/validate", "--program", solves.program], check=True)


PARTS: dict[str, Callable[[Solves], None]] = {
    "demo": tray.demo, "tray": tray.renew, "loop": loop.renew, "racks": racks.renew, "failures": racks.failures,
    "claims": claims.renew, "hgx": studies.hgx, "fan-tax": studies.fan_tax, "cure": studies.cure,
    "snapshot": studies.snapshot, "zoom": grids.zoom, "grid-tolerance": grids.tolerance, "speed": speed.renew,
    "pictures": pictures, "validation": validation}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/figures", description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/rackflow")
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--ranks", type=int, default=2)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "results/figures",
                        help="holds each build's runs, so a second call goes on where the first ended")
    given = parser.parse_args()
    program = given.program.resolve()
    os.environ["RACKFLOW"] = str(program)
    warnings.simplefilter("ignore", rackflow.RunWarning)
    build = hashlib.sha256(program.read_bytes()).hexdigest()[:8]
    for name in given.only:
        PARTS[name](Solves(program, given.output.resolve() / build, given.ranks))


if __name__ == "__main__":
    main()
