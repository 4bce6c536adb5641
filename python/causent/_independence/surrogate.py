"""The surrogate test: an estimate against its own values on reordered sources."""

import numpy as np

from .._core import Workers
from .._data.timeline import listed
from .._resampling import surrogates
from .._support.arrays import Array, unit
from .._support.errors import InputError, Option
from ..estimators.counting import Counting
from ..estimators.sample import Sample


def surrogates_of(
    sample: Sample, method: str, rng: np.random.Generator, workers: Workers
) -> surrogates.Draw:
    """Return the surrogates of a method other than "auto"."""
    timeline, rows, z = sample.encoded.timeline, listed(sample.rows), sample.z
    if method == "permutation_test":
        return surrogates.within_states(z[:, :0], rng, workers)
    if method == "bootstrap":
        return surrogates.with_replacement(len(rows), rng)
    if method == "local":
        if isinstance(sample.estimator, Counting):
            return surrogates.within_states(z, rng, workers)
        return surrogates.among_neighbours(unit(z), rng, workers)
    trial = timeline.trial[rows]
    if method == "trials":
        if trial[0] == trial[-1]:
            raise InputError(
                Option("method", "trials"),
                " swaps trials, so it needs several; label them with ",
                Option("trials", words="`trials`"),
            )
        draw = surrogates.across_trials(trial, timeline.elapsed[rows], rng)
    else:
        draw = (surrogates.shifted if method == "shift" else surrogates.in_blocks)(trial, rng)
    if not surrogates.moves_rows(draw):
        raise InputError(
            Option("method", method),
            " can move hardly any rows, because the trials are too short or too unequal; use ",
            Option("method", "auto"),
        )
    return draw


def null_values(sample: Sample, draw: surrogates.Draw, count: int, workers: Workers) -> Array:
    """Return I(X;Y|Z), in nats, on `count` surrogates of the source."""
    x, values = sample.x, []
    for size in surrogates.batch_sizes(count, x.size):
        # One surrogate's columns after another's, each column contiguous.
        xs = x.T.take(draw(size), axis=1).swapaxes(0, 1).reshape(-1, len(x)).T
        values.append(sample.information_of(xs, x.shape[1], workers))
    return np.concatenate(values)
