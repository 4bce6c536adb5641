"""How often `compare` tells groups apart, and whether `track` finds when a link began."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import causent as ce
from runs import repeat
from situations import ar, follow, lag
from systems import Array
from timing import header, row

Case = tuple[Array, dict[str, Any]]  # two groups of 500 rows, and the options of discover
SECOND = np.arange(1000) >= 500


def both(first: float, second: float) -> Array:
    return np.where(SECOND, second, first)


def driven(rng: Generator, shape: Callable[[Array], Array], noise: Any = 1.0) -> Array:
    x = rng.normal(size=1000)
    return np.c_[x, follow(rng, shape(lag(x)), 0.4, noise)]


def same(rng: Generator) -> Case:
    return driven(rng, lambda x: 0.4 * x), {}


def other_level(rng: Generator) -> Case:
    return driven(rng, lambda x: 0.4 * x) + SECOND[:, None] * [5, -20], {}


def other_noise(rng: Generator) -> Case:
    return driven(rng, lambda x: 0.4 * x, both(1, 3)), {}


def other_source(rng: Generator) -> Case:
    x = np.where(SECOND, 2 * ar(rng, 1000, 1, 0.8)[:, 0], rng.normal(size=1000))
    return np.c_[x, follow(rng, 0.4 * lag(x))], {}


def other_subjects(rng: Generator) -> Case:
    """Ten in each group, each with a slope, a level and a noise of their own."""
    slope, level, noise = np.repeat(rng.normal(size=(3, 20)), 50, axis=1)
    data = driven(rng, lambda x: (0.4 + 0.2 * slope) * x, np.exp(0.3 * noise))
    return data + 2 * level[:, None], {"trials": np.arange(1000) // 50}


def same_curve(rng: Generator) -> Case:
    return driven(rng, lambda x: 0.5 * x**2, both(1, 2)) + SECOND[:, None] * [3, 10], {}


def same_curve_elsewhere(rng: Generator) -> Case:
    x = rng.normal(size=1000) + SECOND
    return np.c_[x, follow(rng, 2 * np.tanh(lag(x)))], {}


def same_spread(rng: Generator) -> Case:
    x, e = rng.normal(size=(2, 1000))
    return np.c_[x, both(1, 3) * np.exp(0.5 * lag(x)) * e], {}


def same_counts(rng: Generator) -> Case:
    x = rng.poisson(3, 1000)
    return np.c_[x, rng.poisson(both(1, 8) + 0.6 * lag(x))], {}


def weaker(rng: Generator) -> Case:
    return driven(rng, lambda x: both(0.4, 0.15) * x), {}


def weaker_in_trials(rng: Generator) -> Case:
    return weaker(rng)[0], {"trials": np.arange(1000) // 25}


def weaker_curve(rng: Generator) -> Case:
    return driven(rng, lambda x: both(0.5, 0.2) * x**2), {}


def weaker_spread(rng: Generator) -> Case:
    x, e = rng.normal(size=(2, 1000))
    return np.c_[x, np.exp(both(0.5, 0.2) * lag(x)) * e], {}


def weaker_counts(rng: Generator) -> Case:
    x = rng.poisson(3, 1000)
    return np.c_[x, rng.poisson(2 + both(0.6, 0.25) * lag(x))], {}


SAME = [same, other_level, other_noise, other_source, other_subjects]
SAME += [same_curve, same_curve_elsewhere, same_spread, same_counts]
DIFFERENT = [weaker, weaker_in_trials, weaker_curve, weaker_spread, weaker_counts]


def network_of(data: Array, options: dict[str, Any]) -> ce.Network:
    with warnings.catch_warnings(action="ignore", category=ce.CausentWarning):
        return ce.discover(data, lags=1, targets=1, workers=1, **options)


def rejects(case: Callable[[Generator], Case], seed: int) -> bool:
    data, options = case(np.random.default_rng(seed))
    found = ce.compare(network_of(data, options), data, SECOND, links=[(0, 1, 1)], workers=1)
    return found.rows[0]["p_value"] <= 0.05


def long_record(rng: Generator) -> tuple[Array, dict[str, Any], int, int]:
    """The data, the options, the step at which the link begins, and the window."""
    start, x = rng.integers(600, 1400), rng.normal(size=2000)
    return np.c_[x, follow(rng, 0.5 * lag(x) * (np.arange(2000) >= start))], {}, start, 200


def curve_in_a_long_record(rng: Generator) -> tuple[Array, dict[str, Any], int, int]:
    start, x = rng.integers(600, 1400), rng.normal(size=2000)
    return np.c_[x, follow(rng, 0.6 * lag(x**2 - 1) * (np.arange(2000) >= start))], {}, start, 200


def inside_trials(rng: Generator) -> tuple[Array, dict[str, Any], int, int]:
    """Thirty trials of 100 rows, each with its own level and the same evoked response."""
    start, x, step = rng.integers(30, 70), rng.normal(size=3000), np.arange(3000) % 100
    data = np.c_[x, follow(rng, 0.5 * lag(x) * (step >= start))]
    data += np.repeat(rng.normal(size=(30, 2)), 100, axis=0)
    data += 3 * np.exp(-(((step[:, None] - [15, 18]) / 5) ** 2))
    return data, {"trials": np.arange(3000) // 100}, start, 10


def placed(case: Callable[[Generator], Any], seed: int) -> bool:
    """Whether the one step that best fits the values lies within a window of the link's start."""
    data, options, start, window = case(np.random.default_rng(seed))
    rows = ce.track(network_of(data, options), data, window, links=[(0, 1, 1)], workers=1).rows
    values, cuts = np.array([one["value"] for one in rows]), range(1, len(rows))
    cut = min(cuts, key=lambda cut: sum(len(v) * v.var() for v in np.split(values, [cut])))
    return abs((rows[cut - 1]["time"] + rows[cut]["time"]) / 2 - start) <= window


TRACKED = [long_record, curve_in_a_long_record, inside_trials]


def outcome(case: Callable[[Generator], Any], seed: int) -> bool:
    return (placed if case in TRACKED else rejects)(case, seed)


if __name__ == "__main__":
    header("Case", "Rejected, or placed")
    for case, results in repeat(__doc__, outcome, SAME + DIFFERENT + TRACKED, 400):
        row(f"`{case.__name__}`", f"{results.mean():.0%}")
