"""A blind trial: situations that a language model wrote from the README alone."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import lfilter
from scipy.special import expit

Situation = tuple[Any, set[tuple[Any, Any]], dict[str, Any]]
type Array = NDArray[Any]


def _carry(x: Array, *memory: float) -> Array:
    """Pass a series through an autoregression along its last axis."""
    return lfilter([1.0], [1.0, *(-m for m in memory)], x)


def _ar(rng: Generator, n: int, *memory: float) -> Array:
    """Draw a settled autoregression of about unit variance."""
    x = _carry(rng.normal(size=n + 300), *memory)
    return x[300:] / np.linalg.norm(_carry(np.eye(1, 300)[0], *memory))


def _lag(x: Array, steps: int) -> Array:
    """Delay a series along its last axis, holding its first value."""
    return x[..., np.maximum(np.arange(x.shape[-1]) - steps, 0)]


def _states(rng: Generator, n: int, kinds: int, change: float) -> Array:
    """Draw a chain of states that is redrawn with the given chance at each step."""
    return rng.integers(kinds, size=n + 1)[np.cumsum(rng.random(n) < change)]


def _frame(freq: str | None = None, /, **columns: Array) -> pd.DataFrame:
    """Make a table, with trials end to end, and with dates if a frequency is given."""
    frame = pd.DataFrame({name: np.ravel(x) for name, x in columns.items()})
    if freq:
        start = "1975-01-01" if freq in {"YS", "QS", "MS"} else "2016-01-04"
        frame.index = pd.date_range(start, periods=len(frame), freq=freq)
    return frame


def _trials(count: int, length: int) -> dict[str, Any]:
    """Label each row with its trial."""
    return {"trials": np.repeat(np.arange(count), length)}


def commodity_prices(rng: Generator) -> Situation:
    """Five prices wander on their own, with heavy tails and spells of turbulence."""
    n, prices = 1500, {}
    for name in ("cocoa", "nickel", "wool", "lumber", "salmon"):
        moves = 0.01 * np.exp(0.4 * _ar(rng, n, 0.97)) * rng.standard_t(5, n)
        prices[name] = (rng.uniform(50, 400) * np.exp(np.cumsum(moves + 3e-4))).round(2)
    return _frame("B", **prices), set(), {}


def distant_climate_stations(rng: Generator) -> Situation:
    """Four monthly records share only the calendar, and peak in different months."""
    n = 420
    wave = np.cos(2 * np.pi * (np.arange(n) - np.array([[6], [7], [2], [4]])) / 12)
    frame = _frame(
        "MS",
        heat=(11 + 9 * wave[0] + 1.3 * _ar(rng, n, 0.3)).round(1),
        monsoon=rng.gamma(4, 15 * np.exp(1.3 * wave[1])).round(),
        ice=100 * expit(1.8 * wave[2] + 0.4 * _ar(rng, n, 0.7)),
        carbon=330 + 0.14 * np.arange(n) + 3 * wave[3] + 0.5 * _ar(rng, n, 0.8),
    )
    return frame, set(), {}


def national_yearbook(rng: Generator) -> Situation:
    """Four yearly statistics trend for 44 years, each for its own reasons."""
    t = np.arange(44)
    frame = _frame(
        "YS",
        wheat=2.5 + 0.07 * t + 0.25 * _ar(rng, 44, 0.1),
        lifespan=(70 + 0.22 * t + 0.25 * _ar(rng, 44, 0.5)).round(1),
        patents=rng.poisson(800 * np.exp(0.035 * t + 0.06 * _ar(rng, 44, 0.4))),
        smokers=42 - 0.5 * t + _ar(rng, 44, 0.4),
    )
    return frame, set(), {}


def ward_patients(rng: Generator) -> Situation:
    """Frail patients have higher readings of every kind, but no reading moves another."""
    frailty = rng.normal(size=(30, 1))
    z = 2 * frailty + _carry(rng.normal(size=(4, 30, 48)), 0.4)[..., 20:]
    frame = _frame(
        pulse=(80 + 4 * z[0]).round(),
        fever=(37.2 + 0.2 * z[1]).round(1),
        protein=np.exp(2 + 0.3 * z[2]),
        breaths=(18 + z[3]).round(),
    )
    return frame, set(), _trials(30, 28)


def evoked_potentials(rng: Generator) -> Situation:
    """A flash evokes the same wave in every trial, reaching four electrodes in turn."""
    t = np.arange(60) - np.array([14, 18, 23, 29])[:, None, None]
    wave = 4 * np.exp(-((t / 6) ** 2)) * np.sin(t / 2.5)
    volts = wave + _carry(rng.normal(size=(4, 40, 80)), 0.6)[..., 20:]
    return volts.reshape(4, -1).T, set(), _trials(40, 60)


def city_service_counts(rng: Generator) -> Situation:
    """Daily counts from three city services each follow their own weekly rota."""
    n = 728
    rotas = {
        "permits": [40, 34, 33, 32, 25, 4, 2],
        "noise_calls": [6, 5, 6, 9, 20, 28, 11],
        "loans": [90, 120, 115, 110, 130, 190, 45],
    }
    counts = {
        name: rng.poisson(np.tile(rota, n // 7) * np.exp(0.15 * _ar(rng, n, 0.6)))
        for name, rota in rotas.items()
    }
    return _frame("D", **counts), set(), {}


def unheated_sheds(rng: Generator) -> Situation:
    """Three sheds follow the recorded outdoor temperature at different speeds."""
    n = 1200
    outside = 9 + 4 * _ar(rng, n, 0.9)
    sheds = {
        name: _carry((1 - slow) * _lag(outside, 1) + 0.3 * rng.normal(size=n), slow)[100:]
        for name, slow in (("tin", 0.2), ("timber", 0.55), ("stone", 0.8))
    }
    return _frame(**sheds), set(), {"cond": outside[100:]}


def buoy_outages(rng: Generator) -> Situation:
    """Four slow, unrelated sensors lose the same stretches of data, and odd readings too."""
    n = 2000
    data = np.column_stack([_ar(rng, n, m) for m in (0.98, 0.95, 0.9, 0.97)])
    data[:, 2] = np.exp(data[:, 2])
    for start in rng.integers(n, size=9):
        data[start : start + rng.integers(8, 45)] = np.nan
    data[rng.random(data.shape) < 0.02] = np.nan
    return data, set(), {"nan_policy": "omit"}


def shared_mains_ripple(rng: Generator) -> Situation:
    """Three separate amplifiers pick up the same mains hum, each at its own phase."""
    n = 3000
    phase = 2 * np.pi * 50 * np.arange(n) / 512 + rng.uniform(0, 2 * np.pi, (3, 1))
    noise = np.array([_ar(rng, n, m) for m in (0.3, 0.6, 0.8)])
    return (200 * (1.5 * np.sin(phase) + noise)).round().T, set(), {}


def solitary_animals(rng: Generator) -> Situation:
    """Four animals in separate zoos keep to one behaviour for long bouts."""
    acts = np.array(["rest", "feed", "pace", "groom"])
    logs = {name: acts[_states(rng, 900, 4, 0.08)] for name in ("lynx", "tapir", "bear", "okapi")}
    return _frame(**logs), set(), {}


def twin_footbridges(rng: Generator) -> Situation:
    """Three footbridges in different towns ring at almost the same frequency."""
    modes = [_ar(rng, 5000, 1.97 * np.cos(2 * np.pi / p), -(0.985**2)) for p in (15.8, 16, 16.3)]
    return np.column_stack(modes), set(), {}


def datacentre_move(rng: Generator) -> Situation:
    """Five unrelated services all get faster on the day that they move to new hardware."""
    n = 600
    moved = np.arange(n) >= rng.integers(220, 380)
    delays = {
        name: np.exp(rng.uniform(3, 5) - rng.uniform(0.5, 0.9) * moved + 0.2 * _ar(rng, n, 0.4))
        for name in ("search", "mail", "billing", "maps", "video")
    }
    return _frame("D", **delays), set(), {}


def household_meters(rng: Generator) -> Situation:
    """Six water meters show running totals, which can only rise."""
    use = [rng.gamma(3, rng.uniform(30, 90), 250) * (rng.random(250) > 0.1) for _ in range(6)]
    return (np.cumsum(use, axis=1).T + rng.uniform(1e4, 9e4, 6)).round(), set(), {}


def beetle_jars(rng: Generator) -> Situation:
    """Beetles in four sealed jars boom and crash in alternate generations."""
    counts = np.full((90, 4), 120)
    growth = rng.uniform(2.1, 2.5, 4)
    for t in range(1, 90):
        rate = growth * (1 - counts[t - 1] / 400) + 0.08 * rng.normal(size=4)
        counts[t] = rng.poisson(counts[t - 1] * np.exp(rate) + 1)
    return counts[10:], set(), {}


def far_apart_faults(rng: Generator) -> Situation:
    """Eight distant faults have rare earthquakes, each followed by its own aftershocks."""
    counts, stress = np.zeros((1100, 8), dtype=int), np.zeros(8)
    for t in range(1100):
        counts[t] = rng.poisson(0.08 + stress)
        stress = 0.5 * stress + 0.36 * counts[t]
    return counts[100:], set(), {}


def hares_and_lynx(rng: Generator) -> Situation:
    """Hares feed next year's lynx, and lynx thin next year's hares."""
    z = 0.2 * rng.normal(size=(130, 3))
    step = np.array([[0.55, -0.6, 0], [0.6, 0.5, 0], [0, 0, 0.6]])
    for t in range(1, 130):
        z[t] += step @ z[t - 1]
    hare, lynx, trout = (np.exp(z[30:]) * [9000, 600, 2500]).round().T
    return _frame(hare=hare, lynx=lynx, trout=trout), {("hare", "lynx"), ("lynx", "hare")}, {}


def calves_and_beef(rng: Generator) -> Situation:
    """In 48 years of farm records, calf births set the beef output two years later."""
    calves = _ar(rng, 58, 0.3)
    beef = _lag(calves, 2) + 0.45 * rng.normal(size=58)
    frame = _frame(
        "YS", calves=900 + 60 * calves, beef=250 + 15 * beef, eggs=80 + _ar(rng, 58, 0.5)
    )
    return frame.iloc[10:].round(1), {("calves", "beef")}, {}


def hospital_pathway(rng: Generator) -> Situation:
    """Cases lead to admissions after five days, and admissions to intensive care after three."""
    n = 540
    cases = rng.poisson(120 * np.exp(0.4 * _ar(rng, n, 0.85)))
    admitted = rng.binomial(_lag(cases, 5), 0.2)
    intensive = rng.binomial(_lag(admitted, 3), 0.3)
    frame = _frame(
        "D", cases=cases, admitted=admitted, intensive=intensive, falls=rng.poisson(7, n)
    )
    return frame.iloc[20:], {("cases", "admitted"), ("admitted", "intensive")}, {}


def five_neurons(rng: Generator) -> Situation:
    """Among five neurons, one excites a second, which silences a third."""
    n = 5000
    spikes = rng.random((5, n)) < 0.1
    spikes[1] = rng.random(n) < expit(-2.3 + 2.4 * _lag(spikes[0], 2))
    spikes[2] = rng.random(n) < expit(-0.9 - 2.2 * _lag(spikes[1], 3))
    return spikes.T.astype(int), {(0, 1), (1, 2)}, {}


def sleep_diaries(rng: Generator) -> Situation:
    """In 35 diaries, coffee shortens the next sleep, and sleep lifts the next day's rating."""
    shape = (35, 31)
    own = rng.normal(size=(4, 35, 1))
    cups = rng.poisson(2.5 * np.exp(0.3 * own[0]), shape)
    sleep = (8 + 0.5 * own[1] - 0.3 * _lag(cups, 1) + 0.7 * rng.normal(size=shape)).round(1)
    mood = 4 + 0.6 * own[2] + 0.6 * (_lag(sleep, 1) - 7.2) + 0.8 * rng.normal(size=shape)
    steps = np.exp(8.8 + 0.3 * own[3] + 0.3 * rng.normal(size=shape)).round()
    mood = mood.round().clip(1, 7)
    frame = _frame(cups=cups[:, 10:], sleep=sleep[:, 10:], mood=mood[:, 10:], steps=steps[:, 10:])
    return frame, {("cups", "sleep"), ("sleep", "mood")}, _trials(35, 21)


