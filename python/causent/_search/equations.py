"""The shortest description of each variable, given some others at the same time."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .._data.embedding import LaggedColumn, complete, lagged
from .._data.timeline import listed
from .._independence.base import LaggedVariable, columns_of
from .._model.fit import at
from .._model.series import Recording
from .._model.subsets import best_subset, negentropy
from .._model.time_terms import TimeTerms
from .._model.tuning import FEATURES, MARGIN, ROWS_A_COLUMN
from .._support.arrays import Array
from .._support.memory import require_memory

VALUE, NOISE = "value", "noise"  # what a variable takes from another: a link, or a shared shock
Offer = tuple[int, str]


class Node(NamedTuple):
    """A variable of one column, and what the search of its lags conditioned on."""

    variable: LaggedVariable
    parents: list[LaggedVariable]
    always: list[LaggedColumn]  # known and hidden drivers
    rows: Array


class Equation(NamedTuple):
    nats: float
    taken: frozenset[Offer]
    columns: int


class _Table(NamedTuple):
    values: Array  # the variable itself is the last row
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
        self._tables: dict[int, _Table] = {}
        self._noises: dict[int, Array | None] = {}
        self._solved: dict[tuple[int, frozenset[Offer], frozenset[Offer]], Equation] = {}

    def solve(self, i: int, offers: frozenset[Offer], kept: frozenset[Offer]) -> Equation:
        """Describe a variable by the pasts and the `offers` that pay, and by those `kept`."""
        if (i, offers, kept) not in self._solved:
            self._solved[i, offers, kept] = self._solve(self._table(i), offers | kept, kept)[0]
        return self._solved[i, offers, kept]

    def residual(self, i: int, offers: frozenset[Offer], kept: frozenset[Offer]) -> Array:
        return self._solve(self._table(i), offers | kept, kept)[1]

    def noise(self, i: int) -> Array | None:
        """Return what the past leaves of a variable, or None if the past tells nothing of it."""
        if i not in self._noises:
            alone, residual = self._solve(self._build(i, []), frozenset(), frozenset())
            self._noises[i] = residual / (residual.std() or 1) if alone.columns else None
        return self._noises[i]

    def _solve(
        self, table: _Table, offers: Collection[Offer], kept: Collection[Offer]
    ) -> tuple[Equation, Array]:
        some = np.flatnonzero([offer is None or offer in offers for offer in table.offers])
        straight, count = table.straight[some], len(self.rows)
        costs = self._cost + math.log(FEATURES) * ~straight
        costs[straight & [table.offers[k] in kept for k in some]] = 0
        start = straight & [(table.offers[k] or (0, VALUE))[1] == VALUE for k in some]
        gram = table.gram[np.ix_(*[np.r_[some, -1]] * 2)]
        starts = [start]
        if any(kind == NOISE for _, kind in offers):
            starts.append(straight & [(table.offers[k] or (0, NOISE))[1] == NOISE for k in some])
        nats, best = min(
            (
                (count / 2 * math.log(one.variance) + costs[one.columns].sum(), one)
                for one in (best_subset(gram, count, costs, start) for start in starts)
            ),
            key=lambda pair: pair[0],
        )
        residual = table.values[-1] - best.slopes @ table.values[some[best.columns]]
        if not self._linear:  # chance gives about one nat
            nats -= max(count * negentropy(residual) - self._cost, 0)
        taken = frozenset(offer for k in some[best.columns] if (offer := table.offers[k]))
        return Equation(nats, taken, len(best.columns)), residual

    def _past(self, i: int) -> list[LaggedColumn]:
        node = self._nodes[i]
        (column,) = node.variable.columns
        own = lagged([column], *range(1, max(self._recording[column].order, 1) + 1))
        return list(dict.fromkeys(columns_of(node.parents) + own))

    def _table(self, i: int) -> _Table:
        if i not in self._tables:
            self._tables[i] = self._build(i, sorted(self._neighbours[i]))
        return self._tables[i]

    def _build(self, i: int, others: Sequence[int]) -> _Table:
        """Beside its own past it may need the others', to undo what they bring with them."""
        recording, rows, node = self._recording, self.rows, self._nodes[i]
        width = 1 if self._linear else min(FEATURES, max(len(rows) // ROWS_A_COLUMN**2, 2))
        curved = {*columns_of(node.parents), *lagged(node.variable.columns, 1)}
        parts: list[tuple[Offer | None, Array]] = [
            (None, at(recording[c].features[: width if (c, lag) in curved else 1], rows, lag))
            for c, lag in dict.fromkeys(term for k in [i, *others] for term in self._past(k))
        ]
        terms = TimeTerms()
        for k in [i, *self._neighbours[i]]:
            terms |= recording[self._nodes[k].variable.columns[0]].time_terms
        for k in others:
            series = recording[self._nodes[k].variable.columns[0]]
            parts.append(((k, VALUE), at(series.features[:width], rows, 0)))
            if (noise := self.noise(k)) is not None and self.noise(i) is not None:
                parts.append(((k, NOISE), noise[None]))
        require_memory("a variable's neighbours and their pasts", len(rows), len(parts), width, 2)
        projection = terms.projection(rows)
        projection.extend(np.array([at(recording[c].values, rows, lag) for c, lag in node.always]))
        own = recording[node.variable.columns[0]].values[rows]
        values = projection.left(np.vstack([*(part for _, part in parts), own]))
        offers = [offer for offer, part in parts for _ in part]
        straight = np.array([k == 0 for _, part in parts for k in range(len(part))])
        return _Table(values, values @ values.T / len(rows), offers, straight)
