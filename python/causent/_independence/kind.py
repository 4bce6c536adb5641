"""Whether a link is a straight line, a curve, or in the target's spread."""

import math

from .._core import Projection
from .._model.link import LinkFit
from .._model.tuning import CURVED_SHARE, MARGIN, SPREAD_LEAD
from .._support.arrays import Sheet, at
from .scoring import PARTNERS

KINDS = "linear", "nonlinear", "spread"
CURVES = 8  # of a source; finer ones would add more noise than they show


def kind_of(link: LinkFit) -> str:
    """Return "linear", "nonlinear" or "spread"."""
    fit = link.without
    if fit.linear:
        return "linear"
    lines = [at(s.anomaly, link.rows, lag) for s, lag in link.source]
    labels = any(series.column.labels for series, _ in link.source + fit.target)
    means = fit.native.values[fit.native.means]
    modelled = _Shape(link, fit.projection, link.x if labels else lines, means)
    # The spread of a few values follows from their mean, so there a plain mean comes first.
    settled = all(series.discrete for series, _ in fit.target) and any(modelled.plain)
    if not settled and modelled.of_squares > SPREAD_LEAD * max(*modelled.strengths, MARGIN):
        return "spread"
    # The data's own units decide, unless heavy tails leave nothing plain there.
    shape = modelled
    if any(series.scale for series, _ in link.source + fit.target):
        recorded = _Shape(link, link.projection, link.x, link.y)
        shape = recorded if any(recorded.plain) else modelled
    return "nonlinear" if labels or shape.is_curved else "linear"


class _Shape:
    """What each group of features adds to those before it. The first is the source's `lines`."""

    def __init__(self, link: LinkFit, conditions: Projection, lines: Sheet, values: Sheet) -> None:
        fit, source = link.without, [(series.native(False), lag) for series, lag in link.source]
        self._excess, self.strengths, squares = fit.native.shape(
            conditions, lines, values, source, fit.terms(link.latest[:PARTNERS]), CURVES
        )
        self.of_squares = max(squares)  # the best group's, in what all of them leave
        self.plain = [one > math.log(len(squares)) + 2 * MARGIN for one in self.strengths]

    @property
    def is_curved(self) -> bool:
        """Whether the curves are plain and no trifle beside the line, or are all that shows."""
        curved = math.sumprod(self._excess[1:], self.plain[1:])
        alone = max(self.strengths[1:]) > max(self.strengths[0], 2 * MARGIN)
        return alone or curved > CURVED_SHARE * (curved + max(self._excess[0], 0))
