"""A language model wrote these situations from the README alone."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit

Situation = tuple[Any, set[Any], dict[str, Any]]


def _ar(drive: Any, *phi: float) -> Any:
    """Filter along time with these autoregressive coefficients."""
    return lfilter([1.0], [1.0, *(-p for p in phi)], drive, axis=0)


def _red(rng: Generator, phi: float, *shape: int) -> Any:
    """Independent stationary AR(1) series of unit variance, with time first."""
    drive = rng.normal(size=shape)
    drive[1:] *= np.sqrt(1 - phi**2)
    return _ar(drive, phi)


def _lag(x: Any, k: int) -> Any:
    """The series k steps ago, with zeros before its start."""
    return np.concatenate([np.zeros_like(x[:k]), x[:-k]])


def _chain(rng: Generator, n: int, table: list[list[float]]) -> Any:
    """A Markov chain with this transition table."""
    edges, state = np.cumsum(table, axis=1)[:, :-1], np.zeros(n + 50, int)
    for t, u in enumerate(rng.random(n + 49), 1):
        state[t] = np.searchsorted(edges[state[t - 1]], u)
    return state[50:]


def _stack(**columns: Any) -> tuple[pd.DataFrame, Any]:
    """Stack (time, recording) columns one recording after another, and label the rows."""
    n, k = next(iter(columns.values())).shape
    return pd.DataFrame({c: x.T.ravel() for c, x in columns.items()}), np.arange(k).repeat(n)


def _dated(frame: pd.DataFrame, start: str, step: str) -> pd.DataFrame:
    """Give a frame evenly spaced dates."""
    return frame.set_axis(pd.date_range(start, periods=len(frame), freq=step))


def monthly_normals_on_three_continents(rng: Generator) -> Situation:
    """Forty years of temperatures share only phase-shifted seasons and a steady warming."""
    t = np.arange(480)[:, None]
    x = [9, 17, 4] + [8, 5, 13] * np.cos(2 * np.pi * (t - [6.2, 0.5, 7.0]) / 12) + 0.002 * t
    x += [1.4, 0.9, 2.0] * _red(rng, 0.35, 480, 3)
    frame = pd.DataFrame(x.round(1), columns=["utrecht", "perth", "winnipeg"])
    return _dated(frame, "1981-01-01", "MS"), set(), {"max_lag": 3}


def clinic_visits_by_weekday(rng: Generator) -> Situation:
    """Overdispersed daily counts in three departments each follow their own weekly rota."""
    days = pd.date_range("2018-01-01", periods=730)
    rota = np.array(
        [[48, 40, 37, 36, 39, 20, 16], [9, 14, 13, 12, 10, 4, 3], [5, 4, 4, 5, 8, 13, 11]]
    )
    counts = rng.poisson(rota.T[days.dayofweek] * rng.gamma(25, 1 / 25, (730, 3)))
    return pd.DataFrame(counts, days, ["walk_in", "imaging", "injuries"]), set(), {"max_lag": 3}


def calves_gaining_weight(rng: Generator) -> Situation:
    """Four separately penned calves grow as drifting random walks, weighed to half a kilo."""
    gain = rng.normal(rng.uniform(0.6, 1.1, 4), 0.8, (180, 4))
    return (2 * (rng.normal(90, 8, 4) + gain.cumsum(0))).round() / 2, set(), {"max_lag": 2}


def diaries_with_response_styles(rng: Generator) -> Situation:
    """People who rate one seven-point item high rate all high, and all skip some prompts."""
    x = 4 + rng.normal(0, 0.9, (30, 1)) + rng.normal(0, 0.4, (30, 3)) + _red(rng, 0.3, 35, 30, 3)
    x = x.round().clip(1, 7)
    x[rng.random((35, 30)) < 0.1] = np.nan
    frame, people = _stack(worry=x[..., 0], fatigue=x[..., 1], irritation=x[..., 2])
    return frame, set(), {"max_lag": 2, "trials": people, "nan_policy": "omit"}


def evoked_waves_at_staggered_latencies(rng: Generator) -> Situation:
    """A flash evokes the same fixed wave in every trial, later at each of three electrodes."""
    t = np.arange(40)[:, None, None] - np.array([10, 12, 15])
    x = 2.5 * np.exp(-((t / 3) ** 2)) - 1.5 * np.exp(-(((t - 8) / 5) ** 2))
    x = 4 * (x + _red(rng, 0.6, 40, 30, 3))
    frame, trials = _stack(oz=x[..., 0], pz=x[..., 1], fz=x[..., 2])
    return frame, set(), {"max_lag": 4, "trials": trials}


def voles_on_separate_islands(rng: Generator) -> Situation:
    """Sixty annual censuses of three isolated populations cycle with about the same period."""
    size = np.exp(5.5 + _ar(rng.normal(0, 0.35, (120, 3)), 0.3, -0.7)[60:])
    return size.round().astype(int), set(), {"max_lag": 2}


def sleep_stages_of_mice_housed_apart(rng: Generator) -> Situation:
    """Three hypnograms are long bouts of string labels, one of them rare."""
    table = [[0.94, 0.06, 0.0], [0.04, 0.92, 0.04], [0.2, 0.03, 0.77]]
    stages = np.array(["wake", "nrem", "rem"])
    frame = pd.DataFrame({f"mouse_{m}": stages[_chain(rng, 1440, table)] for m in "abc"})
    return frame, set(), {"max_lag": 2}


def distant_rain_gauges(rng: Generator) -> Situation:
    """Four gauges have dry spells of exact zeros and skewed, rounded amounts when wet."""
    wet = np.column_stack([_chain(rng, 1096, [[1 - p, p], [0.4, 0.6]]) for p in (0.1, 0.2) * 2])
    rain = (wet * rng.gamma(0.7, 9, wet.shape)).round(1)
    frame = pd.DataFrame(rain, columns=["evora", "nagoya", "tulsa", "hobart"])
    return _dated(frame, "2011-01-01", "D"), set(), {"max_lag": 3}


def unconnected_bursting_neurons(rng: Generator) -> Situation:
    """Five sparse binary spike trains each have a refractory bin and then a rebound."""
    x, u = np.zeros((3050, 5), int), rng.random((3050, 5))
    base = rng.uniform(0.02, 0.08, 5)
    for t in range(3, 3050):
        x[t] = u[t] < (1 - x[t - 1]) * (base + 0.3 * x[t - 2] + 0.12 * x[t - 3])
    return x[50:], set(), {"max_lag": 3}


def laboratory_changes_its_analyser(rng: Generator) -> Situation:
    """Weekly means of three unrelated blood assays all jump once, in the same week."""
    after = np.arange(312)[:, None] >= rng.integers(110, 200)
    x = [139, 78, 42] + [0.5, 2.0, 0.6] * (_red(rng, 0.3, 312, 3) + after * [2.5, -2.0, 3.0])
    frame = pd.DataFrame(x.round(1), columns=["sodium", "creatinine", "albumin"])
    return _dated(frame, "2014-01-05", "W"), set(), {"max_lag": 2}


def alpha_rhythms_with_a_common_reference(rng: Generator) -> Situation:
    """Four EEG channels ring alike and are correlated at lag zero, yet none predicts another."""
    x = _ar(rng.normal(size=(1480, 5)), 1.5, -0.86)[200:]
    return (x[:, :4] - 0.9 * x[:, 4:]) * [3.0, 4.5, 2.5, 5.0], set(), {"max_lag": 4}


def muscle_bursts_in_different_athletes(rng: Generator) -> Situation:
    """Three heavy-tailed EMG traces wax and wane independently and clip at the amplifier."""
    x = np.exp(0.7 * _red(rng, 0.97, 1500, 3)) * rng.normal(0, 90, (1500, 3))
    return x.round().clip(-512, 511), set(), {"max_lag": 3}


def soil_probes_with_logger_outages(rng: Generator) -> Situation:
    """Separately watered plots dry down in bounded sawtooths, with shared and single gaps."""
    water = (rng.random((1000, 3)) < 0.08) * rng.gamma(3, 0.25, (1000, 3))
    store = _ar(water + rng.gamma(2, 0.01, (1000, 3)), 0.92)[100:]
    x = (8 + 36 * (1 - np.exp(-store))).round(1)
    for start in rng.integers(0, 870, 4):
        x[start : start + rng.integers(5, 25)] = np.nan
    x[rng.random(x.shape) < 0.02] = np.nan
    frame = _dated(pd.DataFrame(x, columns=["loam", "clay", "silt"]), "2019-04-01", "D")
    return frame, set(), {"max_lag": 2, "nan_policy": "omit"}


def wells_below_the_detection_limit(rng: Generator) -> Situation:
    """Six log-normal contaminants are often censored, with an occasional slipped decimal."""
    x = np.exp(_red(rng, 0.65, 144, 6)) * np.where(rng.random((144, 6)) < 0.01, 10, 1)
    limit = np.array([0.3, 0.5, 0.5, 0.8, 1.0, 0.2])
    return np.where(x < limit, limit / 2, x).round(2), set(), {"max_lag": 2}


def practice_curves_on_unrelated_tasks(rng: Generator) -> Situation:
    """Speed, accuracy and a rating all improve with practice in each of twelve volunteers."""
    left = np.exp(-np.arange(50) / 14)[:, None]
    time = np.exp(rng.normal(6.2, 0.12, 12) + 0.4 * left + 0.1 * _red(rng, 0.2, 50, 12))
    hits = rng.binomial(20, expit(rng.normal(1.4, 0.3, 12) - 1.4 * left))
    ease = (rng.normal(68, 6, 12) - 25 * left + 9 * _red(rng, 0.3, 50, 12)).clip(0, 100)
    frame, people = _stack(reaction_ms=time.round(), recalled=hits, ease=ease.round())
    return frame, set(), {"max_lag": 2, "trials": people}


def storm_runoff_down_a_river(rng: Generator) -> Situation:
    """Intermittent rain feeds a headwater, which reaches the outlet two days later."""
    rain = (_chain(rng, 550, [[0.7, 0.3], [0.45, 0.55]]) * rng.gamma(1.0, 6, 550)).round(1)
    head = _ar(0.13 * _lag(rain, 1) + rng.gamma(2, 0.8, 550), 0.6)
    outlet = _ar(0.6 * _lag(head, 2) + rng.gamma(3, 1.1, 550), 0.4)
    frame = pd.DataFrame({"rain": rain, "head": head.round(2), "outlet": outlet.round(2)})[50:]
    return _dated(frame, "2016-10-01", "D"), {("rain", "head"), ("head", "outlet")}, {"max_lag": 3}


def rotifers_grazing_algae(rng: Generator) -> Situation:
    """Predator and prey densities in a chemostat drive each other with opposite signs."""
    x = rng.normal(0, 0.25, (200, 2))
    for t in range(1, 200):
        x[t] += np.array([[0.6, -0.45], [0.5, 0.55]]) @ x[t - 1]
    return np.exp(x[50:] + np.array([11, 3])), {(0, 1), (1, 0)}, {"max_lag": 2}


def heat_and_cold_fill_ambulances(rng: Generator) -> Situation:
    """Call-outs rise the day after either temperature extreme, while pollen does nothing."""
    warmth, pollen = _red(rng, 0.7, 902, 2).T
    calls = rng.poisson(18 * np.exp(0.09 * (np.sqrt(1 + 4 * _lag(warmth, 1) ** 2) - 1)))
    pollen = np.exp(3 + 0.8 * pollen).round()
    frame = pd.DataFrame({"celsius": (19 + 5 * warmth).round(1), "pollen": pollen, "calls": calls})
    return _dated(frame[2:], "2015-01-01", "D"), {("celsius", "calls")}, {"max_lag": 3}


def excitation_and_inhibition_of_a_neuron(rng: Generator) -> Situation:
    """One of four refractory spiking cells is excited by a second and silenced by a third."""
    x, u = np.zeros((3000, 4), int), rng.logistic(size=(3000, 4))
    for t in range(3, 3000):
        drive = np.array([-1.9, -1.1, -1.4, -2.2]) - 2.0 * x[t - 1]
        drive[2] += 1.5 * x[t - 2, 0] - 1.7 * x[t - 1, 1]
        x[t] = u[t] < drive
    return x[3:], {(0, 2), (1, 2)}, {"max_lag": 3}


def stress_spoils_sleep_then_mood(rng: Generator) -> Situation:
    """In patchy diaries with personal baselines, rated stress cuts sleep, which lifts mood."""
    stress = (4 + rng.normal(0, 0.5, 25) + 1.2 * _red(rng, 0.3, 52, 25)).round().clip(1, 7)
    sleep = _ar(-0.28 * _lag(stress - 4, 1) + rng.normal(0, 0.8, (52, 25)), 0.2)
    sleep = (4 * (sleep + rng.normal(7, 0.4, 25))).round() / 4
    mood = _ar(4.5 * _lag(sleep - 7, 1) + rng.normal(0, 11, (52, 25)), 0.3)
    mood = (mood + rng.normal(58, 7, 25)).round().clip(0, 100)
    frame, people = _stack(stress=stress[10:], sleep=sleep[10:], mood=mood[10:])
    options = {"max_lag": 2, "trials": people, "nan_policy": "omit"}
    frame = frame.mask(rng.random(frame.shape) < 0.04)
    return frame, {("stress", "sleep"), ("sleep", "mood")}, options


def calf_follows_its_mother(rng: Generator) -> Situation:
    """A calf tends to copy its mother's labelled behaviour, and a distant cow is unrelated."""
    table = [[0.75, 0.15, 0.1], [0.2, 0.75, 0.05], [0.35, 0.1, 0.55]]
    mother, stranger = _chain(rng, 620, table), _chain(rng, 620, table)
    calf, u = rng.integers(0, 3, 620), rng.random(620)
    for t in range(1, 620):
        if u[t] < 0.75:
            calf[t] = mother[t - 1] if u[t] < 0.33 else calf[t - 1]
    labels = np.array(["grazing", "lying", "walking"])[np.c_[mother, calf, stranger][20:]]
    frame = pd.DataFrame(labels, columns=["mother", "calf", "stranger"])
    return frame, {("mother", "calf")}, {"max_lag": 2}


