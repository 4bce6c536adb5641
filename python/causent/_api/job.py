"""A checked call of `discover`, as one object that can travel to another process."""

import math
import sys
from collections.abc import Hashable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._core import Workers
from .._data.columns import Column
from .._data.timeline import Timeline
from .._independence.base import Candidate, Evidence, LaggedVariable, Test
from .._independence.estimates import Estimates, ThresholdTest
from .._independence.lag_prior import LagPrior, count_links
from .._independence.residual import NetworkTest
from .._independence.surrogate import SurrogateTest
from .._model.factors import Factors, find_factors
from .._model.series import Recording
from .._model.tuning import SHORT_LAG, UNFORESEEN
from .._results.network import Link
from .._search.candidates import Driver, Problem
from .._search.lags import Lags
from .._search.selection import Selection
from .._support.arrays import Array
from ..estimators import Estimator, Gaussian
from ..estimators.sample import Encoded


class Found(NamedTuple):
    """The links into one target, and each source's score."""

    links: list[Link]
    scores: Array


@dataclass
class Job:
    """Called with a target's place among the variables, it searches for that target's parents."""

    names: list[Hashable]
    variables: list[Column]
    drivers: list[Column]
    timeline: Timeline
    lags: Lags
    estimator: Estimator
    estimator_named: bool
    problems: dict[int, Problem]
    method: str
    alpha: float
    threshold: float | None
    nats: float
    seed: int

    @cached_property
    def encoded(self) -> Encoded:
        return Encoded(self.variables + self.drivers, self.timeline, self.estimator)

    @cached_property
    def recording(self) -> Recording:
        return Recording(self.variables + self.drivers, self.timeline, self.lags.depth)

    @cached_property
    def factors(self) -> Factors:
        return find_factors(self.recording, self.variables, self._factor_lags)

    @cached_property
    def counts(self) -> Array:
        return count_links([self.recording[c] for c in self.variables], self.lags.every)

    @property
    def _factor_lags(self) -> int:
        return min(max([1, *self.lags.every]), SHORT_LAG)

    @property
    def by_default_test(self) -> bool:
        return self.threshold is None and self.method == "auto"

    def __getstate__(self) -> dict[str, Any]:
        """Leave behind what is derived from the columns: it is many times their size."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __call__(self, place: int, workers: Workers) -> Found:
        problem = self.problems[place]
        target = [problem.target]
        estimates = Estimates(self.encoded, problem.rows, workers, problem.known)
        test = self._test(place, estimates, workers)
        selection = Selection(test, problem, self.alpha).run(backward=self.threshold is None)
        parents = selection.parents

        def others(parent: LaggedVariable) -> list[LaggedVariable]:
            return [other for other in parents if other != parent]

        if self.threshold is not None:
            values = {p: estimates.value(target, p, parents[:i]) for i, p in enumerate(parents)}
        elif isinstance(test, NetworkTest) and not self.estimator_named:
            values = {p: test.value(target, p, others(p)) for p in parents}
            values = dict(sorted(values.items(), key=lambda item: -item[1][0]))
        else:
            ranked = estimates.ranked(target, parents)
            values = {p: estimates.value(target, p, others(p)) for p in ranked}
        p_values = {p: max(math.exp(v), sys.float_info.min) for p, v in selection.log_p.items()}
        links = [
            Link(p.name, problem.target.name, p.lag, value / self.nats, p_values.get(p), rows)
            for p, (value, rows) in values.items()
            if not isinstance(p.name, Driver)
        ]
        return Found(links, self._scores(selection.evidence))

    def _test(self, place: int, estimates: Estimates, workers: Workers) -> Test:
        problem = self.problems[place]
        if self.threshold is not None:
            return ThresholdTest(estimates, self.threshold * self.nats)
        if self.method != "auto":
            count, rng = max(199, int(5 / self.alpha)), np.random.default_rng([self.seed, place])
            return SurrogateTest(estimates, self.method, count, rng)
        prior = LagPrior(self.lags.every, self.lags.beyond, UNFORESEEN if self.lags.auto else 1, problem.target.name, self.counts)
        linear = isinstance(self.estimator, Gaussian)
        test = NetworkTest(self.recording, problem.rows, linear, prior, workers)
        return test.prepare([problem.target], problem.known, self.factors, self._factor_lags + 1)

    def _scores(self, evidence: dict[Candidate, Evidence]) -> Array:
        """Return -log10 p for each source. Lags that were tested apart get Bonferroni's bound."""
        by_source: dict[Hashable, list[float]] = {}
        for candidate, one in evidence.items():
            by_source.setdefault(candidate[0].name, []).append(one.log_p)
        log_p = [by_source.get(name, [math.nan]) for name in self.names]
        return np.abs(np.minimum([min(p) + math.log(len(p)) for p in log_p], 0)) / math.log(10)
