"""Controllers, throttles, workloads and losses that grow with temperature, against exact solutions."""

import csv
import math

import pytest

# A nearly isothermal chip of 1 cm^3, 2 K/W from a wall at 20 degC.
CHIP = """
format = 1
length_unit = "mm"
domain = { size = [10, 10, 10] }
mesh = { cells = [2, 2, 2] }
material.ideal = { conductivity = 1e6, density = 1000, specific_heat = 1000 }
boundary = [{ name = "sink", side = "zmin", type = "wall", temperature = "20 degC", htc = 5000 }]

[[block]]
name = "chip"
at = [0, 0, 0]
size = [10, 10, 10]
material = "ideal"
power = "40 W"
limit = "80 degC"
"""
THROTTLE = """
[[throttle]]
name = "throttle"
sensor = "chip"
temperature = ["70 degC", "90 degC"]
pace = [1, 0.6]
power = [1, 0.5]
"""

# Two fans side by side, and 100 W released into their stream.
STREAM = """
format = 1
length_unit = "mm"
parameters = { target = "35 degC" }
domain = { size = [200, 80, 40], fluid = "gas", turbulence = "laminar" }
fluid.gas = { density = 1.2, viscosity = 1e-9, conductivity = 1e-9, specific_heat = 1000 }
mesh = { cells = [20, 2, 1] }
boundary = [{ name = "front", side = "xmin", type = "opening" }, { name = "rear", side = "xmax", type = "opening" }]
source = [{ name = "heater", at = [80, 0, 0], size = [20, 80, 40], power = "100 W" }]
probe = [{ name = "exhaust", at = [170, 20, 20] }]
controller = [{ name = "control", duty = [0.2, 0.6, 1], speeds = [2000, 4000, 10000], gain = 1, lag = "2 s" }]
sensor = [{ name = "sensor", controller = "control", part = "exhaust", target = "= target" }]

[[fan]]
name = "fan"
at = [40, 0, 0]
size = [0, 40, 40]
direction = "+x"
curve = [[0, 200], [0.01, 0]]
rated_speed = 10000
speed = 3000
rated_noise = 60
repeat = { count = [1, 2, 1], pitch = [0, 40, 0] }
"""


def rated_flow():
    """Of both fans, where 200 (1 - Q / 0.02) meets the dynamic pressure that the inlet takes."""
    a, b = 0.6 / 0.0032**2, 200 / 0.02
    return (math.sqrt(b * b + 4 * a * 200) - b) / (2 * a)


def test_a_loss_that_grows_with_temperature_finds_its_own_level(rackflow):
    run = rackflow.run(CHIP + 'power_growth = "0.004 1/K"\npower_temperature = "20 degC"\n', "--tolerance", "1e-5")
    rise = 80 / (1 - 80 * 0.004)
    assert run.objects["chip"]["t_mean_c"] == pytest.approx(20 + rise, abs=0.01)
    assert run.summary["balance"]["power_w"] == pytest.approx(rise / 2, rel=1e-4)


def test_a_loss_that_runs_away_is_not_called_converged(rackflow):
    run = rackflow.run(CHIP + 'power_growth = "0.02 1/K"\npower_temperature = "20 degC"\n', status=3)
    assert run.summary["status"] == "not_converged"


def test_a_throttle_settles_where_its_curve_meets_the_cooling(rackflow):
    run = rackflow.run(CHIP + THROTTLE, "--tolerance", "1e-5")
    # T = 20 + 80 (1 - (T - 70) / 40)
    assert run.objects["chip"]["t_max_c"] == pytest.approx(80, abs=0.01)
    assert run.objects["throttle"]["power_share"] == pytest.approx(0.75, abs=1e-3)
    assert run.summary["totals"]["pace"] == pytest.approx(0.8, abs=1e-3)


def test_a_power_step_reaches_the_limit_at_the_exact_time(rackflow):
    step = """
[[workload]]
name = "step"
share = { schedule = [[0, 0.25], [1, 0.25], [1, 1]] }
[transient]
end = 5
step = 0.05
initial = "steady"
"""
    # From 40 towards 100 degC, with a time constant of 2 s.
    run = rackflow.run(CHIP + step)
    assert run.objects["chip"]["first_over_limit_s"] == pytest.approx(1 + 2 * math.log(3), abs=0.005)
    throttled = rackflow.run(CHIP + THROTTLE + step)
    assert throttled.summary["totals"]["first_throttled_s"] == pytest.approx(1 + 2 * math.log(2), abs=0.005)
    assert throttled.objects["chip"]["t_max_c"] < 80


def test_a_controller_finds_the_speed_that_holds_its_target(rackflow):
    run = rackflow.run(STREAM, "--tolerance", "1e-4")
    speed = 10000 * (100 / (1.2 * 1000 * 10)) / rated_flow()
    control = run.objects["control"]
    assert control["state"] == "holding"
    assert control["speed_rpm"] == run.objects["fan.2"]["speed_rpm"] == pytest.approx(speed, rel=2e-3)
    assert control["duty"] == pytest.approx(0.6 + 0.4 * (speed - 4000) / 6000, abs=1e-3)
    noise = 60 + 50 * math.log10(speed / 10000) + 10 * math.log10(2)
    assert run.summary["totals"]["fan_noise_dba"] == pytest.approx(noise, abs=0.05)


