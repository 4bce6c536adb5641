"""The surrogate test: an estimate against its own values on reordered sources."""

import math
from collections.abc import Sequence

import numpy as np

from .._core import Workers
from .._data.timeline import listed
from .._resampling import surrogates
from .._resampling.p_values import p_value
from .._support.arrays import Array, unit
from .._support.errors import InputError, Option
from ..estimators.counting import Counting
from ..estimators.sample import Sample
from .base import Candidate, Conditioned, Evidence, Scoring, Test, Variables
from .estimates import Estimates


class SurrogateTest(Test):
    """Compares each estimate with the largest of all candidates' under `count` surrogates.

    In a search it always conditions on the target's lag 1, as transfer entropy does.
    """

    def __init__(
        self, estimates: Estimates, method: str, count: int, rng: np.random.Generator
    ) -> None:
        self._estimates, self._method, self._count, self._rng = estimates, method, count, rng
        self._critical = np.zeros(count)  # the null of the best among the last rivals

    def null_of(self, sample: Sample, rng: np.random.Generator) -> tuple[float, Array]:
        """Return the estimate, and its values on surrogates of the source."""
        workers = self._estimates.workers
        if not sample.source:
            return 0.0, np.zeros(self._count)
        draw = surrogates_of(sample, self._method, rng, workers)
        return sample.value(workers)[0], null_values(sample, draw, self._count, workers)

    def condition(self, target: Variables, given: Variables, tested: Variables = ()) -> Conditioned:
        given = [v for v in dict.fromkeys([*given, target[0].at(1)]) if v not in tested]

        def score(candidates: Sequence[Candidate]) -> list[Evidence]:
            seed = self._rng.integers(2**63)  # all candidates are reordered alike
            found, best = [], np.zeros(self._count)
            for candidate in candidates:
                sample = self._estimates.sample(target, candidate, given)
                value, null = (
                    self.null_of(sample, np.random.default_rng(seed)) if sample else (0, 0 * best)
                )
                # Each candidate has its own bias, which its surrogates share.
                bias = (value + null.sum()) / (1 + len(null))
                found.append(Evidence(math.log(p_value(value, null)), value - bias, candidate))
                best = np.maximum(best, null - bias)
            if tested:  # a parent must also beat what stopped the forward steps
                best = np.maximum(best, self._critical)
            else:
                self._critical = best
            return [e._replace(log_p_of_best=math.log(p_value(e.strength, best))) for e in found]

        return Scoring(score)

    def adjusted(self, evidence: Evidence, among: float) -> float:
        return evidence.log_p_of_best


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
