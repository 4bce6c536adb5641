"""Ordinary situations that mislead a test. Each returns (data, true pairs, options for discover).

FALSE_LINKS invite a link that is not there, and MISSED_LINKS hide one, of which the given share
must be found. In LIMITS, no method can tell from these columns alone.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

from systems import Array, Pairs

Situation = tuple[Any, Pairs, dict[str, Any]]


def ar(rng: Generator, n: int, k: int = 2, a: Any = 0.5, mix: float = 0.0) -> Array:
    """k autoregressions whose innovations correlate at `mix`."""
    e = np.sqrt(1 - mix) * rng.normal(size=(n + 300, k)) + np.sqrt(mix) * rng.normal(
        size=(n + 300, 1)
    )
    return lfilter([1], np.r_[1, -np.atleast_1d(a)], e, axis=0)[300:]


def lag(x: Array, k: int = 1) -> Array:
    return np.r_[np.zeros(k), x[:-k]]


def follow(rng: Generator, drive: Array, a: float = 0.5, noise: float = 1.0) -> Array:
    return lfilter([1], [1, -a], drive + noise * rng.normal(size=len(drive)))


def pair(rng: Generator, n: int, a: Any = 0.5, c: float = 0.5) -> Array:
    """Column 0, of memory a, drives column 1 with weight c."""
    x = ar(rng, n + 100, 1, a)[:, 0]
    return np.c_[x, follow(rng, c * lag(x))][100:]


def ring(period: float, r: float) -> list[float]:
    return [2 * r * np.cos(2 * np.pi / period), -r * r]


def time(n: int) -> Array:
    return np.arange(n)[:, None]


def shifts(rng: Generator, count: int) -> Array:
    at = np.linspace(0, 1000, count + 2)[1:-1] + rng.integers(-25, 25, count)
    return ar(rng, 1000) + 3 * (np.searchsorted(at, time(1000)) % 2)


def correlated(rng: Generator, n: int, mix: float, c: float) -> Array:
    e = ar(rng, n + 100, 2, 0, mix)
    x = lfilter([1], [1, -0.5], e[:, 0])
    return np.c_[x, lfilter([1], [1, -0.5], e[:, 1] + c * lag(x))][100:]


def events(rng: Generator, count: int) -> Array:
    x = np.zeros(1000)
    x[rng.choice(990, count, replace=False)] = 1
    return np.c_[x, follow(rng, 8 * lag(x))]


def panel(rng: Generator, units: int, length: int) -> tuple[Array, Array]:
    return np.stack([ar(rng, length, 2, 0.4) for _ in range(units)]), np.repeat(
        np.arange(units), length
    )


NONE, ONE, TWO = set(), {(0, 1)}, {"max_lag": 2}


def ten_years_of_months(rng: Generator) -> Situation:
    return ar(rng, 120, 2, 0.3) + 3 * np.sin(2 * np.pi * (time(120) - [0, 2]) / 12), NONE, TWO


def november_and_december(rng: Generator) -> Situation:
    return ar(rng, 120, 2, 0.3) + 5 * (time(120) % 12 == [10, 11]), NONE, TWO


def faint_season(rng: Generator) -> Situation:
    return (
        ar(rng, 400, 2, 0.3) + [3, 0.4] * np.sin(2 * np.pi * (time(400) - [0, 2]) / 12),
        NONE,
        TWO,
    )


def growing_season(rng: Generator) -> Situation:
    t = time(360)
    return (
        (10 + t / 12) * (1 + 0.25 * np.sin(2 * np.pi * (t - [0, 1]) / 12)) + ar(rng, 360),
        NONE,
        TWO,
    )


def first_of_the_month(rng: Generator) -> Situation:
    days = pd.date_range("2020-01-01", "2022-12-31")
    jumps = days.day.to_numpy()[:, None] == [1, 2]
    return pd.DataFrame(ar(rng, len(days), 2, 0.3) + 4 * jumps, days), NONE, TWO


def office_hours(rng: Generator) -> Situation:
    t = time(1344) - [0, 1]
    return ar(rng, 1344) + 4 * ((t % 24 >= 8) & (t % 24 < 18) & (t // 24 % 7 < 5)), NONE, TWO


def day_and_night(rng: Generator) -> Situation:
    return ar(rng, 2880) + 4 * ((time(2880) - [0, 1]) % 360 < 150), NONE, TWO


def seasonal_counts(rng: Generator) -> Situation:
    return (
        rng.poisson(np.exp(1 + 1.5 * np.sin(2 * np.pi * (time(20000) - [0, 1]) / 24))),
        NONE,
        {"max_lag": 1},
    )


def season_across_a_gap(rng: Generator) -> Situation:
    t = np.r_[:200, 2611:2811]
    return (
        pd.DataFrame(ar(rng, 400) + 2 * np.sin(2 * np.pi * t[:, None] / 24 - [0, 0.5]), t),
        NONE,
        TWO,
    )


def thirty_trending_years(rng: Generator) -> Situation:
    return ar(rng, 30, 2, 0.3) + 0.2 * time(30), NONE, {"max_lag": 1}


def five_level_shifts(rng: Generator) -> Situation:
    return shifts(rng, 5), NONE, TWO


def hidden_regimes(rng: Generator) -> Situation:
    return ar(rng, 1000) + 3 * ((rng.random(1000) < 0.01).cumsum()[:, None] % 2), NONE, TWO


def growth_by_country(rng: Generator) -> Situation:
    data, trials = panel(rng, 20, 40)
    data += 0.1 * rng.normal(1, 1, (20, 1, 1)) * time(40)
    return data.reshape(-1, 2), NONE, {"max_lag": 1, "trials": trials}


def smooth_curves(rng: Generator) -> Situation:
    return gaussian_filter1d(rng.normal(size=(500, 2)), 12, axis=0)[100:400], NONE, {"max_lag": 1}


def two_thermostats(rng: Generator) -> Situation:
    z = ar(rng, 1000, 1)[:, 0]
    on = 3.0 * (z > 0.3)
    return (
        np.c_[z, follow(rng, lag(on), 0, 0.5), follow(rng, lag(on, 2), 0, 0.5)],
        {(0, 1), (0, 2)},
        TWO,
    )


def ringing_driver(rng: Generator) -> Situation:
    """The driver's own memory is longer than max_lag."""
    return pair(rng, 500, ring(10, 0.8)), ONE, {"max_lag": 1}


