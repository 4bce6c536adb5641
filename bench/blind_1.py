"""Thirty simulated recordings from many fields, half with known links and half with none."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

Situation = tuple[Any, set[tuple[int, int]], dict[str, Any]]


def _filter(drive: np.ndarray, *memory: float) -> np.ndarray:
    """Pass a drive through an autoregression that starts at rest."""
    return lfilter([1.0], [1.0, *(-m for m in memory)], drive, axis=0)


def _ar(rng: np.random.Generator, n: int, *memory: float) -> np.ndarray:
    """Draw a settled Gaussian autoregression with unit shocks."""
    return _filter(rng.normal(size=n + 300), *memory)[300:]


def _lag(x: np.ndarray, steps: int) -> np.ndarray:
    """Delay a series, filling its start with zeros."""
    return np.concatenate([np.zeros(steps), x[:-steps]])


def _dated(data: np.ndarray, start: str, freq: str) -> pd.DataFrame:
    """Give the rows evenly spaced dates."""
    return pd.DataFrame(data, index=pd.date_range(start, periods=len(data), freq=freq))


def _garch(rng: np.random.Generator, n: int) -> np.ndarray:
    """Draw heavy-tailed returns whose volatility clusters."""
    out, variance = rng.standard_t(6, n) / np.sqrt(1.5), 1.0
    for t in range(n):
        out[t] *= variance**0.5
        variance = 0.04 + 0.09 * out[t] ** 2 + 0.87 * variance
    return out


def _rain(rng: np.random.Generator, n: int) -> np.ndarray:
    """Draw daily rain in millimetres, with wet and dry spells."""
    return (_ar(rng, n, 0.5) > 0.4) * rng.gamma(0.8, 8.0, n)


def distant_city_temperatures(rng: np.random.Generator) -> Situation:
    """Four years of daily temperature in three distant cities share only the seasons."""
    day = np.arange(1461)
    cities = [
        mean - swing * np.cos(2 * np.pi * (day - coldest) / 365.25) + 1.8 * _ar(rng, 1461, 0.7)
        for mean, swing, coldest in [(10, 11, 18), (15, 8, 35), (18, 5, 200)]
    ]
    return _dated(np.column_stack(cities).round(1), "2016-01-01", "D"), set(), {"max_lag": 4}


def unrelated_share_prices(rng: np.random.Generator) -> Situation:
    """Closing prices of four unrelated shares wander through calm and wild spells."""
    returns = np.column_stack([0.0003 + 0.012 * _garch(rng, 1000) for _ in range(4)])
    prices = ([35, 120, 58, 240] * np.exp(returns.cumsum(axis=0))).round(2)
    return _dated(prices, "2019-01-02", "B"), set(), {"max_lag": 3}


def remote_rain_gauges(rng: np.random.Generator) -> Situation:
    """Rain gauges on different continents read mostly zero, and each fails for some weeks."""
    data = np.column_stack([_rain(rng, 1200) for _ in range(4)]).round(1)
    for column, start in enumerate(rng.integers(0, 1150, 4)):
        data[start : start + rng.integers(10, 40), column] = np.nan
    return _dated(data, "2018-03-01", "D"), set(), {"max_lag": 3, "nan_policy": "omit"}


def island_bird_surveys(rng: np.random.Generator) -> Situation:
    """Sixty yearly counts follow three isolated bird colonies, one of them in decline."""
    level = np.column_stack([0.2 * _ar(rng, 60, m) for m in (0.5, 0.7, 0.3)])
    level[:, 2] -= 0.015 * np.arange(60)
    return rng.poisson([80, 25, 300] * np.exp(level)), set(), {"max_lag": 2}


def separate_alpha_rhythms(rng: np.random.Generator) -> Situation:
    """Brain waves of four people resting in separate rooms all ring near ten hertz."""
    turns = 2 * np.pi * rng.uniform(9, 11, 4) / 128
    waves = np.column_stack([_ar(rng, 2048, 1.92 * np.cos(w), -(0.96**2)) for w in turns])
    return 3 * waves + rng.normal(size=waves.shape), set(), {"max_lag": 5}


def unrelated_diary_ratings(rng: np.random.Generator) -> Situation:
    """Thirty people rate three things daily, with related usual levels but no influence."""
    people = []
    for _ in range(30):
        usual = 4 + 0.8 * rng.normal() + 0.4 * rng.normal(size=3)
        people.append(usual + 0.8 * np.column_stack([_ar(rng, 28, 0.35) for _ in range(3)]))
    data = np.vstack(people).round().clip(1, 7)
    return data, set(), {"max_lag": 2, "trials": np.repeat(np.arange(30), 28)}


def separate_web_services(rng: np.random.Generator) -> Situation:
    """Hourly requests to three separate services all rise by day and fall at weekends."""
    hour = np.arange(24 * 42)
    weekend = hour // 24 % 7 >= 5
    rates = [
        base
        * np.exp(0.7 * np.cos(np.pi * (hour - peak) / 12) - 0.4 * weekend)
        * np.exp(0.12 * _ar(rng, len(hour), 0.6))
        for base, peak in [(900, 13), (200, 15), (60, 18)]
    ]
    return _dated(rng.poisson(np.column_stack(rates)), "2024-01-01", "h"), set(), {"max_lag": 4}


def growing_economies(rng: np.random.Generator) -> Situation:
    """Quarterly output of three closed economies grows for forty years."""
    growth = np.column_stack([g + 0.007 * _ar(rng, 160, 0.35) for g in (0.005, 0.008, 0.011)])
    return _dated(100 * np.exp(growth.cumsum(axis=0)), "1980-01-01", "QS"), set(), {"max_lag": 4}


def rare_infections(rng: np.random.Generator) -> Situation:
    """Weekly cases of four unrelated rare infections come in small clusters."""
    cases = np.zeros((570, 4), dtype=int)
    for t in range(1, 570):
        cases[t] = rng.poisson(np.array([0.3, 0.8, 1.5, 0.5]) + 0.55 * cases[t - 1])
    return _dated(cases[50:], "2010-01-03", "W"), set(), {"max_lag": 3}


def separate_machine_vibrations(rng: np.random.Generator) -> Situation:
    """Three machines on separate floors hum at their own speeds, with occasional knocks."""
    machines = []
    for period in (11.3, 17.9, 23.4):
        phase = rng.uniform(0, 7) + np.cumsum(2 * np.pi / period + 0.03 * rng.normal(size=2000))
        knocks = _filter((rng.random(2000) < 0.005) * rng.normal(0, 2, 2000), 0.8, -0.6)
        hum = np.sin(phase) + 0.3 * np.sin(2 * phase)
        machines.append(hum + knocks + 0.25 * rng.normal(size=2000))
    return np.column_stack(machines), set(), {"max_lag": 4}


def drifting_lab_sensors(rng: np.random.Generator) -> Situation:
    """Five separate sensors drift slowly, read coarsely and now and then give a wild value."""
    drift = np.column_stack([0.04 * _ar(rng, 900, 0.99) for _ in range(5)])
    wild = (rng.random((900, 5)) < 0.005) * rng.normal(0, 5, (900, 5))
    data = (21 + drift + wild + rng.normal(0, 0.08, (900, 5))).round(1)
    return _dated(data, "2023-05-01", "10min"), set(), {"max_lag": 3}


def unconnected_neurons(rng: np.random.Generator) -> Situation:
    """Six unconnected neurons fire in bursts over twenty trials."""
    spikes = []
    for rate in (0.2, 0.5, 1.0, 0.3, 2.0, 0.8):
        active = np.concatenate([_ar(rng, 75, 0.8) for _ in range(20)]) > 0.8
        spikes.append(rng.poisson(rate * (0.5 + 2 * active)))
    return np.column_stack(spikes), set(), {"max_lag": 3, "trials": np.repeat(np.arange(20), 75)}


def factory_retooling(rng: np.random.Generator) -> Situation:
    """Three separate production lines all shift level on the day the plant is retooled."""
    noise = np.column_stack([_ar(rng, 500, m) for m in (0.3, 0.5, 0.6)])
    data = np.array([50, 80, 12]) + noise + np.outer(np.arange(500) >= 290, [2.5, -2.0, 3.0])
    return _dated(data, "2021-01-01", "D"), set(), {"max_lag": 3}


def separate_beetle_cultures(rng: np.random.Generator) -> Situation:
    """Beetles in four sealed jars boom and crash from one generation to the next."""
    size, growth = rng.uniform(0.5, 1.5, (250, 4)), np.array([1.8, 2.2, 2.5, 2.8])
    for t in range(1, 250):
        size[t] = size[t - 1] * np.exp(growth * (1 - size[t - 1]) + rng.normal(0, 0.08, 4))
    return (400 * size[50:]).round(), set(), {"max_lag": 2}


def ward_heart_rates(rng: np.random.Generator) -> Situation:
    """Heart rates of two patients each vary with their own breathing, with dropped readings."""
    patients = []
    for rest, period in [(64, 4.2), (78, 3.8)]:
        breath = rng.uniform(0, 7) + np.cumsum(2 * np.pi / period + rng.normal(0, 0.15, 1200))
        patients.append(rest + 2.5 * np.sin(breath) + _ar(rng, 1200, 0.95))
    data = np.column_stack(patients).round()
    data[rng.random(data.shape) < 0.03] = np.nan
    return data, set(), {"max_lag": 5, "nan_policy": "omit"}


def rain_and_two_gauges(rng: np.random.Generator) -> Situation:
    """Rain swells a headwater a day later, which reaches a lower gauge two days after that."""
    rain = _rain(rng, 1195)
    upper = _filter(0.15 * _lag(rain, 1) ** 1.2 + rng.gamma(2, 0.2, 1195), 0.7)
    lower = _filter(0.8 * _lag(upper, 2) + rng.gamma(2, 0.5, 1195), 0.4)
    data = np.column_stack([rain, upper, lower])[100:].round(2)
    return _dated(data, "2015-01-01", "D"), {(0, 1), (1, 2)}, {"max_lag": 4}


def predator_and_prey(rng: np.random.Generator) -> Situation:
    """Rotifers eat algae and thrive on them in a tank sampled daily."""
    log, shock = np.zeros((350, 2)), rng.normal(0, 0.12, (350, 2))
    for t in range(1, 350):
        algae, rotifers = np.exp(log[t - 1])
        change = [0.9 - 0.5 * algae - 0.4 * rotifers, 0.5 * algae - 0.25 - 0.25 * rotifers]
        log[t] = log[t - 1] + change + shock[t]
    return ([5000, 200] * np.exp(log[50:])).round(), {(0, 1), (1, 0)}, {"max_lag": 3}


def ocean_and_monthly_climate(rng: np.random.Generator) -> Situation:
    """An ocean index shifts seasonal rain and temperature on land two and three months later."""
    ocean, season = 0.4 * _ar(rng, 660, 1.1, -0.25), 2 * np.pi * np.arange(660) / 12
    rain = 70 * np.exp(0.6 * np.sin(season) - 0.25 * _lag(ocean, 2) + rng.normal(0, 0.3, 660))
    heat = 22 + 4 * np.cos(season) + _filter(0.4 * _lag(ocean, 3) + rng.normal(0, 0.6, 660), 0.3)
    data = np.column_stack([ocean, rain, heat])[60:]
    return _dated(data, "1970-01-01", "MS"), {(0, 1), (0, 2)}, {"max_lag": 4}


def cortical_relay(rng: np.random.Generator) -> Situation:
    """A rhythm passes along three brain areas in short trials while a fourth keeps to itself."""
    trials = []
    for _ in range(25):
        first = _ar(rng, 130, 1.2, -0.7)
        second = _filter(0.3 * _lag(first, 2) + rng.normal(size=130), 0.8, -0.4)
        third = _filter(0.35 * _lag(second, 3) + rng.normal(size=130), 0.5)
        trials.append(np.column_stack([first, second, third, _ar(rng, 130, 1.2, -0.7)])[70:])
    options = {"max_lag": 4, "trials": np.repeat(np.arange(25), 60)}
    return 1e-5 * np.vstack(trials), {(0, 1), (1, 2)}, options


def breathing_and_baroreflex(rng: np.random.Generator) -> Situation:
    """Breathing moves blood pressure and the beat interval, and pressure moves the interval."""
    breath = 0.5 * _ar(rng, 550, 0.3, -0.8)
    pressure = _filter(2 * _lag(breath, 1) + rng.normal(0, 2.5, 550), 0.65)
    reflex = 35 * np.tanh(_lag(pressure, 1) / 7)
    interval = _filter(reflex - 12 * _lag(breath, 1) + rng.normal(0, 15, 550), 0.4)
    data = np.column_stack([breath, (120 + pressure).round(1), (850 + interval).round()])[50:]
    return data, {(0, 1), (0, 2), (1, 2)}, {"max_lag": 4}


def oil_and_pump_prices(rng: np.random.Generator) -> Situation:
    """Weekly pump prices follow wholesale fuel, which follows crude oil, while cocoa wanders."""
    crude = np.cumsum(0.025 * _garch(rng, 570))
    wholesale = _filter(0.35 * _lag(crude, 1) + rng.normal(0, 0.015, 570), 0.6)
    pump = _filter(0.2 * _lag(wholesale, 2) + rng.normal(0, 0.007, 570), 0.7)
    cocoa = np.cumsum(rng.normal(0, 0.025, 570))
    data = [70, 2.1, 3.2, 2500] * np.exp(np.column_stack([crude, wholesale, pump, cocoa])[50:])
    return _dated(data.round(3), "2012-01-01", "W"), {(0, 1), (1, 2)}, {"max_lag": 3}


def volatility_spillover(rng: np.random.Generator) -> Situation:
    """Large moves in one market make another jumpier the next day, and a third is unaffected."""
    leader = _garch(rng, 2000)
    follower = np.sqrt(0.35 + 0.6 * _lag(leader, 1) ** 2) * rng.normal(size=2000)
    data = 0.01 * np.column_stack([leader, follower, _garch(rng, 2000)])
    return _dated(data, "2014-01-02", "B"), {(0, 1)}, {"max_lag": 2}


def cases_admissions_deaths(rng: np.random.Generator) -> Situation:
    """Weekly cases come in waves and lead to hospital admissions, and these to deaths."""
    cases = rng.poisson(250 * np.exp(0.2 * _ar(rng, 350, 1.2, -0.35)))
    admitted = rng.poisson(2 + 0.08 * _lag(cases, 1) + 0.04 * _lag(cases, 2))
    deaths = rng.poisson(0.5 + 0.3 * _lag(admitted, 2))
    data = np.column_stack([cases, admitted, deaths])[38:]
    return _dated(data, "2013-01-06", "W"), {(0, 1), (1, 2)}, {"max_lag": 3}


def thermostat_loop(rng: np.random.Generator) -> Situation:
    """A heater switches on when a room is cold and warms it, as the outside air cools it."""
    outside = 6 + 3 * np.sin(2 * np.pi * np.arange(1100) / 96) + 0.5 * _ar(rng, 1100, 0.95)
    room, heater = np.full(1100, 20.0), np.zeros(1100)
    chance, shock = rng.random(1100), rng.normal(0, 0.15, 1100)
    for t in range(1, 1100):
        heater[t] = chance[t] < expit(2.5 * (20 - room[t - 1]))
        room[t] = 0.96 * room[t - 1] + 0.04 * outside[t - 1] + 1.1 * heater[t - 1] + shock[t]
    data = np.column_stack([outside, heater, room])[100:].round(2)
    return _dated(data, "2023-01-09", "15min"), {(0, 2), (1, 2), (2, 1)}, {"max_lag": 3}


def overloaded_server(rng: np.random.Generator) -> Situation:
    """Requests raise processor load, high load slows replies, and slow replies cause errors."""
    requests = rng.poisson(500 * np.exp(0.18 * _ar(rng, 1490, 0.85)))
    load = (8 + 0.09 * _lag(requests, 1) + rng.normal(0, 6, 1490)).clip(0, 100)
    latency = 40 / (1.1 - _lag(load, 1) / 100) * rng.lognormal(0, 0.2, 1490)
    errors = rng.poisson(0.2 + 0.04 * np.maximum(_lag(latency, 1) - 90, 0))
    disk = 20 * np.exp(0.3 * _ar(rng, 1490, 0.7))
    data = _dated(np.column_stack([requests, load, latency, errors, disk])[50:], "2024", "min")
    return data, {(0, 1), (1, 2), (2, 3)}, {"max_lag": 3}


def stress_sleep_mood(rng: np.random.Generator) -> Situation:
    """In forty diaries with skipped days, stress shortens sleep and sleep lifts the next mood."""
    people = []
    for _ in range(40):
        stress = _ar(rng, 50, 0.4)
        sleep = _filter(-0.45 * _lag(stress, 1) + rng.normal(0, 0.8, 50), 0.2)
        mood = _filter(0.45 * _lag(sleep, 1) + rng.normal(0, 0.9, 50), 0.3)
        scores = np.column_stack([stress, sleep, mood])[20:] + rng.normal(0, 0.5, 3)
        people.append([45, 7, 55] + scores * [11, 0.9, 10])
    data = np.vstack(people).round(1)
    data[rng.random(1200) < 0.07] = np.nan
    options = {"max_lag": 2, "trials": np.repeat(np.arange(40), 30), "nan_policy": "omit"}
    return data, {(0, 1), (1, 2)}, options


def temperature_and_power_use(rng: np.random.Generator) -> Situation:
    """Both cold and hot days raise the next day's power use, which also dips at weekends."""
    day = np.arange(1145)
    heat = 16 - 9 * np.cos(2 * np.pi * day / 365.25) + 2.2 * _ar(rng, 1145, 0.7)
    power = 500 + _filter(6 * np.abs(_lag(heat, 1) - 17) + rng.normal(0, 15, 1145), 0.3)
    data = np.column_stack([heat, power - 45 * ((day - 50) % 7 >= 5)])[50:].round(1)
    return _dated(data, "2018-02-19", "D"), {(0, 1)}, {"max_lag": 3}


