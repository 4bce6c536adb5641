"""The test of one estimate, by any method."""

import math

import numpy as np

from .._core import Workers
from .._data.embedding import least_to_test, widened
from .._model.recording import Recording
from .._support.arrays import Array
from .._support.threads import serial_blas
from ..estimators import Gaussian
from ..estimators.sample import Sample
from .base import LaggedVariable
from .lag_prior import LagPrior
from .residual import Fits, ResidualTest
from .surrogate import nulls_of

METHODS = ("auto", "permutation_test", "bootstrap", "local", "shift", "block", "trials")


def run_test(
    sample: Sample,
    method: str,
    count: int,
    rng: np.random.Generator,
    workers: Workers,
    recording: Recording,
    fits: Fits | None = None,
) -> tuple[float, Array]:
    """Return a statistic and `count` values of its null.

    Under "auto" the statistic is -log10 p. Otherwise it is the estimate, in nats.
    Tests of one target may share their `fits`.
    """
    if method != "auto":
        return sample.value(workers)[0], nulls_of([sample], method, count, rng, workers)[0]
    null = -np.log10(1 - (np.arange(count) + 0.5) / count)
    # Bins and patterns leave real dependence behind, so the test takes the recorded values.
    lookback = sample.estimator.lookback
    given = widened(sample.given, lookback)
    source, target = (
        [term for term in widened(part, lookback) if term not in given]
        for part in (sample.source, sample.target)
    )
    target = [term for term in target if not lookback or term not in source]
    if not source or not target:
        return 0.0, null
    if len(sample.rows) < (least := least_to_test(len(given))):
        raise ValueError(
            f"the default test needs at least {least} usable rows here, not {len(sample.rows)}"
        )
    linear, prior = isinstance(sample.estimator, Gaussian), LagPrior(lag for _, lag in source)
    test = ResidualTest(recording, sample.rows, linear, prior, workers, fits)
    x, y, z = (
        tuple(LaggedVariable(column, lag, (column,)) for column, lag in part if not column.constant)
        for part in (source, target, given)
    )
    with serial_blas():
        log_p = test.condition(y, z[::-1], x).score([x])[0].log_p
    return abs(log_p) / math.log(10), null
