"""What a test of one estimate returns."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from .._resampling.p_values import p_value
from .._support.arrays import Array
from .._support.checks import real
from . import tables
lazy from .._plots.null import draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class StatisticalTest:
    """A statistic beside its values on surrogates.

    Attributes
    ----------
    statistic : float
        The estimate itself or, under ``method="auto"``, the score -log10 p.
    null_distribution : ndarray
        The statistic on each surrogate or, under ``"auto"``, even quantiles of its null.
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
    _least: float = 0  # surrogates know nothing of a choice among lags, so that test bounds them

    @property
    def p_value(self) -> float:
        """Under "auto", continuous; else (1 + #{null >= statistic}) / (1 + n_tests). Never 0."""
        if self.method == "auto":
            return max(10**-self.statistic, sys.float_info.min)
        return max(p_value(self.statistic, self.null_distribution), self._least)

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
        return draw(self, ax)

    def _repr_html_(self) -> str:
        return tables.of_test(self)

    def __repr__(self) -> str:
        return (
            f"StatisticalTest(p_value={self.p_value:.3g}, statistic={self.statistic:.4g} "
            f"({self.unit}), method={self.method!r}, n_tests={len(self.null_distribution)})"
        )
