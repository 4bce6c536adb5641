"""Each constant of `_model/tuning.py` has a case that holds with it, and fails without it."""

import contextlib
import functools
import math
import sys
import warnings

import numpy as np
import pytest
from scipy.integrate import odeint
from scipy.signal import lfilter

import awkward
import blind_2
import causent as ce
import harder
import other_systems
import same_time
import situations
import systems
from causent import _core
from causent._model import tuning
from causent._model.projection import beside
from runs import cross_links
from situations import NONE, ONE, TWO, ar, follow, lag, pair


def networks(case, runs):
    for seed in range(runs):
        made = case(np.random.default_rng(seed))
        data, true, options = made if isinstance(made, tuple) else (made, NONE, TWO)
        with warnings.catch_warnings(action="ignore", category=ce.CausentWarning):
            options = options if isinstance(options, dict) else {"max_lag": options}
            yield ce.discover(data, workers=1, **options), true


def errors(case, runs, most):
    """Whether so many runs have at most so many false and missed pairs, in all."""
    return lambda: sum(len(cross_links(n) ^ true) for n, true in networks(case, runs)) <= most


def scores(case, runs, least):
    """Whether the link from 0 to 1 has at least this score, on average."""
    return lambda: np.mean([n.scores[0, 1] for n, _ in networks(case, runs)]) >= least


def false_scores(case, runs, most):
    """Whether the pairs of unlinked series have at most this score, on average."""
    return lambda: all(
        n.scores[~np.eye(len(n.names), dtype=bool)].mean() <= most for n, _ in networks(case, runs)
    )


def rejections(case, runs, most):
    """Whether a single test of 0 -> 1 rejects in at most so many runs."""

    def p_value(seed):
        return ce.transfer_entropy(*case(np.random.default_rng(seed)).T).statistical_test().p_value

    return lambda: sum(p_value(seed) < 0.05 for seed in range(runs)) <= most


def kinds(target, kind):
    """Whether the link is of this kind in all of a few runs."""

    def case(rng):
        x, e = rng.normal(size=(2, 1000))
        return np.c_[x, target(lag(x), e)]

    return lambda: all(n.parents(1)[0].kind == kind for n, _ in networks(case, 4))


def linked(make, **options):
    return lambda rng: (make(rng), ONE, TWO | options)


def a_sum_adds_no_rank():
    a, b = np.random.default_rng(0).normal(size=(2, 500))
    return beside(500, [a, b]).extended([a + b]).rank == 3


def sine_and_noise(rng):
    return np.c_[np.sin(np.arange(400) / 5), np.sin(np.arange(400) / 5 - 1)], NONE, TWO


def no_memory(rng):
    x = rng.normal(size=100)
    return np.c_[x, 0.22 * lag(x) + rng.normal(size=100)]


def curved_copy(rng):
    """Column 2 is a curve of column 0 a row before, so it could stand in for it as a parent."""
    x = rng.normal(size=500)
    data = np.c_[x, follow(rng, np.tanh(2 * lag(x, 2)), 0, 0.3), np.tanh(2 * lag(x))]
    return data, {(0, 1), (0, 2)}, TWO


def own_season_of_ten(rng):
    return pair(rng, 1000, [0.2, *[0] * 8, 0.7], 0.8)


def faint_second_lag(rng):
    return pair(rng, 300, [0.4, 0.2], 2)


def gappy_long_memory(rng):
    data = pair(rng, 1500, 0.5, 0.25)
    data[:, 1] = lfilter([1], [1, *[0] * 11, -0.5], data[:, 1])
    data[rng.random(1500) < 0.1, 1] = np.nan
    return data, ONE, TWO | {"nan_policy": "omit"}


def sharp_noise(rng):
    x = rng.normal(size=500)
    return np.c_[
        x, 0.1 * lag(x) + rng.normal(size=500) * (rng.random(500) < 0.3) + rng.normal(size=500) / 20
    ]


def calm_and_wild(rng):
    x, noise = rng.normal(size=(2, 1000))
    return np.c_[x, 0.2 * lag(x) + noise * np.exp(0.5 * ar(rng, 1000, 1, 0.9)[:, 0])]


