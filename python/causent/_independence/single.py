"""The test of one estimate, by any method."""

import numpy as np

from .._core import Workers
from .._data.embedding import least_to_test, widened
from .._data.timeline import listed
from .._model.features import Features
from .._model.residuals import Residuals
from .._support.arrays import Array
from .._support.threads import serial_blas
from ..estimators.sample import Sample
from .default import DefaultTest
from .surrogate import null_values, surrogates_of

METHODS = ("auto", "permutation_test", "bootstrap", "local", "shift", "block", "trials")


def run_test(
    sample: Sample,
    value: float,
    method: str,
    count: int,
    rng: np.random.Generator,
    workers: Workers,
) -> tuple[float, Array]:
    """Return a statistic and its null. Unless `method` is "auto", they are `value` and its like."""
    if not sample.source:
        return 0.0, np.zeros(count)
    if method == "auto":
        with serial_blas():
            return _default_test(sample, count, rng, workers)
    return value, null_values(sample, surrogates_of(sample, method, rng, workers), count, workers)


def _default_test(
    sample: Sample, count: int, rng: np.random.Generator, workers: Workers
) -> tuple[float, Array]:
    rows, lookback = listed(sample.rows), sample.estimator.lookback
    given = widened(sample.given, lookback)
    source, target = (
        [t for t in widened(part, lookback) if t not in given]
        for part in (sample.source, sample.target)
    )
    target = [term for term in target if not lookback or term not in source]
    least = least_to_test(len(given))
    if len(rows) < least:
        raise ValueError(
            f"the default test needs at least {least} usable rows here, not {len(rows)}"
        )
    if not source or not target:
        return 0.0, np.zeros(count)
    features = Features(sample.encoded, [column for column, _ in source + target + given])
    residuals = Residuals(features, target, given, rows, None, rng, workers)
    owners = np.zeros(len(source), int)
    test = DefaultTest(
        residuals, features.embed(source, rows), owners, features.symbols(source, rows)
    )
    return test.run(count)[1:]