def heating_and_cooling(rng: Generator) -> Situation:
    """Both cold and heat raise the next day's power demand, so the two hardly correlate."""
    n = 700
    heat = 17 + 6 * _ar(rng, n, 0.7)
    load = 300 + _carry(5 * np.abs(_lag(heat, 1) - 17) + 14 * rng.normal(size=n), 0.3)
    frame = _frame("D", temperature=heat.round(1), load=load, gas_price=30 + _ar(rng, n, 0.95))
    return frame.iloc[10:], {("temperature", "load")}, {}


def storm_overflow(rng: Generator) -> Situation:
    """Showers fill a sewer and wet the soil, and the loggers drop some readings."""
    n = 1600
    rain = (np.maximum(_ar(rng, n, 0.5) - 0.5, 0) ** 1.5 * 6).round(1)
    sewer = 20 + _carry(2 * _lag(rain, 1) + rng.gamma(3, 1.5, n), 0.5)
    soil = expit(-1 + _carry(0.03 * _lag(rain, 3) + 0.08 * rng.normal(size=n), 0.85))
    frame = _frame("h", rain=rain, sewer=sewer, soil=soil, wind=5 * rng.weibull(2, n)).iloc[50:]
    frame = frame.mask(rng.random(frame.shape) < 0.03)
    return frame, {("rain", "sewer"), ("rain", "soil")}, {"nan_policy": "omit"}


