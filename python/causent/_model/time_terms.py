"""What time alone explains of one series: the shortest description of it, as terms plus noise.

Two series that share a trend, a season or a step look linked unless the test allows for it.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from .._data.timeline import Timeline
from .._support.arrays import Array
from .._support.memory import require_memory
from . import time_families as families
from .autoregression import Autoregressions
from .projection import Levels, Projection
from .time_families import Family
from .tuning import (
    LEAST_CYCLES,
    MARGIN,
    MOST_HARMONICS,
    MOST_OWN_LAGS,
    MOSTLY_TIME,
    NOISE_ORDER,
    PREDICTED,
    ROUNDING,
    TAMED,
)

_ROUNDS = 6


@dataclass
class TimeTerms:
    """Functions of time and groups of rows, each with a value for every row of the timeline."""

    curves: list[Array] = field(default_factory=list)
    levels: list[Levels] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.curves or self.levels)

    def __or__(self, other: "TimeTerms") -> "TimeTerms":
        return TimeTerms(self.curves + other.curves, self.levels + other.levels)

    def projection(self, rows: Array, *more: Levels) -> Projection:
        projection = Projection(len(rows), [*(one.at(rows) for one in self.levels), *more])
        projection.extend(np.array([curve[rows] for curve in self.curves]))
        return projection

    def add(self, term: Array | Levels, rows: Array, length: int) -> None:
        """Add a term that is given at `rows`. Levels replace those that they divide further."""

        def spread(values: Array) -> Array:
            full = np.zeros(length, values.dtype)
            full[rows] = values
            return full

        def divides(fine: Array, coarse: Array) -> bool:
            return bool(np.allclose(families.means(coarse, fine), coarse))

        if not isinstance(term, Levels):
            self.curves.append(spread(term))
        elif term.weights is not None:
            self.levels.append(Levels(spread(term.groups), spread(term.weights)))
        elif not any(
            o.weights is None and divides(o.groups[rows], term.groups) for o in self.levels
        ):
            self.levels = [
                o
                for o in self.levels
                if o.weights is not None or not divides(term.groups, o.groups[rows])
            ] + [Levels(spread(term.groups))]


def find_time_terms(values: Array, timeline: Timeline, switches: Array) -> TimeTerms:
    """Add the family that shortens the description most, until none does.

    `values` has unit variance, and NaN where it is missing. What the rows of `switches` explain of
    it is not put down to time.
    """
    require_memory("a season's waves, their axes and their fits", len(values), 16 * MOST_HARMONICS)
    present = ~np.isnan(values)
    rows, terms = np.flatnonzero(present), TimeTerms()
    noise = Autoregressions(present, timeline.trial, NOISE_ORDER, held=True)
    if len(rows) < 12:
        return terms
    cost, full = math.log(len(noise.rows)) / 2, np.zeros(len(values))

    def described(residual: Array, model: Autoregressions = noise) -> tuple[int, float]:
        full[rows] = residual
        return model.best(full, cost)

    def saving(family: Family, length: float) -> float:
        return saved(family, length - described(residual - family.fit)[1], len(noise.rows))

    richer = Autoregressions(present, timeline.trial, MOST_OWN_LAGS, held=True)

    def confirmed(family: Family) -> bool:
        """A slow or rhythmic noise needs more lags, and a few large shocks are no time terms."""
        orders, squares = [], []
        for one in residual, residual - family.fit:
            orders.append(described(one, richer)[0])
            squares.append(richer.innovations(full, orders[-1])[richer.rows] ** 2)
        before, after = np.minimum(squares, TAMED**2 * squares[0].mean()).mean(axis=1) + ROUNDING
        gain = len(richer.rows) / 2 * math.log(before / after) + cost * (orders[0] - orders[1])
        return saved(family, gain, len(richer.rows)) >= MARGIN

    def saved(family: Family, gain: float, count: int) -> float:
        # With a Gaussian prior of the best width on its numbers (Hansen and Yu 2001).
        by_chance = -count / 2 * math.log1p(-family.numbers / len(rows))
        ratio = max(gain / by_chance, 1)
        return by_chance * (ratio - 1 - math.log(ratio)) - family.naming

    season, shortest = np.zeros(len(rows)), described(values[rows])[1]
    for _ in range(_ROUNDS):
        projection = terms.projection(rows)
        projection.extend(switches[:, rows])
        residual = projection.left(values[None, rows])[0]
        order, length = described(residual)
        if residual.var() < PREDICTED or projection.rank > len(rows) / 2:
            break
        whitened = noise.innovations(full, order)[rows]
        proposals = _proposals(values[rows], residual, whitened, season, rows, timeline)
        ranked = sorted(((saving(f, length), f) for f in proposals), key=lambda p: -p[0])
        gain, best = next(((g, f) for g, f in ranked if g >= MARGIN and confirmed(f)), (0, None))
        if best is None:
            break
        season = season + best.seasonal * best.fit
        shortest -= gain
        for term in best.terms:
            terms.add(term, rows, len(values))
        if len(timeline.starts) >= LEAST_CYCLES and _follows_the_trial(best.fit, timeline, rows):
            terms.add(Levels(timeline.elapsed[rows]), rows, len(values))
    if terms and _own_dynamics(np.nan_to_num(values), noise) + 4 * cost < shortest:
        return TimeTerms()
    if not terms:  # an autoregression takes a drift for its constant
        for line in itertools.islice(families.of_trends(values[rows], timeline.elapsed[rows]), 1):
            if np.var(values[rows] - line.fit) < MOSTLY_TIME:
                terms.add(line.terms[0], rows, len(values))
    return terms


def _proposals(
    values: Array, residual: Array, whitened: Array, season: Array, rows: Array, timeline: Timeline
) -> Iterator[Family]:
    elapsed, may_step = timeline.elapsed[rows], not holds_its_values(values)
    yield from families.of_trends(residual, elapsed)
    yield from families.of_seasons(residual, whitened, elapsed)
    if may_step:
        yield from families.of_steps(residual, elapsed)
    if len(timeline.starts) > 1:
        yield from families.of_trials(residual, timeline.trial[rows], elapsed)
        if may_step:
            yield from families.of_steps(residual, rows)
    for groups in timeline.calendar:
        yield from families.of_groups(residual, groups[rows])
    if season.any():  # it may grow or fade
        growth = season * (elapsed - elapsed.mean())
        growth /= growth.std()
        yield Family(growth * np.mean(growth * residual), 1, 0.0, [growth])


def holds_its_values(values: Array) -> bool:
    """Whether a series is mostly as it was a row before, yet changes often enough to be judged.

    Its steps are then its innovations, as a switch's are, and no function of time.
    """
    changes = int(np.count_nonzero(np.diff(values)))
    return 2 * LEAST_CYCLES <= changes < len(values) / 4


def _follows_the_trial(fit: Array, timeline: Timeline, rows: Array) -> bool:
    elapsed = timeline.elapsed[rows]
    few = len(np.unique(elapsed)) <= len(rows) / LEAST_CYCLES
    return few and bool(np.allclose(families.means(fit, elapsed), fit))


def _own_dynamics(values: Array, noise: Autoregressions) -> float:
    """Return the nats of a series given a curved function of its past, which may make a cycle."""
    table = noise.table(values)
    if noise.most == 0:
        return math.inf
    projection = Projection(table.shape[1])
    projection.extend(
        np.vstack([table[:-1], table[0] ** 2, table[0] ** 3, table[0] * table[1:-1][:1]])
    )
    return len(noise.rows) / 2 * math.log(projection.left(table[-1:]).var() + ROUNDING)
