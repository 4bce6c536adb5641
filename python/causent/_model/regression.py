"""Regress the conditioning set out of many columns at once.

I(X - f(Z); Y - g(Z) | Z) = I(X;Y|Z) for any f and g, and a test on residuals is far less biased.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.memory import require_memory

# Generalised cross-validation counts degrees of freedom this many times, against overfitting.
_CAUTION = 1.4
_PENALTIES = np.logspace(-9, 1, 21)
_COLLINEAR = 0.3
_JUMP_ROWS = 8


def _axes(gram: Array, scale: float) -> tuple[Array, Array]:
    """Return the combinations of some columns that are their unit principal axes, and the axes'
    squared lengths. Those that rounding at `scale` would blur are left out."""
    energies, axes = np.linalg.eigh(gram)
    keep = energies > 1e-12 * scale
    return axes[:, keep] / np.sqrt(energies[keep]), energies[keep]


def linear_basis(*tables: Array) -> Array:
    """Return an orthonormal basis of a constant and the tables' columns."""
    columns = np.hstack([np.ones((len(tables[0]), 1)), *tables])
    gram = columns.T @ columns
    basis: Array = columns @ _axes(gram, gram.trace())[0]
    return basis


def waves(position: Array, count: int) -> Array:
    """Return cos(pi j u) for j = 1 .. count, with u running from 0 to 1 over `position`."""
    table = np.ones((count + 1, len(position)))
    table[1] = np.cos(np.pi * (position - position.min()) / (np.ptp(position) or 1))
    for j in range(2, count + 1):
        table[j] = 2 * table[1] * table[j - 1] - table[j - 2]
    return table[1:].T


class Fit(NamedTuple):
    residuals: Array
    taken: Array  # the share of each axis's energy that each column's fit took
    linear_spread: Array  # of each column's residual after least squares alone


class Regression:
    """Least squares on `covariates`, then ridge on each stage's columns.

    Each stage is orthogonal to those before it, and each regressed column picks its own penalties.
    The orthonormal axes are never formed: they are `columns @ combinations`.
    """

    def __init__(self, covariates: Array, stages: Sequence[Array]) -> None:
        blocks = [np.ones((len(covariates), 1)), covariates, *stages]
        require_memory("a basis", len(covariates), sum(block.shape[1] for block in blocks))
        self._columns = np.concatenate([block.T for block in blocks])
        gram = self._columns @ self._columns.T
        edges = np.cumsum([0, 1 + covariates.shape[1], *(stage.shape[1] for stage in stages)])
        self._combinations = np.empty((len(gram), 0))
        self._stages: list[tuple[slice, Array]] = []
        for first, last in itertools.pairwise(edges):
            before, own = self._combinations, np.eye(len(gram))[:, first:last]
            for _ in range(2 if first else 0):  # twice is enough against rounding
                own = own - before @ (before.T @ gram @ own)
            axes, energies = _axes(own.T @ gram @ own, gram[:last, :last].trace())
            self._combinations = np.hstack([before, own @ axes])
            if first == 0:
                self._linear = len(energies)
            elif len(energies):
                # The share of each axis that the fit leaves, for each penalty; last, no fit at all.
                left = 1 / (1 + energies / (energies.max() * _PENALTIES[:, None]))
                span = slice(before.shape[1], self._combinations.shape[1])
                self._stages.append((span, np.vstack([left, left[:1] ** 0])))

    def along_axes(self, values: Array) -> Array:
        weights: Array = self._combinations.T @ (self._columns @ values)
        return weights

    def fit(self, values: Array) -> Fit:
        rows, weights = len(values), self.along_axes(values)
        error = np.einsum("ij,ij->j", values, values) - np.sum(weights[: self._linear] ** 2, axis=0)
        linear_spread, kept = np.sqrt(np.maximum(error, 0) / rows), np.zeros_like(weights)
        for axes, left in self._stages:
            errors = np.maximum(error - (1 - left**2) @ weights[axes] ** 2, 0)
            freedom = (1 - kept[: axes.start]).sum(axis=0) + (1 - left).sum(axis=1)[:, None]
            cost = (errors + 1e-12 * rows) / np.maximum(rows - _CAUTION * freedom, 1e-3) ** 2
            best = cost.argmin(axis=0)
            error = errors[best, np.arange(len(best))]
            kept[axes] = left[best].T
        fitted = ((self._combinations @ (weights * (1 - kept))).T @ self._columns).T
        return Fit(np.subtract(values, fitted, out=fitted), 1 - kept**2, linear_spread)


def spread_out(z: Array) -> tuple[Array, Array]:
    """Replace each column that the ones before it nearly give by its own contribution.

    Distances between raw lags of a slow series ignore its changes, which are often what matters.
    Return the columns, and which were replaced.
    """
    z = z.copy(order="F")
    gram = z.T @ z / len(z) + 1e-6 * np.eye(z.shape[1])
    factor = np.linalg.cholesky(gram)
    replaced = np.diag(factor) ** 2 < _COLLINEAR
    if replaced.any():
        own = np.arcsinh(z @ np.linalg.inv(factor)[replaced].T)
        z[:, replaced] = own / np.maximum(own.std(axis=0), 0.1)
    return z, replaced


def curves(z: Array) -> Array:
    """Squares and cubes, and cosines that the ridge shrinks harder the faster they wave."""
    rows, dims = z.shape
    count = int(np.clip(min(rows / 8, 120) // dims, 1, 6 * rows ** (1 / 5)))
    decay = np.arange(1, count + 1) ** -1.5
    require_memory("the curves of a basis, apart and joined", rows, 2 * dims * (count + 2))
    squares = z * z
    blocks = [squares / 2, squares * z / 8, *(waves(column, count) * decay for column in z.T)]
    return np.concatenate([block.T for block in blocks]).T


def bumps(z: Array, rng: np.random.Generator) -> Array:
    """Gaussian bumps on rows drawn at random."""
    rows, dims = z.shape
    centres = z[rng.choice(rows, min(rows // 8, 10 + 25 * dims, 150), replace=False)]
    require_memory("the bumps of a basis", rows, len(centres))
    exponent = (2 * centres) @ z.T
    exponent -= np.sum(z * z, axis=1)
    exponent -= np.sum(centres * centres, axis=1)[:, None]
    exponent /= 1.4 * dims
    heights: Array = np.exp(exponent, out=exponent).T
    return heights


def jumps(z: Array, residuals: Array) -> list[Array]:
    """Return a step for each place along a column of `z` where a residual plainly leaps."""
    found: list[Array] = []
    side = _JUMP_ROWS
    for column in z.T if len(z) >= 10 * side else ():
        order = np.argsort(column)
        ordered, along = column[order], residuals[order]
        sums = np.cumsum(along, axis=0)
        leaps = np.abs(sums[2 * side :] - 2 * sums[side:-side] + sums[: -2 * side]).max(axis=1)
        steps = np.abs(np.diff(along, axis=0)).max(axis=1)
        leaps /= np.sqrt(side * np.mean(steps**2)) + 1e-12
        leaps[np.diff(ordered)[side : len(z) - side] == 0] = 0
        for _ in range(4):
            at = int(leaps.argmax())
            if leaps[at] < 6:
                break
            leaps[max(0, at - 3 * side) : at + 3 * side] = 0
            at += side - 2 + int(steps[at + side - 2 : at + side + 3].argmax())
            found.append(column > ordered[at])
    return found
