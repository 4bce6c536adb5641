"""Whether a link is a straight line, a curve, or in the target's spread."""

import itertools

import numpy as np

from .. import _core
from .._model.fit import at
from .._model.link import LinkFit
from .._model.projection import Projection
from .._model.tuning import (
    CLIP,
    CURVED_SHARE,
    LEAST_SPREAD,
    MARGIN,
    PREDICTED,
    ROWS_A_COLUMN,
    SPREAD_LEAD,
)
from .._support.arrays import Array, orthonormal
from .features import PARTNERS
from .statistic import log_chi_square

KINDS = "linear", "nonlinear", "spread"
CURVES = 8  # of a source; finer ones would add more noise than they show


def kind_of(link: LinkFit) -> str:
    """Return "linear", "nonlinear" or "spread"."""
    fit = link.without
    if fit.linear:
        return "linear"
    curves = _curves_of(link)
    lines = np.vstack([at(s.anomaly, link.rows, lag) for s, lag in link.source])
    labels = any(series.column.labels for series, _ in link.source + fit.target)
    modelled = _Shape(fit.projection, [link.x if labels else lines, *curves], fit.values[fit.means])
    # The spread of a few values follows from their mean, so there a plain mean comes first.
    settled = not fit.continuous and modelled.plain.any()
    if not settled and modelled.of_squares() > SPREAD_LEAD * max(modelled.strengths.max(), MARGIN):
        return "spread"
    # The data's own units decide, unless heavy tails leave nothing plain there.
    shape = modelled
    if any(series.scale for series, _ in link.source + fit.target):
        recorded = _Shape(link.projection, [link.x, *curves], link.y)
        shape = recorded if recorded.plain.any() else modelled
    return "nonlinear" if labels or shape.is_curved else "linear"


def _curves_of(link: LinkFit) -> list[Array]:
    """Return groups of features beyond the line: the square, waves, and products with parents."""
    rows, groups = link.rows, []
    for part in slice(1, 2), slice(2, CURVES):
        groups.append(np.vstack([at(s.features[part], rows, lag) for s, lag in link.source]))
    partners = [(link.without.recording[c], lag) for c, lag in link.latest[:PARTNERS]]
    for pair in [
        *itertools.combinations(link.source, 2),
        *itertools.product(link.source, partners),
    ]:
        one, other = (at(series.shapes, rows, lag) for series, lag in pair)
        products = (one[:, None] * other).reshape(-1, len(rows))
        groups += [products[:1], products[1:]]
    sizes = np.cumsum(list(map(len, groups)))
    return groups[: max(1, int(np.sum(sizes <= len(rows) / ROWS_A_COLUMN)))]


class _Shape:
    """What each group of features adds to those before it. The first is the straight line."""

    def __init__(self, conditions: Projection, groups: list[Array], values: Array) -> None:
        self._axes, live = orthonormal(conditions.left(np.vstack(groups)))
        self._conditions = conditions
        self._groups = np.repeat(np.arange(len(groups)), list(map(len, groups)))[live], len(groups)
        self._squares = self._axes**2
        kept = np.maximum(1 - self._squares.sum(axis=0), LEAST_SPREAD)
        self._kept, values = kept**2 * conditions.kept, conditions.left(values)
        self._residuals = _core.left(self._axes, values, False)
        self._excess, self.strengths = self._scores(values)
        self.plain = self.strengths > np.log(len(groups)) + 2 * MARGIN

    @property
    def is_curved(self) -> bool:
        """Whether the curves are plain and no trifle beside the line, or are all that shows."""
        curved = self._excess[1:] @ self.plain[1:]
        alone = self.strengths[1:].max() > max(self.strengths[0], 2 * MARGIN)
        return bool(alone or curved > CURVED_SHARE * (curved + max(self._excess[0], 0)))

    def of_squares(self) -> float:
        """Return the strength of the best group in the squares of what all of them leave."""
        squares = self._residuals**2
        squares = np.minimum(squares / (squares.mean(axis=1, keepdims=True) + PREDICTED), CLIP**2)
        return float(self._scores(self._conditions.left(squares))[1].max())

    def _scores(self, values: Array) -> tuple[Array, Array]:
        """Return each group's chi-square beyond its freedom, by the sandwich, and its -log p."""
        axes, (groups, count) = self._axes, self._groups
        noise = _core.left(axes, values, False) ** 2 / self._kept
        scores = np.sum((axes @ values.T) ** 2 / (self._squares @ noise.T + PREDICTED), axis=1)
        freedom = np.bincount(groups, minlength=count) * len(values)
        sums = np.bincount(groups, scores, count)
        return sums - freedom, -log_chi_square(sums, freedom)
