"""Awkward input to the single measures."""

import dataclasses
import datetime
import math
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import causent as ce
from reference import counting, embedding, neighbours

X = np.array([0, 1, 1, 1, 1, 0, 0, 0, 0])
Y = np.array([0, 0, 1, 1, 1, 1, 0, 0, 0])
NUMERIC = ["ksg", "gaussian", ce.Binned(4), "ordinal"]


def linked(rows=2000):
    """Transfer entropy is log(2) / 2."""
    x, y = np.random.default_rng(0).normal(size=(2, rows))
    y[1:] += x[:-1]
    return x, y


def bits(*series, **options):
    estimate = ce.transfer_entropy(*series, base=2, **options)
    return round(estimate.value, 6), estimate.n_samples


def test_a_count_by_hand():
    assert bits(X, Y) == (0.811278, 8)
    assert bits(Y, X) == (0.122556, 8)


def test_trials_are_not_joined_up():
    x, y = np.tile(X, 2), np.tile(Y, 2)
    assert bits(x, y, trials=np.repeat([0, 1], 9)) == (0.811278, 16)
    assert bits(x, y) == (0.786357, 17)


HOLED = [0, 0, 1, 1, None, 1, 0, 0, 0]
WORDS = ["a", "a", "b", "b", None, "b", "a", "a", "a"]


@pytest.mark.parametrize(
    "y",
    [
        np.array(HOLED, float),
        HOLED,
        WORDS,
        np.ma.array(Y, mask=np.arange(9) == 4),
        np.ma.array(Y, mask=np.arange(9) == 4)[:, None],
        np.ma.masked_invalid(np.where(np.arange(9) == 4, np.inf, Y)),
        pd.Series(HOLED, dtype="Int64"),
        pd.Series(HOLED, dtype="boolean"),
        pd.Series(WORDS, dtype="string"),
        pd.Series(WORDS, dtype="category"),
        pd.Series(HOLED, dtype="Int64").tolist(),
        pd.Series(WORDS, dtype="string").to_numpy(),
        pl.Series(HOLED),
        pl.Series(np.array(HOLED, float)),
        pl.Series(WORDS, dtype=pl.Categorical),
    ],
)
def test_missing_values_are_refused_or_dropped_after_embedding(y):
    with pytest.raises(ValueError, match=r"dest .*row 4.*nan_policy"):
        bits(X, y)
    assert bits(X, y, nan_policy="omit") == (0.874185, 6)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([-5, 2**40]),
        np.array([2**62, 2**62 + 1]),
        np.array([-(2**63), 2**63 - 1]),
        np.array([2**64 - 2, 2**64 - 1], np.uint64),
        np.array([-128, 127], np.int8),
        np.array([10**30, 10**30 + 1]),
        np.array([-1e30, 1e30]),
        np.array(["off", "on"]),
        np.array([b"off", b"on"]),
        np.array([1, "1"], object),
        np.array([True, False]),
    ],
    ids=str,
)
def test_labels_make_no_difference(labels):
    assert bits(labels[X], labels[Y]) == (0.811278, 8)
    assert bits(labels[X].tolist(), labels[Y].tolist()) == (0.811278, 8)


@pytest.mark.parametrize("estimator", NUMERIC, ids=str)
@pytest.mark.parametrize(("scale", "offset"), [(1e6, 0), (1e-12, 0), (1, 1e9), (1e-200, 0)])
def test_units_make_no_difference(estimator, scale, offset):
    x, y = linked()
    expected = ce.transfer_entropy(x, y, estimator=estimator).value
    for pair in [(x * scale + offset, y), (x, y * scale + offset)]:
        value = ce.transfer_entropy(*pair, estimator=estimator).value
        assert value == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("estimator", ["ksg", "gaussian"])
def test_differential_entropy_keeps_the_units(estimator):
    x, y = linked()
    plain = ce.entropy(x, cond=y, estimator=estimator).value
    scaled = ce.entropy(1e-12 * x, cond=1e6 * y, estimator=estimator).value
    assert scaled == pytest.approx(plain + math.log(1e-12))


def read_only(table):
    table = table.copy()
    table.flags.writeable = False
    return table


def unaligned(table):
    return np.frombuffer(b"\0" + table.tobytes(), offset=1).reshape(table.shape)


