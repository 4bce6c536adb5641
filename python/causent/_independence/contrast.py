"""Whether a link is the same in several groups of rows.

A link's value also depends on the noise and on the source's range, so the test is of its shape.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from .._model.link import LinkFit
from .._model.tuning import CLIP, PREDICTED, ROUNDING
from .._resampling.units import Measured
from .._support.arrays import Array
from .kind import CURVES
from .scoring import PARTNERS
from .statistic import joined


def log_p_of_same(groups: Sequence[LinkFit], kind: str) -> float:
    """Return the log of the p-value; NaN unless two groups show the link."""
    if len(groups) < 2:
        return math.nan
    if kind == "linear" and groups[0].has_slope:
        return _joined([[group.effect for group in groups]])
    # A curve may keep its place, or move with each group's level. Either is the same link.
    placings = [False, True] if not any(s.discrete for s, _ in groups[0].source) else [False]
    return max(_joined(list(_departures(groups, kind, centred))) for centred in placings)


def _departures(
    groups: Sequence[LinkFit], kind: str, centred: bool
) -> Iterator[list[Measured | None]]:
    """Yield how each group departs from the link of all: in its size, and then in its slope."""
    bases, responses = _bases(groups, centred), [group.y for group in groups]
    left = [group.projection.left(basis) for group, basis in zip(groups, bases, strict=True)]
    if kind == "spread":
        responses = [np.vstack([g.y, _sizes(g, z)]) for g, z in zip(groups, left, strict=True)]
    # Each group weighs by its noise, lest a noisy one's chance bends pass for the link.
    noises = [g.projection.left(y) for g, y in zip(groups, responses, strict=True)]
    weights = [1 / (noise.var() + PREDICTED) for noise in noises]
    gram = sum(w * z @ z.T for w, z in zip(weights, left, strict=True))
    sums = sum(w * z @ y.T for w, z, y in zip(weights, left, noises, strict=True))
    for i, slopes in enumerate(np.linalg.lstsq(gram, sums, ROUNDING)[0].T):
        shapes = [slopes @ basis for basis in bases]
        for lines in shapes, [basis[0] for basis in bases]:
            yield [
                group.slope(line, y[i] - shape)
                for group, line, y, shape in zip(groups, lines, responses, shapes, strict=True)
            ]


def _bases(groups: Sequence[LinkFit], centred: bool) -> list[Array]:
    """Return the same functions of the source, at each group's rows."""
    x = np.hstack([g.x - centred * g.x.mean(axis=1, keepdims=True) for g in groups])
    recording = groups[0].without.recording
    curves = [recording.derived(one).curves[:CURVES] for one in x if np.ptp(one)]
    ends = np.cumsum([len(group.rows) for group in groups])[:-1]
    tables = np.split(np.vstack([x, *curves]), ends, axis=1)
    return [
        np.vstack([table, table[0] * group.partners(PARTNERS)])
        for table, group in zip(tables, groups, strict=True)
    ]


def _sizes(group: LinkFit, basis: Array) -> Array:
    """Return the size of what the link's mean leaves, over its usual size in the group."""
    values = group.projection.left(group.y)
    slopes = np.linalg.lstsq(basis @ basis.T, basis @ values.T, ROUNDING)[0]
    sizes = np.abs(values - slopes.T @ basis)
    return np.asarray(np.minimum(sizes / (sizes.mean(axis=1, keepdims=True) + ROUNDING), 2 * CLIP))


def _joined(contrasts: list[list[Measured | None]]) -> float:
    log_p = [
        one.log_p_of_same(other)
        for found in contrasts
        for one, other in itertools.combinations(filter(None, found), 2)
    ]
    return float(joined(np.array(log_p), np.ones(len(log_p)))) if log_p else math.nan