def moving_average_driver(rng: Generator) -> Situation:
    x = lfilter([1, 0.8], [1, -0.5], rng.normal(size=1000))
    return np.c_[x, follow(rng, 0.8 * lag(x))], ONE, TWO


def correlated_noise(rng: Generator) -> Situation:
    return correlated(rng, 1000, 0.5, 0.15), ONE, TWO


def strongly_correlated_noise(rng: Generator) -> Situation:
    return correlated(rng, 1000, 0.8, 0.25), ONE, TWO


def now_and_next(rng: Generator) -> Situation:
    x = rng.normal(size=1000)
    return np.c_[x, follow(rng, x + 0.3 * lag(x))], ONE, TWO


def difference_of_twins(rng: Generator) -> Situation:
    x = ar(rng, 500, 2, 0.5, 0.99)
    return np.c_[x, follow(rng, 2 * lag(x[:, 0] - x[:, 1]))], {(0, 2), (1, 2)}, TWO


def cancelling_paths(rng: Generator) -> Situation:
    x = ar(rng, 300, 1)[:, 0]
    m = follow(rng, lag(x), 0, 0.4)
    return (
        np.c_[x, m, follow(rng, 0.8 * lag(m) - 0.8 * lag(x, 2), 0.3)],
        {(0, 1), (1, 2), (0, 2)},
        TWO,
    )


def eight_events(rng: Generator) -> Situation:
    return events(rng, 8), ONE, TWO


def twelve_parents(rng: Generator) -> Situation:
    x = ar(rng, 80, 12)
    true = {(s, 12) for s in range(12)}
    return np.c_[x, follow(rng, lag(x.sum(1)), 0, 0.5)], true, {"max_lag": 1, "targets": [12]}


def ten_weak_lags(rng: Generator) -> Situation:
    x = rng.normal(size=500)
    return np.c_[x, follow(rng, lfilter([0] + [0.08] * 10, 1, x), 0)], ONE, {"max_lag": 10}


def thirty_rows(rng: Generator) -> Situation:
    return pair(rng, 30, 0.5, 0.7), ONE, {"max_lag": 1}


def two_species(rng: Generator) -> Situation:
    """Sugihara's coupled logistic maps. The link from 1 to 0 is weak, but free of noise."""
    rows = [rng.uniform(0.2, 0.4, 2)]
    for _ in range(499):
        x, y = rows[-1]
        rows.append([x * (3.8 * (1 - x) - 0.02 * y), y * (3.5 * (1 - y) - 0.1 * x)])
    return np.array(rows), {(0, 1), (1, 0)}, {"max_lag": 1}


def noisy_driver(rng: Generator) -> Situation:
    data = pair(rng, 1000, 0.9, 0.8)
    data[:, 0] += rng.normal(size=1000)
    return data, ONE, TWO


def shared_volatility(rng: Generator) -> Situation:
    return rng.normal(size=(1000, 2)) * np.exp(0.2 * ar(rng, 1000, 1, 0.95)), NONE, TWO


def shares_of_a_whole(rng: Generator) -> Situation:
    raw = np.exp(0.3 * np.hstack([ar(rng, 1000, 1, a) for a in (0.9, 0.2, 0.6, 0.8, 0.4)]))
    return (raw / raw.sum(1, keepdims=True))[:, :3], NONE, {"max_lag": 1}


def mixed_electrodes(rng: Generator) -> Situation:
    rhythms = np.hstack([ar(rng, 1000, 1, ring(period, 0.9)) for period in (10, 5)])
    return rhythms @ [[1, 0.3], [0.3, 1]], NONE, TWO


FALSE_LINKS = [
    ten_years_of_months,
    november_and_december,
    faint_season,
    growing_season,
    first_of_the_month,
    office_hours,
    day_and_night,
    seasonal_counts,
    season_across_a_gap,
    thirty_trending_years,
    five_level_shifts,
    hidden_regimes,
    growth_by_country,
    smooth_curves,
    two_thermostats,
    ringing_driver,
    moving_average_driver,
]
MISSED_LINKS = {
    correlated_noise: 0.9,
    strongly_correlated_noise: 0.95,
    now_and_next: 0.95,
    difference_of_twins: 0.9,
    cancelling_paths: 0.9,
    eight_events: 0.9,
    twelve_parents: 0.9,
    ten_weak_lags: 0.9,
    thirty_rows: 0.75,
    two_species: 0.9,
}
LIMITS = [noisy_driver, shared_volatility, shares_of_a_whole, mixed_electrodes]