def spring_floods_set_recruitment(rng: Generator) -> Situation:
    """In seventy years of records, flood peaks set the catch of young fish two years on."""
    flood = rng.normal(size=80)
    catch = np.exp(6 + _ar(0.42 * _lag(flood, 2) + rng.normal(0, 0.36, 80), 0.2))
    frame = pd.DataFrame({"flood": np.exp(7 + 0.4 * flood), "catch": catch}).round()[10:]
    return _dated(frame, "1950-01-01", "YS"), {("flood", "catch")}, {"max_lag": 3}


def transcription_factor_with_two_targets(rng: Generator) -> Situation:
    """A regulator saturates one gene and represses another, which activates a fourth of six."""
    e = rng.normal(0, 0.3, (70, 10, 6))
    x = _ar(e, 0.5)
    x[..., 0] *= 1.7
    hill = expit(3 * x[..., 0]) - 0.5
    x[..., 1] += _ar(0.55 * _lag(hill, 1), 0.5)
    x[..., 2] -= _ar(0.55 * _lag(hill, 2), 0.5)
    x[..., 3] += _ar(0.35 * _lag(x[..., 2], 1), 0.5)
    data = np.exp(x[20:] + np.array([4, 6, 5, 3, 7, 4])).transpose(1, 0, 2).reshape(-1, 6)
    return data, {(0, 1), (0, 2), (2, 3)}, {"max_lag": 2, "trials": np.arange(10).repeat(50)}


