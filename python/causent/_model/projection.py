"""Least squares: what is left of some series beside levels for groups and beside a basis."""

from collections.abc import Sequence
from typing import NamedTuple

from .._core import Projection
from .._support.arrays import Array, Sheet


class Levels(NamedTuple):
    """A level for each group of rows or, with `weights`, a slope on those in each group."""

    groups: Array
    weights: Array | None = None
    of_trials: bool = False  # whether these are the trials' plain levels

    def at(self, rows: Array) -> Levels:
        weights = None if self.weights is None else self.weights[rows]
        return Levels(self.groups[rows], weights, self.of_trials)


def beside(rows: int, basis: Sheet, levels: Sequence[Levels] = ()) -> Projection:
    """Return what takes a constant, the levels and a basis of about unit variance out of series."""
    projection = Projection(rows, [one[:2] for one in levels])
    return projection.extended(basis) if len(basis) else projection
