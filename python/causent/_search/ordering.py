"""The order in which variables act within one step, and which directions the data settle."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from .._model.tuning import MARGIN
from .equations import SHOCK, VALUE, Equation, Equations, Offer

Pair = tuple[int, int]  # source, target


class Tie(NamedTuple):
    """A same-time link that is still to be tested."""

    source: int
    target: int
    causal: bool  # the source itself, and not only its shock, is in the target's best model
    directed: bool


class Ordering:
    """Each variable may take from its earlier neighbours. The best order has the fewest nats."""

    def __init__(
        self,
        equations: Equations,
        neighbours: Mapping[int, Collection[int]],
        required: Collection[Pair],
        forbidden: Collection[Pair],
    ) -> None:
        self._equations, self._neighbours = equations, neighbours
        self._required, self._forbidden = required, forbidden
        self.order = min(
            (self._improved(sorted(neighbours, reverse=way), neighbours) for way in (False, True)),
            key=self._nats,
        )

    def ties(self) -> Iterator[Tie]:
        """Yield what each variable takes in the best order."""
        for target in self.order:
            taken = self._equation(target, self.order).taken
            for source in sorted({source for source, _ in taken}):
                causal = (source, VALUE) in taken
                yield Tie(source, target, causal, causal and self._is_settled(source, target))

    def _is_settled(self, source: int, target: int) -> bool:
        """Whether a link beats both a shared shock and its reverse."""
        if (source, target) in self._required or (target, source) in self._forbidden:
            return True
        # Where nothing drives the source, a reverse must undo all of the target's past.
        plain = self._equations.is_driven(target) and not self._equations.is_driven(source)
        order, (offers, kept) = self.order, self._offers(target, self.order)
        link, shock = (
            self._equations.solve(target, some, kept)
            for some in (offers, offers - {(source, VALUE)})
        )
        if not self._beats([link], [shock], plain):
            return False
        # A reverse may fit only if the links that lead up to it turn too.
        above = {target}
        for one in reversed(order):
            if one in above:
                above |= {k for k, _ in self._equation(one, order).taken}
        rest, here = [one for one in order if one != target], order.index(source)
        starts = [
            [*rest[:here], target, *rest[here:]],
            [
                *(one for one in reversed(order) if one in above),
                *(k for k in order if k not in above),
            ],
        ]
        near = {source, target, *self._neighbours[source], *self._neighbours[target]}
        rivals = (self._improved(start, near, (target, source)) for start in starts)
        ours = [self._equation(i, order) for i in order]
        return all(self._beats(ours, [self._equation(i, o) for i in order], plain) for o in rivals)

    def _beats(self, ours: list[Equation], theirs: list[Equation], plain: bool) -> bool:
        """Whether the lead is clear. Unless `plain`, it must rest on no few rows, as of a flood."""
        pairs = [(one, other) for one, other in zip(ours, theirs, strict=True) if one is not other]
        lead = sum(other.nats - one.nats for one, other in pairs)
        if plain or lead < MARGIN:
            return lead >= MARGIN
        jackknife = self._equations.jackknife
        parts = np.sum([jackknife(other) - jackknife(one) for one, other in pairs], axis=0)
        excess = (len(parts) - 1) * parts.var() - 2 * lead  # over a true model's
        return bool(lead**2 >= 2 * MARGIN * excess)

    def _offers(self, i: int, order: list[int]) -> tuple[frozenset[Offer], frozenset[Offer]]:
        earlier = set(order[: order.index(i)]).intersection(self._neighbours[i])
        offers = frozenset(
            (k, kind)
            for k in earlier
            if (k, i) not in self._forbidden and (i, k) not in self._required
            for kind in (VALUE, SHOCK)[: 1 if (i, k) in self._forbidden else 2]
        )
        return offers, frozenset((k, VALUE) for k, j in self._required if j == i)

    def _equation(self, i: int, order: list[int]) -> Equation:
        return self._equations.solve(i, *self._offers(i, order))

    def _nats(self, order: list[int]) -> float:
        return sum(self._equation(i, order).nats for i in order)

    def _improved(
        self, order: list[int], movable: Collection[int], kept: Pair | None = None
    ) -> list[int]:
        """Move one variable after another to its best place. `kept` stay in their order."""
        moved = True
        while moved:
            moved = False
            for i in sorted(movable):
                rest, near = [k for k in order if k != i], [i, *self._neighbours[i]]
                places = [0, *sorted(rest.index(k) + 1 for k in self._neighbours[i])]
                least = sum(self._equation(k, order).nats for k in near) - 1e-6
                for place in places:
                    trial = [*rest[:place], i, *rest[place:]]
                    allowed = kept is None or trial.index(kept[0]) < trial.index(kept[1])
                    nats = sum(self._equation(k, trial).nats for k in near) if allowed else math.inf
                    if nats < least:
                        order, least, moved = trial, nats - 1e-6, True
        return order
