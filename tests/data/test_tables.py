"""Each library's tables come in with their names and times."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import causent as ce
from samples import network, pair, panel

FRAME = pair().set_axis(pd.date_range("2020", periods=300, name="when")).drop(["2020-03-01"])
ARROW = pa.Table.from_pandas(FRAME.reset_index().assign(when=FRAME.index.date))
CUBE = xr.DataArray(FRAME, dims=["when", "channel"])
TABLES = {
    "arrow": ARROW,
    "arrow with an index": pa.Table.from_pandas(FRAME.rename_axis(None)),
    "record batch": ARROW.to_batches()[0],
    "polars": pl.from_arrow(ARROW),
    "lazy polars": pl.from_arrow(ARROW).lazy(),
    "pandas on arrow": ARROW.to_pandas(types_mapper=pd.ArrowDtype),
    "list of records": FRAME.reset_index().to_dict("records"),
    "arrow with periods": pa.Table.from_pandas(FRAME.to_period("D").reset_index()),
    "records": FRAME.to_records(),
    "data array": CUBE,
    "transposed data array": CUBE.T,
    "dataset": FRAME.to_xarray().assign(height=3.0),
    "dict of data arrays": dict(FRAME.to_xarray()),
}


@pytest.mark.parametrize("table", TABLES)
def test_names_and_times_are_kept(table):
    names, links = network(TABLES[table])
    assert (names, links) == network(FRAME)
    assert links[0].n_samples == 297


@pytest.mark.parametrize("calendar", ["360_day", "noleap"])
@pytest.mark.parametrize("step", ["D", "MS"])
def test_a_models_calendar_has_only_its_true_gaps(calendar, step):
    times = xr.date_range("0850", periods=300, freq=step, calendar=calendar, use_cftime=True)
    frame = FRAME.set_axis(times.delete(60).rename("time"))
    assert network(frame) == network(frame.to_xarray()) == network(FRAME)


PANEL = panel()
EPOCHS = xr.DataArray(
    PANEL[["x", "y"]].to_numpy().reshape(12, 25, 2).swapaxes(1, 2),
    {"channel": ["x", "y"], "time": np.arange(25) / 250 - 0.02},
    ["epoch", "channel", "time"],
)


def test_epochs_are_trials():
    expected = network(PANEL, time="year", trials="firm")
    renamed = EPOCHS.rename(epoch="sweep", time="sample")
    assert network(EPOCHS) == expected
    assert network(EPOCHS.transpose("time", "epoch", "channel")) == expected
    assert network(EPOCHS.assign_coords(epoch=[*"aaaaaabbbbbb"])) == expected
    assert network(EPOCHS, where=EPOCHS.time > 0.01)[1][0].n_samples == 12 * 17
    assert network(EPOCHS.to_dataset("channel")) == expected
    assert network(renamed, time="sample", trials="sweep") == expected
    assert network(PANEL.set_index(["firm", "year"]).to_xarray()) == expected
    assert ce.transfer_entropy(*EPOCHS.transpose("channel", ...)).n_samples == 288
    with pytest.raises(ValueError, match=r"\['sweep', 'channel'\].*trials="):
        network(renamed, time="sample")
    with pytest.raises(ValueError, match="time="):
        network(renamed)


def test_vector_columns_keep_every_component():
    states = np.random.default_rng(0).normal(size=(300, 2, 3))
    states[1:, 1, 2] += states[:-1, 0, 2]
    _, links = network(states)
    assert [(link.source, link.target) for link in links] == [(0, 1)]
    nodes = {"a": states[:, 0], "b": states[:, 1]}
    arrays = pl.DataFrame(nodes)
    for table in [
        arrays,
        arrays.to_arrow(),
        arrays.select(pl.all().arr.to_struct()),
        arrays.select(pl.all().arr.to_list()),
        xr.DataArray(states, {"node": ["a", "b"]}, ["time", "node", "component"]),
    ]:
        assert network(table) == network(nodes)
    with pytest.raises(TypeError, match="column 'a' of data hold sequences of different lengths"):
        network(pl.DataFrame({"a": [[1.0], [1.0, 2.0]], "b": [1, 2]}))


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(ValueError, match="two columns named 'x'"):
        network(FRAME.set_axis(["x", "x"], axis=1))


def test_arrays_need_no_library_of_tables():
    script = """
import sys, numpy as np, causent as ce
print(ce.discover(dict(enumerate(np.random.default_rng(0).normal(size=(2, 100))))))
assert not {"pandas", "polars", "pyarrow", "xarray", "narwhals"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
