"""A language model wrote these situations from the README alone."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit

Situation = tuple[Any, set[Any], dict[str, Any]]


def _filter(x: np.ndarray, *phi: float) -> np.ndarray:
    """Pass x through an autoregression along its first axis."""
    return lfilter([1.0], [1.0, *(-p for p in phi)], x, axis=0)


def _ar(rng: Generator, n: int, *phi: float) -> np.ndarray:
    """Draw a stationary Gaussian autoregression with unit innovations."""
    return _filter(rng.normal(size=n + 300), *phi)[300:]


def _lag(x: np.ndarray, k: int) -> np.ndarray:
    """Delay x by k rows, padding with zeros."""
    return np.concatenate([np.zeros_like(x[:k]), x[:-k]])


def _frame(columns: dict[str, Any], freq: str | None = None, burn: int = 0) -> pd.DataFrame:
    """Build a table without its first burn rows, dated if freq is given."""
    data = pd.DataFrame({name: x[burn:] for name, x in columns.items()})
    if freq:
        data.index = pd.date_range("2001-01-01", periods=len(data), freq=freq)
    return data


def commodity_returns_with_volatility_clusters(rng: Generator) -> Situation:
    """Four unrelated daily returns, each with heavy tails and its own GARCH volatility."""
    r, h = rng.standard_t(5, (1300, 4)) * np.sqrt(0.6), np.ones(4)
    for t in range(1300):
        r[t] *= np.sqrt(h)
        h = 0.03 + 0.1 * r[t] ** 2 + 0.87 * h
    return (
        _frame(dict(zip(["cocoa", "tin", "wool", "gas"], r.T, strict=False)), "B", 100),
        set(),
        {"max_lag": 5},
    )


def quarterly_indices_in_levels(rng: Generator) -> Situation:
    """Three economic indices compound independently for thirty years."""
    drift = {"prices": 0.007, "exports": 0.012, "housing": 0.009}
    cols = {k: 100 * np.exp(np.cumsum(g + 0.009 * _ar(rng, 120, 0.35))) for k, g in drift.items()}
    return _frame(cols, "QS").round(1), set(), {"max_lag": 4}


def building_loads_on_one_calendar(rng: Generator) -> Situation:
    """Hourly loads of three buildings peak at different hours and fall at weekends."""
    t, cols = np.arange(1344), {}
    week = np.where(t // 24 % 7 < 5, 1.0, 0.55)
    for name, peak in [("bakery", 7), ("school", 11), ("office", 14)]:
        shape = np.exp(2 * (np.cos(2 * np.pi * (t - peak) / 24) - 1))
        cols[name] = (20 + 45 * shape * week) * np.exp(0.06 * _ar(rng, 1344, 0.6))
    return _frame(cols, "h").round(1), set(), {"max_lag": 4}


def seasonal_disease_notifications(rng: Generator) -> Situation:
    """Overdispersed weekly counts of three unrelated infections peak in different seasons."""
    y = np.zeros((520, 3), int)
    for t in range(1, 520):
        season = np.exp(0.9 * np.cos(2 * np.pi * (t - np.array([2, 9, 30])) / 52.18))
        mean = np.array([14, 6, 2]) * season + 0.4 * y[t - 1]
        y[t] = rng.negative_binomial(12, 12 / (12 + mean))
    cols = dict(zip(["norovirus", "scarlet_fever", "lyme"], y.T, strict=False))
    return _frame(cols, "W", 52), set(), {"max_lag": 3}


def rain_gauges_on_different_continents(rng: Generator) -> Situation:
    """Daily rain at five far-apart gauges is mostly zero, skewed and comes in spells."""
    wet = np.column_stack([_ar(rng, 1095, 0.55) > c for c in (0.1, 0.4, 0.6, 0.9, 1.4)])
    return (wet * rng.gamma(0.7, 9, wet.shape)).round(1), set(), {"max_lag": 3}


def machine_status_logs(rng: Generator) -> Situation:
    """Three separate machines log text states whose durations are not memoryless."""
    cols = {}
    for name in ("lathe", "press", "mill"):
        state = np.zeros(300, int)
        state[1::2] = rng.choice([1, 2, 3], 150, p=[0.55, 0.3, 0.15])
        dwell = 1 + rng.poisson(rng.gamma(3, np.array([16, 6, 8, 12])[state] / 3))
        cols[name] = np.array(["run", "idle", "setup", "fault"])[np.repeat(state, dwell)][:1300]
    return _frame(cols, "5min", 100), set(), {"max_lag": 2}


def diary_ratings_with_personal_baselines(rng: Generator) -> Situation:
    """Thirty people rate three things daily; only their personal baselines are related."""
    trait = rng.normal(size=30)
    cols = {}
    for name, load in [("mood", 0.8), ("pain", -0.7), ("appetite", 0.6)]:
        base = 4 + load * trait + 0.4 * rng.normal(size=30)
        x = base + 0.85 * _filter(rng.normal(size=(48, 30)), 0.3)[20:]
        cols[name] = x.T.ravel().round().clip(1, 7).astype(int)
    return _frame(cols), set(), {"max_lag": 2, "trials": np.repeat(np.arange(30), 28)}


def drifting_probes_with_outages(rng: Generator) -> Situation:
    """Four probes in separate tanks drift, glitch, drop readings and share logger outages."""
    x = np.column_stack([_ar(rng, 1000, p) for p in (0.95, 0.9, 0.8, 0.97)])
    x = 7 + 0.03 * x + np.outer(np.linspace(0, 1, 1000), [0.3, 0.2, -0.25, 0.15])
    x += (rng.random(x.shape) < 0.004) * rng.normal(0, 0.8, x.shape)
    x[rng.random(x.shape) < 0.02] = np.nan
    for start in rng.integers(0, 970, 3):
        x[start : start + rng.integers(8, 30)] = np.nan
    return x.round(2), set(), {"max_lag": 3, "nan_policy": "omit"}


def evoked_responses_with_different_latencies(rng: Generator) -> Situation:
    """Three unconnected channels show a fixed response to a stimulus in each of 25 trials."""
    t = np.arange(50)[:, None]
    wave = 3 * np.exp(-0.5 * ((t - np.array([15, 17, 20])) / 3) ** 2)
    x = np.vstack([wave + _filter(rng.normal(size=(80, 3)), 0.6)[30:] for _ in range(25)])
    return x, set(), {"max_lag": 4, "trials": np.repeat(np.arange(25), 50)}


def server_load_across_a_release(rng: Generator) -> Situation:
    """Bounded CPU loads of four isolated hosts all step up when a release goes out."""
    step = np.arange(720) >= rng.integers(250, 470)
    cols = {}
    for i, (base, jump) in enumerate([(-1.0, 1.0), (0.2, 0.8), (-2.0, 1.2), (1.0, 0.9)]):
        cols[f"host_{i}"] = (100 * expit(base + jump * step + 0.3 * _ar(rng, 720, 0.6))).round(1)
    return _frame(cols, "min"), set(), {"max_lag": 3}


def cumulative_water_meters(rng: Generator) -> Situation:
    """Three households' meters show running totals of skewed daily use."""
    cols = {}
    for name, litres in [("flat", 140), ("cottage", 260), ("farm", 900)]:
        use = litres * np.exp(0.4 * _ar(rng, 365, 0.3))
        cols[name] = (rng.integers(10**4, 10**6) + np.cumsum(use)).astype(int)
    return _frame(cols, "D"), set(), {"max_lag": 3}


