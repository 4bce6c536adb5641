"""Regress the conditioning set out of many columns at once.

I(X - f(Z); Y - g(Z) | Z) = I(X;Y|Z) for any f and g, and a test on residuals is far less biased.
"""

import numpy as np

from ._checks import Array

# Generalised cross-validation counts degrees of freedom this many times, against overfitting.
_CAUTION = 1.4
_PENALTIES = np.logspace(-9, 1, 21)


def orthonormal(columns: Array) -> tuple[Array, Array]:
    """Return the principal axes of the columns, as unit columns, and their squared lengths."""
    energies, axes = np.linalg.eigh(columns.T @ columns)
    keep = energies > max(1e-11 * energies.max(initial=0), 1e-16 * len(columns))
    return columns @ (axes[:, keep] / np.sqrt(energies[keep])), energies[keep]


def linear_basis(*tables: Array) -> Array:
    """Return an orthonormal basis of a constant and the tables' columns."""
    return orthonormal(np.hstack([np.ones((len(tables[0]), 1)), *tables]))[0]


def without(basis: Array, values: Array) -> Array:
    """Return what an orthonormal basis leaves of `values`."""
    left: Array = values - basis @ (basis.T @ values)
    return left


def waves(position: Array, count: int) -> Array:
    """Return cos(pi j u) for j = 1 .. count, with u running from 0 to 1 over `position`."""
    table = np.ones((count + 1, len(position)))
    table[1] = np.cos(np.pi * (position - position.min()) / (np.ptp(position) or 1))
    for j in range(2, count + 1):
        table[j] = 2 * table[1] * table[j - 1] - table[j - 2]
    return table[1:].T


class Regression:
    """Least squares, then ridge on curves in each of Z's columns, then ridge on bumps in all.

    Each stage is orthogonal to those before it, and each regressed column picks its own penalties.
    `covariates` enter linearly only.
    """

    def __init__(self, z: Array, covariates: Array, curved: bool, rng: np.random.Generator) -> None:
        self.linear = self._basis = linear_basis(z, covariates)
        self._stages: list[tuple[slice, Array]] = []
        if curved and z.shape[1] > 0 and len(z) >= 4 * (self.linear.shape[1] + 2):
            self._add_stage(_curves(z))
            if z.shape[1] > 1:
                self._add_stage(_bumps(z, rng))

    def _add_stage(self, columns: Array) -> None:
        axes, energies = orthonormal(without(self._basis, columns))
        if len(energies):
            first = self._basis.shape[1]
            # The share of each axis that the fit leaves, for each penalty; last, no fit at all.
            left = 1 / (1 + energies / (energies.max() * _PENALTIES[:, None]))
            self._stages.append(
                (slice(first, first + len(energies)), np.vstack([left, left[:1] ** 0]))
            )
            self._basis = np.hstack([self._basis, axes])

    def residuals(self, values: Array) -> tuple[Array, Array]:
        """Return the residuals, and the degrees of freedom spent on each column."""
        rows, linear = len(values), self.linear.shape[1]
        weights = self._basis.T @ values
        error = np.einsum("ij,ij->j", values, values) - np.sum(weights[:linear] ** 2, axis=0)
        spent = np.full(values.shape[1], float(linear))
        for axes, left in self._stages:
            errors = np.maximum(error - (1 - left**2) @ weights[axes] ** 2, 0)
            freedom = spent + (1 - left).sum(axis=1)[:, None]
            cost = (errors + 1e-12 * rows) / np.maximum(rows - _CAUTION * freedom, 1e-3) ** 2
            best = cost.argmin(axis=0)
            error = errors[best, np.arange(len(best))]
            spent += (1 - left**2).sum(axis=1)[best]
            weights[axes] *= 1 - left[best].T
        return values - self._basis @ weights, spent


def _curves(z: Array) -> Array:
    """Squares and cubes, and cosines that the ridge shrinks harder the faster they wave."""
    rows, dims = z.shape
    count = int(np.clip(min(rows / 8, 120) // dims, 1, 4 * rows ** (1 / 5)))
    decay = np.arange(1, count + 1) ** -1.5
    squares = z * z
    return np.hstack(
        [squares / 2, squares * z / 8, *(waves(column, count) * decay for column in z.T)]
    )


def _bumps(z: Array, rng: np.random.Generator) -> Array:
    """Gaussian bumps on rows drawn at random."""
    rows, dims = z.shape
    centres = z[rng.choice(rows, min(rows // 8, 10 + 25 * dims, 150), replace=False)]
    exponent = z @ (2 * centres.T)
    exponent -= np.sum(z * z, axis=1)[:, None]
    exponent -= np.sum(centres * centres, axis=1)
    exponent /= 1.4 * dims
    bumps: Array = np.exp(exponent, out=exponent)
    return bumps