LAYOUTS = {
    "int64": lambda table: table.astype(np.int64),
    "int16": lambda table: table.astype(np.int16),
    "float32": lambda table: table.astype(np.float32),
    "float16": lambda table: table.astype(np.float16),
    "longdouble": lambda table: table.astype(np.longdouble),
    "big-endian": lambda table: table.astype(">f8"),
    "objects": lambda table: table.astype(object),
    "Fortran": np.asfortranarray,
    "strided": lambda table: np.repeat(table, 3, axis=0)[::3],
    "reversed": lambda table: table[::-1].copy()[::-1],
    "read-only": read_only,
    "unaligned": unaligned,
    "unmasked": np.ma.array,
    "lists": np.ndarray.tolist,
    "pandas": pd.DataFrame,
    "nullable": lambda table: pd.DataFrame(table).astype("Int64"),
    "polars": pl.DataFrame,
}


@pytest.mark.filterwarnings("ignore:the possible states:causent.CausentWarning")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_make_no_difference(layout):
    tables = np.rint(10 * np.random.default_rng(0).normal(size=(3, 200, 2)))
    x, y, z = given = [LAYOUTS[layout](table.copy()) for table in tables]
    for estimator in [None, "discrete", ce.KSG(normalize=False), *NUMERIC]:
        assert_array_equal(
            ce.transfer_entropy(x, y, cond=z, estimator=estimator).local_vals(),
            ce.transfer_entropy(*tables[:2], cond=tables[2], estimator=estimator).local_vals(),
        )
    assert_array_equal([np.asarray(one, float) for one in given], tables)


@pytest.mark.parametrize("normalize", [True, False])
def test_rounded_values_bear_an_offset(normalize):
    x, y = np.rint(linked())
    plain, moved = (
        ce.transfer_entropy(x + offset, y + offset, estimator=ce.KSG(normalize=normalize)).value
        for offset in (0, 1e9)
    )
    assert plain == pytest.approx(0.3, abs=0.06)
    assert moved == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize("off", [0, None, False])
@pytest.mark.parametrize("algorithm", [{}, {"ksg_id": 2}, {"ksg_id": 2, "shared_radius": True}])
def test_identical_rows_without_jitter_are_refused(off, algorithm):
    x, y = np.rint(linked(300))
    estimator = ce.KSG(noise_level=off, **algorithm)
    with pytest.raises(ValueError, match=r"ties.*noise_level"):
        ce.transfer_entropy(x, y, estimator=estimator)
    with pytest.raises(ValueError, match=r"ties.*noise_level"):
        ce.entropy(x, estimator=estimator)


@pytest.mark.parametrize("estimator", [None, *NUMERIC], ids=str)
@pytest.mark.parametrize("name", ["source", "dest"])
def test_a_constant_carries_nothing(estimator, name):
    series = dict(zip(["source", "dest"], linked(300), strict=True)) | {name: np.full(300, 0.1)}
    with pytest.warns(ce.CausentWarning, match=f"{name} is constant") as caught:
        estimate = ce.transfer_entropy(**series, estimator=estimator)
    assert caught[0].filename == __file__
    assert estimate.value == 0
    assert estimate.statistical_test(rng=0).p_value == 1
    assert estimate.statistical_test(method="shift", rng=0).p_value == 1


@pytest.mark.parametrize("estimator", [*NUMERIC, ce.KSG(ksg_id=2)], ids=str)
@pytest.mark.parametrize("where", ["x", "y", "cond"])
def test_a_constant_column_changes_nothing(estimator, where):
    x, y = linked(500)
    series = {"x": x[:-1], "y": y[1:]}
    expected = ce.mutual_information(**series, estimator=estimator).value
    series[where] = pd.DataFrame(
        {"flat": np.full(499, 0.1)} | ({"a": series[where]} if where in series else {})
    )
    with pytest.warns(ce.CausentWarning, match="is constant"):
        estimate = ce.mutual_information(**series, estimator=estimator)
    assert estimate.value == pytest.approx(expected, abs=1e-9)


def test_the_entropy_of_a_constant():
    with pytest.warns(ce.CausentWarning, match="x is constant"):
        assert ce.entropy([0.1] * 50).value == 0
    with pytest.warns(ce.CausentWarning), pytest.raises(ValueError, match="minus infinity"):
        ce.entropy([0.1] * 50, estimator="ksg")


@pytest.mark.parametrize("dtype", [int, float])
def test_the_entropy_of_counts_is_discrete(dtype):
    counts = np.random.default_rng(0).poisson(10, 5000).astype(dtype)
    assert ce.entropy(counts).value == pytest.approx(2.56, abs=0.03)