def resonators_at_nearly_one_frequency(rng: Generator) -> Situation:
    """Three isolated, lightly damped cantilevers ring in thermal noise at similar pitches."""
    x = [_ar(rng, 3000, 1.96 * np.cos(2 * np.pi / p), -(0.98**2)) for p in (11.8, 12.0, 12.3)]
    return np.column_stack(x), set(), {"max_lag": 4}


def short_tree_ring_series(rng: Generator) -> Situation:
    """Sixty-five ring widths from trees in three unrelated climates all narrow with age."""
    age = np.arange(65)
    x = [(1 + 2 * np.exp(-age / a)) * np.exp(0.17 * _ar(rng, 65, 0.4)) for a in (22, 30, 45)]
    return np.column_stack(x).round(2), set(), {"max_lag": 2}


def gauges_sharing_instant_shocks(rng: Generator) -> Situation:
    """Six process gauges feel the same white shocks at once and relax at their own rates."""
    e = 0.75 * rng.standard_t(6, (900, 1)) + 0.65 * rng.normal(size=(900, 6))
    x = [_filter(e[:, i], p) for i, p in enumerate((0.1, 0.3, 0.5, 0.7, 0.8, 0.9))]
    return np.column_stack(x)[100:], set(), {"max_lag": 2}


def aftershock_counts_in_distant_regions(rng: Generator) -> Situation:
    """Daily earthquake counts in four regions come in bursts that excite only themselves."""
    y, heat = np.zeros((900, 4), int), np.zeros(4)
    for t in range(900):
        y[t] = rng.poisson(np.array([0.1, 0.2, 0.4, 0.8]) + heat)
        heat = 0.6 * heat + 0.28 * rng.gamma(0.3 * y[t], 1 / 0.3)
    return y[100:], set(), {"max_lag": 3}


