"""Links whose value, effect and kind are known. Column 0 drives column 1, at lag 1."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats
from scipy.signal import lfilter

from situations import ar, lag
from systems import Array

ROWS = 1000


@dataclass
class Known:
    """The target is `memory` times its last value, plus a draw from `law` at the white source."""

    law: Callable[[Array], Any]
    kind: str
    source: Any = field(default_factory=stats.norm)
    memory: float = 0.4

    def draw(self, rng: Generator, rows: int = ROWS) -> Array:
        x = self.source.rvs(rows + 1, random_state=rng)
        shocks = 1.0 * self.law(x[:-1]).rvs(random_state=rng)
        return np.c_[x[1:], lfilter([1], [1, -self.memory], shocks)]

    def data(self, rng: Generator) -> tuple[Array, dict[str, Any]]:
        return self.draw(rng), {}

    @cached_property
    def truth(self) -> tuple[float, float]:
        """The value and the effect, by sums over quantiles of the source and of the target."""
        x = self.source.ppf((np.arange(1000) + 0.5) / 1000)[:, None]
        law = self.law(x)
        discrete = hasattr(law, "pmf")
        y = np.arange(200) if discrete else np.linspace(-30, 30, 12_001)
        chances = law.pmf(y) if discrete else law.pdf(y)
        value = stats.entropy(chances.mean(axis=0)) - stats.entropy(chances, axis=1).mean()
        return float(value), float(np.polyfit(x[:, 0], law.mean()[:, 0], 1)[0])


@dataclass
class InTrials(Known):
    """The same, in trials, to both columns of which `extra` adds something."""

    length: int = 20
    extra: Callable[[Generator, int, int], Array] | None = None

    def data(self, rng: Generator) -> tuple[Array, dict[str, Any]]:
        count = ROWS // self.length
        data = self.draw(rng, 2 * ROWS).reshape(count, -1, 2)[:, self.length :]
        data = data + (self.extra(rng, count, self.length) if self.extra else 0)
        return data.reshape(-1, 2), {"trials": np.arange(ROWS) // self.length}


class Subjects(Known):
    """Each of twenty has a slope of its own. The value is that of all together."""

    def data(self, rng: Generator) -> tuple[Array, dict[str, Any]]:
        x, e = rng.normal(size=(2, ROWS))
        y = lfilter([1], [1, -self.memory], np.repeat(rng.normal(0.4, 0.2, 20), 50) * lag(x) + e)
        return np.c_[x, y], {"trials": np.arange(ROWS) // 50}


class Slow(Known):
    """The source has memory, so the target's past tells of it."""

    def draw(self, rng: Generator, rows: int = ROWS) -> Array:
        x = ar(rng, rows + 100, 1, 0.7)[:, 0]
        y = lfilter([1], [1, -self.memory], self.law(lag(x)).rvs(random_state=rng))
        return np.c_[x, y][100:]

    @cached_property
    def truth(self) -> tuple[float, float]:
        x, y = self.draw(np.random.default_rng(0), 1_000_000).T
        left = np.linalg.lstsq(np.c_[lag(y), lag(y, 2)], y)[1][0] / len(y)
        return float(np.log(left) / 2), float(np.polyfit(lag(x), y - self.memory * lag(y), 1)[0])


def line(slope: float) -> Callable[[Array], Any]:
    return lambda x: stats.norm(slope * x)


def levels(rng: Generator, count: int, length: int) -> Array:
    return 2 * rng.normal(size=(count, 1, 2))


def evoked(rng: Generator, count: int, length: int) -> Array:
    return 3 * np.exp(-(((np.arange(length)[:, None] - [15, 18]) / 5) ** 2))


def varying(rng: Generator, count: int, length: int) -> Array:
    return evoked(rng, count, length) * rng.normal(1, 0.5, (count, 1, 1))


CASES: dict[str, Known] = {
    "line": Known(line(0.4), "linear"),
    "weak_line": Known(line(-0.2), "linear"),
    "slow_source": Slow(line(0.3), "linear"),
    "heavy_noise": Known(lambda x: stats.t(4, 0.5 * x), "linear"),
    "square": Known(lambda x: stats.norm(0.4 * x**2), "nonlinear"),
    "wave": Known(lambda x: stats.norm(np.sin(2 * x)), "nonlinear"),
    "saturating": Known(lambda x: stats.norm(1.5 * np.tanh(2 * x)), "nonlinear"),
    "line_in_uneven_noise": Known(lambda x: stats.norm(0.6 * x, np.exp(0.2 * x)), "linear"),
    "spread": Known(lambda x: stats.norm(0 * x, np.exp(0.4 * x)), "spread"),
    "volatility": Known(lambda x: stats.norm(0 * x, np.sqrt(0.4 + 0.6 * x**2)), "spread"),
    "small_counts": Known(lambda x: stats.poisson(0.5 + 0.5 * x), "linear", stats.poisson(2), 0),
    "large_counts": Known(lambda x: stats.poisson(10 + 0.6 * x), "linear", stats.poisson(20), 0),
    "rates": Known(lambda x: stats.poisson(np.exp(0.5 + 0.6 * x)), "nonlinear", memory=0),
    "spikes": Known(lambda x: stats.bernoulli(0.1 + 0.3 * x), "linear", stats.bernoulli(0.2), 0),
    "trials": InTrials(line(0.4), "linear"),
    "four_trials": InTrials(line(0.4), "linear", length=250),
    "eight_trials": InTrials(line(0.4), "linear", length=125),
    "varying_response": InTrials(line(0.4), "linear", length=25, extra=varying),
    "evoked_trials": InTrials(line(0.4), "linear", length=50, extra=evoked),
    "trials_with_levels": InTrials(line(0.4), "linear", extra=levels),
    "subjects": Subjects(lambda x: stats.norm(0.4 * x, np.hypot(1, 0.2 * x)), "linear"),
}