def breathing_and_the_baroreflex(rng: Generator) -> Situation:
    """Beat by beat, breathing moves pressure, and pressure and heart period form a loop."""
    breath = _ar(rng.normal(0, 0.55, 700), 0.5, -0.75)
    p, rr = rng.normal(0, 2.5, 700), rng.normal(0, 18, 700)
    for t in range(2, 700):
        p[t] += 0.6 * p[t - 1] - 1.3 * breath[t - 1] - 0.04 * rr[t - 2]
        rr[t] += 0.45 * rr[t - 1] + 2.4 * p[t - 1]
    frame = pd.DataFrame({"breath": breath, "sbp": (122 + p).round(), "rr": (880 + rr).round()})
    return frame[100:], {("breath", "sbp"), ("sbp", "rr"), ("rr", "sbp")}, {"max_lag": 3}


def training_load_and_soreness(rng: Generator) -> Situation:
    """A squad's loads, zero on rest days, raise soreness at two days and lower HRV at one."""
    load = ((rng.random((70, 8)) < 0.72) * rng.gamma(5, 90, (70, 8))).round(-1)
    z = (load - 325) / 265
    sore = (rng.normal(4, 0.7, 8) + 0.7 * _lag(z, 2) + rng.normal(0, 1.3, z.shape)).round()
    hrv = np.exp(rng.normal(4.2, 0.2, 8) + _ar(rng.normal(-0.06 * _lag(z, 1), 0.14), 0.35))
    frame, players = _stack(load=load[10:], soreness=sore[10:].clip(0, 10), hrv=hrv[10:].round())
    return frame, {("load", "soreness"), ("load", "hrv")}, {"max_lag": 3, "trials": players}


