"""An estimator's interval, from its values on random halves of the units.

A bootstrap would repeat rows, and those would be one another's nearest neighbours.
"""

import math
from collections.abc import Callable

import numpy as np

from .._data.timeline import listed
from ..estimators.counting import Counting
from ..estimators.sample import Sample
from .units import Interval, around, units_of


def by_halves(
    sample: Sample,
    value: float,
    estimate: Callable[[Sample], float],
    splits: int,
    level: float,
    rng: np.random.Generator,
) -> Interval | None:
    """Return the interval of `value`, which is estimate(sample); None if the rows are too few."""
    codes, found = units_of(sample.encoded.timeline, listed(sample.rows)).codes, []
    for _ in range(splits):
        first = (rng.permutation(codes.max() + 1) % 2 == 0)[codes]
        share = float(first.mean())
        if min(share, 1 - share) * len(codes) >= max(sample.least_rows, 2):
            one, other = (estimate(sample.part(np.flatnonzero(side))) for side in (first, ~first))
            found.append(((one - other) ** 2 * share * (1 - share), other + share * (one - other)))
    if not found:
        return None
    variance, halved = np.mean(found, axis=0).tolist()
    if not math.isfinite(variance):
        return None
    # The bias of counts is twice as large on half of the rows (Miller 1955).
    centre = 2 * value - halved if isinstance(sample.estimator, Counting) else value
    low, high = around(centre, math.sqrt(variance), 1 / (1 / len(found) + 1 / codes.max()), level)
    return min(low, value), max(high, value)