def noisy_slow_source(rng):
    x = ar(rng, 500, 1, 0.8)[:, 0]
    return np.c_[x + 2.5 * rng.normal(size=500), 0.3 * lag(x) + rng.normal(size=500)]


def weak_product(rng):
    data = rng.normal(size=(500, 20))
    data[:, 2] += 0.28 * lag(data[:, 0] * data[:, 1])
    return data, {(0, 2), (1, 2)}, TWO | {"targets": [2]}


def few_gauges(rng):
    noise = ar(rng, 1000, 3, 0, 0.7)
    return np.c_[noise[:, 0], noise[:, 1] + 0.2 * lag(noise[:, 0]), noise[:, 2]]


def lasting_hidden_driver(rng):
    own = np.hstack([ar(rng, 6000, 1, memory) for memory in np.linspace(0, 0.7, 6)])
    return ar(rng, 6000, 1) + own * np.linspace(0.7, 1.4, 6), NONE, 1


def trend_and_curve(rng):
    x = rng.normal(size=500)
    return np.c_[x + np.arange(500) / 10, lag(np.abs(x)) + rng.normal(size=500)]


def a_pulse(rng):
    x = lfilter(
        [1], [1, -0.8], rng.normal(size=300) + 9 * (np.arange(300) % 37 == 0) * rng.normal(size=300)
    )
    return np.c_[x, follow(rng, 0.15 * lag(x))]


def lorenz_96(rows, step, max_lag, targets):
    def flow(x, _):
        return (np.roll(x, -1) - np.roll(x, 2)) * np.roll(x, 1) - x + 10

    def case(rng):
        data = odeint(flow, rng.normal(size=8), np.arange(rows + 100) * step)[100:]
        true = {((target + away) % 8, target) for target in range(targets) for away in (-2, -1, 1)}
        options = {"max_lag": max_lag, "targets": range(targets)}
        return data + rng.normal(size=data.shape) / 10, true, options

    return case


def white_pairs(rng):
    return ar(rng, 100), NONE, {"max_lag": 1, "alpha": 0.3}


def all_at_lag_3(rng):
    """Thirty links are plain, and the one from 0 to 1 is weak."""
    data = rng.normal(size=(400, 14))
    data[3:, 1] += 0.2 * data[:-3, 0]
    data[3:, 8:] += data[:-3, 2:8] @ (1 - np.eye(6))
    return data, ONE, {"max_lag": 3, "targets": [1]}


def arrows(case, runs):
    """Return the means of `same_time.outcomes`."""
    return np.mean([same_time.outcomes(case, seed) for seed in range(runs)], axis=0)


def weak_line(**options):
    return linked(lambda rng: pair(rng, 500, 0, 0.2), **options)


def first_targets(family, *targets):
    def case(rng):
        data, true, max_lag = family(rng)
        return data, {p for p in true if p[1] in targets}, {"max_lag": max_lag, "targets": targets}

    return case


LINE_ALONE = tuning.TESTS[:1]