def shop_promotions(rng: Generator) -> Situation:
    """Known promotions lift visits, sales and calls, and sales alone bring later returns."""
    n = 420
    offer = (rng.random(n) < 0.2).astype(float)
    visits = 900 + 200 * _lag(offer, 1) + 60 * _ar(rng, n, 0.5)
    sales = (150 + 50 * _lag(offer, 1) + 25 * _ar(rng, n, 0.3)).round().astype(int)
    calls = rng.poisson(20 + 14 * _lag(offer, 2))
    returns = rng.binomial(_lag(sales, 4).clip(0), 0.15)
    frame = _frame("D", visits=visits.round(), sales=sales, calls=calls, returns=returns)
    return frame.iloc[10:], {("sales", "returns")}, {"cond": offer[10:]}


def tennis_serves(rng: Generator) -> Situation:
    """A receiver tends to stand where the last serve went, whatever the umpire calls."""
    n, spots = 450, np.array(["wide", "body", "centre"])
    serve = _states(rng, n, 3, 0.8)
    stance = np.where(rng.random(n) < 0.5, _lag(serve, 1), rng.integers(3, size=n))
    call = rng.choice(["in", "fault", "let"], n, p=[0.62, 0.33, 0.05])
    return _frame(serve=spots[serve], stance=spots[stance], call=call), {("serve", "stance")}, {}


