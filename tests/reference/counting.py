"""Plug-in estimates by dictionary, and the ways from numbers to symbols."""

import math
from collections import Counter

import numpy as np


def surprise(*tables):
    states = [
        tuple(value for row in rows for value in row)
        for rows in zip(*(table.tolist() for table in tables), strict=True)
    ]
    counts = Counter(states)
    return np.array([-math.log(counts[state] / len(states)) for state in states])


def entropy(x, z):
    return surprise(x, z) - surprise(z)


def information(x, y, z):
    return surprise(x, z) + surprise(y, z) - surprise(x, y, z) - surprise(z)


def binned(table, edges_of):
    """Bins are closed on the left, and the last on the right too."""
    symbols = np.zeros(table.shape, int)
    for c, column in enumerate(table.T):
        inner = edges_of(column)[1:-1]
        symbols[:, c] = [sum(value >= edge for edge in inner) for value in column]
    return symbols


def patterns(table, order):
    """Number the order of each window, from row `order - 1` on. Of equals, the earlier is less."""
    numbers = {}
    symbols = np.zeros((len(table) - order + 1, table.shape[1]), int)
    for t, c in np.ndindex(symbols.shape):
        ranking = tuple(sorted(range(order), key=table[t : t + order, c].__getitem__))
        symbols[t, c] = numbers.setdefault(ranking, len(numbers))
    return symbols
