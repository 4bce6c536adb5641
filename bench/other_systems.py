"""Systems unlike those of systems.py: other maps, counts, heavy tails, synergy, hubs, symbols."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

import causent as ce
from systems import Array, System, autoregression, parents


def _network(rng: Generator, n: int, degree: int) -> Array:
    """Return weights as [source, target]; those into a node sum to 1."""
    weights = np.zeros((n, n))
    for target, sources in enumerate(parents(n, degree, rng)):
        weights[sources, target] = 1 / degree
    return weights


def _system(data: Array, weights: Array, max_lag: int) -> System:
    return data, {(int(s), int(t)) for s, t in np.argwhere(weights) if s != t}, max_lag


def _iterate(step: Callable[[Array], Array], state: Array, steps: int) -> Array:
    return np.array([state := step(state) for _ in range(steps + 200)])[200:]


def _maps(rng: Generator, f: Callable[[Array], Array], epsilon: float, max_lag: int) -> System:
    weights = _network(rng, 8, 2)
    return _system(ce.simulate.oscillators(weights, epsilon, 1000, f=f, rng=rng), weights, max_lag)


def tent(rng: Generator) -> System:
    return _maps(rng, lambda x: 1.99 * np.minimum(x, 1 - x), 0.1, 2)


def sine_map(rng: Generator) -> System:
    return _maps(rng, lambda x: np.sin(np.pi * x), 0.1, 2)


def shift_map(rng: Generator) -> System:
    """A map with jumps, which no smooth regression fits."""
    return _maps(rng, lambda x: 2.7 * x % 1, 0.15, 1)


def ricker(rng: Generator) -> System:
    weights = _network(rng, 8, 2)
    data = _iterate(
        lambda x: x * np.exp(3 * (1 - x) - 0.2 * x @ weights), rng.uniform(0.5, 1.5, 8), 1000
    )
    return _system(data, weights, 1)


def henon(rng: Generator) -> System:
    """A chain of Henon maps, of which only the first coordinate is seen."""
    weights = np.eye(6, k=1)
    pull = 0.25 * weights.sum(axis=0)

    def step(state: Array) -> Array:
        x, before = state
        return np.array([1.4 - x * ((1 - pull) * x + 0.25 * x @ weights) + 0.3 * before, x])

    return _system(_iterate(step, rng.uniform(0, 0.1, (2, 6)), 1000)[:, 0], weights, 2)


def noisy_logistic(rng: Generator) -> System:
    """Noise in the dynamics, folded back into the unit interval."""
    weights = _network(rng, 8, 2)

    def step(x: Array) -> Array:
        f = 4 * x * (1 - x)
        return 1 - np.abs(1 - np.abs(0.85 * f + 0.15 * f @ weights + 0.03 * rng.normal(size=8)))

    return _system(_iterate(step, rng.random(8), 1000), weights, 2)


def _counts(rng: Generator, rate: float) -> System:
    weights = _network(rng, 8, 2)
    data = _iterate(lambda x: rng.poisson(rate + 0.25 * x + 0.45 * x @ weights), np.ones(8), 1000)
    return _system(data, weights, 2)


def large_counts(rng: Generator) -> System:
    return _counts(rng, 4)


def small_counts(rng: Generator) -> System:
    return _counts(rng, 0.3)


def spikes(rng: Generator) -> System:
    weights = _network(rng, 8, 2)
    data = _iterate(lambda x: rng.random(8) < 0.04 + 0.5 * x @ weights, np.zeros(8), 2000)
    return _system(data, weights, 2)


def heavy_tails(rng: Generator) -> System:
    noise = rng.standard_t(2, (1200, 8))
    return autoregression(rng, 8, 1000, (0.2, 0.6), 2, [lambda v: v], (0.3, 0.5), noise=noise)


def cauchy(rng: Generator) -> System:
    noise = rng.standard_cauchy((1200, 8))
    return autoregression(rng, 8, 1000, (0.2, 0.6), 1, [lambda v: v], (0.3, 0.5), noise=noise)


def wavy(rng: Generator) -> System:
    """Links too curved for any low-order correlation."""
    return autoregression(rng, 8, 1000, (0.2, 0.6), 1, [lambda v: np.sin(4 * v)], (0.9, 1.2))


def shared_noise(rng: Generator) -> System:
    """Weak linear links between series whose innovations all correlate at 0.5."""
    noise = rng.normal(size=(1200, 8)) + rng.normal(size=(1200, 1))
    return autoregression(rng, 8, 1000, (0.2, 0.7), 1, [lambda v: v], (0.2, 0.4), noise=noise)


def hidden_driver(rng: Generator) -> System:
    """All series feel one more, with a short memory, that is not in the table."""
    noise = rng.normal(size=(1200, 8)) + lfilter([1], [1, -0.2], rng.normal(size=1200))[:, None]
    return autoregression(rng, 8, 1000, (0.2, 0.7), 1, [lambda v: v], (0.3, 0.5), noise=noise)


def lorenz(rng: Generator) -> System:
    """The three coordinates of a noisy flow, in small steps."""

    def step(state: Array) -> Array:
        x, y, z = state
        flow = np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 * z / 3])
        return state + 0.01 * flow + 0.05 * rng.normal(size=3)

    return _iterate(step, rng.normal(size=3), 2000), {(1, 0), (0, 1), (2, 1), (0, 2), (1, 2)}, 2


def _joint(data: Array, combine: Callable[[Array, Array, Array], Array]) -> System:
    """Columns 0 and 1 drive column 6 together, and 2 and 3 drive 7."""
    data[2:, 6] = combine(data[1:-1, 0], data[1:-1, 1], data[2:, 6])
    data[2:, 7] = combine(data[1:-1, 2], data[:-2, 3], data[2:, 7])
    return data, {(0, 6), (1, 6), (2, 7), (3, 7)}, 2


def product(rng: Generator) -> System:
    return _joint(rng.normal(size=(1000, 8)), lambda a, b, noise: 0.6 * a * b + noise)


def signs(rng: Generator) -> System:
    return _joint(rng.normal(size=(1000, 8)), lambda a, b, noise: np.sign(a * b) + 0.7 * noise)


def phases(rng: Generator) -> System:
    return _joint(rng.random((1000, 8)), lambda a, b, noise: (a + b + 0.3 * noise) % 1)


def xor(rng: Generator) -> System:
    return _joint(rng.integers(2, size=(1000, 8)), lambda a, b, _: a ^ b ^ (rng.random(998) < 0.1))


def _hub(rng: Generator, shape: Callable[[Array], Array], weight: float, count: int) -> System:
    data = rng.normal(size=(1000, count + 4))
    for t in range(1, 1000):
        data[t] += 0.4 * data[t - 1]
        data[t, 0] += weight * shape(data[t - 1, 1 : count + 1]).sum()
    return data, {(source, 0) for source in range(1, count + 1)}, 2


def linear_hub(rng: Generator) -> System:
    return _hub(rng, lambda v: v, 0.3, 12)


def curved_hub(rng: Generator) -> System:
    return _hub(rng, lambda v: np.cos(1.5 * v), 0.6, 8)


def count_hub(rng: Generator) -> System:
    data = rng.poisson(1, (1000, 10))
    data[1:, 0] = rng.poisson(0.1 + 0.3 * data[:-1, 1:9].sum(axis=1))
    return data, {(source, 0) for source in range(1, 9)}, 2


def tables(rng: Generator) -> System:
    """Four labels; each node follows a random table of its two parents most of the time."""
    sources, table = np.array(parents(6, 2, rng)), rng.integers(4, size=(6, 4, 4))

    def step(x: Array) -> Array:
        ruled = table[np.arange(6), x[sources[:, 0]], x[sources[:, 1]]]
        return np.where(rng.random(6) < 0.6, ruled, rng.integers(4, size=6))

    links = {(int(source), target) for target in range(6) for source in sources[target]}
    return _iterate(step, np.zeros(6, int), 1000), links, 2


FAMILIES = [
    tent,
    sine_map,
    shift_map,
    ricker,
    henon,
    noisy_logistic,
    large_counts,
    small_counts,
    spikes,
    heavy_tails,
    cauchy,
    wavy,
    shared_noise,
    hidden_driver,
    lorenz,
    product,
    signs,
    phases,
    xor,
    linear_hub,
    curved_hub,
    count_hub,
    tables,
]
