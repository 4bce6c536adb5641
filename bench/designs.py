"""The default search on trials, missing values and tables of mixed kinds."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

import causent as ce
import systems
from runs import cross_links, repeat
from systems import Array, Pairs

Design = tuple[Any, Pairs, dict[str, Any]]


def _trials(
    rng: Generator, lengths: Array, extra: Callable[[Array], Array], memory: float = 0.4
) -> Design:
    """Four channels, of which only 0 drives 1; extra(time) is added to each trial."""
    parts = []
    for length in lengths:
        noise = rng.normal(size=(length + 20, 4))
        noise[1:, 1] += 0.5 * noise[:-1, 0]
        parts.append(
            lfilter([1], [1, -memory], noise, axis=0)[20:] + extra(np.arange(length)[:, None])
        )
    labels = np.repeat(np.arange(len(lengths)), lengths)
    return np.vstack(parts), {(0, 1)}, {"trials": labels, "max_lag": 2}


def _response(time: Array) -> Array:
    """Each channel answers a stimulus at the start of the trial, a row later than the last."""
    return 4 * np.exp(-(((time - 3 - np.arange(4)) / 1.5) ** 2))


def evoked(rng: Generator) -> Design:
    return _trials(rng, np.full(30, 30), _response)


def evoked_in_few_trials(rng: Generator) -> Design:
    return _trials(rng, np.full(5, 150), _response)


def evoked_in_unequal_trials(rng: Generator) -> Design:
    return _trials(rng, rng.integers(2, 60, 30), _response)


def many_short_trials(rng: Generator) -> Design:
    return _trials(rng, np.full(300, 5), _response)


def trial_offsets(rng: Generator) -> Design:
    """All channels sit higher in some trials than in others."""
    return _trials(rng, np.full(20, 40), lambda _: rng.normal(size=1))


def offsets_with_memory(rng: Generator) -> Design:
    return _trials(rng, np.full(30, 25), lambda _: 3 * rng.normal(size=1), 0.7)


def trials_with_memory(rng: Generator) -> Design:
    return _trials(rng, np.full(40, 20), lambda time: 0 * time, 0.8)


def missing_at_random(rng: Generator) -> Design:
    data, true, _ = systems.autoregression(rng, 5, 800, (0.3, 0.8), 1, [lambda v: v], (0.4, 0.6))
    data[rng.random(data.shape) < 0.1] = np.nan
    return data, true, {"nan_policy": "omit", "max_lag": 2}


def long_outage(rng: Generator) -> Design:
    data, true, _ = systems.autoregression(rng, 5, 800, (0.3, 0.8), 1, [np.abs], (0.7, 0.9))
    data[100:500, 0] = data[350:550, 1] = np.nan
    return data, true, {"nan_policy": "omit", "max_lag": 2}


def mixed_kinds(rng: Generator) -> Design:
    """A category drives a level, which drives a count, which drives a flag; and three idlers."""
    kind, idle_kind = rng.integers(6, size=(2, 800))
    level = lfilter(
        [1], [1, -0.5], rng.normal(size=800) + np.roll(np.array([1, -1, 0, 1, 0, -1])[kind], 1)
    )
    count = rng.poisson(np.exp(0.5 + 0.4 * np.roll(level, 1)))
    flag = rng.random(800) < np.where(np.roll(count, 1) > 2, 0.7, 0.2)
    names = np.array(list("uvwxyz"))
    idlers = names[np.repeat(idle_kind[:160], 5)], rng.poisson(0.2, 800), rng.exponential(size=800)
    data = dict(enumerate([names[kind], level, count, flag, *idlers]))
    return data, {(0, 1), (1, 2), (2, 3)}, {"max_lag": 2}


DESIGNS = [
    evoked,
    evoked_in_few_trials,
    evoked_in_unequal_trials,
    many_short_trials,
    trial_offsets,
    offsets_with_memory,
    trials_with_memory,
    missing_at_random,
    long_outage,
    mixed_kinds,
]


def errors(design: Callable[[Generator], Design], seed: int) -> tuple[float, float]:
    """Return the false links a target, and the share of true links found."""
    data, true, options = design(np.random.default_rng(seed))
    network = ce.discover(data, rng=seed, workers=1, **options)
    found = cross_links(network)
    return len(found - true) / len(network.names), len(found & true) / len(true)


if __name__ == "__main__":
    print(f"{'design':26}{'false':>7}{'found':>7}")
    for design, results in repeat(__doc__, errors, DESIGNS, 50):
        false, found = results.mean(axis=0)
        print(f"{design.__name__:26}{false:7.3f}{found:7.0%}", flush=True)