def paper_mill(rng: Generator) -> Situation:
    """Pulp flow sets the sheet's weight after a long run, and weight and steam set moisture."""
    n = 2100
    flow, steam, tension = _ar(rng, n, 0.8), _ar(rng, n, 0.9), _ar(rng, n, 0.6)
    weight = _carry(0.4 * _lag(flow, 24) + 0.5 * rng.normal(size=n), 0.5)
    damp = _carry(0.3 * _lag(weight, 2) - 0.3 * _lag(steam, 7) + 0.6 * rng.normal(size=n), 0.4)
    frame = _frame(
        "10s", flow=50 + flow, steam=6 + 0.2 * steam, weight=80 + weight, moisture=7 + 0.3 * damp
    ).assign(tension=300 + 9 * tension)
    pairs = {("flow", "weight"), ("weight", "moisture"), ("steam", "moisture")}
    return frame.iloc[100:], pairs, {}


def pump_prices(rng: Generator) -> Situation:
    """Petrol prices close the gap to a wandering crude price, while sugar drifts alone."""
    n = 400
    crude, sugar = np.cumsum(rng.normal(size=(2, n)), axis=1)
    petrol = _carry(0.35 * _lag(crude, 1) + 0.5 * rng.normal(size=n), 0.65)
    frame = _frame("W", crude=90 + crude, petrol=160 + petrol, sugar=100 + sugar)
    return frame.round(2), {("crude", "petrol")}, {}


