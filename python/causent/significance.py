"""Tests of one estimate against surrogates."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _html, _surrogates
from ._checks import Array, real
from ._core import Workers
from ._default_test import DefaultTest, footprint, p_value
from ._embedding import listed, widened
from ._features import Features, unit
from ._limits import require_memory
from ._question import Question
from ._residuals import Residuals
from ._workers import serial_blas
from .estimators.symbols import Counting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = ("auto", "permutation_test", "bootstrap", "local", "shift", "block", "trials")


@dataclass(frozen=True, eq=False)
class StatisticalTest:
    """A statistic beside its values on surrogates.

    Attributes
    ----------
    statistic : float
        The estimate itself or, under ``method="auto"``, a unitless score.
    null_distribution : ndarray
        The statistic on each surrogate.
    method : str
    unit : str
    seed : int
        Passed as `rng`, it repeats the test.
    """

    statistic: float
    null_distribution: Array = field(repr=False)
    method: str
    unit: str
    seed: int

    @property
    def p_value(self) -> float:
        """(1 + #{null >= statistic}) / (1 + n_tests): never 0."""
        return p_value(self.statistic, self.null_distribution)

    @property
    def t_score(self) -> float:
        """(statistic - null mean) / null standard deviation."""
        null = self.null_distribution
        excess = self.statistic - float(null.mean())
        if np.ptp(null) > 1e-12:
            return excess / float(null.std(ddof=1))
        return math.copysign(math.inf, excess) if abs(excess) > 1e-12 else 0.0

    def percentile(self, q: Any) -> Any:
        """The `q`-th percentile, or percentiles, of the null distribution."""
        for one in np.ravel(q):
            real("q", one, 0, 100)
        return np.percentile(self.null_distribution, q)

    def confidence_interval(self, level: float) -> Array:
        """The central `level` percent of the null distribution, as (low, high)."""
        half = real("level", level, 0, 100) / 2
        return np.asarray(self.percentile([50 - half, 50 + half]))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the null distribution and the statistic in `ax`, or in a new figure."""
        from ._plots.null import draw

        return draw(self, ax)

    def _repr_html_(self) -> str:
        return _html.of_test(self)

    def __repr__(self) -> str:
        return (
            f"StatisticalTest(p_value={self.p_value:.3g}, statistic={self.statistic:.4g} "
            f"({self.unit}), method={self.method!r}, n_tests={len(self.null_distribution)})"
        )


def run_test(
    question: Question,
    value: float,
    method: str,
    count: int,
    rng: np.random.Generator,
    workers: Workers,
) -> tuple[float, Array]:
    """Return a statistic and its null. Unless `method` is "auto", they are `value` and its like."""
    if not question.source:
        return 0.0, np.zeros(count)
    if method == "auto":
        with serial_blas():
            return _default_test(question, count, rng, workers)
    return value, null_values(question, surrogates(question, method, rng, workers), count, workers)


def _default_test(
    question: Question, count: int, rng: np.random.Generator, workers: Workers
) -> tuple[float, Array]:
    rows, memory = listed(question.rows), question.estimator.memory
    given = widened(question.given, memory)
    source, target = (
        [t for t in widened(part, memory) if t not in given]
        for part in (question.source, question.target)
    )
    target = [term for term in target if not memory or term not in source]
    least = len(given) + 4
    if len(rows) < least:
        raise ValueError(
            f"the default test needs at least {least} usable rows here, not {len(rows)}"
        )
    if not source or not target:
        return 0.0, np.zeros(count)
    work = f"the default test on {len(rows)} rows and {count} surrogates"
    require_memory(
        footprint(len(rows), len(source) * len(target), count), work, "use fewer of either"
    )
    features = Features(question.recording, [column for column, _ in source + target + given])
    residuals = Residuals(features, target, given, rows, None, rng, workers)
    owners = np.zeros(len(source), int)
    test = DefaultTest(
        residuals, features.embed(source, rows), owners, features.symbols(source, rows)
    )
    return test.verdict(count)[1:]


def surrogates(
    question: Question, method: str, rng: np.random.Generator, workers: Workers
) -> _surrogates.Draw:
    """Return the surrogates of a method other than "auto"."""
    timeline, rows, z = question.recording.timeline, listed(question.rows), question.z
    if method == "permutation_test":
        return _surrogates.within_states(z[:, :0], rng, workers)
    if method == "bootstrap":
        return _surrogates.with_replacement(len(rows), rng)
    if method == "local":
        if isinstance(question.estimator, Counting):
            return _surrogates.within_states(z, rng, workers)
        return _surrogates.among_neighbours(unit(z), rng, workers)
    trial = timeline.trial[rows]
    if method == "trials":
        if trial[0] == trial[-1]:
            raise ValueError(
                'method="trials" swaps trials, so it needs several; label them with `trials`'
            )
        draw = _surrogates.across_trials(trial, timeline.clock[rows], rng)
    else:
        draw = (_surrogates.shifted if method == "shift" else _surrogates.in_blocks)(trial, rng)
    if not _surrogates.moves_rows(draw):
        raise ValueError(
            f"method={method!r} can move hardly any rows, because the trials are too short or too "
            'unequal; use method="auto"'
        )
    return draw


def null_values(question: Question, draw: _surrogates.Draw, count: int, workers: Workers) -> Array:
    """Return I(X;Y|Z), in nats, on `count` surrogates of the source."""
    x, values = question.x, []
    for size in _surrogates.batches(count, x.size):
        # One surrogate's columns after another's, each column contiguous.
        xs = x.T.take(draw(size), axis=1).swapaxes(0, 1).reshape(-1, len(x)).T
        values.append(question.information_of(xs, x.shape[1], workers))
    return np.concatenate(values)
