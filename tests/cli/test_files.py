"""Files as people save them give the clean file's result, or a message that names the flag."""

import io
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import causent as ce
from causent.cli import main
from samples import network, pair, panel

P = (pair(200) * 700).round(2)
CLEAN = P.to_csv(index=False)
DAYS = pd.date_range("2020-01-01", periods=200, name="when")
DATED = P.set_axis(DAYS)
GAPPED = DATED.drop(DAYS[50:53])
HOURS = pd.date_range("2021-03-25", periods=200, freq="h", tz="Europe/Berlin", name="when")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def discover(content, *flags, file="in.csv"):
    if content is not None:
        Path(file).write_bytes(content.encode() if isinstance(content, str) else content)
    flags = [*flags, "--estimator", "gaussian", "--seed", "0", "-o", "out.json"]
    if main(["discover", file, *flags]):
        return None
    found = ce.Network.load("out.json")
    return found.names, found.links


def savetxt(**options):
    np.savetxt(text := io.StringIO(), P, **options)
    return text.getvalue()


SAVED = {
    "clean": CLEAN,
    "row numbers": P.to_csv(),
    "R": P.set_axis(range(1, 201)).to_csv(index_label=False, sep=" "),
    "a counter": P.assign(n=np.arange(200) / 4).to_csv(index=False),
    "tabs": P.to_csv(sep="\t", index=False),
    "spaces": P.to_string(index=False),
    "spaces and decimal commas": P.to_csv(sep=" ", decimal=",", index=False),
    "padded": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "empty rows": CLEAN.replace("\n", "\n\n"),
    "comments": "# made by hand\n" + CLEAN.replace("\n", "\n# checked, twice\n", 3),
    "units and notes": CLEAN.replace("\n", "\n[m],[s]\n", 1) + "\nSource: a gauge\n",
    "no units": CLEAN.replace("\n", "\n-,-\n", 1),
    "marked header": "#" + CLEAN,
    "savetxt": savetxt(header="x,y", delimiter=","),
    "savetxt with spaces": savetxt(header="x y"),
    "thousands": P.map("{:,.2f}".format).to_csv(index=False),
    "thin spaces": P.map(
        lambda v: f"{v:,.2f}".replace(",", "\u202f").replace("-", "\u2212")
    ).to_csv(),
    "agency": "\ufeffGauge:;A\n\n" + DATED.to_csv(sep=";", decimal=",", date_format="%d.%m.%Y"),
    "month first": DATED.to_csv(date_format="%m/%d/%y"),
    "named months": DATED.to_csv(date_format="%d-%b-%y"),
    "zoned": P.set_axis(HOURS).to_csv(),
    "date and time": P.assign(
        day=HOURS.tz_convert("UTC").date, at=HOURS.tz_convert("UTC").time
    ).to_csv(index=False),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_gives_the_clean_result(form):
    assert discover(SAVED[form]) == network(P)


@pytest.mark.parametrize(
    "content",
    [P.to_csv(header=False, index=False), P.set_axis(HOURS).to_csv(header=False), savetxt()],
    ids=["plain", "zoned", "savetxt"],
)
def test_a_file_with_no_header_loses_no_row(content):
    (link,) = discover(content)[1]
    assert (link.value, link.n_samples) == (network(P)[1][0].value, 199)


@pytest.mark.parametrize(
    "names",
    [
        ["[Na]", "[K]"],
        ["# of cases", "deaths"],
        ["# cases", "# deaths"],
        ["% change", "level"],
        ["Jan 2020", "Feb 2020"],
        ["a;b", "c; d"],
        ["0", "1"],
        ["NA", "null x"],
    ],
    ids=str,
)
def test_names_are_unchanged(names):
    frame = P.set_axis(names, axis=1)
    assert discover(frame.to_csv(index=False)) == network(frame)


def test_a_quoted_cell_may_hold_any_separator_or_a_line_break():
    frame = P.assign(sky=np.random.default_rng(0).choice(["dry; calm", "wet;\twindy, cold"], 200))
    Path("in.csv").write_text(frame.to_csv(index=False, quoting=2).replace('"x"', '"x\n(mm)"'))
    assert main(["discover", "in.csv", "--seed", "0", "-o", "out.json"]) == 0
    assert ce.Network.load("out.json") == ce.discover(frame.rename(columns={"x": "x (mm)"}), rng=0)


WRITERS = {
    "in.csv.gz": GAPPED.to_csv,
    "in.tsv.bz2": lambda path: GAPPED.to_csv(path, sep="\t"),
    "in.xlsx": lambda path: GAPPED.to_excel(path, startrow=2),
    "index.parquet": GAPPED.to_parquet,
    "date.parquet": GAPPED.assign(day=GAPPED.index.date).reset_index(drop=True).to_parquet,
    "period.parquet": GAPPED.to_period("D").reset_index().to_parquet,
    "twice.parquet": GAPPED.assign(when=GAPPED.index).to_parquet,
}


@pytest.mark.parametrize("file", WRITERS)
def test_other_formats_keep_their_gaps(file):
    WRITERS[file](file)
    assert discover(None, file=file) == network(GAPPED)


def test_one_sheet_of_several_must_be_named(capsys):
    with pd.ExcelWriter("in.xlsx") as book:
        P[:50].to_excel(book, sheet_name="draft")
        P.to_excel(book, sheet_name="final")
    assert discover(None, file="in.xlsx") is None
    assert "['draft', 'final']; name one with --sheet" in capsys.readouterr().err
    assert discover(None, "--sheet", "final", file="in.xlsx") == network(P)


def test_an_agencys_file(outside_data, capsys):
    path = outside_data / "danube" / "data_kempten.csv"
    assert main(["measure", str(path), "--source", "Maximum", "--dest", "Minimum", "--json"]) == 0
    table = pd.read_csv(path, sep=";", decimal=",", skiprows=10)
    expected = ce.transfer_entropy(table.Maximum, table.Minimum)
    assert json.loads(capsys.readouterr().out)["value"] == expected.value


def test_a_panel_and_a_part_of_it():
    frame = panel().sort_values("year", kind="stable").assign(late=lambda f: f.year > 2000)
    flags = ["--time", "year", "--trials", "firm", "--where", "late"]
    expected = network(frame, time="year", trials="firm", where="late")
    assert discover(frame.to_csv(), *flags) == expected
    frame.set_index(["year", "firm"]).to_parquet("in.parquet")
    assert discover(None, "--where", "late", file="in.parquet") == expected


def test_the_parts_of_a_date():
    frame = GAPPED.assign(J=GAPPED.index.year, M=GAPPED.index.month, T=GAPPED.index.day)
    assert discover(frame.to_csv(index=False), "--time", "J,M,T") == network(GAPPED)


def test_a_chosen_column_is_a_variable_whatever_it_looks_like():
    minutes = np.rint(np.abs(P.x) / 100).astype(int).cumsum()
    frame = P.assign(index=minutes + P.y / 1e4, x=[f"{m // 60}:{m % 60:02}" for m in minutes])
    assert discover(frame.to_csv(index=False), "--columns", "x,index")[0] == ["x", "index"]


def test_marks_of_missing_values():
    holed = P.mask(np.random.default_rng(0).random(P.shape) < 0.02)
    for mark in ("", "NA", " n/a ", "-", "M", "-1.0"):
        flags = ["--nan-policy", "omit", "--na=M", "--na=-1"]
        assert discover(holed.to_csv(na_rep=mark), *flags) == network(holed, nan_policy="omit")


COUNTS = pd.DataFrame(np.random.default_rng(0).poisson(3, (200, 2)))
AMBIGUOUS = {
    "--encoding": CLEAN.encode("utf-16"),
    "--header": f"a,b\n{CLEAN}",
    "line 1 holds whole numbers": COUNTS.to_csv(index=False),
    "line 202; pass --nan-policy omit": f"{CLEAN}1,\n",
    "line 202 has 1 cells": P.to_csv(sep=" ", index=False) + "1\n",
    "line 2 has 3 cells": CLEAN.replace("\n", "\n1,2,3\n", 1),
    "infinite": CLEAN.replace("\n", "\ninf,1\n", 1),
    "line 202 has 3 cells": f"{CLEAN}1,2,3\n",
    "'oops' in line 203 of column 'y'": f"{CLEAN}\n1,oops\n",
    "--date-format": DATED[:12].to_csv(date_format="%d/%m/%Y"),
    "--decimal": "a;b\n1,234;2,345\n3,456;1,567\n",
    "'y' looks like numbers": P.assign(y=P.y.map("${:.2f}".format)).to_csv(index=False),
    "naming their time with --time": DATED[::-1].to_csv(),
    "--trials": panel().sort_values("year").to_csv(),
    "pivot": DATED.reset_index().melt("when").to_csv(),
    "of column 'hour' is at": P.set_axis(pd.Index(range(200), name="hour"))
    .drop([9])[::-1]
    .to_csv(),
    "line 203 holds the columns' totals": f"{CLEAN}\n{P.x.sum():.2f},{P.y.sum():.2f}\n",
    "runs one way": P.set_axis(P.x.abs().cumsum().rename("s")).to_csv(),
}


@pytest.mark.parametrize("cause", AMBIGUOUS)
def test_an_ambiguous_file_gets_one_line_with_the_cause(cause, capsys):
    assert discover(AMBIGUOUS[cause]) is None
    *warned, line = capsys.readouterr().err.splitlines()
    assert all(text.startswith("causent: warning:") for text in warned)
    assert line.startswith("causent: error:")
    assert cause in line


def test_the_flags_settle_it():
    assert discover(CLEAN.encode("utf-16"), "--encoding", "utf-16") == network(P)
    assert discover(f"a,b\n{CLEAN}total,9\n", "--header", "2", "--skip-footer", "1") == network(P)
    assert discover(
        DATED.to_csv(date_format="%d%m%Y"), "--time=when", "--date-format=%d%m%Y"
    ) == network(P)
    assert discover(COUNTS.to_csv(index=False), "--header", "1") == network(
        COUNTS.rename(columns=str)
    )


def test_a_warning_is_printed_before_the_work(monkeypatch, capsys):
    def search(*_, **__):
        warnings.warn("early", ce.CausentWarning, stacklevel=1)
        assert capsys.readouterr().err == "causent: warning: early\n"
        raise KeyboardInterrupt

    monkeypatch.setattr(ce, "discover", search)
    Path("in.csv").write_text(CLEAN)
    assert main(["discover", "in.csv"]) == 130


def test_a_name_in_a_message_is_no_flag(capsys, monkeypatch):
    assert main(["discover", "n_tests.csv"]) == 1
    assert capsys.readouterr().err == "causent: error: n_tests.csv: No such file or directory\n"
    monkeypatch.setenv("PATH", "")
    assert discover(CLEAN, "--plot", "x.pgf") is None
    (line,) = capsys.readouterr().err.splitlines()
    assert "--plot x.pgf cannot be drawn" in line
    assert not Path("x.pgf").exists()
