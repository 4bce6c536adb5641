"""A checked call of `discover`, as one object that can travel to another process."""

import math
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._core import Workers
from .._data.columns import Column
from .._data.timeline import Timeline
from .._independence.base import LaggedVariable, Pool, Test, columns_of
from .._independence.estimates import Estimates, ThresholdTest
from .._independence.lag_prior import LagPrior, count_links
from .._independence.residual import NetworkTest
from .._independence.sharing import Shocks
from .._independence.surrogate import SurrogateTest
from .._model.factors import Factors, find_factors
from .._model.recording import Recording
from .._model.tuning import SHORT_LAG, UNFORESEEN
from .._results.network import Link
from .._search.candidates import Driver, Problem
from .._search.lags import Lags
from .._search.ordering import Pair
from .._support.arrays import Array
from .._support.threads import count_workers, serial_blas, spread
from ..estimators import Estimator, Gaussian
from ..estimators.sample import Encoded
from .sizing import Size, Sizer


class Found(NamedTuple):
    """The links into one target, and each source's score."""

    links: list[Link]
    scores: Array
    drivers: Sequence[tuple[int, int]] = ()  # the places and lags of known drivers that it took
    beyond: Sequence[tuple[int, int]] = ()  # of a source past the last lag; a driver's is ~place


Lagged = Mapping[int, Found]  # by the places of the targets
_ROWS_A_THREAD = 700, 10_000  # for the curved test, and for the linear one
_DERIVED = "encoded", "recording", "factors", "_prior"


@dataclass
class Job:
    """What the steps of a search share. A variable is known by its place."""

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
    required: set[Pair]  # at the same time
    forbidden: set[Pair]
    sized: bool = True  # whether the links are measured, or only found

    @cached_property
    def encoded(self) -> Encoded:
        """The columns that the estimator sees: none, if the model gives the values."""
        columns = [] if self.values_from_model else self.variables + self.drivers
        return Encoded(columns, self.timeline, self.estimator)

    @cached_property
    def recording(self) -> Recording:
        return Recording(self.variables + self.drivers, self.timeline, self._short)

    @cached_property
    def factors(self) -> Factors:
        return find_factors(self.recording, self.variables, self._short)

    @cached_property
    def shocks(self) -> dict[int, Shocks | None]:
        """Those that the searches in this process had at hand."""
        return {}

    @cached_property
    def _prior(self) -> LagPrior:
        series, lags = [self.recording[column] for column in self.variables], self.lags
        counts = count_links(series, lags.every) if len(lags.every) > 1 else None
        return LagPrior(lags.every or [1], lags.beyond, UNFORESEEN if lags.auto else 1, counts)

    @property
    def _short(self) -> int:
        return min(max([1, *self.lags.every]), SHORT_LAG)

    @property
    def linear(self) -> bool:
        return isinstance(self.estimator, Gaussian)

    @property
    def by_default_test(self) -> bool:
        return self.threshold is None and self.method == "auto"

    @property
    def values_from_model(self) -> bool:
        return self.by_default_test and not self.estimator_named

    def threads(self, workers: int | None) -> int:
        """Return the option, or else as many as pay.

        The default test holds Python's lock between its native steps, which are the longer the more
        rows and variables there are. Threads that only wait for that lock are slower than none.
        """
        rows, count = self.timeline.given, len(self.variables)
        if self.by_default_test and workers is None:
            most = 1 + rows * (1 + count // 100) // _ROWS_A_THREAD[self.linear]
            return min(count_workers(None, rows * count // 10), most)
        return count_workers(workers, rows * count * len(self.lags.near))

    def derive(self, threads: int) -> None:
        """Make what all targets share, so that no two threads make it side by side."""
        if not (series := [self.recording[column] for column in self.variables]):
            return
        spread(
            lambda one, _: one.native(self.linear), series, len(series), threads, lambda *_: None
        )
        with serial_blas():
            for name in _DERIVED:
                getattr(self, name)
        self.recording.drop_trends()

    def only(self, rows: Array) -> Job:
        """Return a job that only finds the links, at some rows. The series' models are shared."""
        chosen = np.isin(np.arange(self.timeline.length), rows)
        problems = {
            place: replace(problem, rows=np.intersect1d(problem.rows, rows))
            for place, problem in self.problems.items()
        }
        timeline, lags = replace(self.timeline, targets=chosen), replace(self.lags, beyond=range(0))
        other = replace(self, timeline=timeline, lags=lags, problems=problems, sized=False)
        vars(other).update({name: getattr(self, name) for name in _DERIVED})
        return other

    def sizer(self, problem: Problem, workers: Workers, test: Test | None = None) -> Sizer:
        """Return what measures a target's links. The default `test` has some of the fits."""
        model = test if isinstance(test, NetworkTest) else self.model(problem, workers)
        estimates = None if self.values_from_model else self._estimates(problem, workers)
        return Sizer(problem.target, model, estimates, self.nats)

    def __getstate__(self) -> dict[str, Any]:
        """Leave behind what is derived from the columns: it is many times their size."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __call__(self, step: tuple[Any, ...], workers: Workers) -> Any:
        """Run a step, given as a function of the job and its other arguments."""
        return step[0](self, *step[1:], workers)

    def at(self, lags: Iterable[int], problem: Problem) -> Problem:
        """Return the problem with only these lags, on the rows that have them all."""
        plan = Lags.alike(sorted(lags))
        deepest = max(
            [plan.depth, *(lag for _, lag in problem.known + columns_of(problem.required))]
        )
        rows = self.timeline.rows([deepest + self.estimator.lookback])
        return replace(problem, pool=problem.pool.derived(_without_drivers), lags=plan, rows=rows)

    def parents(self, place: int, found: Found) -> list[LaggedVariable]:
        named = [(link.source, link.lag) for link in found.links if link.lag]
        named += [(Driver(driver), lag) for driver, lag in found.drivers]
        return [self.problems[place].pool[name].at(lag) for name, lag in named]

    def _estimates(self, problem: Problem, workers: Workers) -> Estimates:
        return Estimates(self.encoded, problem.rows, workers, problem.known)

    def model(
        self, problem: Problem, workers: Workers, prior: LagPrior | None = None
    ) -> NetworkTest:
        prior = prior or self._prior.into(problem.target.name)
        test = NetworkTest(self.recording, problem.rows, self.linear, prior, workers)
        return test.prepare([problem.target], problem.known, self.factors, self._short + 1)

    def test(self, problem: Problem, workers: Workers, prior: LagPrior | None = None) -> Test:
        if self.threshold is not None:
            return ThresholdTest(self._estimates(problem, workers), self.threshold * self.nats)
        if self.method == "auto":
            return self.model(problem, workers, prior)
        rng = np.random.default_rng([self.seed, self.names.index(problem.target.name)])
        count = max(199, int(5 / self.alpha))
        return SurrogateTest(self._estimates(problem, workers), self.method, count, rng, self.alpha)

    def link(
        self,
        problem: Problem,
        source: LaggedVariable,
        size: Size,
        log_p: float | None,
    ) -> Link:
        p_value = None if log_p is None else max(math.exp(log_p), sys.float_info.min)
        ends = source.name, problem.target.name
        pair = self.names.index(source.name), self.names.index(problem.target.name)
        directed = source.lag > 0 or pair in self.required or pair[::-1] in self.forbidden
        return Link(*ends, source.lag, p_value=p_value, directed=directed, **size._asdict())


def _without_drivers(pool: Pool) -> Pool:
    return Pool(source for source in pool.sources if not isinstance(source.name, Driver))
