"""The smaller studies: the HGX B200, the NVL36's fans, the dam's cure and the GB300's snapshot."""

from .claims import Findings
from .pages import fill, table
from .solves import CFM, Solves

HGX = "docs/examples/hgx-b200.md"
RACKS = "docs/examples/racks.md"
VERDICTS = "docs/examples/nvl72.md"
SENSORS = {
    "four GPU dies": [f"board.{board}/gpu.{gpu}/die" for board in (1, 2) for gpu in (1, 2)],
    "two NICs of board 1": ["board.1/nic.1/chip", "board.1/nic.2/chip"],
    "BlueField, BMC": ["bay.2/dpu", "bmc"],
    "two bricks": ["brick.1", "brick.2"],
    "Grace of board 1": ["board.1/grace/die"],
    "inlet and exhaust of board 1": ["board.1/inlet-air", "board.1/exhaust-air"],
    "four GPUs' HBM": [f"board.{board}/gpu.{gpu}/hbm" for board in (1, 2) for gpu in (1, 2)],
    "two NICs of board 2": ["board.2/nic.1/chip", "board.2/nic.2/chip"],
    "the other two bricks": ["brick.3", "brick.4"],
    "Grace of board 2": ["board.2/grace/die"],
    "inlet and exhaust of board 2": ["board.2/inlet-air", "board.2/exhaust-air"],
    "the air at the power board": ["power-board-air"]}


def hgx(solves: Solves) -> None:
    study = solves.study("hgx", "hgx-b200/claims.toml")
    found = Findings(study.summary)
    fill(HGX, "with a probability of {:.0f} %", 100 * found.claims["hgx"]["probability"])
    fill(HGX, "fans at full speed | {:.0f} K | {:.0f} to {:.0f} K |", *found("hgx"))
    fill(HGX, "on 16 L/min | {:.0f} K | {:.0f} to {:.0f} K |", *found("hgx", "It holds 1,200 W on 16"))
    fill(HGX, "on 24 L/min | {:.0f} K | {:.0f} to {:.0f} K |", *found("hgx", "It holds 1,200 W on 24"))
    controlled = ["air_controlled", "liquid_controlled"]
    runs = [study[name].summary for name in controlled]
    fans = [run["totals"]["fan_power_w"] for run in runs]
    kilowatts = [(run["balance"]["power_w"] - watts) / 1000 for run, watts in zip(runs, fans)]
    on_air, on_liquid, pump = (found("hgx", check) for check in ("On air at 25", "On cold plates", "And the pump"))
    fill(HGX, "| Electronics | {:.1f} kW | {:.1f} kW |", *kilowatts)
    fill(HGX, "| Airflow | {:.0f} CFM | {:.0f} CFM |", *(run["objects"]["front"]["flow_m3_s"] / CFM for run in runs))
    fill(HGX, "| Hottest GPU die | {:.0f} degC | {:.0f} degC |", *study.runs.loc[controlled, "gpu"])
    fill(HGX, "| Fans | {:.0f} W | {:.0f} W |", *fans)
    fill(HGX, "| Pump | | {:.0f} W |", pump[0] * kilowatts[1])
    fill(HGX, "| **{:.0f} W** | **{:.1f} W** |", on_air[0], on_liquid[0])
    fill(HGX, "| | **{:.1f} W** |", pump[0])
    fill(HGX, "reach up to {:.0f} W and {:.0f} W", on_air[2], on_liquid[2])
    fill(HGX, "spends {:.0f} W for each kilowatt", found("hgx", "On air at full")[0])


def fan_tax(solves: Solves) -> None:
    found = Findings(solves.study("fan-tax", "nvl36/claims.toml", refine=0.6).summary)
    fill(RACKS, "under its limit | {:.1f} % | {:.1f} to {:.0f} % |", *found("fan-tax"))
    fill(RACKS, "at 35 degC | {:.1f} % | {:.1f} to {:.0f} % |", *found("fan-tax", "It does from a cold"))
    fill(RACKS, "fans' rating | {:.0f} % | {:.0f} to {:.0f} % |", *found("fan-tax", "It does at full"))


def cure(solves: Solves) -> None:
    study = solves.study("cure", "nvl72/cure.toml", refine=0.5)
    found = Findings(study.summary)
    runs = [study[name].summary["objects"] for name in ("today", "cured")]
    fill(VERDICTS, "at 14,000 rpm | {:.1f} CFM, {:.0f} Pa | {:.1f} CFM, {:.0f} Pa |", *(
        value for run in runs for value in (run["front"]["flow_m3_s"] / CFM, run["behind-the-tray"]["pressure_pa"])))
    fill(VERDICTS, "for 80 CFM | {:.1f} W | {:.1f} W |", found("cure", "A tray's")[0], found("cure", "With the")[0])
    fill(VERDICTS, "The gain is {:.0f} % ({:.0f} to {:.0f})", *found("cure"))
    fill(VERDICTS, "would save {:.0f} % ({:.0f} to {:.0f})", *found("cure", "What taking"))


def temperatures(values: list[float]) -> str:
    """Two stand in the sensors' order, and more as a range."""
    texts = [f"{value:.1f}" for value in values]
    if len(set(texts)) == 1:
        return texts[0]
    return ", ".join(texts) if len(texts) == 2 else f"{min(values):.1f} to {max(values):.1f}"


def snapshot(solves: Solves) -> None:
    study = solves.study("snapshot", "gb300/snapshot.toml", refine=0.5)
    fitted, held_out = ({row["Sensor"]: row for row in study.tables[f"Readings: {file}"].to_dict("records")}
                        for file in ("fitted.csv", "held-out.csv"))

    def use(sensor: str) -> str:
        if sensor in held_out:
            return "test"
        return "fit, and rejected" if sensor in study.summary["unexplained"] else "fit"

    table(RACKS, "| Sensors, degC", (
        (label, "; ".join(dict.fromkeys(map(use, sensors))),
         *(temperatures([(fitted | held_out)[sensor][column] for sensor in sensors])
           for column in ("Measured", "Before calibration", "Model")))
        for label, sensors in SENSORS.items()))
    fill(RACKS, "Of the 12 held-out readings, {} lie", sum(row["Agrees"] == "yes" for row in held_out.values()))
    coolant, loss = ([study.summary["calibration"][name][key] for key in ("value", "low", "high")]
                     for name in ("coolant_supply", "power_board_loss"))
    fill(RACKS, "coolant at {:.0f} degC ({:.0f} to {:.0f}), and the bricks' loss at {:.0f} W ({:.0f} to {:.0f})",
         *coolant, *loss)
