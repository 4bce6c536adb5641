"""Places for a network's nodes on a circle, where no name hides another and no link hits a node."""

import numpy as np
import scipy

from .._support.arrays import Array

MOST_SWEEPS = 20
MOST_REFINED = 200


def ring(adjacency: Array) -> Array:
    """Return each node's place on the unit circle, as a complex number, clockwise from the left."""
    count = len(adjacency)
    linked = (adjacency | adjacency.T) & ~np.eye(count, dtype=bool)
    order = np.arange(count)
    if count > 4 and linked.any():
        order = min(order, _depth_first(linked), key=lambda one: _length(one, linked))
        if count <= MOST_REFINED:
            order = _refined(order, linked)
    start = np.pi * (1 if count < 3 else 0.5 + 1 / count if count % 2 == 0 else 0.5 + 2 / count)
    places: Array = np.exp(1j * (start - 2 * np.pi * np.argsort(order) / max(count, 1)))
    return places


def _depth_first(linked: Array) -> Array:
    """An order in which a tree's links never cross."""
    graph, order = scipy.sparse.csr_array(linked), dict[int, None]()
    for root in np.argsort(linked.sum(axis=0), kind="stable").tolist():
        if root not in order:
            order |= dict.fromkeys(scipy.sparse.csgraph.depth_first_order(graph, root)[0].tolist())
    return np.array(list(order))


def _length(order: Array, linked: Array) -> int:
    """The steps around the circle that all links span. Short links seldom cross."""
    return int(_lengths(np.argsort(order)[None], np.nonzero(linked))[0])


def _lengths(slots: Array, ends: tuple[Array, ...]) -> Array:
    apart = np.abs(slots[:, ends[0]] - slots[:, ends[1]])
    total: Array = np.minimum(apart, slots.shape[1] - apart).sum(axis=1)
    return total


def _refined(order: Array, linked: Array) -> Array:
    """Move one node at a time to the slot that shortens the links most."""
    slots, ends = np.argsort(order), np.nonzero(np.triu(linked))
    every = np.arange(len(order))
    for _ in range(MOST_SWEEPS):
        before = slots
        for node in every:
            closed = slots - (slots > slots[node])
            moves = closed + (closed >= every[:, None])
            moves[:, node] = every
            lengths = _lengths(moves, ends)
            if lengths.min() < lengths[slots[node]]:
                slots = moves[lengths.argmin()]
        if slots is before:
            break
    return np.argsort(slots)
