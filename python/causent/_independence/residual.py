"""The default test: does a source tell anything of the residual of the target's model?

With `linear`, the model and the features are straight lines, and it is Granger's test.
"""

import copy
import functools
import math
from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from .._core import Workers
from .._data.columns import Column
from .._data.embedding import LaggedColumn, complete, lagged, least_to_search, least_to_test
from .._data.timeline import Rows
from .._model.factors import Factors, hidden_share
from .._model.fit import Aim, Fit
from .._model.link import LinkFit
from .._model.recording import Recording
from .._model.series import Series
from .._model.tuning import FACTOR_ERROR, ROWS_A_LEVEL, SHORT_LAG, SLACK, SOURCES_SHARE
from .._support.arrays import Array
from .._support.errors import Option, warn
from .._support.memory import BATCH
from .base import TOO_FEW_ROWS, Conditioned, Evidence, LaggedVariable, Test, Variables, columns_of
from .hints import SearchScorer
from .lag_prior import LagPrior
from .scoring import Conditions, Scorer

_KEPT = 8 * BATCH  # numbers in the fits that are kept for another use
_ANY_ORDER = 5  # conditions, which all have products with each other, so that one fit serves

Fits = dict[tuple[tuple[LaggedColumn, ...], ...], Fit]  # by their terms, for one set of rows


class ResidualTest(Test):
    """Conditions on the target's time terms, and on exactly the variables that it is given."""

    by_source = True

    def __init__(
        self,
        recording: Recording,
        rows: Rows,
        linear: bool,
        prior: LagPrior,
        workers: Workers,
        fits: Fits | None = None,
    ) -> None:
        self._recording, self._rows, self._linear = recording, rows, linear
        self._prior, self._workers, self.slack = prior, workers, SLACK
        self._fits: Fits = {} if fits is None else fits
        self._whole: Fit | None = None  # with all parents, which each of their links needs
        self._condensed, self._apart = False, functools.cache(Series.apart_from)

    def at(self, rows: Array, condensed: bool) -> Self:
        """Return the same test on some of its rows. For `condensed`, see `Aim`."""
        other = copy.copy(self)
        other._rows, other._fits, other._condensed = rows, {}, condensed
        return other

    def condition(self, target: Variables, given: Variables, tested: Variables = ()) -> Conditioned:
        curved, straight = self._conditions(target, given, tested)
        if (fit := self._fitted(target, curved, straight)) is None:
            return TOO_FEW_ROWS
        mine = {column for column, _ in columns_of(target)}
        own = bool(tested) and all(column in mine for column, _ in columns_of(tested))
        return self._scorer(Conditions(fit, own, curved, self._apart), target, given)

    def _scorer(self, conditions: Conditions, target: Variables, given: Variables) -> Scorer:
        return Scorer(conditions, self._prior)

    def adjusted(self, evidence: Evidence, among: float) -> float:
        return min(evidence.log_p + math.log(among / SOURCES_SHARE), 0)

    def fit(self, target: Variables, given: Variables, tested: Variables = ()) -> Fit | None:
        """Return the target's model, unless too few rows hold it and its conditions."""
        return self._fitted(target, *self._conditions(target, given, tested))

    def _fitted(
        self,
        target: Variables,
        curved: list[LaggedColumn],
        straight: list[LaggedColumn],
        rows: Array | None = None,
    ) -> Fit | None:
        """Return it on all the rows that hold it, or on `rows`, which are among those."""
        self._workers.poll()
        if self._linear or len(curved) <= _ANY_ORDER:
            curved = sorted(curved, key=lambda term: (term[1], term[0].name))
        key = tuple(columns_of(target)), tuple(curved), tuple(straight)
        if (fit := self._fits.pop(key, None)) is None:
            aim = self._aim(key[0], curved + straight)
            if aim is None or len(aim.rows) < self._least_rows(len(curved), len(straight)):
                return None
            self._make_room(0)
            fit = Fit(aim, *key[1:])
            self._make_room(fit.size)
        self._fits[key] = fit  # the one used last goes last
        if rows is not None and len(rows) < len(fit.rows):
            return Fit(Aim(self._recording, key[0], rows, self._linear, self._condensed), *key[1:])
        return fit

    def _aim(self, target: Sequence[LaggedColumn], given: list[LaggedColumn]) -> Aim | None:
        """Return the target on the rows that hold it and its conditions, if there are any."""
        recording, terms = self._recording, [*target, *given]
        deepest = max([0, *(lag for column, lag in terms if column in recording)])
        rows = complete(terms, recording.timeline.reaching(self._rows, deepest))
        if not len(rows):
            return None
        rows = recording.timeline.listed(rows)
        for (other, _, _), fit in self._fits.items():
            if other == target and _same(fit.rows, rows):
                return fit.aim
        return Aim(recording, target, rows, self._linear, self._condensed)

    def _make_room(self, kept: int) -> None:
        """Drop the fits that were used longest ago, until few numbers are beside those `kept`."""
        for key, fit in reversed(list(self._fits.items())):
            kept += fit.size
            if kept > _KEPT and fit is not self._whole:
                del self._fits[key]

    def _conditions(
        self, target: Variables, given: Variables, tested: Variables
    ) -> tuple[list[LaggedColumn], list[LaggedColumn]]:
        """Return the conditions that get curves, the latest first, and those that get a line."""
        return list(dict.fromkeys(columns_of(given[::-1]))), []

    def _least_rows(self, curved: int, straight: int) -> int:
        return least_to_test(curved + straight)


