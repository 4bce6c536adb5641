"""The default search, told no lags: whether it reports one link at exactly its lags."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

import causent as ce
from runs import repeat
from situations import ar, follow, lag


@dataclass
class Lone:
    """Five series of 1,000 rows. The second follows the first, `delay` rows later."""

    shape: str
    delay: int

    def __post_init__(self) -> None:
        self.__name__ = f"{self.shape}_at_{self.delay}"

    def __call__(self, rng: Generator) -> np.ndarray:
        memory, shape = SHAPES[self.shape]
        data = ar(rng, 1100, 5, memory)
        drive = shape(lag(data[:, 0] / data[:, 0].std(), self.delay), rng.normal(size=1100))
        data[:, 1] = follow(rng, drive, noise=0)
        return data[100:]


SHAPES = {
    "line": (0.5, lambda x, e: 0.3 * x + e),
    "slow_source": (0.9, lambda x, e: 0.6 * x + e),
    "square": (0.5, lambda x, e: 0.3 * x * x + e),
    "wave": (0.5, lambda x, e: 0.7 * np.sin(4 * x) + e),
    "spread": (0.5, lambda x, e: e * np.exp(0.5 * np.tanh(x))),
}
CASES = [Lone(shape, delay) for shape in SHAPES for delay in (5, 12, 40)]


def outcomes(case: Lone, seed: int) -> list[float]:
    """Return whether the pair has exactly its lag, and the other pairs found for each target."""
    links = ce.discover(case(np.random.default_rng(seed)), workers=1).links
    found = {(k.source, k.target, k.lag) for k in links if k.source != k.target}
    own = {link for link in found if link[:2] == (0, 1)}
    return [own == {(0, 1, case.delay)}, len({link[:2] for link in found - own}) / 5]


if __name__ == "__main__":
    print(f"{'link':20}{'exact':>7}{'false':>7}")
    for case, results in repeat(__doc__, outcomes, CASES, 20):
        exact, false = results.mean(axis=0)
        print(f"{case.__name__:20}{exact:7.0%}{false:7.1%}", flush=True)
