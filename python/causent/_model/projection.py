"""Least squares: what is left of some series beside levels for groups and beside a basis."""

import math
from collections.abc import Sequence
from typing import NamedTuple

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


class Projection:
    """Takes a constant, some levels and a basis out of tables that hold a series in each row."""

    def __init__(self, rows: int, levels: Sequence[Levels] = ()) -> None:
        self._constants = int(not levels)  # levels hold the constant; else it is the first axis
        self._basis = np.full((self._constants, rows), 1 / math.sqrt(rows or 1))
        self._design, self._absorbed, self._levels = None, 1, levels
        if levels:
            blocks = []
            for groups, weights, _ in levels:
                codes = np.unique(groups, return_inverse=True)[1]
                values = np.ones(rows) if weights is None else weights
                blocks.append(scipy.sparse.csr_array((values, (codes, np.arange(rows)))))
            self._design = design = scipy.sparse.vstack(blocks, "csr")
            gram = design @ design.T + ROUNDING * scipy.sparse.eye_array(design.shape[0])
            self._solve = scipy.sparse.linalg.splu(gram.tocsc()).solve
            self._absorbed = design.shape[0] - max(sum(o.weights is None for o in levels) - 1, 0)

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
        for groups, weights, _ in self._levels:  # as if they were orthogonal
            squares = np.ones(count) if weights is None else weights**2
            own = squares / (np.bincount(groups, squares)[groups] + ROUNDING)
            leverage += own - own.mean()
        return np.asarray(np.maximum(1 - leverage, LEAST_SPREAD))

    def left(self, table: Array) -> Array:
        if self._design is not None:
            table = table - (self._design.T @ self._solve(self._design @ table.T)).T
        fit = (table @ self._basis.T) @ self._basis
        return np.asarray(np.subtract(table, fit, out=fit))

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
        axes = self.axes * (weights * np.sqrt(len(weights)))
        other.extend(axes[:first])
        other.extend(np.vstack([axes[first:], weights, np.ones(len(weights))]))
        return other

    def with_trials(self, trial: Array) -> Projection:
        """Return the same with these trials' levels, in place of its own trials'."""
        other = Projection(
            len(trial), [Levels(trial), *(o for o in self._levels if not o.of_trials)]
        )
        other.extend(self.axes * np.sqrt(len(trial)))
        return other

    def extend(self, table: Array) -> None:
        """Add some series, of about unit variance, to the basis."""
        if len(table):
            left = self.left(table)
            (whitening,) = _core.whitenings((left @ left.T)[None], ROUNDING * left.shape[1], False)
            whitening, before = whitening[whitening.any(axis=1)], len(self._basis)
            basis = np.empty((before + len(whitening), left.shape[1]))
            basis[:before] = self._basis
            np.matmul(whitening, left, out=basis[before:])
            self._basis = basis
