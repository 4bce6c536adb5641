"""From the pairs that move together to the same-time links that are worth a test."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import scipy

from .._model.recording import Recording
from .._model.tuning import ROWS_A_COLUMN, SAME_TIME_SHARE, SLACK
from .._support.arrays import Array
from .equations import Equations, Node
from .ordering import Ordering, Pair, Tie

_MOST_NEIGHBOURS = 8  # of a variable, among which an order is sought; the work grows as their cube


class Group(NamedTuple):
    """Variables that depend on each other within a step, directly or through one another."""

    pairs: dict[Pair, float]  # each once, with its log p-value
    level: float  # the log p-value at which a pair is a link, whatever the order

    @property
    def members(self) -> list[int]:
        return sorted({end for pair in self.pairs for end in pair})


def groups_of(
    log_p: Array, alpha: float, required: Collection[Pair], forbidden: Collection[Pair]
) -> list[Group]:
    """Return the connected groups. `log_p` is of each pair's direct dependence, or NaN."""
    tested = max(int(np.count_nonzero(~np.isnan(log_p).all(axis=0))) - 1, 1)
    level = math.log(alpha * SAME_TIME_SHARE / tested)
    near = log_p <= level + math.log(SLACK)
    for a, b in forbidden:
        near[a, b] = near[b, a] = near[a, b] and (b, a) not in forbidden
    for a, b in required:
        near[a, b] = near[b, a] = True
    count, labels = scipy.sparse.csgraph.connected_components(near)
    groups = [Group({}, level) for _ in range(count)]
    for a, b in np.argwhere(np.triu(near, 1)).tolist():
        groups[labels[a]].pairs[a, b] = float(log_p[a, b])
    return [group for group in groups if group.pairs]


def ties_of(
    group: Group,
    recording: Recording,
    nodes: Mapping[int, Node],
    required: Collection[Pair],
    forbidden: Collection[Pair],
    linear: bool,
) -> list[Tie]:
    """Order the `nodes`, which are the members that can be. Other links get no direction."""
    neighbours: dict[int, set[int]] = {}
    for a, b in sorted(
        group.pairs, key=lambda pair: (not {pair, pair[::-1]} & set(required), group.pairs[pair])
    ):
        if {a, b} <= set(nodes) and all(
            len(neighbours.get(k, ())) < _MOST_NEIGHBOURS for k in (a, b)
        ):
            neighbours.setdefault(a, set()).add(b)
            neighbours.setdefault(b, set()).add(a)
    ties, place = list[Tie](), dict[int, int]()
    if neighbours:
        equations = Equations(recording, {k: nodes[k] for k in neighbours}, neighbours, linear)
        if len(equations.rows) >= 2 * ROWS_A_COLUMN:
            fixed = [(a, b) for a, b in required if b in neighbours.get(a, ())]
            ordering = Ordering(equations, neighbours, fixed, forbidden)
            ties, place = list(ordering.ties()), {k: i for i, k in enumerate(ordering.order)}
    ties += [
        Tie(*p, True, True)
        for p in required
        if tuple(sorted(p)) in group.pairs and Tie(*p, True, True) not in ties
    ]
    tied = {frozenset(tie[:2]) for tie in ties}
    for pair, log_p in group.pairs.items():
        if log_p <= group.level and frozenset(pair) not in tied:
            a, b = sorted(pair, key=lambda k: place.get(k, -1))
            a, b = (b, a) if (a, b) in forbidden else (a, b)
            ties.append(Tie(a, b, (b, a) in forbidden, (b, a) in forbidden))
    return ties
