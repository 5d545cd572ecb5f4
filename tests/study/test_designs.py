"""Conditions, single failures, optima and shared grids."""

import json

import pytest
from study_cases import HEATER, ON_HEATER, SLIP_DUCT, claim, slip_duct_flow, study


def test_each_condition_has_its_own_verdict_and_is_no_error(rackflow):
    done = study(rackflow, ON_HEATER + '[[run]]\nname = "slow"\nset = { flow = "0.5 L/s" }\n[[ranges]]\n' +
                 claim("a", "outlet", 'below = 35\nconditions = { supply = ["20 degC", "30 degC"] }') +
                 claim("b", "outlet", 'below = 50\nconditions = { fast.flow = "2 L/s", slow.run = "slow" }'))
    short = {entry["id"]: entry for entry in json.loads((done.run.folder / "claims.json").read_text())}
    assert {name: entry["verdict"] for name, entry in short.items()} == {
        "a": "undecidable", "a.20degC": "supported", "a.30degC": "refuted",
        "b": "supported", "b.fast": "supported", "b.slow": "supported"}
    # The power alone is left: 9 to 12 K, evenly.
    assert [short["a.30degC"][key] for key in ("value", "low", "high")] == pytest.approx([40, 39.075, 41.925], abs=0.01)
    assert (short["b.fast"]["value"], short["b.slow"]["value"]) == pytest.approx((25, 40))
    page = (done.run.folder / "report.html").read_text()
    assert all(f">{count}<" in page for count in ("1 supported", "0 refuted", "1 undecidable"))


def test_an_input_moves_only_the_runs_in_which_it_plays_a_part(rackflow):
    rackflow.write(HEATER.replace("= power", "= if(label == 'none', 20 kW, power)"), "either.toml")
    for varied in ("base", "used"):
        claims = study(rackflow, ON_HEATER.replace("heater.toml", "either.toml") + f"""
            [[run]]
            name = "used"
            set = {{ label = "used" }}
            [[run]]
            name = "unused"
            from = "used"
            set = {{ label = "none", flow = "0.5 L/s" }}
            [[ranges]]
            run = "{varied}"
            inputs = "power"
            """ + claim("used", "used.outlet", "above = 0") + claim("unused", "unused.outlet", "above = 0")).claims
        assert [claims["used"]["low"], claims["used"]["high"]] == pytest.approx([29.075, 31.925], abs=0.01)
        assert [claims["unused"]["low"], claims["unused"]["high"]] == pytest.approx([30, 30])


# Two ducts side by side, each with two fans in a row and a heater. A stopped fan resists as the grille does.
DUCTS = SLIP_DUCT.split("source =")[0].replace("200, 40", "200, 80").replace("10, 10]", "40, 40]") + """
baffle = [{ name = "wall", at = [0, 40, 0], size = [200, 0, 40] }]
source = [{ name = "weak", at = [100, 0, 0], size = [20, 40, 40], power = 30, limit = "40 degC" },
          { name = "strong", at = [100, 40, 0], size = [20, 40, 40], power = 50, limit = "40 degC" }]
grille = [{ name = "grille", at = [150, 0, 0], size = [0, 80, 40], loss = 20 }]
""" + "".join(f"""[[fan]]
name = "fan-{name}"
at = [{x}, {y}, 0]
size = [0, 40, 40]
direction = "+x"
curve = [[0, 400], [0.016, 0]]
rated_speed = 20000
speed = "= speed"
failed_loss = {loss}
""" for name, x, y, loss in [("a", 30, 0, 30), ("b", 60, 0, 5), ("c", 30, 40, 5), ("d", 60, 40, 15)])


def test_the_lowest_speed_over_every_single_failure_names_the_fan_and_the_part(rackflow):
    rackflow.write(DUCTS, "ducts.toml")
    done = study(rackflow, 'format = 1\ncase = "ducts.toml"\ntolerance = 1e-3\n[[search]]\nname = "safe"\n'
                 'vary = { speed = [4000, 20000] }\nwithin = 200\nfailures = "fan-*"\n')
    found, = done.json["searches"]
    assert found["value"] == pytest.approx(50 / (1200 * 15) / slip_duct_flow(1, loss=35), rel=0.01)
    assert (found["part"], found["scenario"]) == ("strong", {"failed fan": "fan-d"})
    assert "strong, with fan-d failed" in done.run.stdout
    assert done.json["cost"]["flow_solves"] <= 24
    run = next(run for run in done.json["runs"] if run["set"]["failed fan"] == "fan-d")
    assert rackflow.run(done.run.folder / run["folder"] / "case.resolved.toml").objects["fan-d"]["state"] == "failed"


