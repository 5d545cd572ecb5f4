"""Times and memory, from the benchmarks. They need an otherwise idle machine."""

import re

from .pages import ROOT, fill, table
from .solves import Solves

README = "README.md"
PERFORMANCE = "docs/theory/performance.md"
RACK_PAGE = "docs/examples/nvl72-rack.md"
EDDIES = "docs/theory/eddies.md"


def rows_under(text: str, heading: str) -> list[list[str]]:
    """Of the table whose first line starts so."""
    lines = text[text.index(heading):].split("\n\n")[0].splitlines()
    return [line[2:-2].split(" | ") for line in lines[2:]]


def numbers_in(text: str) -> list[str]:
    return re.findall(r"\d(?:[\d,.]*\d)?", text)


def performance(solves: Solves) -> None:
    text = solves.printed("speed", ROOT / "scripts/benchmark")
    rows = rows_under(text, "| Measure")
    table(PERFORMANCE, "| Measure | Measured", rows)
    table(PERFORMANCE, "| Cells | 64 ranks", rows_under(text, "| Cells | 64 ranks"))
    counted, nested = (numbers_in(line) for line in text.splitlines() if line and line[0] != "|")
    fill(PERFORMANCE, "`t_cell` = {} ns. It counts `m` = {} messages to each neighbour, with `b` = {} bytes for each "
         "cell of the shared face, and `r` = {} reductions", *counted)
    fill(PERFORMANCE, "multiply `m` by {}, `b` by {} and `r` by {}", *nested)

    def figure(measure: str) -> str:
        return numbers_in(next(row[1] for row in rows if row[0] == measure))[0]

    race = "Time to the answer against OpenFOAM, {} M cells"
    fill(README, "[{} times sooner than OpenFOAM]", figure(race.format(1.7)))
    fill(README, "with {} bytes a cell", figure("Memory at 1.7 M cells"))
    fill(README, "it is {} times sooner", figure(race.format(0.2)))


def rack(solves: Solves) -> None:
    text = solves.printed("rack-cost", ROOT / "benchmarks/rack.py", solves.program, "--ranks", solves.ranks)
    table(RACK_PAGE, "| Measure | Measured", rows_under(text, "| Measure"))


def eddies(solves: Solves) -> None:
    *_, step, ratio = numbers_in(solves.printed("eddy-cost", ROOT / "benchmarks/eddies.py", solves.program))
    fill(EDDIES, "A step costs {} ns a cell, heat included, which is {} of", step, ratio)


def renew(solves: Solves) -> None:
    for section in (performance, rack, eddies):
        section(solves)
