"""The command line, and files as people save them."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import causent as ce
from causent.cli import main

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)).round(4), columns=["=x", "y"])
FRAME["y"] = (FRAME["y"] + np.roll(FRAME["=x"], 1)).round(4)
DATED = FRAME.set_axis(pd.date_range("2020-01-01", periods=200, name="when"))
CLEAN = FRAME.to_csv(index=False)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_manual_runs(capsys):
    page = (Path(__file__).parents[1] / "docs" / "command-line.md").read_text("utf-8")
    for line in re.findall("^causent (.*)", page, re.MULTILINE):
        assert main(shlex.split(line)) == 0
    assert '"p_value"' in capsys.readouterr().out


SAVED = {
    "clean": CLEAN,
    "row numbers": FRAME.to_csv(),
    "tabs": FRAME.to_csv(sep="\t", index=False),
    "spaces": FRAME.to_string(index=False),
    "empty rows": CLEAN.replace("\n", "\n\n"),
    "agency": "\ufeffGauge:;A\n\n" + DATED.to_csv(sep=";", decimal=",", date_format="%d.%m.%Y"),
    "month first": DATED.to_csv(date_format="%m/%d/%y"),
    "parquet": None,
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_gives_the_clean_result(form):
    path = Path("in.csv" if SAVED[form] else "in.parquet")
    path.write_text(SAVED[form], "utf-8") if SAVED[form] else DATED.to_parquet(path)
    assert main(["discover", str(path), "--seed", "0", "-o", "out.json"]) == 0
    assert ce.Network.load("out.json") == ce.discover(FRAME, rng=0)


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        (CLEAN.encode("utf-16"), "--encoding"),
        (f"a,b\n{CLEAN}".encode(), "--header"),
        (f"{CLEAN}1,\n".encode(), "--nan-policy omit"),
        (DATED[:12].to_csv(date_format="%d/%m/%Y").encode(), "--date-format"),
        (b"a;b\n1,234;2,345\n3,456;1,567\n", "--decimal"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguous_file_names_the_flag(content, flag, capsys):
    Path("in.csv").write_bytes(content)
    assert main(["discover", "in.csv"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert flag in line


def test_a_name_is_no_formula(capsys):
    Path("in.csv").write_text(CLEAN)
    assert main(["discover", "in.csv", "--seed", "0", "--csv"]) == 0
    assert "\n'=x,y,1," in capsys.readouterr().out
