"""What `same_time=True` reports at lag 0: links with a direction, and links without."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import causent as ce
import other_systems
from runs import repeat
from situations import ar, follow
from systems import Array, Pairs

Case = tuple[Array, Pairs]  # the links at lag 0
ONE = {(0, 1)}


def rain(rng: Generator) -> Case:
    """Normal rain with no memory fills a river in the same step."""
    x = rng.normal(size=1000)
    return np.c_[x, follow(rng, x, 0.8, 0.5)], ONE


def showers(rng: Generator) -> Case:
    x = rng.exponential(size=1000) * (rng.random(1000) < 0.3)
    return np.c_[x, 10 + follow(rng, x / x.std(), 0.8, 0.5)], ONE


def both_with_memory(rng: Generator) -> Case:
    x = ar(rng, 500, 1)[:, 0]
    return np.c_[x, follow(rng, 0.5 * x)], ONE


def wave(rng: Generator) -> Case:
    x = ar(rng, 1000, 1, 0.6)[:, 0]
    return np.c_[x, follow(rng, np.sin(2.5 * x))], ONE


def uniform_noise(rng: Generator) -> Case:
    x, noise = rng.uniform(-1, 1, (2, 500))
    return np.c_[x, 0.8 * x + noise], ONE


def spread(rng: Generator) -> Case:
    x, noise = rng.normal(size=(2, 800))
    return np.c_[x, noise * np.exp(0.6 * np.tanh(x))], ONE


def mean_and_spread(rng: Generator) -> Case:
    data = spread(rng)[0]
    return data @ [[1, 0.4], [0, 1]], ONE


def collider(rng: Generator) -> Case:
    """Normal noise with no memory: only the two causes' independence gives the direction."""
    a, b, noise = rng.normal(size=(3, 500))
    return np.c_[a, b, 0.6 * (a + b) + noise], {(0, 2), (1, 2)}


def chain(rng: Generator) -> Case:
    data = [ar(rng, 1000, 1, 0.7)[:, 0]]
    for _ in range(4):
        data.append(follow(rng, 0.5 * data[-1], 0.3))
    return np.array(data).T, {(i, i + 1) for i in range(4)}


def shared_noise(rng: Generator) -> Case:
    return other_systems.shared_noise(rng)[0], set()


def hidden_driver(rng: Generator) -> Case:
    return other_systems.hidden_driver(rng)[0], set()


def skewed_shocks(rng: Generator) -> Case:
    shocks = rng.exponential(size=1000)
    return np.c_[follow(rng, shocks, 0.3, 0.7), follow(rng, 2 * shocks, 0.6, 0.7)], set()


def shared_floods(rng: Generator) -> Case:
    return ar(rng, 1000, 2, 0, 0.5) * np.exp(0.25 * ar(rng, 1000, 1, 0.95)), set()


def unlinked(rng: Generator) -> Case:
    return ar(rng, 500, 6), set()


LINKED = [rain, showers, both_with_memory, wave, spread, collider, chain]
SOMETIMES = [uniform_noise, mean_and_spread]  # their reverse fits nearly as well
UNLINKED = [shared_noise, hidden_driver, skewed_shocks, shared_floods, unlinked]


def outcomes(case: Callable[[Generator], Case], seed: int) -> list[float]:
    """Return the share of the true links that get their direction; and, as shares of all pairs,
    the false arrows and the links with no direction."""
    data, true = case(np.random.default_rng(seed))
    links = [k for k in ce.discover(data, same_time=True, workers=1).links if k.lag == 0]
    arrows, pairs = (
        {(k.source, k.target) for k in links if k.directed},
        data.shape[1] ** 2 - data.shape[1],
    )
    return [
        len(arrows & true) / len(true) if true else np.nan,
        2 * len(arrows - true) / pairs,
        (len(links) - len(arrows)) / pairs,
    ]


if __name__ == "__main__":
    print(f"{'case':20}{'directed':>10}{'false arrows':>14}{'undirected':>12}")
    for case, results in repeat(__doc__, outcomes, LINKED + SOMETIMES + UNLINKED, 20):
        right, false, open_ = results.mean(axis=0)
        print(f"{case.__name__:20}{right:10.0%}{false:14.1%}{open_:12.1%}", flush=True)
