"""The surrogate test: an estimate against its own values on reordered sources."""

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np
import scipy

from .._core import Workers
from .._data.timeline import listed
from .._resampling import surrogates
from .._resampling.p_values import p_value
from .._support.arrays import Array, unit
from .._support.errors import InputError, Option
from .._support.memory import BATCH
from ..estimators.counting import Counting
from ..estimators.sample import Sample
from .base import NO_EVIDENCE, Candidate, Conditioned, Evidence, Scoring, Test, Variables
from .estimates import Estimates

_FIRST = 16  # surrogates after which a test may be decided, and again each time that they double
# Standard deviations of the null, beyond which no further surrogate would reach; and by which a
# leader must pass the likely best of its rivals, since the backward steps will judge it.
_PLAIN, _LEADING = 5, 1.5
_LUCK = 0.002  # the chance that a test which would just pass is ended as failing


class SurrogateTest(Test):
    """Compares each estimate with the largest of all candidates' under `count` surrogates.

    In a search it always conditions on the target's lag 1, as transfer entropy does.
    """

    def __init__(
        self, estimates: Estimates, method: str, count: int, rng: np.random.Generator, alpha: float
    ) -> None:
        self._estimates, self._method, self._count, self._rng = estimates, method, count, rng
        # Those that stopped the forward steps, under no name, and the parents that failed since.
        self._alpha, self._rivals = alpha, dict[Candidate, _Nulls]()
        self._nulls: dict[Hashable, _Nulls] = {}  # a search may ask the same again

    def condition(self, target: Variables, given: Variables, tested: Variables = ()) -> Conditioned:
        given = [v for v in dict.fromkeys([*given, target[0].at(1)]) if v not in tested]

        def score(candidates: Sequence[Candidate]) -> list[Evidence]:
            if (key := (tuple(candidates), frozenset(given))) not in self._nulls:
                makers = [partial(self._estimates.sample, target, c, given) for c in candidates]
                values = self._estimates.values(target, [c[0] for c in candidates], given)
                seed, workers = int(self._rng.integers(2**63)), self._estimates.workers
                self._nulls[key] = _Nulls(makers, values, self._method, seed, workers)
            nulls = self._nulls[key]
            if not tested and (leader := nulls.plain_leader()):
                (place, excess), least = leader, -math.log(self._count + 1)
                found = [NO_EVIDENCE] * len(candidates)
                found[place] = Evidence(least, excess, candidates[place], least)
                return found
            best = self._judged(nulls, candidates, tuple(tested))
            return [
                Evidence(
                    math.log(p_value(value, null)), excess, one, math.log(p_value(excess, best))
                )
                for value, null, excess, one in zip(
                    nulls.values, nulls.table, nulls.excess, candidates, strict=True
                )
            ]

        return Scoring(score)

    def _judged(self, nulls: _Nulls, candidates: Sequence[Candidate], parent: Candidate) -> Array:
        """A parent must beat all that are none, as in Westfall and Young's steps down."""
        for one in [*candidates, parent]:
            self._rivals.pop(one, None)
        best = self._best(nulls)
        if parent and p_value(nulls.excess[0], best) <= self._alpha:
            nulls.grow(self._count)  # it gets all of its own surrogates
            best = self._best(nulls)
        if not parent or p_value(nulls.excess[0], best) > self._alpha:
            self._rivals[parent] = nulls
        return best

    def _best(self, nulls: _Nulls) -> Array:
        """Return the null of the best candidate. The first surrogates may decide the test."""
        every = [nulls, *self._rivals.values()]
        for count in (min(_FIRST << i, self._count) for i in range(self._count.bit_length())):
            for one in every:
                one.grow(count)
            parts = [np.resize(one.largest, self._count) for one in every]
            best, top = np.maximum(np.max(parts, axis=0), 0), nulls.excess.max()
            chance = scipy.special.bdtrc(
                np.count_nonzero(best[:count] >= top) - 1, count, self._alpha
            )
            plain = top > best.max() and _is_plain(top, best, _PLAIN)
            if plain or chance < _LUCK or count == self._count:
                break
        return np.asarray(best)

    def adjusted(self, evidence: Evidence, among: float) -> float:
        return evidence.log_p_of_best


def _is_plain(value: float, null: Array, deviations: float) -> bool:
    return bool(value - null.mean() > deviations * null.std() > 0)


class _Nulls:
    """Some candidates' estimates, and a `table` of their surrogates'. All are reordered alike."""

    def __init__(
        self,
        makers: Sequence[Callable[[], Sample | None]],
        values: Array,
        method: str,
        seed: int,
        workers: Workers,
    ) -> None:
        self._makers, self._method, self._seed, self._workers = makers, method, seed, workers
        self.values, self.table = values, np.empty((len(makers), 0))

    def plain_leader(self) -> tuple[int, float] | None:
        """Return the best one's place and excess, if it needs no surrogates of the others."""
        if (count := len(self.values)) < 2:
            return None
        one = slice(place := int(self.values.argmax()), place + 1)
        leader = _Nulls(
            self._makers[one], self.values[one], self._method, self._seed, self._workers
        )
        leader.grow(_FIRST)
        (excess,), bar = leader.excess, _LEADING + math.sqrt(2 * math.log(count))
        return (place, excess) if _is_plain(excess, leader.largest, bar) else None

    def grow(self, count: int) -> None:
        done = self.table.shape[1]
        if count <= done:
            return
        self.table = np.pad(self.table, [(0, 0), (0, count - done)])
        # Candidates with the same rows share the surrogates' order, and the search for neighbours.
        samples = ((i, sample) for i, make in enumerate(self._makers) if (sample := make()))
        telling = (one for one in samples if one[1].source)
        for (_, shape), group in itertools.groupby(telling, lambda one: _likeness(one[1])):
            size = max(BATCH // (math.prod(shape) * (count - done)), 1)
            for batch in itertools.batched(group, size, strict=False):
                places, alike = zip(*batch, strict=True)
                rng = np.random.default_rng([self._seed, done])
                nulls = nulls_of(alike, self._method, count - done, rng, self._workers)
                self.table[list(places), done:] = nulls

    @property
    def excess(self) -> Array:
        return np.asarray(self.values - self._bias)

    @property
    def largest(self) -> Array:
        return np.asarray(np.max(self.table - self._bias[:, None], axis=0))

    @property
    def _bias(self) -> Array:
        """Each candidate has its own, which its surrogates share."""
        return np.asarray((self.values + self.table.sum(axis=1)) / (1 + self.table.shape[1]))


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


def _likeness(sample: Sample) -> tuple[bytes, tuple[int, ...]]:
    return listed(sample.rows).tobytes(), sample.x.shape


def nulls_of(
    samples: Sequence[Sample], method: str, count: int, rng: np.random.Generator, workers: Workers
) -> Array:
    """Return I(X;Y|Z), in nats, as [sample, surrogate]. The samples differ only in X's values."""
    first, values = samples[0], []
    if not first.source:
        return np.zeros((len(samples), count))
    columns = np.vstack([one.x.T for one in samples])
    draw = surrogates_of(first, method, rng, workers)
    for size in surrogates.batch_sizes(count, columns.size):
        # One surrogate's columns after another's, each column contiguous.
        xs = columns.take(draw(size), axis=1).swapaxes(0, 1).reshape(-1, len(first.x)).T
        values.append(first.information_of(xs, first.x.shape[1], workers))
    return np.concatenate(values).reshape(count, -1).T