def test_a_delay_is_found_at_its_prop_time_alone():
    x = np.random.default_rng(0).integers(2, size=5000)
    values = [bits(x, np.roll(x, 3), prop_time=delay)[0] for delay in (1, 2, 3)]
    assert_allclose(values, [0, 1, 0], atol=0.005)


def test_a_p_value_is_never_zero():
    estimate = ce.transfer_entropy(*linked())
    assert estimate.value == pytest.approx(0.347, abs=0.06)
    assert estimate.statistical_test(99, "permutation_test", 0).p_value == 0.01


@pytest.mark.parametrize(("symbols", "length", "conditions"), [(1000, 5, 0), (2, 1, 70)])
def test_many_states_equal_a_dictionary_count(symbols, length, conditions):
    rng = np.random.default_rng(0)
    # Stretches recur, a little changed, so that many states are seen more than once.
    table = np.tile(rng.integers(symbols, size=(1200, 2 + conditions)), (2, 1))
    for column in (0, 1, -1):
        table[rng.integers(2400, size=200), column] = rng.integers(symbols, size=200)
    x, y, z = table[:, 0], table[:, 1], table[:, 2:]
    options = {"src_hist_len": length, "dest_hist_len": length, "cond": list(z.T)}
    tracemalloc.start()
    try:
        with pytest.warns(ce.CausentWarning, match="states outnumber the samples"):
            estimate = ce.transfer_entropy(x, y, estimator="discrete", **options)
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()
    _, parts = embedding.embed(
        embedding.past(x, length), embedding.now(y), embedding.past(y, length) + embedding.past(z)
    )
    assert estimate.value > 0
    assert_allclose(estimate.local_vals(), counting.information(*parts), rtol=0, atol=1e-10)


def test_cond_is_a_list_of_series_or_of_rows():
    z = X[::-1]
    expected = bits(X, Y, cond=z)
    assert expected != bits(X, Y)
    assert bits(X, Y, cond=[z] * 12) == expected
    assert bits(X, Y, cond=np.column_stack([z, z]).tolist()) == expected


def test_discrete_on_continuous_values_points_elsewhere():
    with pytest.warns(ce.CausentWarning, match=r"outnumber.*KSG or Binned"):
        ce.transfer_entropy(*linked(100), estimator="discrete")


DAYS = pd.date_range("2019-12-01", "2022-02-28")
WINTERS = DAYS[DAYS.month.isin([12, 1, 2])]
DATED = {
    "index": lambda values: pd.Series(values, WINTERS),
    "zoned index": lambda values: pd.Series(values, WINTERS.tz_localize("UTC")),
    "periods": lambda values: pd.Series(values, WINTERS.to_period("D")),
    "durations": lambda values: pd.Series(values, WINTERS - WINTERS[0]),
    "row numbers": lambda values: pd.Series(values, DAYS.get_indexer(WINTERS)),
    "column": lambda values: pd.DataFrame({"when": WINTERS, "value": values}),
    "text": lambda values: pd.DataFrame({"when": WINTERS.strftime("%Y-%m-%d"), "value": values}),
    "polars": lambda values: pl.DataFrame({"when": list(WINTERS.date), "value": values}),
}


@pytest.mark.parametrize("dated", DATED)
@pytest.mark.parametrize("estimator", [ce.KSG(theiler=3), "ordinal"], ids=str)
@pytest.mark.filterwarnings("ignore:the possible states:causent.CausentWarning")
def test_february_is_not_the_past_of_december(dated, estimator):
    x, y = linked(len(WINTERS))
    options = {"dest_hist_len": 2, "estimator": estimator}
    expected = ce.transfer_entropy(x, y, trials=WINTERS.year + (WINTERS.month == 12), **options)
    for source in (x, DATED[dated](x)):
        estimate = ce.transfer_entropy(source, DATED[dated](y), **options)
        assert_array_equal(estimate.local_vals(), expected.local_vals())


def test_no_past_reaches_across_dropped_rows():
    frame = pd.DataFrame({"x": X, "y": HOLED}).dropna()
    assert bits(frame.x, frame.y) == (0.874185, 6)