def breath_and_heartbeat(rng: Generator) -> Situation:
    """Breathing sways blood pressure, which sets the next interval between heartbeats."""
    n = 620
    breath = _ar(rng, n, 0.3, -0.75)
    pressure = _carry(2.5 * _lag(breath, 1) + 3 * rng.normal(size=n), 0.5)
    interval = _carry(4 * _lag(pressure, 1) + 18 * rng.normal(size=n), 0.3)
    frame = _frame(breath=breath, pressure=(120 + pressure).round(), interval=(850 + interval) // 1)
    return frame.iloc[20:], {("breath", "pressure"), ("pressure", "interval")}, {}


def leaf_blight(rng: Generator) -> Situation:
    """Spores multiply two days after weather that is both warm and humid."""
    n = 800
    warm, humid = 16 + 4 * _ar(rng, n, 0.5), 100 * expit(1 + _ar(rng, n, 0.4))
    risk = _lag((warm > 16) & (humid > 72), 2)
    spores = rng.negative_binomial(4, 4 / (4 + 3 + 14 * risk))
    frame = _frame("D", warmth=warm, humidity=humid, spores=spores, aphids=rng.poisson(5, n))
    return frame.round(1), {("warmth", "spores"), ("humidity", "spores")}, {}


def nervous_market(rng: Generator) -> Situation:
    """The volume of news widens the next day's swings in a share, but gives no direction."""
    n = 1500
    news = rng.poisson(25 * np.exp(0.5 * _ar(rng, n, 0.4)))
    share = (0.1 + _lag(news, 1) / 25) * rng.normal(size=n)
    frame = _frame("B", news=news, share=share, bond=0.3 * rng.standard_t(4, n))
    return frame, {("news", "share")}, {}


def ring_road_traffic(rng: Generator) -> Situation:
    """Slowdowns pass backwards round a ring of seven cars, in twelve separate runs."""
    speed = rng.normal(size=(12, 130, 7))
    for t in range(2, 130):
        speed[:, t] += 0.45 * speed[:, t - 1] + 0.4 * np.roll(speed[:, t - 2], 1, axis=1)
    data = (30 + 2 * speed[:, 30:]).reshape(-1, 7).round(1)
    return data, {(car, (car + 1) % 7) for car in range(7)}, _trials(12, 100)


UNLINKED = [
    commodity_prices,
    distant_climate_stations,
    national_yearbook,
    ward_patients,
    evoked_potentials,
    city_service_counts,
    unheated_sheds,
    buoy_outages,
    shared_mains_ripple,
    solitary_animals,
    twin_footbridges,
    datacentre_move,
    household_meters,
    beetle_jars,
    far_apart_faults,
]
LINKED = [
    hares_and_lynx,
    calves_and_beef,
    hospital_pathway,
    five_neurons,
    sleep_diaries,
    heating_and_cooling,
    storm_overflow,
    shop_promotions,
    tennis_serves,
    paper_mill,
    pump_prices,
    breath_and_heartbeat,
    leaf_blight,
    nervous_market,
    ring_road_traffic,
]
