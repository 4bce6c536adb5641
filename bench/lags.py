"""F1 of the default search on links with their lags, and on self links."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import causent as ce
from runs import repeat
from systems import Array

Links = set[tuple[int, int, int]]


def _system(rng: Generator, shape: Callable[[Array], Array], each: int) -> tuple[Array, Links]:
    """Six series. Each follows an earlier one at `each` of lags 1 to 4; half have a memory."""
    data, links = rng.normal(size=(1100, 6)), {}
    for target in range(6):
        if target % 2:
            links[target, target, int(rng.integers(1, 3))] = rng.uniform(0.3, 0.7)
        for lag in rng.permutation(4)[: each if target else 0] + 1:
            links[target // 2, target, int(lag)] = rng.choice([-1, 1]) * rng.uniform(0.3, 0.5)
    for t in range(4, len(data)):
        for (source, target, lag), weight in links.items():
            past = data[t - lag, source]
            data[t, target] += weight * (past if source == target else shape(past))
    return data[100:], set(links)


def straight(rng: Generator) -> tuple[Array, Links]:
    return _system(rng, lambda x: x, 1)


def two_lags_each(rng: Generator) -> tuple[Array, Links]:
    return _system(rng, lambda x: x, 2)


def curved(rng: Generator) -> tuple[Array, Links]:
    return _system(rng, lambda x: 1.5 * np.abs(x), 1)


SYSTEMS = [straight, two_lags_each, curved]


def scores(system: Callable[[Generator], tuple[Array, Links]], seed: int) -> list[float]:
    """Return F1 of (source, target, lag) between variables and within them, and the false ones."""
    data, true = system(np.random.default_rng(seed))
    network = ce.discover(data, max_lag=4, workers=1)
    found = {(link.source, link.target, link.lag) for link in network.links}
    kinds = [
        [{link for link in links if (link[0] == link[1]) == own} for links in (found, true)]
        for own in (False, True)
    ]
    return [*(2 * len(a & b) / (len(a) + len(b)) for a, b in kinds), len(found - true) / 6]


if __name__ == "__main__":
    print(f"{'system':16}{'between':>9}{'self':>7}{'false':>7}")
    for system, results in repeat(__doc__, scores, SYSTEMS, 30):
        between, own, false = results.mean(axis=0)
        print(f"{system.__name__:16}{between:9.3f}{own:7.3f}{false:7.3f}", flush=True)
