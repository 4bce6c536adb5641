"""The search for one target's parents (Sun and Bollt 2014; Sun, Taylor and Bollt 2015)."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from . import _synergy
from ._checks import Array
from ._core import Workers
from ._default_test import DefaultTest, Verdict
from ._embedding import Rows, Term, complete, history, listed
from ._features import SHAPES, Features, shapes
from ._input import Column
from ._residuals import Residuals

LEAST_ROWS = 10
# Enough surrogates to see that a link is overwhelming, by this margin over all of them.
_FEW = 63
_MARGIN = 2.0
# The shares of alpha spent on single parents and on pairs.
_SINGLES, _PAIRS = 0.9, 0.1
# Above this correlation between adjacent lags, their difference is a candidate too.
_SLOW = 0.8
# Above this one, two variables are told apart by how well they fit.
_TWIN = 0.95
# The share of a same-time correlation, beyond chance, that a lagged score must exceed.
_ECHO = 0.2


class Parent(NamedTuple):
    """A variable at a lag."""

    name: Hashable
    lag: int
    columns: tuple[Column, ...]


def terms_of(parents: Sequence[Parent]) -> list[Term]:
    return [term for parent in parents for term in history(parent.columns, parent.lag)]


@dataclass(frozen=True)
class Goal:
    """One target, and what may or must explain it."""

    target: Parent
    candidates: list[Parent]
    required: list[Parent]
    known: list[Term]  # conditioned on, never reported
    rows: Rows  # those from which every lag exists, missing or not

    @property
    def memory(self) -> Parent:
        """The target's lag 1: always conditioned on, and reported only if it earns that."""
        return self.target._replace(lag=1)


def surrogates_for(alpha: float) -> int:
    """Return enough surrogates to resolve `alpha`; with the data, they fill whole vectors."""
    return 64 * math.ceil(max(4, 0.05 / alpha)) - 1


def share_of_others(goal: Goal) -> float:
    """The target's own lag 1 is tested apart from the other candidates, and needs its share."""
    apart = goal.memory in goal.candidates
    return max(len(goal.candidates) - apart, 1) / max(len(goal.candidates), 1)


def _overwhelms(verdict: Verdict, bar: Array | None = None) -> bool:
    return bool(
        verdict.statistic > _MARGIN + max(verdict.null.max(), 0 if bar is None else bar.max())
    )


def prune(
    parents: list[Parent],
    required: list[Parent],
    weigh: Callable[[Parent, list[Parent]], Verdict],
    alpha: float,
) -> dict[Parent, float]:
    """Drop the weakest parent that fails given the others, until none does. Return the p-values."""
    verdicts: dict[Parent, Verdict] = {}
    while True:
        # Dropping a parent that tells nothing cannot bring down an overwhelming one.
        verdicts = {
            p: verdicts[p] if p in verdicts and _overwhelms(verdicts[p]) else weigh(p, parents)
            for p in parents
        }
        failing = [p for p in parents if verdicts[p].p_value > alpha and p not in required]
        if not failing:
            return {parent: verdict.p_value for parent, verdict in verdicts.items()}
        parents.remove(min(failing, key=lambda parent: verdicts[parent].statistic))


class _Option(NamedTuple):
    """Parents that are taken together, and the columns, at the goal's rows, that speak for them."""

    parents: tuple[Parent, ...]
    columns: Array


