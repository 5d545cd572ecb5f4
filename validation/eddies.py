"""Readings and plots of the endless flows with resolved eddies: the channel, and the matrix of cubes."""

import math

import numpy as np

from validation import published
from validation.curves import column_at, root_mean_square
from validation.plots import Panel, Series
from validation.rows import LES, SST, STOPPING_TOLERANCE
from validation.runner import Array, Runner, Solution
from validation.turbulent import PRANDTL, gnielinski

CHANNEL_VISCOSITY = 1 / (published.LOW_CHANNEL_RE_TAU * published.LOW_CHANNEL_BULK_SPEED)
CHANNEL_DARCY = 8 / published.LOW_CHANNEL_BULK_SPEED ** 2
CHANNEL_NUSSELT = gnielinski(CHANNEL_DARCY, 4 / CHANNEL_VISCOSITY)
CUBE_MM = 15


def solve_channel(runner: Runner) -> Solution:
    return runner.solve("eddy-channel", tolerance=0.01)


def channel_speeds(solution: Solution) -> Array:
    return np.asarray(solution.field("velocity")[..., 0].mean(axis=(0, 2)))


def channel_friction(runner: Runner) -> float:
    """Darcy's factor, from the gradient of the pressure that drives the flow."""
    solution = solve_channel(runner)
    pressure = solution.field("pressure")
    return float(-8 * np.polyfit(solution.centres("x"), pressure.mean(axis=(0, 1)), 1)[0])


def channel_nusselt(runner: Runner) -> float:
    """On the hydraulic diameter and the mixed mean temperature."""
    solution = solve_channel(runner)
    flux = -solution.value("floor", "heat_w") / 2 - solution.value("roof", "heat_w") / 2
    flux /= solution.field("x")[-1] * solution.field("z")[-1]
    bulk = np.average(solution.field("temperature").mean(axis=(0, 2)),
                      weights=channel_speeds(solution) * solution.widths("y"))
    return float(4 * flux / (1000 * CHANNEL_VISCOSITY / PRANDTL) / (bulk - 25))


def draw_channel(runner: Runner) -> list[Panel]:
    solution = solve_channel(runner)
    friction_speed = math.sqrt(channel_friction(runner) / 8)
    lower = solution.centres("y") < 1
    y_plus = solution.centres("y")[lower] * friction_speed / CHANNEL_VISCOSITY
    fluctuation = np.sqrt((solution.field("velocity_rms")[..., 0] ** 2).mean(axis=(0, 2)))
    simulated = published.LOW_CHANNEL_PROFILE
    return [Panel("y+", label, [Series("LES", y_plus, values[lower] / friction_speed),
                                Series("Kim", list(simulated), [row[n] for row in simulated.values()], "data")], "x")
            for n, (label, values) in enumerate((("U+", channel_speeds(solution)), ("u+, rms", fluctuation)))]


def matrix_profile(runner: Runner, model: str, station: float) -> tuple[Array, Array]:
    """The height in mm, and the mean speed there on the cubes' centre plane."""
    solution = runner.solve("cube-matrix", tolerance=0.03 if model == LES else STOPPING_TOLERANCE[model], model=model)
    middle = np.argsort(np.abs(solution.centres("y")))[:2]
    plane = solution.field("velocity")[..., 0][:, middle].mean(axis=1)
    return 1000 * solution.centres("z"), column_at(solution.centres("x"), plane, station * CUBE_MM / 1000)


def matrix_error(runner: Runner, model: str) -> float:
    """The root mean square over all measured points, in per cent of the bulk speed."""
    errors = [np.interp(list(measured), *matrix_profile(runner, model, station)) - list(measured.values())
              for station, measured in published.MATRIX_SPEEDS.items()]
    return 100 * root_mean_square(np.concatenate(errors)) / published.MATRIX_BULK_SPEED


def draw_matrix(runner: Runner) -> list[Panel]:
    return [Panel(f"mean speed at x = {station:g} H, m/s", "height, mm", [
        *(Series(name, *matrix_profile(runner, model, station)[::-1]) for model, name in ((SST, "SST"), (LES, "LES"))),
        Series("Meinders", list(published.MATRIX_SPEEDS[station].values()), list(published.MATRIX_SPEEDS[station]),
               "data")]) for station in (-0.3, 2.3)]
