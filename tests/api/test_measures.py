"""Every measure against a naive embedding, and what an estimate offers."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import causent as ce
from reference import counting, gaussian, neighbours
from reference.embedding import embed, now, past, runs

pytestmark = pytest.mark.filterwarnings("ignore:the possible states:causent.CausentWarning")

ESTIMATORS = ["ksg", ce.KSG(ksg_id=2, minkowski_p=2), "binned", "discrete", "ordinal", "gaussian"]
REFERENCES = {
    ce.Discrete(): counting,
    ce.Binned(3, range=(0, 3)): counting,
    ce.Ordinal(3): counting,
    ce.Gaussian(): gaussian,
    ce.KSG(noise_level=0, normalize=False): neighbours,
}
ROWS = 150
lengths, delays, steps = st.integers(1, 3), st.integers(-3, 3), st.integers(1, 3)


@dataclass
class Setting:
    """Four series, each as the user holds it and as the reference needs it, and shared options."""

    given: list
    encoded: list
    options: dict

    def check(self, estimate, *parts):
        """`estimate` takes the options. Three parts are X, Y and Z; two are an entropy's."""
        options = self.options
        times, tables = embed(*parts, trials=options["trials"])
        assume(len(times) > 2 * sum(table.shape[1] for table in tables) + 5)
        reference = REFERENCES[options["estimator"]]
        expected = (reference.information if len(parts) == 3 else reference.entropy)(*tables)
        expected /= 1 if options["base"] == "e" else math.log(options["base"])
        result = estimate(**options)
        assert result.n_samples == len(times)
        assert_allclose(result.local_vals(), expected, rtol=0, atol=1e-8)
        assert result.value == pytest.approx(result.local_vals().mean(), abs=1e-12)


def ordinal_symbols(series, trials):
    """NaN where the pattern's window is not whole."""
    symbols = np.full(series.shape, np.nan)
    symbols[2:] = counting.patterns(series, 3)
    whole, _ = embed(now(series) + past(series, 2), trials=trials)
    symbols[np.setdiff1d(np.arange(len(series)), whole)] = np.nan
    return symbols