class Search:
    """Add the best candidate while it beats the null of the maximum; then drop what fails it."""

    def __init__(
        self,
        features: Features,
        goal: Goal,
        alpha: float,
        rng: np.random.Generator,
        workers: Workers,
    ) -> None:
        self._features, self._goal, self._alpha = features, goal, alpha
        self._rng, self._workers = rng, workers
        self._many = surrogates_for(alpha)
        self._memory = goal.memory
        self._clock: Array | None = None
        self._singles = {
            parent: _Option((parent,), features.embed(terms_of([parent]), goal.rows))
            for parent in goal.candidates + goal.required
        }
        self._products: list[_Option] = []

    def run(self) -> dict[Parent, float]:
        """Return the parents and their p-values."""
        parents = list(self._goal.required)
        if self._memory in self._goal.candidates:
            parents.append(self._memory)
        differences = self._differences()
        bar, level = None, _SINGLES * self._alpha * share_of_others(self._goal)
        while True:
            held = {*parents, self._memory}
            options = [
                o for o in [*self._singles.values(), *differences] if not held.issuperset(o.parents)
            ]
            target = self._residuals([*parents, self._memory])
            if target is None or not options:
                break
            verdict = self._judge(target, options)
            if verdict.p_value <= level:
                found = self._best_twin(options[verdict.best], options, parents).parents
            elif not (found := self._pair(target, parents)):
                bar = verdict.null
                break
            parents += [parent for parent in found if parent not in parents]
        return prune(parents, self._goal.required, partial(self._weigh, bar), level)

    def _best_twin(self, best: _Option, options: list[_Option], parents: list[Parent]) -> _Option:
        """Among nearly synchronised candidates, whose scores cannot differ, take the best fit."""
        (own, *others), filled = best.parents, np.nan_to_num(best.columns.ravel())

        def is_twin(option: _Option) -> bool:
            parent, *more = option.parents
            if more or others or parent.name == own.name or option.columns.size != filled.size:
                return False
            values = option.columns.ravel()
            product = filled @ values
            return bool(
                abs(np.nansum(filled * values) if math.isnan(product) else product)
                > _TWIN * filled.size
            )

        def error(option: _Option) -> float:
            target = self._residuals([*parents, self._memory, *option.parents])
            return math.inf if target is None else target.error

        twins = list(filter(is_twin, options))[:4]
        return min([best, *twins], key=error) if twins else best

    def _weigh(self, bar: Array | None, parent: Parent, parents: list[Parent]) -> Verdict:
        """Test a parent given the others, against the bar that stopped the forward steps."""
        target = self._residuals(
            [other for other in [*parents, self._memory] if other != parent], parent
        )
        if target is None:
            return Verdict(0, 0.0, np.zeros(1))
        products = [
            o for o in self._products if parent in o.parents and set(parents).issuperset(o.parents)
        ]
        verdict = self._judge(target, [self._singles[parent], *products], bar, settle=bar is None)
        if bar is None:
            return verdict
        # The candidates behind the bar may have had next to no rows.
        return verdict._replace(null=np.maximum(np.sort(bar), np.sort(verdict.null)))

    def _residuals(self, parents: list[Parent], *tested: Parent) -> Residuals | None:
        """Return the target given `parents`, unless too few rows hold them and `tested`."""
        goal = self._goal
        target, given = terms_of([goal.target]), list(dict.fromkeys(goal.known + terms_of(parents)))
        rows = listed(complete(target + given + terms_of(tested), goal.rows))
        if len(rows) < LEAST_ROWS + 2 * len(given):
            return None
        residuals = Residuals(
            self._features, target, given, rows, self._clock, self._rng, self._workers
        )
        self._clock = residuals.clock
        return residuals

    def _judge(
        self,
        target: Residuals,
        options: list[_Option],
        bar: Array | None = None,
        settle: bool = False,
    ) -> Verdict:
        """Test the options, on few surrogates if that decides it and `settle` is not set."""
        x = np.concatenate([option.columns.T for option in options])[:, self._among(target)].T
        owners = np.repeat(np.arange(len(options)), [option.columns.shape[1] for option in options])
        singles = [option.parents[0] for option in options if len(option.parents) == 1]
        test = DefaultTest(
            target, x, owners, self._features.symbols(terms_of(singles), target.rows)
        )
        allowances, enough = self._allowances(target, options), max(0.2, self._alpha)
        if target.linear and bar is None and not settle:
            # Such a score can wait for the backward step to meet any surrogates.
            verdict = test.verdict(self._many, allowances, enough=0)
            if _overwhelms(verdict) or not test.resamples:
                return verdict
        if not settle and test.resamples:
            verdict = test.verdict(_FEW, allowances, enough)
            if _overwhelms(verdict, bar):
                return verdict._replace(null=np.resize(verdict.null, self._many))
        return test.verdict(self._many, allowances, enough)

    def _allowances(self, target: Residuals, options: list[_Option]) -> Array:
        """Return how much of each option's score a hidden common driver would explain.

        Such a driver shows as a source and a target that are surprised at the same moments. If it
        has any memory, it leaves a faint lagged dependence too, which is no link.
        """
        lagged = [
            [c for p in option.parents if p.lag and p.name != self._memory.name for c in p.columns]
            for option in options
        ]
        columns = list(dict.fromkeys(column for some in lagged for column in some))
        if not columns:
            return np.zeros(len(options))
        surprises = self._features.surprises(columns, target.rows)
        scores = np.abs(surprises.T @ target.level) / np.sqrt(len(target.rows))
        shared = dict(zip(columns, scores.max(axis=1), strict=True))
        most = np.array([max(map(shared.__getitem__, some), default=0.0) for some in lagged])
        return np.asarray(_ECHO * np.maximum(most - 3, 0))

    def _among(self, target: Residuals) -> Array | slice:
        """Return where the target's rows lie among the goal's."""
        rows = self._goal.rows
        return (
            slice(None)
            if len(rows) == len(target.rows)
            else np.searchsorted(listed(rows), target.rows)
        )

    def _differences(self) -> list[_Option]:
        """A slow source may act through its changes, which neither lag shows alone."""
        options = []
        for parent in self._goal.candidates:
            earlier = parent._replace(lag=parent.lag + 1)
            if earlier in self._singles and parent != self._memory:
                change = self._singles[parent].columns - self._singles[earlier].columns
                if np.nansum(change * change) < 2 * (1 - _SLOW) * change.size:
                    options.append(_Option((parent, earlier), change))
        return options

    def _pair(self, target: Residuals, parents: list[Parent]) -> tuple[Parent, ...]:
        """Return two parents that matter only together, if there are such."""
        if target.linear:
            return ()
        singles = list(self._singles)
        widths = [SHAPES * len(parent.columns) for parent in singles]
        owners = np.repeat(np.arange(len(singles)), widths)
        free = np.repeat([parent not in parents for parent in singles], widths)
        sources = self._features.shapes(terms_of(singles), self._goal.rows)
        responses = target.regression.fit(
            np.hstack([*map(shapes, target.values.T), target.size])
        ).residuals
        pair = _synergy.strongest_pair(
            sources[self._among(target)], owners, free, responses, _PAIRS * self._alpha
        )
        if pair is None:
            return ()
        product = _Option(
            (singles[owners[pair.first]], singles[owners[pair.second]]),
            (sources[:, [pair.first]] * sources[:, [pair.second]]).astype(float),
        )
        # Bonferroni's bound took the rows for independent; the surrogates do not.
        if self._judge(target, [product], settle=True).statistic < 0.85 * pair.bar:
            return ()
        self._products.append(product)
        return product.parents