def fuel_price_pass_through(rng: Generator) -> Situation:
    """Wholesale fuel follows crude, and pump prices correct towards wholesale, all in levels."""
    crude = np.cumsum(rng.normal(0, 1.5, 360))
    wholesale = _filter(0.45 * _lag(crude, 1) + rng.normal(0, 1.5, 360), 0.55)
    pump = _filter(0.25 * _lag(wholesale, 1) + rng.normal(0, 1.1, 360), 0.75)
    data = _frame({"crude": 140 + crude, "wholesale": 165 + wholesale, "pump": 240 + pump}, "W", 48)
    return data.round(1), {("crude", "wholesale"), ("wholesale", "pump")}, {"max_lag": 3}


def heating_and_cooling_demand(rng: Generator) -> Situation:
    """Power demand rises the day after both cold and heat; wind is a bystander."""
    temp = 17 + 3.5 * _ar(rng, 780, 0.7)
    weekend = np.arange(-50, 730) % 7 >= 5
    push = 3.2 * _lag(np.abs(temp - 17), 1) + rng.normal(0, 20, 780)
    wind = 6 * np.exp(0.35 * _ar(rng, 780, 0.5))
    cols = {"temp": temp, "demand": 500 - 30 * weekend + _filter(push, 0.4), "wind": wind}
    return _frame(cols, "D", 50).round(1), {("temp", "demand")}, {"max_lag": 3}


def bus_delays_at_a_timed_transfer(rng: Generator) -> Situation:
    """A bus waits only for a very late train, and passes its own delay to a shuttle."""
    train, tram = (3 * np.exp(0.65 * _ar(rng, 650, 0.3)) for _ in range(2))
    wait = np.clip(_lag(train, 1) - 4, 0, 6)
    bus = _filter(0.55 * wait + rng.gamma(2, 1.2, 650), 0.25)
    shuttle = 0.35 * _lag(bus, 2) + rng.gamma(2, 1.2, 650)
    data = _frame({"train": train, "tram": tram, "bus": bus, "shuttle": shuttle}, None, 50)
    return data.round(1), {("train", "bus"), ("bus", "shuttle")}, {"max_lag": 3}


def oven_under_feedback_control(rng: Generator) -> Situation:
    """A saturating heater and an oven's temperature drive each other; humidity is unrelated."""
    heat, temp, e = np.full(900, 50.0), np.zeros(900), rng.normal(size=(900, 2))
    for t in range(2, 900):
        heat[t] = min(100, max(0, 50 - 5 * temp[t - 1] + 20 * e[t, 0]))
        temp[t] = 0.8 * temp[t - 1] + 0.02 * (heat[t - 2] - 50) + e[t, 1]
    cols = {"heater": heat, "temp": 180 + temp, "humidity": 45 + _ar(rng, 900, 0.95)}
    pairs = {("heater", "temp"), ("temp", "heater")}
    return _frame(cols, "10s", 100).round(1), pairs, {"max_lag": 3}


def outbreak_spreading_between_towns(rng: Generator) -> Situation:
    """A city's weekly case counts seed two towns at different delays."""
    y = np.full((570, 3), 5)
    for t in range(2, 570):
        mean = np.array([3, 1, 0.5]) + np.array([0.7, 0.35, 0.3]) * y[t - 1]
        mean += [0, 0.3 * y[t - 1, 0], 0.22 * y[t - 2, 0]]
        y[t] = rng.negative_binomial(15, 15 / (15 + mean))
    data = _frame(dict(zip(["city", "suburb", "village"], y.T, strict=False)), "W", 50)
    return data, {("city", "suburb"), ("city", "village")}, {"max_lag": 3}


def spike_trains_with_inhibition(rng: Generator) -> Situation:
    """Of four refractory neurons, one excites a second, which inhibits a third."""
    s, u = np.zeros((2550, 4), int), rng.logistic(size=(2550, 4))
    for t in range(2, 2550):
        drive = np.array([-1.6, -1.6, -0.5, -2.0]) - 1.5 * s[t - 1]
        s[t] = drive + np.array([0, 1.4 * s[t - 2, 0], -1.6 * s[t - 1, 1], 0]) > u[t]
    return s[50:], {(0, 1), (1, 2)}, {"max_lag": 3}


