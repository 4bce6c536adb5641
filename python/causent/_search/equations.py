"""The shortest description of each variable, given some others at the same time."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from .._core import recent_means
from .._data.columns import Column
from .._data.embedding import LaggedColumn, complete, lagged
from .._data.timeline import listed
from .._independence.base import LaggedVariable, columns_of
from .._model.projection import beside
from .._model.recording import Recording
from .._model.subsets import best_subset, negentropy
from .._model.time_terms import TimeTerms
from .._model.tuning import (
    CALM_SCALES,
    FEATURES,
    LEAST_SPREAD,
    MARGIN,
    PREDICTED,
    ROWS_A_COLUMN,
    SPREAD_CREDIT,
)
from .._support.arrays import Array, at, unit
from .._support.memory import require_memory

VALUE, SHOCK = "value", "shock"  # what a variable takes from another: a link, or a shared shock
Offer = tuple[int, str]
_STRETCHES = 16
_COARSE = 4  # features that may set a spread


class Node(NamedTuple):
    """A variable of one column, and what the search of its lags conditioned on."""

    variable: LaggedVariable
    parents: list[LaggedVariable]
    always: list[LaggedColumn]  # known and hidden drivers
    rows: Array


class Equation(NamedTuple):
    nats: float
    taken: frozenset[Offer]
    table: Array  # the variable itself is the last row
    columns: Array
    slopes: Array
    log_spread: Array | None = None
    credit: float = 1.0  # the share that counts, of what that spread saves

    def residual(self) -> Array:
        return np.asarray(self.table[-1] - self.slopes @ self.table[self.columns])


class _Table(NamedTuple):
    values: Array
    gram: Array
    offers: list[Offer | None]  # None for the past
    straight: Array


class Equations:
    """All are on the same rows, so that their nats can be added and compared."""

    def __init__(
        self,
        recording: Recording,
        nodes: Mapping[int, Node],
        neighbours: Mapping[int, Collection[int]],
        linear: bool,
    ) -> None:
        self._recording, self._nodes, self._linear = recording, nodes, linear
        self._neighbours, rows = neighbours, next(iter(nodes.values())).rows
        for node in nodes.values():
            rows = np.intersect1d(rows, node.rows, assume_unique=True)
        self.rows = listed(complete([t for i in nodes for t in self._past(i)], rows[rows > 0]))
        self._cost = math.log(max(len(self.rows), 1)) / 2 + MARGIN
        self._width = 1 if linear else min(FEATURES, max(len(self.rows) // ROWS_A_COLUMN**2, 2))
        # A scale that bends only some of the series would favour one direction.
        series = [recording[node.variable.columns[0]] for node in nodes.values()]
        self._rescaled = not any(np.allclose(one.values, one.unscaled) for one in series)
        self._tables: dict[int, _Table] = {}
        self._shocks: dict[int, Array | None] = {}
        self._solved: dict[tuple[int, frozenset[Offer], frozenset[Offer]], Equation] = {}

    @cached_property
    def _weights(self) -> Array:
        """The inverse of the group's spread round about each row, lest a flood decide it all."""
        columns = [node.variable.columns[0] for node in self._nodes.values()]
        sizes = np.abs([self._recording[column].innovations[self.rows] for column in columns])
        sizes /= sizes.mean(axis=1, keepdims=True) + PREDICTED
        sizes[sizes == 0] = 1  # a row with too short a past has no innovation
        size = sizes.mean(axis=0)
        persistence = np.mean(unit(size) * unit(recent_means(size)[1]))
        if not persistence > math.sqrt(2 * self._cost / len(size)):  # weights would only blur
            return np.ones(len(size))
        spread = scipy.ndimage.gaussian_filter1d(size, CALM_SCALES[1])
        return np.asarray(1 / (spread + LEAST_SPREAD))

    def solve(self, i: int, offers: frozenset[Offer], kept: frozenset[Offer]) -> Equation:
        """Describe a variable by the pasts and the `offers` that pay, and by those `kept`."""
        if (i, offers, kept) not in self._solved:
            self._solved[i, offers, kept] = self._solve(self._table(i), offers | kept, kept)
        return self._solved[i, offers, kept]

    def jackknife(self, equation: Equation) -> Array:
        """Return the nats of its residual, without each stretch of the rows in turn."""
        stretches = np.array_split(np.arange(len(self.rows)), _STRETCHES)
        return np.array([self._nats(equation, without) for without in stretches])

    def _nats(self, equation: Equation, without: Array | slice = np.s_[:0]) -> float:
        residual = np.delete(equation.residual(), without)
        plain = self._entropy(residual)
        if equation.log_spread is None:
            return plain
        logs = np.delete(equation.log_spread, without)
        return plain + equation.credit * float(
            self._entropy(residual / np.exp(logs)) + logs.sum() - plain
        )

    def _entropy(self, residual: Array) -> float:
        count = len(residual)
        normal = count / 2 * math.log(residual.var() + PREDICTED)
        if self._linear:
            return normal
        return normal - max(count * negentropy(residual) - self._cost, 0)

    def is_driven(self, i: int) -> bool:
        """Whether the past tells anything of a variable."""
        return self._shock(i) is not None

    def _shock(self, i: int) -> Array | None:
        """Return what the past leaves of a variable, and curves of that; None if it leaves all."""
        if i not in self._shocks:
            alone, self._shocks[i] = self._solve(self._build(i, []), (), ()), None
            if len(alone.columns):
                shock = alone.residual()
                curves = self._recording.derived(shock).curves[1 : self._width]
                self._shocks[i] = np.vstack([shock / (shock.std() or 1), curves]) / self._weights
        return self._shocks[i]

    def _solve(self, table: _Table, offers: Collection[Offer], kept: Collection[Offer]) -> Equation:
        some = np.flatnonzero([offer is None or offer in offers for offer in table.offers])
        straight, count = table.straight[some], len(self.rows)
        costs = self._cost + math.log(FEATURES) * ~straight
        costs[straight & [table.offers[k] in kept for k in some]] = 0
        start = straight & [(table.offers[k] or (0, VALUE))[1] == VALUE for k in some]
        gram = table.gram[np.ix_(*[np.r_[some, -1]] * 2)]
        starts = [start]
        if any(kind == SHOCK for _, kind in offers):
            starts.append(straight & [(table.offers[k] or (0, SHOCK))[1] == SHOCK for k in some])
        best = min(
            (best_subset(gram, count, costs, start) for start in starts),
            key=lambda one: count / 2 * math.log(one.variance) + costs[one.columns].sum(),
        )
        taken = frozenset(offer for k in some[best.columns] if (offer := table.offers[k]))
        found = Equation(
            costs[best.columns].sum(), taken, table.values, some[best.columns], best.slopes
        )
        if not self._linear:
            found = self._with_spread(
                found,
                table,
                [offer for offer in offers if offer[1] == VALUE],
            )
        return found._replace(nats=found.nats + self._nats(found))

    def _with_spread(self, equation: Equation, table: _Table, offers: list[Offer]) -> Equation:
        """Let sources set the size of the noise, which else would seem to set them."""
        sizes, count, rows, taken = np.abs(equation.residual()), len(self.rows), [], set[Offer]()
        sizes /= sizes.mean() + PREDICTED
        for offer in offers:
            some = [k for k, one in enumerate(table.offers) if one == offer][:_COARSE]
            sums = table.values[some] @ (sizes - 1)
            gram = table.gram[np.ix_(some, some)] + PREDICTED * np.eye(len(some))
            if sums @ np.linalg.solve(gram, sums) > 2 * count * sizes.var() * (
                self._cost + len(some)
            ):
                rows += some
                taken.add(offer)
        if not rows:
            return equation
        nats = equation.nats + len(taken) * self._cost + len(rows)
        return equation._replace(
            nats=nats,
            taken=equation.taken | taken,
            log_spread=beside(count, table.values[rows]).log_linear(sizes),
            credit=SPREAD_CREDIT if taken <= equation.taken else 1,
        )

    def _past(self, i: int) -> list[LaggedColumn]:
        node = self._nodes[i]
        (column,) = node.variable.columns
        own = lagged([column], *range(1, max(self._recording[column].order, 1) + 1))
        return list(dict.fromkeys(own + columns_of(node.parents)))

    def _features(self, column: Column, lag: int, count: int) -> Array:
        series = self._recording[column]
        table = at(series.features[:count], self.rows, lag)
        if self._rescaled or column.labels:
            return table
        return np.vstack([at(series.unscaled, self.rows, lag), table[1:]])

    def _table(self, i: int) -> _Table:
        if i not in self._tables:
            self._tables[i] = self._build(i, sorted(self._neighbours[i]))
        return self._tables[i]

    def _build(self, i: int, others: Sequence[int]) -> _Table:
        """Beside its own past it may need the others', to undo what they bring with them."""
        recording, rows, node = self._recording, self.rows, self._nodes[i]
        width = self._width
        curved = {*columns_of(node.parents), *lagged(node.variable.columns, 1)}
        parts: list[tuple[Offer | None, Array]] = [
            (None, self._features(c, lag, width if (c, lag) in curved else 1))
            for c, lag in dict.fromkeys(term for k in [i, *others] for term in self._past(k))
        ]
        terms = TimeTerms()
        for k in [i, *self._neighbours[i]]:
            terms |= recording[self._nodes[k].variable.columns[0]].time_terms
        for k in others:
            parts.append(((k, VALUE), self._features(self._nodes[k].variable.columns[0], 0, width)))
            if (shock := self._shock(k)) is not None and self._shock(i) is not None:
                parts.append(((k, SHOCK), shock))
        require_memory("a variable's neighbours and their pasts", len(rows), len(parts), width, 2)
        always = [at(recording[c].values, rows, lag) for c, lag in node.always]
        projection = terms.projection(rows).extended(always)
        own = self._features(node.variable.columns[0], 0, 1)
        values = np.vstack([*(part for _, part in parts), own]) * self._weights
        values = projection.weighted(self._weights).left(values)
        offers = [offer for offer, part in parts for _ in part]
        straight = np.array([k == 0 for _, part in parts for k in range(len(part))])
        return _Table(values, values @ values.T / len(rows), offers, straight)