def spiking_circuit(rng: np.random.Generator) -> Situation:
    """Among five neurons, two pass excitation down a chain, and the first inhibits another."""
    spikes, chance = np.zeros((2000, 5), dtype=int), rng.random((2000, 5))
    for t in range(2, 2000):
        last, before = spikes[t - 1], spikes[t - 2]
        drive = [-1.5, -2.3 + 2 * last[0], -0.7 - 2 * before[0], -2.4 + 1.8 * before[1], -1.8]
        spikes[t] = chance[t] < expit(drive - 1.5 * last)
    return spikes, {(0, 1), (0, 2), (1, 3)}, {"max_lag": 3}


def campaigns_and_sales(rng: np.random.Generator) -> Situation:
    """Weekly advertising brings visits with falling returns, and visits bring growing sales."""
    spend = (_ar(rng, 238, 0.5) > 0) * rng.gamma(4, 2.5, 238)
    visits = 2000 + _filter(220 * np.sqrt(_lag(spend, 1)) + rng.normal(0, 250, 238), 0.4)
    sales = rng.poisson((20 + 0.05 * _lag(visits, 1)) * np.exp(0.0012 * np.arange(238)))
    data = np.column_stack([spend.round(2), visits.round(), sales])[30:]
    return _dated(data, "2020-01-05", "W"), {(0, 1), (1, 2)}, {"max_lag": 3}