def weather_labels_and_commuting(rng: Generator) -> Situation:
    """Yesterday's weather word shifts a commuter's choice of transport, but not of lunch."""
    sky = np.digitize(_ar(rng, 700, 0.5), [-0.4, 0.6])
    taste = np.array([[0.9, 0, 0], [0, 0.4, 0], [-0.9, 0, 0.8]])
    noise, mode = rng.gumbel(size=(700, 3)), np.zeros(700, int)
    for t in range(1, 700):
        mode[t] = np.argmax(taste[sky[t - 1]] + 0.6 * (np.arange(3) == mode[t - 1]) + noise[t])
    cols = {
        "weather": np.array(["sun", "cloud", "rain"])[sky],
        "transport": np.array(["bike", "bus", "car"])[mode],
        "lunch": rng.choice(["canteen", "packed", "cafe", "none"], 700, p=[0.4, 0.3, 0.2, 0.1]),
    }
    return _frame(cols, "B"), {("weather", "transport")}, {"max_lag": 2}


def stress_and_sleep_diaries(rng: Generator) -> Situation:
    """In forty people who skip some entries, rated stress shortens the next day's sleep."""
    e, base = rng.normal(size=(3, 41, 40)), rng.normal(size=(3, 40))
    stress = (5 + base[0] + 1.5 * _filter(e[0], 0.3)).round().clip(0, 10)
    sleep = 7 + 0.5 * base[1] + _filter(0.7 * e[1] - 0.2 * _lag(stress - 5, 1), 0.2)
    steps = np.exp(8.8 + 0.3 * base[2] + 0.35 * _filter(e[2], 0.2)).round()
    cols = {"stress": stress, "sleep": sleep.round(1), "steps": steps}
    data = _frame({k: x[20:].T.ravel() for k, x in cols.items()})
    trials = np.repeat([f"P{i:02}" for i in range(40)], 21)
    options = {"max_lag": 2, "trials": trials, "nan_policy": "omit"}
    return data.mask(rng.random(data.shape) < 0.04), {("stress", "sleep")}, options


def short_fishery_record(rng: Generator) -> Situation:
    """In seventy yearly records, spring temperature sets recruitment two years later."""
    sea = _ar(rng, 90, 0.25)
    recruits = 200 * np.exp(_filter(0.42 * _lag(sea, 2) + rng.normal(0, 0.35, 90), 0.2))
    cols = {"sea": (8 + 0.7 * sea).round(1), "recruits": recruits.round()}
    return _frame(cols, "YS", 20), {("sea", "recruits")}, {"max_lag": 3}


def service_latency_cascade(rng: Generator) -> Situation:
    """Requests and a batch job slow a database, which slows an API, which causes errors."""
    load = _ar(rng, 1300, 0.6)
    requests = (400 * np.exp(0.2 * load)).round()
    batch = (_ar(rng, 1300, 0.8) > 1.5).astype(int)
    push = 0.22 * _lag(np.log(requests / 400) / 0.2, 1) + 0.7 * _lag(batch, 1)
    db = _filter(push + rng.normal(size=1300), 0.4)
    api = _filter(0.28 * _lag(db, 1) + rng.standard_t(6, 1300), 0.3)
    errors = rng.poisson(3 * expit(_lag(api, 2) * 0.6 - 1))
    cols = {"requests": requests, "batch": batch, "db_ms": 12 * np.exp(0.3 * db)}
    cols |= {"api_ms": 80 * np.exp(0.3 * api), "errors": errors}
    cols["disk_gb"] = 300 + np.cumsum(rng.exponential(0.02, 1300))
    pairs = {("requests", "db_ms"), ("batch", "db_ms"), ("db_ms", "api_ms"), ("api_ms", "errors")}
    return _frame(cols, "min", 100), pairs, {"max_lag": 3}


def news_flow_drives_volatility(rng: Generator) -> Situation:
    """The count of headlines changes the spread of next day's return, but not its mean."""
    news = np.full(1250, 4)
    for t in range(1, 1250):
        news[t] = rng.poisson(2 + 0.5 * news[t - 1])
    stock = (0.3 + 0.2 * _lag(news, 1)) * rng.standard_t(10, 1250)
    cols = {"headlines": news, "stock": stock, "bond": 0.3 * rng.standard_t(5, 1250)}
    return _frame(cols, "B", 50), {("headlines", "stock")}, {"max_lag": 2}


