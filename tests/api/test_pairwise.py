import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import causent as ce

pytestmark = pytest.mark.filterwarnings("ignore:the possible states:causent.CausentWarning")


@pytest.fixture(scope="module")
def data():
    """0 drives 1 at lag 2."""
    table = np.random.default_rng(0).normal(size=(240, 3))
    table[2:, 1] += 1.5 * table[:-2, 0]
    return table


@pytest.mark.parametrize("estimator", ["ksg", ce.Binned(3), "ordinal", "gaussian"], ids=str)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"src_hist_len": 2, "dest_hist_len": 3, "step_size": 2, "base": 2},
        {"cond": np.random.default_rng(1).normal(size=240), "trials": np.arange(240) // 80},
        {"nan_policy": "omit"},
    ],
    ids=["plain", "histories", "cond and trials", "omit"],
)
def test_values_equal_transfer_entropy(data, estimator, options):
    data = data.copy()
    if "nan_policy" in options:
        data[[5, 60, 200], [0, 1, 1]] = np.nan
    result = ce.pairwise(data, lags=[2, 0, 1], estimator=estimator, **options)
    assert (result.names, result.lags) == ([0, 1, 2], [2, 0, 1])
    assert result.p_values is result.q_values is None
    for (source, target, i), value in np.ndenumerate(result.values):
        if source == target and result.lags[i] == 0:
            assert np.isnan(value)
            continue
        single = ce.transfer_entropy(
            *data.T[[source, target]], prop_time=result.lags[i] - 1, estimator=estimator, **options
        )
        assert value == pytest.approx(single.value, abs=1e-12)


@pytest.mark.parametrize("estimator", ["ksg", ce.Binned(3), "ordinal", "gaussian"], ids=str)
def test_values_equal_mutual_information(data, estimator):
    z = np.random.default_rng(1).normal(size=240)
    options = {"cond": z, "estimator": estimator}
    values = ce.pairwise(data, measure="mutual_information", lags=[0, 2], **options).values
    for source, target in [(0, 1), (1, 0), (2, 1)]:
        x, y = data.T[[source, target]]
        at_once = ce.mutual_information(x, y, **options)
        lagged = ce.causation_entropy(x, y, prop_time=1, cond_prop_time=-1, **options)
        assert_allclose(values[source, target], [at_once.value, lagged.value], atol=1e-12)


def benjamini_hochberg(p_values):
    def scaled(p):
        return p * len(p_values) / np.sum(p_values <= p)

    return [min(scaled(other) for other in p_values if other >= p) for p in p_values]


@pytest.mark.parametrize("method", ["auto", "permutation_test", "shift"])
def test_p_values_and_their_adjustment(data, method):
    result = ce.pairwise(data, lags=[1, 2], n_tests=39, method=method, rng=0)
    cross = ~np.eye(3, dtype=bool)
    assert np.isnan(result.p_values[~cross]).all()
    assert np.isnan(result.q_values[~cross]).all()
    p_values = result.p_values[cross].ravel()
    assert np.median(p_values) > 0.15
    if method == "auto":
        assert result.q_values[0, 1, 1] < 1e-20
    else:
        assert result.p_values[0, 1, 1] == 1 / 40
        assert_allclose(40 * p_values, np.rint(40 * p_values))
    assert_allclose(result.q_values[cross].ravel(), benjamini_hochberg(p_values))


def test_p_values_agree_with_single_tests(data):
    data = np.sign(data)
    options = {"n_tests": 1999, "method": "local", "rng": 0}
    result = ce.pairwise(data, base=2, **options)
    for source, target in np.argwhere(~np.eye(3, dtype=bool)):
        single = ce.transfer_entropy(*data.T[[source, target]]).statistical_test(**options)
        assert result.p_values[source, target, 0] == pytest.approx(single.p_value, abs=0.06)


def test_the_recorded_seed_repeats_the_tests_on_any_workers(data):
    first = ce.pairwise(data, n_tests=19, method="local", workers=1)
    for workers in (2, 5):
        again = ce.pairwise(data, n_tests=19, method="local", workers=workers, rng=first.seed)
        assert_array_equal(again.values, first.values)
        assert_array_equal(again.p_values, first.p_values)


def test_the_table_has_a_row_for_each_cell(data):
    result = ce.pairwise(dict(zip("abc", data.T, strict=True)), lags=[1, 2], n_tests=9, rng=0)
    frame = result.to_pandas().set_index(["source", "target", "lag"])
    assert len(frame) == 18
    assert frame["value"].idxmax() == ("a", "b", 2)
    cell = [table[0, 1, 1] for table in (result.values, result.p_values, result.q_values)]
    assert frame.loc["a", "b", 2].tolist() == cell


def test_a_constant_has_no_information_and_leaves_the_rest_alone(data):
    with pytest.warns(ce.CausentWarning, match="column 3 of data is constant"):
        result = ce.pairwise(np.column_stack([data, np.ones(240)]), lags=2, n_tests=9, rng=0)
    assert not result.values[3].any()
    assert not result.values[:, 3].any()
    assert_array_equal(result.p_values[3, :3], 1)
    assert_array_equal(result.values[:3, :3], ce.pairwise(data, lags=2).values)


def test_one_variable_has_no_pairs_to_test(data):
    assert np.isnan(ce.pairwise(data[:, 0], n_tests=9, rng=0).q_values).all()


@pytest.mark.parametrize(
    "options",
    [
        {"measure": "entropy"},
        {"lags": -1},
        {"lags": []},
        {"lags": 1.5},
        {"n_tests": -1},
        {"method": "shuffle"},
        {"step_size": 0},
        {"dest_hist_len": 2, "measure": "mutual_information"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(data, options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        ce.pairwise(data, **options)