def test_a_search_meets_its_target_in_the_worst_scenario(rackflow):
    done = study(rackflow, ON_HEATER + """[[search]]
        name = "least"
        vary = { flow = ["0.3 L/s", "3 L/s"] }
        worst_of = { supply = ["20 degC", "25 degC", "15 degC"] }
        output = "outlet"
        below = 35""")
    found, = done.json["searches"]
    assert (found["value"], found["scenario"]) == (pytest.approx(1, abs=0.003), {"supply": "25 degC"})


def test_an_optimum_of_two_parameters_lies_on_its_limit(rackflow):
    text = ON_HEATER + """[[output]]
        name = "cost"
        value = "= flow / 1 L/s + (30 degC - supply) / 10 K"
        [[optimum]]
        name = "best"
        vary = { flow = ["0.3 L/s", "3 L/s"], supply = ["5 degC", "30 degC"] }
        minimise = "cost"
        limit = [{ output = "outlet", below = 35 }]
        """ + claim("outlet", "best.outlet", "below = 35")
    done = study(rackflow, text)
    # On the limit the cost is flow + 1 / flow - 0.5, which is least at 1 L/s.
    best, = done.json["optima"]
    assert best["objective"]["value"] == pytest.approx(1.5, abs=0.015)
    assert best["parameters"]["flow"]["value"] == pytest.approx(1, abs=0.12)
    assert 34.85 < done.claims["outlet"]["value"] <= 35
    assert done.json["cost"]["runs"] <= 45

    never = study(rackflow, text.replace("below = 35 }", "below = 6 }"))
    assert (never.claims["outlet"]["verdict"], never.claims["outlet"]["value"]) == ("undecidable", None)
    assert "no design that the optimum `best` tried keeps its limits" in never.run.stdout


def test_designs_share_a_grid_so_that_an_idle_change_gains_nothing(rackflow):
    # The inset is of the bar's own stone, so only the grid could make its width matter.
    rackflow.write("""format = 1
        parameters = { width = 0.13 }
        domain = { size = [1, 1, 1] }
        mesh = { max_cell = [0.1, 0.1, 1] }
        material.stone = { conductivity = 1 }
        boundary = [{ name = "a", side = "xmin", type = "wall", temperature = "0 degC" },
                    { name = "b", side = "ymin", type = "wall", temperature = "0 degC" }]
        block = [{ name = "bar", at = [0, 0, 0], size = [1, 1, 1], material = "stone" },
                 { name = "inset", at = [0, 0, 0], size = ["= width", 0.5, 1], material = "stone" },
                 { name = "heater", at = [0.6, 0.6, 0], size = [0.4, 0.4, 1], material = "stone", power = 100 }]
        """, "inset.toml")
    alone = [rackflow.run(rackflow.folder / "inset.toml", "--set", f"width={width}", "--tolerance", "1e-6")
             .objects["heater"]["t_mean_c"] for width in (0.13, 0.44)]
    assert alone[0] != pytest.approx(alone[1], abs=1e-3)
    done = study(rackflow, """format = 1
        case = "inset.toml"
        tolerance = 1e-6
        run = [{ name = "wide", set = { width = 0.44 } }]
        output = [{ name = "heater", objects = "heater", key = "t_mean_c" }]
        """ + claim("gain", "heater - wide.heater", "above = 0", "K"), ranks=2)
    assert done.claims["gain"]["value"] == pytest.approx(0, abs=1e-4)
    folder = done.run.folder / done.json["runs"][0]["folder"]
    assert rackflow.run(folder / "case.resolved.toml").summary["cells"] == done.json["runs"][1]["cells"]


def test_a_run_with_a_nest_of_its_own_leaves_the_other_designs_their_shared_grid(rackflow):
    rackflow.write("""format = 1
        parameters = { width = 0.13, fine = false }
        domain = { size = [1, 1, 1] }
        mesh.max_cell = [0.1, 0.1, 1]
        mesh.nest = [{ name = "hot", at = [0.6, 0.6, 0], size = [0.4, 0.4, 1], max_cell = 0.01, enabled = "= fine" }]
        material.stone = { conductivity = 1 }
        boundary = [{ name = "a", side = "xmin", type = "wall", temperature = "0 degC" }]
        block = [{ name = "bar", at = [0, 0, 0], size = [1, 1, 1], material = "stone" },
                 { name = "inset", at = [0, 0, 0], size = ["= width", 0.5, 1], material = "stone" },
                 { name = "heater", at = [0.6, 0.6, 0], size = [0.4, 0.4, 1], material = "stone", power = 100 }]
        """, "inset.toml")
    done = study(rackflow, """format = 1
        case = "inset.toml"
        run = [{ name = "narrow" }, { name = "wide", set = { width = 0.44 } }, { name = "fine", set = { fine = true } }]
        output = [{ name = "heater", objects = "heater", key = "t_mean_c" }]
        """ + claim("gain", "(narrow.heater - fine.heater) + (wide.heater - fine.heater)", "above = 0", "K"))
    shared, fine = sorted({run["cells"] for run in done.json["runs"]})
    assert shared < 200 and fine > 1600