def blight_needs_warmth_and_wet_leaves(rng: Generator) -> Situation:
    """New lesions appear three days after weather that is both warm and wet, whatever the wind."""
    warm, damp, wind = _red(rng, 0.45, 503, 3).T
    celsius, hours = (17 + 3.5 * warm).round(1), (9 + 6 * damp).clip(0, 24).round()
    risk = expit((celsius - 17) / 1.5) * expit((hours - 9) / 2)
    lesions = rng.poisson((2 + 7 * _lag(risk, 3)) * rng.gamma(10, 0.1, 503))
    frame = pd.DataFrame({"celsius": celsius, "wet_hours": hours, "lesions": lesions})
    frame["wind"] = np.exp(1 + 0.5 * wind).round(1)
    return frame[3:], {("celsius", "lesions"), ("wet_hours", "lesions")}, {"max_lag": 4}


def ocean_anomaly_shifts_seasonal_rain(rng: Generator) -> Situation:
    """Beneath three annual cycles, a slow ocean anomaly changes one region's monthly rain."""
    angle = 2 * np.pi * np.arange(602) / 12
    ocean = _red(rng, 0.85, 602)
    coast = rng.gamma(5, 18 * np.exp(0.7 * np.cos(angle - 1) + 0.22 * _lag(ocean, 2)))
    inland = rng.gamma(4, 12 * np.exp(0.5 * np.cos(angle - 3)))
    sst = (26 + 1.2 * np.cos(angle) + 0.8 * ocean).round(2)
    frame = pd.DataFrame({"sst": sst, "coast": coast.round(), "inland": inland.round()})[2:]
    return _dated(frame, "1971-01-01", "MS"), {("sst", "coast")}, {"max_lag": 3}