def test_the_theiler_window_counts_the_steps_of_a_gap():
    x, y = linked(100)
    times = np.cumsum(np.random.default_rng(0).choice([1, 1, 1, 4], 100))
    estimator = ce.KSG(theiler=5, noise_level=0, normalize=False)
    expected = neighbours.information(
        x[:, None], y[:, None], np.empty((100, 0)), allowed=neighbours.eligible(100, 5, times)
    )
    estimate = ce.mutual_information(pd.Series(x, times), y, estimator=estimator)
    assert_allclose(estimate.local_vals(), expected, rtol=0, atol=1e-10)


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2020", periods=200, freq="MS"),
        pd.date_range("1900", periods=200, freq="YS"),
        pd.bdate_range("2020", periods=200),
        pd.date_range("2020", periods=200, tz=datetime.timezone(datetime.timedelta(hours=9))),
        pd.RangeIndex(0, 1000, 5),
        pd.Index(np.arange(200) * 0.1 + np.random.default_rng(0).uniform(-0.01, 0.01, 200)),
    ],
    ids=["months", "years", "business days", "zoned days", "every fifth", "jitter"],
)
def test_calendar_steps_and_jitter_are_no_gaps(index):
    x, y = (pd.Series(values, index) for values in linked(200))
    assert ce.transfer_entropy(x, y).n_samples == 199
    assert ce.transfer_entropy(x.drop(index[100:104]), y.drop(index[100:104])).n_samples == 194


@pytest.mark.parametrize("order", [np.arange(100)[::-1], np.random.default_rng(0).permutation(100)])
def test_unsorted_times_are_refused_where_order_matters(order):
    x, y = (pd.Series(values, DAYS[order]) for values in linked(100))
    with pytest.raises(ValueError, match=r"times of source do not ascend.*Sort"):
        ce.transfer_entropy(x, y)
    for estimator in ("ordinal", ce.KSG(theiler=2)):
        with pytest.raises(ValueError, match="do not ascend"):
            ce.mutual_information(x, y, estimator=estimator)
        with pytest.raises(ValueError, match="do not ascend"):
            ce.pairwise(
                pd.DataFrame({"x": x, "y": y}),
                measure="mutual_information",
                lags=0,
                estimator=estimator,
            )
    assert ce.mutual_information(x, y).value == ce.mutual_information(*linked(100)).value


def test_times_may_start_again_in_each_trial():
    x, y = (pd.Series(np.tile(values, 2), np.tile(np.arange(9), 2)) for values in (X, Y))
    assert bits(x, y, trials=np.repeat(["a", "b"], 9)) == (0.811278, 16)