def wind_direction_and_smelter_plume(rng: Generator) -> Situation:
    """Sulphur dioxide rises an hour after a northerly wind, whose bearing wraps at 360."""
    bearing = (rng.uniform(0, 360) + np.cumsum(rng.normal(0, 40, 1050))).round(-1) % 360
    plume = np.exp(2.5 * (np.cos(np.radians(bearing)) - 1))
    so2 = 4 * np.exp(_filter(0.55 * _lag(plume, 1) + rng.normal(0, 0.4, 1050), 0.45))
    so2 = np.where(rng.random(1050) < 0.03, np.nan, so2.round(1))
    cols = {"bearing": bearing, "so2": so2, "pressure": 1012 + 0.6 * _ar(rng, 1050, 0.98)}
    return _frame(cols, "h", 50), {("bearing", "so2")}, {"max_lag": 2, "nan_policy": "omit"}


def storms_recharge_a_well(rng: Generator) -> Situation:
    """Intermittent rain lifts a slow, seasonal water table a week later; pumping lowers it."""
    rain = ((_ar(rng, 1295, 0.4) > 0.5) * rng.gamma(0.8, 10, 1295)).round(1)
    pump = (_ar(rng, 1295, 0.6) > 0.4).astype(int)
    push = 0.001 * _lag(rain, 7) - 0.012 * _lag(pump, 1) + rng.normal(0, 0.02, 1295)
    level = 31 + _filter(push, 0.96) + 0.15 * np.sin(2 * np.pi * np.arange(1295) / 365.25)
    data = _frame({"rain": rain, "pump": pump, "level": level.round(3)}, "D", 200)
    return data, {("rain", "level"), ("pump", "level")}, {"max_lag": 10}


def host_and_parasitoid_cages(rng: Generator) -> Situation:
    """In eight cages, counted hosts feed parasitoids, which suppress the next generation."""
    y = np.full((70, 8, 2), 60)
    for t in range(1, 70):
        host, wasp = np.log((y[t - 1] + 1) / 60).T
        growth = np.column_stack([0.55 * host - 0.4 * wasp, 0.45 * host + 0.4 * wasp])
        y[t] = rng.poisson([200, 40] * np.exp(growth - [0.82, 0.38] + rng.normal(0, 0.3, (8, 2))))
    data = y[30:].transpose(1, 0, 2).reshape(-1, 2)
    return data, {(0, 1), (1, 0)}, {"max_lag": 2, "trials": np.repeat(np.arange(8), 40)}


def advertising_and_capped_sales(rng: Generator) -> Situation:
    """Adverts and discounts lift next week's growing sales, which sometimes sell out."""
    adverts = ((rng.random(280) < 0.6) * rng.lognormal(2, 0.7, 280)).round(1)
    discount = rng.choice([0, 10, 20], 280, p=[0.6, 0.25, 0.15])
    push = 36 * _lag(adverts / (adverts + 6), 1) + 1.4 * _lag(discount, 1)
    sales = 180 + 0.15 * np.arange(280) + _filter(push + rng.normal(0, 18, 280), 0.3)
    cols = {"adverts": adverts, "discount": discount, "sales": sales.round().clip(0, 280)}
    cols["rival_price"] = 4 + np.cumsum((rng.random(280) < 0.1) * rng.normal(0.03, 0.1, 280))
    pairs = {("adverts", "sales"), ("discount", "sales")}
    return _frame(cols, "W", 20).round(2), pairs, {"max_lag": 3}


UNLINKED = [
    commodity_returns_with_volatility_clusters,
    quarterly_indices_in_levels,
    building_loads_on_one_calendar,
    seasonal_disease_notifications,
    rain_gauges_on_different_continents,
    machine_status_logs,
    diary_ratings_with_personal_baselines,
    drifting_probes_with_outages,
    evoked_responses_with_different_latencies,
    server_load_across_a_release,
    cumulative_water_meters,
    resonators_at_nearly_one_frequency,
    short_tree_ring_series,
    gauges_sharing_instant_shocks,
    aftershock_counts_in_distant_regions,
]
LINKED = [
    fuel_price_pass_through,
    heating_and_cooling_demand,
    bus_delays_at_a_timed_transfer,
    oven_under_feedback_control,
    outbreak_spreading_between_towns,
    spike_trains_with_inhibition,
    weather_labels_and_commuting,
    stress_and_sleep_diaries,
    short_fishery_record,
    service_latency_cascade,
    news_flow_drives_volatility,
    wind_direction_and_smelter_plume,
    storms_recharge_a_well,
    host_and_parasitoid_cages,
    advertising_and_capped_sales,
]