@st.composite
def settings(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    estimator = draw(st.sampled_from(list(REFERENCES)))
    series = [rng.uniform(0, 3, (ROWS, draw(st.integers(1, 2)))) for _ in range(4)]
    if estimator == ce.Discrete():
        series = [np.floor(one) for one in series]
    # Labels come back, and some trials are shorter than a history.
    trials = np.cumsum(rng.random(ROWS) < 0.03) % 2 if draw(st.booleans()) else None
    omit = draw(st.booleans())
    for one in series if omit else []:
        one[rng.integers(ROWS, size=2), -1] = np.nan
    if isinstance(estimator, ce.Ordinal):
        encoded = [ordinal_symbols(one, trials) for one in series]
    else:
        encoded = [np.floor(one) if isinstance(estimator, ce.Binned) else one for one in series]
    options = {
        "estimator": estimator,
        "trials": trials,
        "nan_policy": "omit" if omit else "raise",
        "base": draw(st.sampled_from([math.e, "e", 2, 10])),
    }
    return Setting(series, encoded, options)


def bound(measure, *series, **fixed):
    return lambda **options: measure(*series, **fixed, **options)


@given(settings(), st.integers(0, 2))
def test_entropy_and_mutual_information(setting, conditions):
    (x, y, *cond), (a, b, *rest) = setting.given, setting.encoded
    cond, z = cond[:conditions], [term for one in rest[:conditions] for term in now(one)]
    setting.check(bound(ce.entropy, x, cond=cond), now(a), z)
    setting.check(bound(ce.mutual_information, x, y, cond=cond), now(a), now(b), z)


@given(settings(), lengths)
def test_entropy_rate_and_active_information(setting, length):
    x, a = setting.given[0], setting.encoded[0]
    setting.check(bound(ce.entropy_rate, x, hist_len=length), now(a), past(a, length))
    setting.check(bound(ce.active_information, x, hist_len=length), past(a, length), now(a), [])


@given(
    settings(), lengths, lengths, delays, steps, st.lists(st.tuples(lengths, delays), max_size=2)
)
def test_transfer_and_causation_entropy(setting, source_length, own_length, delay, step, items):
    (x, y, *cond), (a, b, *rest) = setting.given, setting.encoded
    options = {
        "cond": cond[: len(items)],
        "src_hist_len": source_length,
        "prop_time": delay,
        "step_size": step,
        "cond_hist_len": [length for length, _ in items],
        "cond_prop_time": [wait for _, wait in items],
    }
    source = past(a, source_length, delay, step)
    z = [term for one, item in zip(rest, items, strict=False) for term in past(one, *item, step)]
    setting.check(bound(ce.causation_entropy, x, y, **options), source, now(b), z)
    setting.check(
        bound(ce.transfer_entropy, x, y, dest_hist_len=own_length, **options),
        source,
        now(b),
        past(b, own_length, 0, step) + z,
    )


@given(settings(), lengths, delays)
def test_one_number_serves_every_condition(setting, length, delay):
    (x, y, *cond), (a, b, c, d) = setting.given, setting.encoded
    for given_as in (cond, np.hstack(cond)):
        options = {"cond": given_as, "cond_hist_len": length, "cond_prop_time": delay}
        z = past(c, length, delay) + past(d, length, delay)
        setting.check(bound(ce.causation_entropy, x, y, **options), past(a), now(b), z)


@pytest.fixture(scope="module")
def chain():
    """x -> y -> z, in steps of a half, so that every estimator has something to count."""
    x, y, z = np.random.default_rng(0).normal(size=(3, 400))
    y[1:] += x[:-1]
    z[1:] += y[:-1]
    return np.rint(2 * np.array([x, y, z])) / 2


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_transfer_entropy_is_causation_entropy_given_the_target(chain, estimator):
    x, y, z = chain
    transfer = ce.transfer_entropy(x, z, cond=y, dest_hist_len=2, estimator=estimator)
    causation = ce.causation_entropy(x, z, cond=[z, y], cond_hist_len=[2, 1], estimator=estimator)
    assert_array_equal(transfer.local_vals(), causation.local_vals())


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_a_source_among_the_conditions_gives_exactly_zero(chain, estimator):
    x, y, z = chain
    both = np.column_stack([x, y])
    for measure in (
        bound(ce.transfer_entropy, x, x),
        bound(ce.transfer_entropy, x.tolist(), x.copy()),
        bound(ce.transfer_entropy, both, both, src_hist_len=2, dest_hist_len=3),
        bound(ce.transfer_entropy, x, x, prop_time=2, dest_hist_len=2, step_size=2),
        bound(ce.causation_entropy, x, y, cond=[z, x]),
        bound(ce.mutual_information, x, y, cond=both),
    ):
        estimate = measure(estimator=estimator)
        assert estimate.value == estimate.effective_val(rng=0) == 0
        assert not estimate.local_vals().any()
        assert estimate.statistical_test(9, "local", 0).p_value == 1


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_the_effective_value_subtracts_the_mean_over_shuffles(chain, estimator):
    estimate = ce.transfer_entropy(*chain[:2], estimator=estimator, base=2)
    null = estimate.statistical_test(20, "permutation_test", 3).null_distribution
    assert estimate.effective_val(rng=3) == pytest.approx(estimate.value - null.mean())
    assert estimate.effective_val(rng=3) != estimate.effective_val(rng=4)


def test_the_effective_value_removes_the_bias_of_counting():
    x, y = np.random.default_rng(0).integers(6, size=(2, 1000))
    estimate = ce.transfer_entropy(x, y)
    assert estimate.value > 0.06
    assert estimate.effective_val(rng=0) == pytest.approx(0, abs=0.02)


def test_estimates_are_not_clipped():
    pairs = np.random.default_rng(0).normal(size=(10, 2, 100))
    assert min(ce.mutual_information(*pair).value for pair in pairs) < 0


def test_an_estimate_prints_and_converts():
    estimate = ce.entropy([0, 1, 2], base=2)
    assert float(estimate) == estimate.value == pytest.approx(math.log2(3))
    assert f"{estimate:6.2f}" == "  1.58"
    assert str(estimate) == f"{estimate}" == "entropy = 1.585 bits (Discrete, 3 samples)"


@pytest.mark.parametrize("estimator", [*ESTIMATORS, ce.KSG(normalize=False)], ids=str)
def test_an_estimate_shares_no_memory_with_the_user(chain, estimator):
    x, y = chain[:2].copy()
    estimate = ce.transfer_entropy(x, y, estimator=estimator)
    before = estimate.local_vals().copy(), estimate.effective_val(rng=0)
    x[:] = y[:] = estimate.local_vals()[:] = 0
    assert_array_equal(estimate.local_vals(), before[0])
    assert estimate.effective_val(rng=0) == before[1]


def test_a_trial_is_a_run_of_equal_labels(chain):
    labels = np.repeat(["rest", "task", "rest", "task"], 100)
    named, numbered = (ce.transfer_entropy(*chain[:2], trials=t) for t in (labels, runs(labels)))
    assert (named.value, named.n_samples) == (numbered.value, 396)
