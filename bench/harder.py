"""More situations that shaped the method, in the form of situations.py."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

from situations import NONE, ONE, TWO, Situation, ar, follow, lag, pair, panel, shifts, time


def airline_passengers(rng: Generator) -> Situation:
    """The trend, the season and the noise multiply."""
    t = time(240) - [0, 1]
    season = 0.5 * np.sin(2 * np.pi * t / 12) + 0.3 * (t % 12 == 11)
    return np.exp(0.1 * ar(rng, 240) + 0.01 * t + season), NONE, TWO


def seasonal_spread(rng: Generator) -> Situation:
    return ar(rng, 1000) * np.exp(0.7 * np.sin(2 * np.pi * time(1000) / 24)), NONE, TWO


def holidays(rng: Generator) -> Situation:
    days = pd.date_range("2015-01-01", "2019-12-31")
    free = np.isin(days.strftime("%m%d"), ["0101", "0501", "0704", "1225"]).astype(float)
    return pd.DataFrame(ar(rng, len(days)) + 6 * np.c_[free, lag(free)], days), NONE, TWO


def two_epidemics(rng: Generator) -> Situation:
    return rng.poisson(2 + 200 * np.exp(-(((time(200) - [80, 87]) / 20) ** 2))), NONE, TWO


def three_short_summers(rng: Generator) -> Situation:
    """Narrow peaks, whose period is no whole number of rows."""
    angles = 2 * np.pi * (time(1000) - [0, 1]) / 310.4
    return ar(rng, 1000) + 16 * np.exp(12 * (np.cos(angles) - 1)), NONE, TWO


def slow_drift(rng: Generator) -> Situation:
    drift = 25 * gaussian_filter1d(rng.normal(size=1400), 40)[200:-200, None]
    return ar(rng, 1000) + drift, NONE, TWO


def price_and_return(rng: Generator) -> Situation:
    """A unit root whose shocks are shared (Stambaugh's bias)."""
    shocks = ar(rng, 500, 2, 0, 0.8)
    return np.c_[shocks[:, 0].cumsum(), shocks[:, 1]], NONE, {"max_lag": 1}


def learning_curves(rng: Generator) -> Situation:
    data, trials = panel(rng, 20, 40)
    data += rng.uniform(2, 8, (20, 1, 1)) * (1 - np.exp(-time(40) / 8))
    return data.reshape(-1, 2), NONE, {"max_lag": 1, "trials": trials}


def five_waves_of_a_survey(rng: Generator) -> Situation:
    data, trials = panel(rng, 200, 5)
    data += rng.normal(size=(200, 1, 1))
    return data.reshape(-1, 2), NONE, {"max_lag": 1, "trials": trials}


def levels_in_one(rng: Generator) -> Situation:
    """The shocks are shared, so the mean of its trial holds the other's next one."""
    data = ar(rng, 1000, 2, 0, 0.6)
    data[:, 1] += np.repeat(2 * rng.normal(size=250), 4)
    return data, NONE, {"trials": np.arange(1000) // 4}


def twenty_level_shifts(rng: Generator) -> Situation:
    return shifts(rng, 20), NONE, TWO


def quickening_rhythm(rng: Generator) -> Situation:
    t = time(1000) - [0, 2]
    return ar(rng, 1000) + 2 * np.sin(2 * np.pi * (t / 50 + t * t / 100_000)), NONE, TWO


def wavering_rhythm(rng: Generator) -> Situation:
    """The period wanders by a tenth, smoothly and at random."""
    drift = gaussian_filter1d(rng.normal(size=2002), 150)
    wave = 2 * np.sin(2 * np.pi * np.cumsum(1 + 0.1 * drift / drift.std()) / 25)
    return ar(rng, 2000) + np.c_[wave[2:], wave[:-2]], NONE, TWO


def weekly_job(rng: Generator) -> Situation:
    """Hourly loads of two machines, whose schedules are an hour apart."""
    return ar(rng, 4000) + 6 * ((time(4000) - [0, 1]) % 168 == 5), NONE, TWO


def smooth_wanderers(rng: Generator) -> Situation:
    """Even their changes persist, so a curve in one of them is nearly a function of time."""
    return lfilter([1], np.poly([0.95, 0.95, 0.9]), rng.normal(size=(6, 1100))).T[300:], NONE, TWO


def slow_subjects(rng: Generator) -> Situation:
    data = np.vstack([pair(rng, 8, 0.8) + 2 * rng.normal(size=2) for _ in range(125)])
    return data, ONE, {"max_lag": 1, "trials": np.arange(1000) // 8}


def three_waves(rng: Generator) -> Situation:
    """The source's memory often passes for the target's levels, beside which no link shows."""
    data = np.vstack([pair(rng, 3, 0.8, 0.4) for _ in range(400)])
    return data, ONE, {"trials": np.arange(1200) // 3}


def slow_countries(rng: Generator) -> Situation:
    """Both series have levels, and a long memory beside the length of a trial."""
    x = ar(rng, 1300, 1, 0.8)[:, 0]
    data = np.c_[x, follow(rng, 0.4 * lag(x), 0.8)][100:]
    data += np.repeat(4 * rng.normal(size=(100, 2)), 12, axis=0)
    return data, ONE, {"trials": np.arange(1200) // 12}


def levels_in_the_follower(rng: Generator) -> Situation:
    """Its trial's mean holds the driver's later values."""
    data = np.vstack([pair(rng, 6, 0.5, 0.4) for _ in range(200)])
    data[:, 1] += np.repeat(2 * rng.normal(size=200), 6)
    return data, ONE, {"trials": np.arange(1200) // 6}


def rare_spikes(rng: Generator) -> Situation:
    x = rng.random(2000) < 0.01
    return np.c_[x, rng.random(2000) < 0.01 + 0.5 * lag(x)], ONE, TWO


def following_a_walk(rng: Generator) -> Situation:
    x = rng.normal(size=500).cumsum()
    return np.c_[x, follow(rng, 0.1 * lag(x), 0.9)], ONE, TWO


def on_and_off(rng: Generator) -> Situation:
    """The target rests for half of the time, and follows the source only in the other half."""
    data = pair(rng, 1000, 0.5, 0.6)
    data[:, 1] *= (rng.random(1000) < 0.02).cumsum() % 2
    return data + [0, 0.05] * rng.normal(size=(1000, 2)), ONE, TWO


FALSE_LINKS = [
    airline_passengers,
    seasonal_spread,
    holidays,
    two_epidemics,
    three_short_summers,
    slow_drift,
    price_and_return,
    learning_curves,
    five_waves_of_a_survey,
    levels_in_one,
    twenty_level_shifts,
    quickening_rhythm,
    wavering_rhythm,
    weekly_job,
    smooth_wanderers,
]
MISSED_LINKS = [
    slow_subjects,
    slow_countries,
    levels_in_the_follower,
    rare_spikes,
    following_a_walk,
    on_and_off,
]
OFTEN_MISSED = [three_waves]
