"""Least squares: what is left of some series beside levels for groups and beside a basis."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

from .. import _core
from .._support.arrays import Array
from .tuning import LEAST_SPREAD, ROUNDING


class Levels(NamedTuple):
    """A level for each group of rows or, with `weights`, a slope on those in each group."""

    groups: Array
    weights: Array | None = None
    of_trials: bool = False  # whether these are the trials' plain levels

    def at(self, rows: Array) -> Levels:
        weights = None if self.weights is None else self.weights[rows]
        return self._replace(groups=self.groups[rows], weights=weights)


class _Design:
    """Some sets of levels, and their least squares."""

    def __init__(self, levels: Sequence[Levels]) -> None:
        sizes = [np.bincount(one.groups) for one in levels]
        firsts = list(itertools.accumulate(map(len, sizes), initial=0))
        self._count, ones = firsts.pop(), np.ones(len(levels[0].groups))
        self._groups = np.array([o.groups + i for o, i in zip(levels, firsts, strict=True)], "i4")
        self._weights = np.array([ones if one.weights is None else one.weights for one in levels])
        plain = sum(one.weights is None for one in levels)  # each such set holds the constant
        self.rank = sum(map(np.count_nonzero, sizes)) - max(plain - 1, 0)
        self._energies = np.bincount(self._groups.ravel(), self._weights.ravel() ** 2) + ROUNDING
        self._solve = self._factor().solve if len(levels) > 1 else None

    def _factor(self) -> Any:
        groups, weights, every = self._groups, self._weights, np.arange(self._count)
        i, j = np.nonzero(~np.eye(len(groups), dtype=bool))
        entries = np.append(weights[i] * weights[j], self._energies)
        places = np.append(groups[i], every), np.append(groups[j], every)
        return scipy.sparse.linalg.splu(scipy.sparse.csc_array((entries, places)))

    @property
    def leverages(self) -> Array:
        """Each row's, for each set by itself."""
        return np.asarray(self._weights**2 / self._energies[self._groups])

    def left(self, table: Array) -> Array:
        sums = _core.level_sums(table, self._groups, self._weights, self._count)
        slopes = self._solve(sums.T).T if self._solve else sums / self._energies
        return _core.less_levels(table, self._groups, self._weights, slopes)


class Projection:
    """Takes a constant, some levels and a basis out of tables that hold a series in each row."""

    def __init__(self, rows: int, levels: Sequence[Levels] = ()) -> None:
        self._constants = int(not levels)  # levels hold the constant; else it is the first axis
        self._basis = np.full((self._constants, rows), 1 / math.sqrt(rows or 1))
        self._levels, self._design = levels, _Design(levels) if levels else None
        self._absorbed = self._design.rank if self._design else 1

    @property
    def axes(self) -> Array:
        """They are orthonormal, and orthogonal to the constant and the levels."""
        return self._basis[self._constants :]

    @property
    def rank(self) -> int:
        return self._absorbed + len(self.axes)

    @property
    def kept(self) -> Array:
        """The share of each row's variance that its residual keeps: 1 less its leverage."""
        count = self.axes.shape[1]
        leverage = np.einsum("ij,ij->j", self.axes, self.axes) + self._absorbed / count
        for own in self._design.leverages if self._design else ():  # as if they were orthogonal
            leverage += own - own.mean()
        return np.asarray(np.maximum(1 - leverage, LEAST_SPREAD))

    def left(self, table: Array, *, spent: bool = False) -> Array:
        """Return what it leaves of a table, which may be overwritten if it is `spent`."""
        if self._design:
            table, spent = self._design.left(table), True
        return _core.left(self._basis, table, spent)

    def leaked(self, residual: Array, curves: int, levels: int) -> Array:
        """Return, for each row, the part of its fit that the earlier rows' residuals make.

        A fit gives each row some of the later rows' features, which may have followed its residual.
        A sum over features times residual is biased by that (Nickell 1981), and the same sum with
        this in the residual's place estimates the bias, with the other sign.
        """
        count = len(residual)
        products = self.axes[:curves] * residual
        leaked = np.einsum("ij,ij->j", self.axes[:curves], np.cumsum(products, axis=1) - products)
        for groups, weights, _ in self._levels[:levels]:
            weights = np.ones(count) if weights is None else weights
            order = np.argsort(groups, kind="stable")
            terms = (weights * residual)[order]
            before = np.cumsum(terms) - terms
            before -= before[np.searchsorted(groups[order], groups[order])]
            energy = np.bincount(groups, weights * weights)[groups] + ROUNDING
            leaked[order] += before * (weights / energy)[order]
        return np.asarray(leaked)

    def weighted(self, weights: Array, first: int) -> Projection:
        """Return the same for tables times `weights`. The `first` axes stay first."""
        levels = [Levels(g, weights if w is None else w * weights) for g, w, _ in self._levels]
        other = Projection(len(weights), levels)
        table = np.empty((len(self.axes) + 2, len(weights)))
        np.multiply(self.axes, weights * math.sqrt(len(weights)), out=table[:-2])
        table[-2], table[-1] = weights, 1
        other.extend(table[:first])
        other.extend(table[first:])
        return other

    def with_trials(self, trial: Array) -> Projection:
        """Return the same with levels and slopes for these trials, in place of its own trials'."""
        levels = [
            one._replace(groups=trial) if one.of_trials or one.weights is not None else one
            for one in self._levels
        ]
        other = Projection(len(trial), levels)
        other.extend(self.axes * np.sqrt(len(trial)))
        return other

    def extend(self, table: Array) -> None:
        """Add some series, of about unit variance, to the basis."""
        if len(table):
            table = self._design.left(table) if self._design else table
            self._basis = _core.extended(self._basis, table, ROUNDING * table.shape[1])