def test_iterations_that_run_out_while_a_controller_seeks_end_the_run_cleanly(rackflow):
    assert rackflow.run(STREAM, "--max-iterations", 5, status=3).summary["status"] == "not_converged"


@pytest.mark.parametrize("target, state, speed", [(27, "saturated", 10000), (70, "at_minimum", 2000)])
def test_a_controller_says_when_it_is_at_an_end_of_its_range(rackflow, target, state, speed):
    run = rackflow.run(STREAM, "--set", f"target={target} degC")
    rise = 100 / (1.2 * 1000 * rated_flow() * speed / 10000)
    assert (run.objects["control"]["state"], run.objects["control"]["speed_rpm"]) == (state, speed)
    assert run.objects["control"]["excess_k"] == pytest.approx(25 + rise - target, abs=0.005 * rise)
    assert any("saturated" in warning for warning in run.summary["warnings"]) == (state == "saturated")


STEPS = ('{ name = "steps", controller = "control", part = "front-air", temperature = ["25 degC", "30 degC"], '
         'duty = [0.6, 0.8] }')


def with_steps(celsius, keeps_target=True):
    text = STREAM.replace('turbulence = "laminar"', f'turbulence = "laminar", temperature = "{celsius} degC"')
    text = text.replace("probe = [", 'probe = [{ name = "front-air", at = [10, 20, 20] }, ')
    return text.replace("sensor = [", f"sensor = [{STEPS}, " if keeps_target else f"sensor = [{STEPS}]  # ")


@pytest.mark.parametrize("celsius, speed", [(20, 4000), (29.9, 4000), (30, 7000)])
@pytest.mark.parametrize("keeps_target", [True, False])
def test_a_table_of_steps_sets_the_least_duty(rackflow, celsius, speed, keeps_target):
    control = rackflow.run(with_steps(celsius, keeps_target), "--set", "target=90 degC").objects["control"]
    assert (control["state"], control["sensor"]) == ("at_minimum", "steps")
    assert control["speed_rpm"] == pytest.approx(speed)


def test_a_target_overrules_a_lower_step_and_a_transient_keeps_to_the_steps(rackflow):
    control = rackflow.run(with_steps(25), "--tolerance", "1e-4").objects["control"]
    assert control["sensor"] == "sensor"
    assert control["speed_rpm"] == pytest.approx(10000 * (100 / (1.2 * 1000 * 10)) / rated_flow(), rel=2e-3)
    run = rackflow.run(with_steps(31) + "[transient]\nend = 20\nstep = 0.5\n", "--set", "target=90 degC")
    assert run.objects["fan.1"]["speed_rpm"] == pytest.approx(7000, abs=1)


def test_a_zone_drives_only_its_own_fans(rackflow):
    run = rackflow.run(STREAM.replace("gain = 1,", "first = 2, last = 2,"), "--set", "target=90 degC")
    assert [run.objects[f"fan.{n}"]["speed_rpm"] for n in (1, 2)] == [3000, 2000]


def test_a_run_says_when_it_throttles_or_extrapolates_a_loss(rackflow):
    def warnings(text):
        return " ".join(rackflow.run(text).summary["warnings"])

    growth = 'power_growth = "0.001 1/K"\npower_temperature = "20 degC"\n'
    # T - 20 = 80 (1 + (T - 20) / 1000) gives 107 degC; with the throttle, T - 20 = 80 (1 - (T - 70) / 40) gives 80.
    assert "by 27 K in 'chip'" in warnings(CHIP + growth)
    assert "cuts the pace to 80 % at 80.0 degC" in warnings(CHIP + THROTTLE)
    cool = warnings(CHIP.replace("40 W", "20 W") + growth + THROTTLE)
    assert "pace" not in cool and "extrapolated" not in cool


def test_in_a_transient_the_fans_lag_behind_the_duty(rackflow):
    run = rackflow.run(STREAM + "[transient]\nend = 3\nstep = 0.01\n", "--set", "target=20 degC")
    with (run.folder / "monitors.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 300
    for row in rows:
        # The speed is that of the step's start.
        exact = 10000 - 7000 * math.exp(-(float(row["time_s"]) - 0.01) / 2)
        assert float(row["fan.1:speed_rpm"]) == pytest.approx(exact, abs=35)


def test_in_a_transient_the_integral_brings_the_sensor_to_its_target(rackflow):
    gentle = STREAM.replace("gain = 1,", 'gain = 0.02, integral_time = "1 s",').replace('"2 s"', '"0.3 s"')
    assert rackflow.run(gentle + "[transient]\nend = 60\nstep = 0.2\n").objects["exhaust"]["t_c"] == pytest.approx(
        35, abs=0.02)


@pytest.mark.parametrize("old, new, words", [
    ('part = "exhaust"', 'part = "exhuast"', "did you mean"),
    ("gain = 1,", "last = 3,", "from 1 to 2"),
    (', target = "= target"', "", "either a `target`, or steps"),
    ("[0.2, 0.6, 1]", "[0.2, 1]", "as many values"),
    ("[2000, 4000, 10000]", "[2000, 1000, 10000]", "must not fall"),
    ('controller = "control"', 'controller = "other"', "no enabled [[controller]]"),
])
def test_a_bad_controller_is_refused(rackflow, old, new, words):
    assert words in rackflow.check(STREAM.replace(old, new), status=2).stderr