def test_differing_indexes_are_refused():
    x, later = pd.Series(X), pd.Series(Y, range(1, 10))
    with pytest.raises(ValueError, match="source and dest have different indexes"):
        bits(x, later)
    with pytest.raises(ValueError, match=r"dest and cond\[1\] have different indexes"):
        bits(Y, x, cond=[Y, later])
    with pytest.raises(ValueError, match="source and trials have different indexes"):
        bits(x, Y, trials=pd.Series(np.arange(9) // 5, range(8, -1, -1)))
    assert bits(x, later.to_numpy()) == (0.811278, 8)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_differing_date_columns_are_refused(frame):
    x = frame({"date": list(DAYS[:9].date), "x": X})
    y = frame({"date": list(DAYS[1:10].date), "y": Y})
    with pytest.raises(ValueError, match="source and dest have different times"):
        bits(x, y)


@pytest.mark.parametrize(
    ("source", "dest", "options", "error", "message"),
    [
        (np.where(np.arange(9) == 3, -np.inf, X), Y, {}, ValueError, "source is infinite.*row 3"),
        (X, Y[:7], {}, ValueError, "source has 9 rows but dest has 7"),
        (X, Y, {"cond": [X, Y[:8]]}, ValueError, r"9 rows but cond\[1\] has 8"),
        (X, Y, {"trials": [0, 1]}, ValueError, "trials has 2 labels for 9 rows"),
        (X, Y, {"trials": HOLED}, ValueError, "trials has no label in row 4"),
        (X, Y, {"trials": range(9)}, ValueError, "only 0 of 9 rows"),
        (X, Y, {"estimator": ce.KSG(k=8)}, ValueError, "only 8 of 9 rows.*needs 9"),
        (X, Y, {"estimator": ce.KSG(theiler=3)}, ValueError, "Theiler window of 3.* 1 .*k is 4"),
        (X, Y, {"estimator": ce.Ordinal(12)}, ValueError, "only 0 of 9 rows"),
        (X, Y, {"dest_hist_len": 9}, ValueError, "only 0 of 9 rows.*up to 9"),
        (X, Y, {"prop_time": 10**30}, ValueError, "only 0 of 9 rows"),
        (X, Y, {"prop_time": -(10**30)}, ValueError, "only 0 of 9 rows"),
        (X, Y, {"cond": [X, Y], "cond_hist_len": [1]}, ValueError, "1 items but cond has 2"),
        (X, Y, {"estimator": ce.Binned(range=(0, 0.5))}, ValueError, "source runs from 0 to 1"),
        (list("abababbab"), Y, {"estimator": "gaussian"}, TypeError, "source holds labels"),
        (list("abababbab"), Y, {"estimator": "ordinal"}, TypeError, "source holds labels"),
        (np.ones((2, 2000)), Y, {}, ValueError, r"source has shape \(2, 2000\).*transpose"),
        ([], [], {}, ValueError, r"source has shape \(0,\)"),
        ([[0, 1], [0]], Y, {}, ValueError, "rows of source differ in length"),
        (X * math.nan, Y, {"nan_policy": "omit"}, ValueError, "source has no values"),
        (X * 1j, Y, {}, TypeError, "source must hold real numbers"),
        (X, None, {}, TypeError, "dest must be an array"),
        (X, 3.0, {}, TypeError, "dest must be an array"),
    ],
)
def test_an_error_names_the_argument_and_the_numbers(source, dest, options, error, message):
    with pytest.raises(error, match=message):
        ce.transfer_entropy(source, dest, **options)


BAD_OPTIONS = {
    "src_hist_len": [0, 1.0, True, "1"],
    "dest_hist_len": [0, None],
    "cond_hist_len": [0, [0], 1.5],
    "prop_time": [0.5, None],
    "cond_prop_time": [0.5, [0, 0]],
    "step_size": [0, -1],
    "base": [1, 0, -2, math.inf, math.nan, "2", None],
    "nan_policy": ["propagate", None],
    "workers": [0, -1, 1.5],
    "estimator": ["kernel", ce.KSG, 4],
}


@pytest.mark.parametrize("cond", [None, X[::-1]], ids=["alone", "with cond"])
@pytest.mark.parametrize(
    ("name", "value"), [(name, value) for name, values in BAD_OPTIONS.items() for value in values]
)
def test_a_bad_option_is_named(name, value, cond):
    with pytest.raises((TypeError, ValueError), match=name):
        ce.transfer_entropy(X, Y, cond=cond, **{name: value})


@pytest.mark.parametrize("measure", [ce.entropy_rate, ce.active_information])
def test_a_history_cannot_be_empty(measure):
    with pytest.raises(ValueError, match="hist_len must be at least 1, not 0"):
        measure(X, hist_len=0)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (ce.KSG, {"k": 0}),
        (ce.KSG, {"k": 4.0}),
        (ce.KSG, {"ksg_id": 3}),
        (ce.KSG, {"minkowski_p": 0.5}),
        (ce.KSG, {"minkowski_p": math.nan}),
        (ce.KSG, {"minkowski_p": "inf"}),
        (ce.KSG, {"noise_level": -1e-8}),
        (ce.KSG, {"noise_level": True}),
        (ce.KSG, {"normalize": "no"}),
        (ce.KSG, {"theiler": -1}),
        (ce.KSG, {"shared_radius": True}),
        (ce.Binned, {"bins": 1}),
        (ce.Binned, {"bins": "auto"}),
        (ce.Binned, {"bins": [0]}),
        (ce.Binned, {"bins": [0, 2, 1]}),
        (ce.Binned, {"bins": [0, 1], "by": "quantile"}),
        (ce.Binned, {"range": (1, 0)}),
        (ce.Binned, {"range": 1}),
        (ce.Binned, {"range": (0, 1, 2)}),
        (ce.Binned, {"range": (0, 1), "by": "quantile"}),
        (ce.Binned, {"by": "rank"}),
        (ce.Ordinal, {"order": 1}),
        (ce.Ordinal, {"order": 13}),
    ],
)
def test_an_estimator_names_its_bad_option(kind, options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        kind(**options)


def test_options_are_keywords_and_estimators_are_frozen():
    with pytest.raises(TypeError, match="positional"):
        ce.transfer_entropy(X, Y, X)
    with pytest.raises(TypeError, match="offset"):
        ce.transfer_entropy(X, Y, offset=1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        ce.KSG().k = 5