# The constant's value that turns it off, and the case.
CASES = {
    "ROUNDING": (0, a_sum_adds_no_rank),
    "PREDICTED": (0, errors(sine_and_noise, 1, 0)),
    "MARGIN": (0, scores(linked(lambda rng: pair(rng, 60, 0.7, 0.6)), 20, 3.1)),
    "ROWS_A_COLUMN": (1, errors(situations.thirty_rows, 30, 8)),
    "ROWS_A_LEVEL": (40, errors(situations.november_and_december, 3, 1)),
    "BENDING": (math.inf, errors(harder.two_epidemics, 8, 2)),
    "HEAVY_KURTOSIS": (math.inf, scores(linked(awkward.linked_with_spikes), 4, 7)),
    "CLIP": (1e3, scores(linked(a_pulse), 10, 6)),
    "FEATURES": (4, errors(first_targets(other_systems.wavy, 0, 1, 2), 1, 1)),
    "UNIT_ROOT": ((1e-9, 1e-9), errors(harder.price_and_return, 30, 3)),
    "ROOT_ERROR": (1, errors(situations.thirty_rows, 30, 8)),
    "FADING": (0, errors(harder.price_and_return, 30, 3)),
    "SMOOTH": (2, errors(harder.smooth_wanderers, 19, 7)),
    "SHARED_SHOCKS": (1, errors(harder.price_and_return, 30, 3)),
    "NOISE_ORDER": (0, rejections(awkward.oversampled, 10, 2)),
    "MOST_HARMONICS": (1, errors(harder.three_short_summers, 8, 2)),
    "LEVEL_SCORE": (1e9, errors(harder.five_waves_of_a_survey, 6, 1)),
    "MOSTLY_TIME": (0, scores(linked(trend_and_curve), 2, 6)),
    "MOST_OWN_LAGS": (2, errors(linked(own_season_of_ten), 8, 2)),
    "ORDER_COST": (6, errors(linked(faint_second_lag), 30, 1)),
    "KEPT_ROWS": (0.1, scores(gappy_long_memory, 4, 10)),
    "FLOOR": (0, errors(lorenz_96(1000, 0.1, 1, 3), 2, 2)),
    "MOST_FLOOR": (1e9, errors(situations.two_species, 3, 1)),
    "LEAST_SHARING": (1, scores(linked(few_gauges), 4, 2.5)),
    "FACTOR_ERROR": (0, false_scores(lasting_hidden_driver, 1, 0.6)),
    "CALM_SCALES": ((1000,), scores(linked(calm_and_wild), 4, 11.5)),
    "LEAST_SPREAD": (0, scores(blind_2.training_load_and_soreness, 2, 14)),
    "KNEE": (1e3, scores(linked(sharp_noise), 4, 5.5)),
    "TESTS": (LINE_ALONE, errors(first_targets(systems.nonlinear, 0, 1, 2), 1, 1)),
    "WINDOWS": ((1, 0, 0), errors(situations.ten_weak_lags, 8, 2)),
    "STATE": (0, scores(linked(noisy_slow_source, max_lag=1), 6, 3.6)),
    "SHORT_LAG": (12, scores(weak_line(max_lag=12), 4, 3.4)),
    "LAG_DECAY": (0, scores(weak_line(max_lag=40), 4, 3.55)),
    "UNFORESEEN": (1, scores(weak_line(max_lag="auto"), 4, 3.8)),
    "PLAIN_LINKS": (1e9, scores(all_at_lag_3, 4, 2.85)),
    "SAME_TIME_SHARE": (
        3,
        errors(lambda rng: (*white_pairs(rng)[:2], {"lags": 0, "alpha": 0.1}), 100, 12),
    ),
    "SPREAD_CREDIT": (0, lambda: arrows(same_time.mean_and_spread, 3)[1] == 0),
    "CURVED_SHARE": (0, kinds(lambda x, e: x + 0.06 * x * x + 0.2 * e, "linear")),
    "SPREAD_LEAD": (0.5, kinds(lambda x, e: 0.55 * x + np.exp(0.45 * x) * e, "linear")),
    "ROWS_FOR_CURVES": (1, errors(situations.thirty_rows, 30, 7)),
    "SOURCES_SHARE": (1, errors(white_pairs, 50, 20)),
    "PAIRS_SHARE": (1e-300, errors(first_targets(other_systems.xor, 6, 7), 1, 1)),
    "OWN_SHARE": (1, errors(linked(no_memory, max_lag=1), 60, 39)),
    "STRAIGHT_PRODUCT": (1, errors(weak_product, 20, 17)),
    "SLACK": (1, errors(lorenz_96(300, 0.05, 1, 8), 3, 8)),
    "TIE": (0, errors(curved_copy, 8, 3)),
}


def test_every_constant_has_a_case():
    assert set(CASES) == {name for name in vars(tuning) if name.isupper()}


@pytest.mark.parametrize("name", CASES)
def test_a_case_fails_without_the_constant(name, monkeypatch, request):
    off, holds = CASES[name]
    assert holds()
    request.addfinalizer(functools.partial(_core.tune, dict(vars(tuning))))
    for path, module in list(sys.modules.items()):
        if path.startswith("causent.") and name in vars(module):
            monkeypatch.setattr(module, name, off)
    _core.tune(vars(tuning))
    with contextlib.suppress(RuntimeWarning, ValueError):  # a division by zero fails the case too
        assert not holds()