def carbohydrate_and_insulin_move_glucose(rng: Generator) -> Situation:
    """Sparse snacks raise patchily recorded glucose, and boluses given when high lower it."""
    carbs = ((rng.random(750) < 0.12) * rng.gamma(4, 6, 750)).round()
    glucose, bolus = 140 + rng.normal(0, 11, 750), np.zeros(750)
    u, dose = rng.logistic(size=750), rng.integers(1, 5, 750)
    for t in range(2, 750):
        glucose[t] += 0.8 * (glucose[t - 1] - 140) + 0.55 * carbs[t - 1] - 4.5 * bolus[t - 2]
        bolus[t] = dose[t] * (u[t] < (glucose[t - 1] - 140) / 16 - 2.2)
    glucose = np.where(rng.random(750) < 0.03, np.nan, glucose.round())
    frame = pd.DataFrame({"carbs": carbs, "glucose": glucose, "bolus": bolus})[30:]
    pairs = {("carbs", "glucose"), ("bolus", "glucose"), ("glucose", "bolus")}
    return _dated(frame, "2022-05-02", "30min"), pairs, {"max_lag": 3, "nan_policy": "omit"}


def theta_gates_the_size_of_fast_activity(rng: Generator) -> Situation:
    """A hippocampal rhythm sets the spread, but not the mean, of a cortical signal."""
    theta, other = _ar(rng.normal(0, 0.36, (1100, 2)), 1.4, -0.7).T
    fast = _ar(np.exp(0.3 * _lag(theta, 2)) * rng.normal(size=1100), 0.2)
    return np.c_[120 * theta, 15 * fast, 90 * other][100:], {(0, 1)}, {"max_lag": 3}


def infection_spreads_from_city_to_town(rng: Generator) -> Situation:
    """Self-exciting weekly case counts pass from a city to a town to a village, not an island."""
    x = np.zeros((466, 4), int)
    for t in range(2, 466):
        imported = np.array([4.0, 0.5 + 0.33 * x[t - 1, 0], 0.2 + 0.3 * x[t - 2, 1], 1.5])
        x[t] = rng.poisson(imported + x[t - 1] * [0.7, 0.35, 0.25, 0.65])
    frame = _dated(
        pd.DataFrame(x[50:], columns=["city", "town", "village", "island"]), "2010-01-03", "W"
    )
    return frame, {("city", "town"), ("town", "village")}, {"max_lag": 3}


UNLINKED = [
    monthly_normals_on_three_continents,
    clinic_visits_by_weekday,
    calves_gaining_weight,
    diaries_with_response_styles,
    evoked_waves_at_staggered_latencies,
    voles_on_separate_islands,
    sleep_stages_of_mice_housed_apart,
    distant_rain_gauges,
    unconnected_bursting_neurons,
    laboratory_changes_its_analyser,
    alpha_rhythms_with_a_common_reference,
    muscle_bursts_in_different_athletes,
    soil_probes_with_logger_outages,
    wells_below_the_detection_limit,
    practice_curves_on_unrelated_tasks,
]
LINKED = [
    storm_runoff_down_a_river,
    rotifers_grazing_algae,
    heat_and_cold_fill_ambulances,
    excitation_and_inhibition_of_a_neuron,
    stress_spoils_sleep_then_mood,
    calf_follows_its_mother,
    spring_floods_set_recruitment,
    transcription_factor_with_two_targets,
    breathing_and_the_baroreflex,
    training_load_and_soreness,
    blight_needs_warmth_and_wet_leaves,
    ocean_anomaly_shifts_seasonal_rain,
    carbohydrate_and_insulin_move_glucose,
    theta_gates_the_size_of_fast_activity,
    infection_spreads_from_city_to_town,
]