class NetworkTest(ResidualTest):
    """Also conditions on known and hidden drivers, and on as much own past as the target needs.

    Otherwise the target's effects would tell of its own older values, and pass for its causes.
    """

    def prepare(
        self,
        target: Variables,
        known: Sequence[LaggedColumn],
        factors: Factors,
        lags: int,
        own_past: bool = True,
    ) -> NetworkTest:
        """Set the drivers. Hidden ones count only if their past tells of this target."""
        self._own_past, self._own_lags = own_past, functools.cache(_own_lags)
        self._orders = functools.cache(functools.partial(_order, self._recording))
        self._known, self._hidden, self._allowance = list(known), list[LaggedColumn](), 0.0
        if factors.columns and (without := self.fit(target, [])):
            hidden = lagged(factors.columns, *range(1, lags + 1))
            share = hidden_share(without, hidden, factors)
            if share:
                self._hidden = hidden
                share = min(share, factors.memory)
                self._allowance = math.sqrt(FACTOR_ERROR * share * len(without.rows))
        return self

    def _scorer(self, conditions: Conditions, target: Variables, given: Variables) -> Scorer:
        allowance = 0 if conditions.own else self._allowance
        return SearchScorer(
            conditions,
            self._prior,
            target[0].name,
            allowance,
            lambda more: self.fit(target, [*given, *more]),
        )

    @property
    def drivers(self) -> list[LaggedColumn]:
        return self._known + self._hidden

    def unseen(self, target: Variables, lags: Sequence[int]) -> Variables:
        return [target[0].at(lag) for lag in lags if 0 < lag <= self._order(target)]

    def _order(self, target: Variables) -> int:
        return self._orders(target[0].columns) if self._own_past else 0

    def link(self, target: Variables, source: LaggedVariable, others: Variables) -> LinkFit | None:
        """Return the fits without and with a source, unless too few rows hold them."""
        conditions = self._conditions(target, [*others, source], [])
        with_link = self._whole = self._fitted(target, *conditions)
        if with_link is None:
            return None
        terms = columns_of([source])
        curved, straight = ([term for term in part if term not in terms] for part in conditions)
        without = self._fitted(target, curved, straight, with_link.rows)
        return LinkFit(without, with_link, terms, curved) if without else None

    def _conditions(
        self, target: Variables, given: Variables, tested: Variables
    ) -> tuple[list[LaggedColumn], list[LaggedColumn]]:
        (name, _, columns), order = target[0], self._order(target)
        if any(one.name == name for one in tested):
            order = min(order, self._prior.last)  # own lags that are no candidates would hide these
        names: list[Hashable] = []
        bent, lines = [], []
        for one in given:  # a source's many lags seldom need curves, and those would be slow
            if names.count(one.name) < SHORT_LAG or (one.name, one.lag) == (name, 1):
                bent.append(one)
            else:
                lines.append(one)
            names.append(one.name)
        last, earlier = self._own_lags(columns, order)
        curved = dict.fromkeys([*columns_of(bent[::-1]), *last, *self._known, *self._hidden[:1]])
        straight = dict.fromkeys([*earlier, *self._hidden, *columns_of(lines)])
        for term in columns_of(tested):
            curved.pop(term, None)
            straight.pop(term, None)
        return list(curved), [term for term in straight if term not in curved]

    def _least_rows(self, curved: int, straight: int) -> int:
        return max(least_to_search(curved), least_to_test(curved + straight))


def _same(rows: Array, others: Array) -> bool:
    count = len(rows)
    if count != len(others) or rows.item(0) != others.item(0) or rows.item(-1) != others.item(-1):
        return False
    return rows.item(-1) - rows.item(0) == count - 1 or np.array_equal(rows, others)


def _order(recording: Recording, columns: Sequence[Column]) -> int:
    return max(1, *(recording[column].order for column in columns))


def _own_lags(columns: Sequence[Column], order: int) -> tuple[list[LaggedColumn], ...]:
    """Return lag 1, and the further ones."""
    return lagged(columns, *[1][:order]), lagged(columns, *range(2, order + 1))


def warn_of_short_trials(recording: Recording, targets: Sequence[LaggedColumn]) -> None:
    timeline = recording.timeline
    if timeline.length < ROWS_A_LEVEL * len(timeline.starts):
        for column in dict.fromkeys(column for column, _ in targets):
            if recording[column].time_terms.of_trials:
                warn(
                    f"{column.name} may have a level of its own in each trial, and beside that, "
                    f"trials of under {ROWS_A_LEVEL} rows can show none of its parents. Give "
                    "longer trials or, if the trials are alike, pass ",
                    Option("method", "local"),
                )


def warn_of_time_alone(recording: Recording, columns: Sequence[LaggedColumn]) -> None:
    for column in dict.fromkeys(column for column, _ in columns):
        if recording[column].is_time:
            warn(
                f"time alone explains {column.name}, as it does a block stimulus or rows sorted by "
                "group, so the default test cannot tell its effects from a shared trend or season, "
                "and finds none. If nothing else follows time, pass ",
                Option("method", "permutation_test"),
            )
