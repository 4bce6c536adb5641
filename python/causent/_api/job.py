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
from .._independence.base import LaggedVariable, Test, Variables, columns_of
from .._independence.estimates import Estimates, ThresholdTest
from .._independence.lag_prior import LagPrior, count_links
from .._independence.residual import NetworkTest
from .._independence.sharing import Shocks, shocks_of
from .._independence.surrogate import SurrogateTest
from .._model.factors import Factors, find_factors
from .._model.fit import Fit
from .._model.recording import Recording
from .._model.tuning import SAME_TIME_SHARE, SHORT_LAG, UNFORESEEN
from .._results.network import Link
from .._search.candidates import Driver, Problem
from .._search.equations import Node
from .._search.lags import Lags
from .._search.ordering import Pair, Tie
from .._search.same_time import Group, ties_of
from .._search.selection import Selection, plainly_beyond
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
_DERIVED = "encoded", "recording", "factors", "_counts"


@dataclass
class Job:
    """The public methods from `search` on are its steps. A variable is known by its place."""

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
        return Encoded(self.variables + self.drivers, self.timeline, self.estimator)

    @cached_property
    def recording(self) -> Recording:
        return Recording(self.variables + self.drivers, self.timeline, self._short)

    @cached_property
    def factors(self) -> Factors:
        return find_factors(self.recording, self.variables, self._short)

    @cached_property
    def _shocks(self) -> dict[int, Shocks]:
        """Those that the searches in this process had at hand."""
        return {}

    @cached_property
    def _counts(self) -> Array | None:
        series = [self.recording[column] for column in self.variables]
        return count_links(series, self.lags.every) if len(self.lags.every) > 1 else None

    @property
    def _short(self) -> int:
        return min(max([1, *self.lags.every]), SHORT_LAG)

    @property
    def _linear(self) -> bool:
        return isinstance(self.estimator, Gaussian)

    @property
    def by_default_test(self) -> bool:
        return self.threshold is None and self.method == "auto"

    @property
    def values_from_model(self) -> bool:
        return self.by_default_test and not self.estimator_named

    def threads(self, workers: int | None) -> int:
        """Return the option, or else as many as pay.

        The default test's steps hold Python's lock unless their tables are long or wide, and
        threads that wait for it are slower than one.
        """
        rows, count = self.timeline.given, len(self.variables)
        if self.by_default_test:
            return count_workers(workers, rows * (1 + count // 250) * 2 // 3)
        return count_workers(workers, rows * count * len(self.lags.near))

    def derive(self, threads: int) -> None:
        """Make what all targets share, so that no two threads make it side by side."""
        series = [self.recording[column] for column in self.variables]
        spread(
            lambda one, _: one.features_for(self._linear),
            series,
            len(series),
            threads,
            lambda *_: None,
        )
        with serial_blas():
            for name in _DERIVED:
                getattr(self, name)
            if self.threshold is None or self.factors.columns:
                self.recording.bank(self._linear)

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
        model = test if isinstance(test, NetworkTest) else self._model(problem, workers)
        estimates = None if self.values_from_model else self._estimates(problem, workers)
        return Sizer(problem.target, model, estimates, self.nats)

    def mirrored(self, link: Link, found: Lagged) -> Link:
        """Return an undirected link the other way round, with the effect that it has so."""
        source, target = self.names.index(link.source), self.names.index(link.target)
        cause, fit = self.problems[target].target, None
        if self.sized:
            given = self._parents(source, found[source]) + self._past(target, found)
            sizer = self.sizer(self.problems[source], Workers(1))
            fit = sizer.fit(cause, list(dict.fromkeys(given)))
        effect = fit.effect if fit else None
        size = (effect.value, effect.interval()) if effect else (None, None)
        link = replace(link, source=link.target, target=link.source)
        return replace(link, effect=size[0], effect_interval=size[1])

    def __getstate__(self) -> dict[str, Any]:
        """Leave behind what is derived from the columns: it is many times their size."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __call__(self, step: tuple[Any, ...], workers: Workers) -> Any:
        """Run a step, given as a method's name and its arguments."""
        return getattr(self, step[0])(*step[1:], workers)

    def search(self, place: int, workers: Workers) -> Found:
        """Find a target's lagged parents."""
        problem = self.problems[place]
        found, fit = self._search(problem, workers)
        if fit is not None:
            self._shocks[place] = shocks_of(fit)
        return found

    def shocks(self, place: int, found: Found | None, workers: Workers) -> Shocks | None:
        """Return what is new in a variable. One that was not searched has only its own past."""
        if found is not None and place in self._shocks:
            return self._shocks.pop(place)
        problem = self.problems.get(place) or next(iter(self.problems.values()))
        own = [source for source in problem.sources if source.name == self.names[place]]
        if not own:
            return None
        parents = [] if found is None else self._parents(place, found)
        fit = self._model(replace(problem, target=own[0]), workers).fit(own, parents)
        return None if fit is None else shocks_of(fit)

    def order(self, group: Group, found: Lagged, workers: Workers) -> list[Tie]:
        """Find a group's same-time links. Only variables of one continuous column get an order."""
        nodes = {}
        for place in group.members:
            problem, parents = self.problems[place], self._parents(place, found[place])
            model, (column, *more) = self._model(problem, workers), problem.target.columns
            fit = model.fit([problem.target], parents)
            if fit is not None and not more and not self.recording[column].discrete:
                nodes[place] = Node(problem.target, parents, model.drivers, fit.rows)
        return ties_of(group, self.recording, nodes, self.required, self.forbidden, self._linear)

    def finish(self, place: int, ties: Sequence[Tie], found: Lagged, workers: Workers) -> Found:
        """Search again beside a target's same-time parents, and then test each of its ties."""
        problem, result = self.problems[place], found[place]
        sources = {tie: self.problems[tie.source].target for tie in ties}
        if causes := [sources[tie] for tie in ties if tie.causal]:
            result = self._search(
                replace(problem, known=columns_of(causes) + problem.known), workers
            )[0]
        given = self._parents(place, result)
        for tie in (tie for tie in ties if not tie.causal):
            given += self._past(tie.source, found)
        deepest = max([1, *(lag for _, lag in columns_of(given) + problem.known)])
        problem, links = self._at([deepest], problem), []
        test = self._test(problem, workers, LagPrior([0]))
        sizer = self.sizer(problem, workers, test)
        among = max(len(self.problems) - 1, 1) / SAME_TIME_SHARE
        for tie, source in sources.items():
            others = [v for v in dict.fromkeys([*given, *sources.values()]) if v != source]
            (evidence,) = test.condition([problem.target], others, [source]).score([(source,)])
            log_p = test.adjusted(evidence, among)
            if log_p <= math.log(self.alpha) or tie[:2] in self.required:
                size = sizer.whole(source, others, others) if self.sized else Size()
                links.append(
                    replace(self._link(problem, source, size, log_p), directed=tie.directed)
                )
        return result._replace(links=result.links + links)

    def _search(self, problem: Problem, workers: Workers) -> tuple[Found, Fit | None]:
        taken = list[LaggedVariable]()
        if self.lags.auto and not self.by_default_test:
            # Surrogates for every lag would take too long, so the default test chooses the lags.
            model = self._model(problem, workers)
            chosen = Selection(model, problem, self.alpha * UNFORESEEN).run().parents
            taken = [parent for parent in chosen if isinstance(parent.name, Driver)]
            problem = replace(problem, known=problem.known + columns_of(taken))
            problem = self._at({1, *(p.lag for p in chosen if p not in taken)}, problem)
        test = self._test(problem, workers)
        selection = Selection(test, problem, self.alpha).run(backward=self.threshold is None)
        parents, sizer = selection.parents, self.sizer(problem, workers, test)
        beyond = plainly_beyond(sizer.model, problem, parents) if self.lags.beyond else ()
        sizes = {parent: Size() for parent in parents if not isinstance(parent.name, Driver)}
        if self.sized:
            sizes = self._sizes(sizer, list(sizes), parents)
        found = Found(
            [self._link(problem, p, size, selection.log_p.get(p)) for p, size in sizes.items()],
            self._scores(selection.log_p_by_source()),
            [(p.name.place, p.lag) for p in taken + parents if isinstance(p.name, Driver)],
            [
                (~v.name.place if isinstance(v.name, Driver) else self.names.index(v.name), v.lag)
                for v in beyond
            ],
        )
        return found, sizer.model.fit([problem.target], parents) if self.by_default_test else None

    def _sizes(
        self, sizer: Sizer, sources: Variables, parents: Variables
    ) -> dict[LaggedVariable, Size]:
        """Return the sizes of some of the parents, the most dominant first."""
        sizes = {}
        for source in sources:
            others = [parent for parent in parents if parent != source]
            given = others if self.threshold is None else parents[: parents.index(source)]
            sizes[source] = sizer.whole(source, others, given)
        if self.threshold is not None:
            return sizes
        if sizer.estimates is None:
            return dict(sorted(sizes.items(), key=lambda item: -item[1].value))
        return {p: sizes[p] for p in sizer.estimates.ranked([sizer.target], sources)}

    def _at(self, lags: Iterable[int], problem: Problem) -> Problem:
        """Return the problem with only these lags, on the rows that have them all."""
        plan = Lags.alike(sorted(lags))
        deepest = max(
            [plan.depth, *(lag for _, lag in problem.known + columns_of(problem.required))]
        )
        sources = [source for source in problem.sources if not isinstance(source.name, Driver)]
        rows = self.timeline.rows([deepest + self.estimator.lookback])
        return replace(problem, sources=sources, lags=plan, rows=rows)

    def _parents(self, place: int, found: Found) -> list[LaggedVariable]:
        sources = {source.name: source for source in self.problems[place].sources}
        named = [(link.source, link.lag) for link in found.links if link.lag]
        named += [(Driver(driver), lag) for driver, lag in found.drivers]
        return [sources[name].at(lag) for name, lag in named]

    def _past(self, place: int, found: Lagged) -> list[LaggedVariable]:
        """Return the conditions that leave only a variable's shock."""
        return [self.problems[place].own_lag, *self._parents(place, found[place])]

    def _estimates(self, problem: Problem, workers: Workers) -> Estimates:
        return Estimates(self.encoded, problem.rows, workers, problem.known)

    def _model(
        self, problem: Problem, workers: Workers, prior: LagPrior | None = None
    ) -> NetworkTest:
        lags, far = self.lags, UNFORESEEN if self.lags.auto else 1
        prior = prior or LagPrior(
            lags.every or [1], lags.beyond, far, problem.target.name, self._counts
        )
        test = NetworkTest(self.recording, problem.rows, self._linear, prior, workers)
        return test.prepare([problem.target], problem.known, self.factors, self._short + 1)

    def _test(self, problem: Problem, workers: Workers, prior: LagPrior | None = None) -> Test:
        if self.threshold is not None:
            return ThresholdTest(self._estimates(problem, workers), self.threshold * self.nats)
        if self.method == "auto":
            return self._model(problem, workers, prior)
        rng = np.random.default_rng([self.seed, self.names.index(problem.target.name)])
        count = max(199, int(5 / self.alpha))
        return SurrogateTest(self._estimates(problem, workers), self.method, count, rng, self.alpha)

    def _link(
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

    def _scores(self, log_p: dict[Hashable, float]) -> Array:
        return np.abs([log_p.get(name, math.nan) for name in self.names]) / math.log(10)