def treatment_plant_dosing(rng: np.random.Generator) -> Situation:
    """Inflow and chlorine dose set the residual hours later, on a probe with service gaps."""
    flow = 100 * np.exp(0.12 * _ar(rng, 950, 0.85))
    dose = np.repeat(rng.uniform(150, 260, 190).round(-1), 5)
    residual = _filter(0.3 * _lag(dose / flow, 5) + rng.normal(0, 0.07, 950), 0.5)
    acidity = 7.2 + 0.03 * _ar(rng, 950, 0.9)
    data = np.column_stack([flow, dose, residual, acidity])[50:].round(2)
    for start in rng.integers(0, 880, 4):
        data[start : start + 12, 2] = np.nan
    return _dated(data, "2022-06-01", "h"), {(0, 2), (1, 2)}, {"max_lag": 6, "nan_policy": "omit"}


UNLINKED = [
    distant_city_temperatures,
    unrelated_share_prices,
    remote_rain_gauges,
    island_bird_surveys,
    separate_alpha_rhythms,
    unrelated_diary_ratings,
    separate_web_services,
    growing_economies,
    rare_infections,
    separate_machine_vibrations,
    drifting_lab_sensors,
    unconnected_neurons,
    factory_retooling,
    separate_beetle_cultures,
    ward_heart_rates,
]
LINKED = [
    rain_and_two_gauges,
    predator_and_prey,
    ocean_and_monthly_climate,
    cortical_relay,
    breathing_and_baroreflex,
    oil_and_pump_prices,
    volatility_spillover,
    cases_admissions_deaths,
    thermostat_loop,
    overloaded_server,
    stress_sleep_mood,
    temperature_and_power_use,
    spiking_circuit,
    campaigns_and_sales,
    treatment_plant_dosing,
]
