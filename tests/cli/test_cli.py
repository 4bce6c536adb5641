"""The command line, and files as people save them."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import causent as ce
from causent.cli import main
from causent.cli._commands import MEASURES

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)).round(4), columns=["=x", "y"])
FRAME["y"] = (FRAME["y"] + np.roll(FRAME["=x"], 1)).round(4)
DATED = FRAME.set_axis(pd.date_range("2020-01-01", periods=200, name="when"))
CLEAN = FRAME.to_csv(index=False)
COMMANDS = [
    "discover",
    "show",
    "compare",
    "track",
    "stability",
    "response",
    "pairwise",
    "measure",
    "simulate",
]


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_manual_runs(capsys):
    page = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")
    for line in re.findall("^causent (.*)", page, re.MULTILINE):
        assert main(shlex.split(line)) == 0
    assert '"p_value"' in capsys.readouterr().out


def test_lags_and_same_time_links_from_the_command_line(capsys):
    x, a, b = np.random.default_rng(0).normal(size=(3, 600))
    pd.DataFrame({"x": x, "now": x + a, "late": np.roll(x, 9) + b}).to_csv("in.csv", index=False)
    assert main(["discover", "in.csv", "--max-lag", "auto"]) == 0
    text = capsys.readouterr().out
    assert "Lags: up to 9" in text
    assert "x and now. For those links, pass --same-time." in text
    assert main(["discover", "in.csv", "--same-time", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv").query("lag == 0").directed.tolist() == [False, False]
    assert main(["discover", "in.csv", "--same-time", "-o", "out.graphml"]) == 0
    assert {d["directed"] for *_, d in nx.read_graphml("out.graphml").edges(data=True)} == {
        False,
        True,
    }
    assert (
        main(["measure", "in.csv", "--source", "x", "--dest", "late", "--prop-time", "auto"]) == 0
    )
    assert "Chosen: --prop-time 8" in capsys.readouterr().out


def test_a_name_is_no_formula(capsys):
    Path("in.csv").write_text(CLEAN)
    assert main(["discover", "in.csv", "--seed", "0", "--csv"]) == 0
    assert "\n'=x,y,1," in capsys.readouterr().out


def test_json_is_what_a_network_saves_also_from_npy_and_standard_input(capsys, monkeypatch):
    np.save("in.npy", FRAME.to_numpy())
    Path("in.csv").write_text(CLEAN)
    for file, data in [("in.npy", FRAME.to_numpy()), ("-", FRAME)]:
        with open("in.csv") as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            assert main(["discover", file, "--seed", "0", "--json"]) == 0
        ce.discover(data, rng=0).save("saved.json")
        assert capsys.readouterr().out == Path("saved.json").read_text("utf-8")


def test_flags_reach_the_library():
    frame = FRAME.assign(
        run=np.arange(200) // 50,
        at=np.arange(200) + 5 * (np.arange(200) > 70),
        noise=FRAME["y"] ** 2,
    )
    frame.to_csv("in.csv", index=False)
    flags = "--time at --trials run --exclude noise --max-lag 2 --k 6 --base 2"
    flags += " --require y =x 2 --forbid y y"
    assert main(["discover", "in.csv", *flags.split(), "--seed", "3", "-o", "out.json"]) == 0
    assert ce.Network.load("out.json") == ce.discover(
        FRAME.set_axis(frame["at"]),
        trials=frame["run"].to_numpy(),
        max_lag=2,
        estimator=ce.KSG(6),
        base=2,
        require=[("y", "=x", 2)],
        forbid=[("y", "y")],
        rng=3,
    )


@pytest.mark.parametrize("measure", MEASURES)
def test_each_measure(measure, capsys):
    Path("in.csv").write_text(CLEAN)
    paired = measure in ("transfer-entropy", "causation-entropy", "mutual-information")
    series = ["--source", "=x", *(["--dest", "y"] if paired else [])]
    assert main(["measure", "in.csv", "--measure", measure, *series, "--bins", "3", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    expected = MEASURES[measure](*FRAME.to_numpy().T[: 1 + paired], estimator=ce.Binned(3))
    assert record["value"] == pytest.approx(expected.value)
    assert ("p_value" in record) == (not measure.startswith("entropy"))


def test_names_stay_text_in_graphml_and_plots():
    names = ["<b>&$x^{$", '@"y", 007']
    FRAME.set_axis(names, axis=1).to_csv("in.csv", index=False)
    assert (
        main(["discover", "in.csv", "--seed", "0", "-o", "out.graphml", "--plot", "out.png"]) == 0
    )
    assert tuple(names) in nx.read_graphml("out.graphml").edges()
    assert (
        main(["measure", "in.csv", "--source", names[0], "--dest", names[1], "--plot", "null.png"])
        == 0
    )
    assert all(Path(name).read_bytes().startswith(b"\x89PNG") for name in ("out.png", "null.png"))


def test_labels_that_differ_only_in_spelling_warn(capsys):
    FRAME.assign(sky=["Dry", *["dry", "wet"] * 99, "wet"]).to_csv("in.csv", index=False)
    assert main(["measure", "in.csv", "--measure", "entropy", "--source", "sky"]) == 0
    assert "both 'Dry' and 'dry'" in capsys.readouterr().err


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_the_help_run(command, capsys):
    assert main(["simulate", "--steps", "300", "-o", "chain.csv"]) == 0
    chain = pd.read_csv("chain.csv")
    chain.assign(season=chain.index // 150, drug=chain.index % 2).to_csv("data.csv", index=False)
    assert main(["discover", "chain.csv", "--max-lag", "1", "-o", "network.json"]) == 0
    assert main([command, "--help"]) == 0
    examples = re.findall(r"^  causent (.*)", capsys.readouterr().out, re.MULTILINE)
    runnable = list(map(shlex.split, examples))
    assert runnable
    assert all(main(words) == 0 for words in runnable)


def test_errors_are_one_line(capsys, monkeypatch):
    Path("in.csv").write_text(CLEAN)
    monkeypatch.setitem(sys.modules, "networkx", None)
    for words, status, cause in [
        (["discover", "absent.csv"], 1, "absent.csv"),
        (["discover", "in.csv", "--max-lag", "0"], 1, "--max-lag"),
        (["discover", "in.csv", "--columns", "z"], 1, "'z'"),
        (["discover", "in.csv", "--graphml"], 1, "pip install networkx"),
        (["discover", "in.csv", "--speed"], 2, "--speed"),
    ]:
        assert main(words) == status
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line


def test_python_m_runs_it_and_imports_no_extra():
    command = [sys.executable, "-X", "importtime", "-m", "causent", "simulate", "--steps", "3"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert len(run.stdout.splitlines()) == 4
    assert not re.search("pandas|matplotlib|networkx|tqdm", run.stderr)


def test_a_saved_network_is_asked_as_in_python(capsys):
    frame = FRAME.assign(subject=np.arange(200) // 20, side=np.repeat(["=l", "r"], 100))
    frame.to_csv("in.csv", index=False)
    options = ["--exclude", "side", "--trials", "subject", "-o", "net.json"]
    assert main(["discover", "in.csv", *options]) == 0
    network = ce.discover(frame.drop(columns="side"), trials="subject")
    for words, expected in [
        ("compare --by side", ce.compare(network, frame, "side")),
        ("track --window 10 --link =x y", ce.track(network, frame, 10, links=[("=x", "y")])),
        ("stability --n-resamples 3 --seed 0", ce.stability(network, frame, n_resamples=3, rng=0)),
        ("response --source =x --target y", ce.response(network, frame, "=x", "y")),
    ]:
        command, *rest = words.split()
        assert main([command, "net.json", "in.csv", *rest, "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == expected.rows
    assert main(["compare", "net.json", "in.csv", "--by", "side", "--csv"]) == 0
    assert "\n'=x,y,1,'=l," in capsys.readouterr().out
    assert main(["show", "net.json", "-o", "net.tex"]) == 0
    assert Path("net.tex").read_text() == network.summary("latex")
    assert main(["show", "net.json", "--scores", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[1]["score"] == network.scores[0, 1]


def test_a_question_never_overwrites_its_network_and_names_what_it_lacks(capsys):
    Path("in.csv").write_text(CLEAN)
    Path("places.csv").write_text("name;x;y\n=x;0,5;1\n")
    assert main(["discover", "in.csv", "--cond", "=x", "-o", "net.json"]) == 0
    for words, cause in [
        ("track net.json in.csv --window 50 -o net.json", "would overwrite"),
        ("track net.json in.csv --window 50", "found with --cond"),
        ("show net.json --plot a.png --positions places.csv", "no place for 'y'"),
        ("show net.json --scores --latex", "not --latex"),
        ("show in.csv", "not a causent network"),
    ]:
        assert main(words.split()) == 1
        assert cause in capsys.readouterr().err


def test_a_panel_with_numbered_columns_can_be_asked_from_its_file(capsys):
    index = pd.MultiIndex.from_product([list("abcd"), range(1950, 2000)], names=["firm", "year"])
    panel = FRAME.set_axis(index).set_axis([10, 20], axis=1)
    panel.to_csv("in.csv")
    (network := ce.discover(panel)).save("net.json")
    assert main(["track", "net.json", "in.csv", "--window", "50", "--header", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == ce.track(network, panel, 50).rows
