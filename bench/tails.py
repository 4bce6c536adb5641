"""How often `Network.p_values` of 30 unlinked series fall below a level, over that level."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import causent as ce
from runs import repeat
from situations import ar
from systems import Array

LEVELS, SHAPE = np.array([0.05, 0.01, 0.001]), (400, 30)


def normal(rng: Generator) -> Array:
    return ar(rng, *SHAPE)


def thirty_rows(rng: Generator) -> Array:
    return normal(rng)[:30]


def log_normal(rng: Generator) -> Array:
    return np.exp(normal(rng))


def heavy_tails(rng: Generator) -> Array:
    return rng.standard_t(2, SHAPE)


def small_counts(rng: Generator) -> Array:
    return rng.poisson(0.5, SHAPE)


def clustered_volatility(rng: Generator) -> Array:
    return rng.normal(size=SHAPE) * np.exp(0.2 * ar(rng, *SHAPE, 0.95))


def random_walks(rng: Generator) -> Array:
    return rng.normal(size=SHAPE).cumsum(axis=0)


KINDS = [
    normal,
    thirty_rows,
    log_normal,
    heavy_tails,
    small_counts,
    clustered_volatility,
    random_walks,
]


def ratios(kind: Callable[[Generator], Array], seed: int) -> Array:
    p_values = ce.discover(kind(np.random.default_rng(seed)), max_lag=2, workers=1).p_values
    return np.mean(p_values[~np.eye(len(p_values), dtype=bool), None] <= LEVELS, axis=0) / LEVELS


if __name__ == "__main__":
    print(f"{'series':22}" + "".join(f"{level:7}" for level in LEVELS))
    for kind, results in repeat(__doc__, ratios, KINDS, 15):
        print(
            f"{kind.__name__:22}" + "".join(f"{r:7.2f}" for r in results.mean(axis=0)), flush=True
        )
