"""Ways to reorder rows so that one dependence breaks and the rest survive.

Each maker returns a function from a count to a table of row numbers, one row a surrogate.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .. import _core
from .._core import Workers
from .._support.arrays import Array
from .._support.memory import BATCH

Draw = Callable[[int], Array]
Generator = np.random.Generator

NEIGHBOURS = 8
_LANES = 64  # a multiple of the surrogates that the batch kernel takes at once


def within_states(symbols: Array, rng: Generator, workers: Workers) -> Draw:
    """Permute rows that agree in `symbols`; with no columns, all rows."""
    return lambda count: _core.shuffle_within_states(
        symbols, count, int(rng.integers(2**63)), workers
    )


def among_neighbours(z: Array, rng: Generator, workers: Workers) -> Draw:
    """Permute each row among its nearest in `z`."""
    if z.shape[1] == 0:
        return within_states(z, rng, workers)
    points = z + 1e-9 * rng.random(z.shape)  # ties are broken at random
    neighbours = _core.KdTree(points).nearest(points, min(NEIGHBOURS, len(z)), workers)[1]
    return lambda count: _core.shuffle_among_neighbours(
        neighbours, count, int(rng.integers(2**63)), workers
    )


def with_replacement(rows: int, rng: Generator) -> Draw:
    return lambda count: rng.integers(rows, size=(count, rows), dtype=np.int32)


def shifted(trial: Array, rng: Generator) -> Draw:
    """Rotate each trial by at least 5% of its length: less would keep a real link."""
    starts, lengths = _runs(trial)
    margins = lengths // 20 + (len(starts) == 1) * (lengths > 2)

    def draw(count: int) -> Array:
        offsets = rng.integers(margins, lengths - margins + (margins > 0), (count, len(starts)))
        table = np.empty((count, len(trial)), np.int32)
        for start, length, offset in zip(starts, lengths, offsets.T, strict=True):
            twice = np.tile(np.arange(start, start + length, dtype=np.int32), 2)
            table[:, start : start + length] = sliding_window_view(twice, length)[offset]
        return table

    return draw


def in_blocks(trial: Array, rng: Generator) -> Draw:
    """Rotate each trial, then permute its blocks, which are the square root of its length long."""
    starts, lengths = _runs(trial)
    rotate = shifted(trial, rng)

    def draw(count: int) -> Array:
        table = rotate(count)
        for start, length in zip(starts, lengths, strict=True):
            size = int(np.sqrt(length))
            blocks = table[:, start : start + length // size * size].reshape(count, -1, size)
            order = np.argsort(rng.random(blocks.shape[:2]), axis=1)
            table[:, start : start + blocks[0].size] = blocks[
                np.arange(count)[:, None], order
            ].reshape(count, -1)
        return table

    return draw


def across_trials(trial: Array, elapsed: Array, rng: Generator) -> Draw:
    """Swap whole trials: a row trades with the row at the same time in another trial."""
    by_time = np.lexsort((trial, elapsed))
    trials = int(trial.max()) + 1

    def draw(count: int) -> Array:
        table = np.empty((count, len(trial)), np.int32)
        for rows in table:
            rows[by_time] = np.argsort(
                elapsed * trials + rng.permutation(trials)[trial], kind="stable"
            )
        return table

    return draw


def moves_rows(draw: Draw) -> bool:
    """Whether the surrogates move enough rows to break a link. Short or odd trials may not."""
    table = draw(16)
    return bool(np.mean(table != np.arange(table.shape[1])) > 0.2)


def batch_sizes(count: int, rows: int) -> list[int]:
    """Split `count` surrogates so that no batch's table is large."""
    most = max(1, 4 * BATCH // rows)  # a few batches' worth, to fill the lanes
    if most >= _LANES:
        most = max(1, BATCH // rows // _LANES) * _LANES
    return [min(most, count - done) for done in range(0, count, most)]


def _runs(trial: Array) -> tuple[Array, Array]:
    starts = np.flatnonzero(np.diff(trial, prepend=-1))
    return starts, np.diff(starts, append=len(trial))
