"""Histories and delays that a measure leaves to the data."""

import numpy as np
import pytest
from scipy.stats import binom

import causent as ce
from situations import ar, follow, lag

AUTO = {"src_hist_len": "auto", "dest_hist_len": "auto", "prop_time": "auto"}
RNG = np.random.default_rng(0)
X, E = RNG.normal(size=(2, 1000))


@pytest.mark.parametrize(
    ("dest", "options", "chosen"),
    [
        (follow(RNG, lag(X, 40)), AUTO, (1, 1, 39)),
        (lag(X, 7) ** 2 + E, AUTO, (1, 1, 6)),
        (
            lag(X, 4) + lag(X, 6) + ar(RNG, 1000, 1, 0)[:, 0],
            {"prop_time": "auto", "src_hist_len": "auto"},
            (3, 1, 3),
        ),
        (lag(X, 4) + lag(X, 6) + E, AUTO | {"step_size": 2, "dest_hist_len": 1}, (2, 1, 3)),
        (lag(X, 3) + E, {"src_hist_len": "auto"}, (3, 1, 0)),
        (X + lag(X, 2) + E, {"src_hist_len": "auto", "prop_time": -1}, (3, 1, -1)),
        (0.3 * lag(X, 2) + 2 * lag(X, 9) + E, {"prop_time": "auto"}, (1, 1, 8)),
        (ar(RNG, 1000, 1, [0.3, 0, 0.4])[:, 0], AUTO, (1, 3, 0)),
    ],
)
def test_the_estimate_is_that_of_the_choice(dest, options, chosen):
    estimate = ce.transfer_entropy(X, dest, **options)
    assert estimate.settings == dict(zip(AUTO, chosen, strict=True))
    assert estimate.value == ce.transfer_entropy(X, dest, **options | estimate.settings).value


def test_causation_entropy_chooses_given_its_conditions():
    middle = lag(X, 2) + 0.3 * E
    dest = lag(middle) + 0.3 * lag(X, 8) + 0.3 * np.roll(E, 500)
    assert ce.causation_entropy(X, dest, prop_time="auto").settings["prop_time"] == 2
    assert ce.causation_entropy(X, dest, cond=middle, prop_time="auto").settings["prop_time"] == 7


def test_the_history_of_symbols():
    bits = [0, 1, 1]
    for flip in np.random.default_rng(0).random(2000) < 0.1:
        bits.append(bits[-1] ^ bits[-3] ^ int(flip))
    assert ce.active_information(bits, hist_len="auto").settings == {"hist_len": 3}
    assert ce.entropy_rate([0, 0, 1, 1] * 90, hist_len="auto").value == 0


def test_a_constant_gets_the_least():
    with pytest.warns(ce.CausentWarning, match="constant"):
        assert ce.transfer_entropy(np.ones(1000), X, **AUTO).value == 0


def test_the_test_allows_for_the_choice():
    estimates = [
        ce.transfer_entropy(*ar(np.random.default_rng(seed), 300).T, **AUTO) for seed in range(60)
    ]
    assert sum(e.statistical_test().p_value < 0.05 for e in estimates) <= binom.ppf(0.95, 60, 0.05)
    weak = ce.transfer_entropy(X, 0.2 * lag(X, 30) + E, prop_time="auto")
    told = ce.transfer_entropy(X, 0.2 * lag(X, 30) + E, prop_time=29)
    assert 100 * told.statistical_test().p_value < weak.statistical_test().p_value < 0.01
    for estimate in estimates[:5]:
        shifted = estimate.statistical_test(19, "shift", 0).p_value
        assert shifted >= estimate.statistical_test().p_value * (1 - 1e-9)


def test_bad_options():
    with pytest.raises(TypeError, match='prop_time must be a whole number or "auto"'):
        ce.transfer_entropy(X, E, prop_time="best")
    with pytest.raises(ValueError, match="prop_time of at least -1"):
        ce.transfer_entropy(X, E, src_hist_len="auto", prop_time=-3)
