import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import rachlab

SMALL = {"model": "rach", "replications": 4, "traffic": {"devices": 2000}, "schemes": {"plain": {}}}


@pytest.mark.parametrize("preset", ["beam-compare", "rach-nbiot"])
def test_rows_and_text_are_those_of_the_command(cli, preset):
    result = rachlab.run(preset, set={"replications": 3, "seed": 7})
    command = ["run", preset, "--set", "replications=3", "--set", "seed=7"]
    assert result.data == json.loads(cli(*command, "--json"))
    assert repr(result) == cli(*command)


def test_the_frame_is_results_csv():
    # The limits are above, within and below the interval at 300 devices.
    delay = rachlab.run("beam-compare", set={"replications": 50}).rows[0]["metrics"]["meanDelaySlots"]["mean"]
    changes = {"replications": 50, "sweep.traffic.arrivalRate": np.array([150, 300, 400])}
    frame = rachlab.run("beam-compare", set=changes, require=f"meanDelaySlots<={delay}", out="out").to_frame()
    saved = pd.read_csv("out/results.csv", float_precision="round_trip", dtype={"meets": "boolean", "reason": str})
    pd.testing.assert_frame_equal(frame, saved, check_exact=True)
    static = frame.query("scheme == 'static' and metric == 'meanDelaySlots'").set_index("traffic.arrivalRate")
    assert static["meets"].to_dict() == {150: True, 300: None, 400: False}
    assert static["mean"][300] == delay
    pd.testing.assert_frame_equal(rachlab.run(Path("out")).to_frame(), frame)


def test_labels_stay_text():
    labels = ["1", "NA", "-3 dB", "<b>é", 'a,"b"']
    result = rachlab.run({"model": "beam", "replications": 5, "schemes": dict.fromkeys(labels, {"type": "static"})})  # noqa: RUF024
    assert list(result.to_frame()["scheme"].unique()) == list(result.curves()["scheme"].unique()) == labels
    assert "<b>é" not in result._repr_html_()


def test_curves_hold_every_point_of_every_row():
    result = rachlab.run("beam-compare", set={"replications": 20, "sweep.traffic.arrivalRate": range(100, 300, 100)})
    curves = result.curves().groupby(["traffic.arrivalRate", "scheme", "curve"])
    assert len(curves) == sum(len(row["curves"]) for row in result.rows)
    for row in result.rows:
        found = curves.get_group((row["point"]["traffic.arrivalRate"], row["scheme"], "delayCdf"))
        assert found[["x", "y"]].to_dict("list") == row["curves"]["delayCdf"]


def test_a_notebook_gets_the_table_and_the_figures_even_of_a_pickled_result():
    result = pickle.loads(pickle.dumps(rachlab.run(SMALL)))
    figures = result.figures()
    assert {ElementTree.fromstring(svg).tag for svg in figures.values()} == {"{http://www.w3.org/2000/svg}svg"}
    page = result._repr_html_()
    assert "<td>plain</td>" in page
    assert all(svg in page for svg in figures.values())


def test_files_are_found_from_the_working_folder_and_a_module_may_print(cli):
    Path("mine.mjs").write_text('process.stdout.write("loaded\\n"); export default () => [0, 90, 180, 270];')
    Path("mine.yaml").write_text("model: beam\nreplications: 9\nschemes: {mine: {type: custom, module: mine.mjs}}")
    fixed = {"model": "beam", "replications": 9, "schemes": {"mine": {"type": "fixed", "edgesDeg": (0, 90, 180, 270)}}}
    assert rachlab.run(Path("mine.yaml")).rows[0]["metrics"] == rachlab.run(fixed).rows[0]["metrics"]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_engine_carries_tfjs_and_its_workers(cli, workers):
    settings = ["replications=10", "schemes.ddqn.episodes=12"]
    expected = json.loads(cli("run", "beam-ddqn", "--json", *(f"--set={setting}" for setting in settings)))
    assert rachlab.run("beam-ddqn", set=settings, workers=workers).rows == expected["rows"]


def test_capacity_and_tune_are_those_of_the_commands(cli):
    Path("small.json").write_text(json.dumps(SMALL))
    require = "successProbability>=0.9"
    found = rachlab.capacity(SMALL, vary="traffic.devices", require=require, max=30000)
    assert found.data == json.loads(
        cli("capacity", "small.json", "--vary=traffic.devices", f"--require={require}", "--max=30000", "--json")
    )
    line = found.to_frame().iloc[0]
    assert line["capacity"] == found.rows[0]["capacity"]
    assert line["successProbability_low"] >= 0.9

    tuned = rachlab.tune(SMALL, vary={"rach.backoffMs": [20, 960]}, require=require, minimise="meanDelayMs")
    question = ["--vary=rach.backoffMs=20,960", f"--require={require}", "--minimise=meanDelayMs"]
    (row,) = json.loads(cli("tune", "small.json", *question, "--json"))["rows"]
    assert {**tuned.rows[0], "command": row["command"]} == row
    line = tuned.to_frame().iloc[0]
    assert (line["rach.backoffMs"], line["meanDelayMs"]) == (20, row["metrics"]["meanDelayMs"]["mean"])


@pytest.mark.parametrize(
    ("scenario", "options", "message"),
    [
        ("beam-compar", {}, 'Did you mean "beam-compare"'),
        ("absent.yaml", {}, "absent.yaml: no such file"),
        ({"model": "beam", "traffic": {"arrivalRate": -1}}, {}, "^traffic.arrivalRate: "),
        ("beam-compare", {"set": {"traffic.arivalRate": 1}}, 'Did you mean "arrivalRate"'),
        ("beam-compare", {"set": {"stopBacklog": float("nan")}}, "not JSON"),
        ("beam-compare", {"set": {"stopBacklog": print}}, "cannot be the value of a key"),
        ("beam-compare", {"workers": 0}, "workers is 0"),
        (None, {}, "a scenario is a group of keys"),
        ([1], {}, "a scenario is a group of keys"),
    ],
)
def test_bad_input_is_a_value_error(scenario, options, message):
    with pytest.raises(ValueError, match=message):
        rachlab.run(scenario, **options)
