"""The options that decide a network: checked, made into a job, and recorded."""

import math
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from .._data.dataset import RowOptions
from .._data.frames import read, read_all
from .._data.screening import live_variables, require_one_row_a_step
from .._independence.base import LaggedVariable
from .._independence.single import METHODS
from .._search.candidates import Driver, Links, chosen_links, chosen_names, problems_for
from .._search.lags import Lags, asked_lags, planned
from .._support.checks import choice, flag, log_of_base, real
from .._support.errors import InputError, Option
from .._support.limits import AUTO_LAGS, LEAST_ALPHA
from ..estimators import default_for, named
from .call import dataset_for
from .checkpoint import fingerprint, fingerprint_links, fingerprint_targets, settings
from .job import Job


class Request(NamedTuple):
    """Those options of `discover`, as they were given."""

    rows: RowOptions
    cond: Any = None
    max_lag: Any = "auto"
    lags: Any = None
    same_time: Any = False
    estimator: Any = None
    alpha: Any = 0.05
    threshold: Any = None
    base: Any = math.e
    method: Any = "auto"
    targets: Any = None
    require: Any = ()
    forbid: Any = ()


class Search:
    """A request on its data. With `one_lag`, "auto" means lag 1."""

    def __init__(self, data: Any, request: Request, seed: int, one_lag: bool = False) -> None:
        self.request = request = _checked(request)
        rows, chosen, threshold = request.rows, named(request.estimator), request.threshold
        frame = read("data", data, rows.time, rows.trials)
        frames = [frame, *read_all("cond", request.cond, frame.rows, rows.time, rows.trials)]
        asked = asked_lags(request.max_lag, request.lags, frame.rows)
        if asked is None and (threshold is not None or one_lag):
            asked = [1]
        self.same_time = flag("same_time", request.same_time) or 0 in (asked or ())
        self.staged, self._now = self.same_time and threshold is None, [0] * self.same_time
        if asked is not None:
            asked = [lag for lag in asked if lag]
        span = AUTO_LAGS if asked is None else max([1, *asked])
        self.dataset = dataset = dataset_for(frames, rows, span, chosen)
        require_one_row_a_step(dataset)
        if threshold is not None:  # the paper's search takes lag 0 as it does any other
            plan = Lags.alike(self._now + (asked or []))
        else:
            plan = planned(asked, dataset.timeline, request.lags is None, request.method == "auto")

        self.names = names = list(dataset.tables[0].variables)
        self.wanted = names
        if request.targets is not None:
            self.wanted = chosen_names("targets", request.targets, names)
        self._choose_links(plan)
        variables = live_variables(dataset)
        for name in {end for link in self._required for end in link[:2]} - set(variables):
            text = f" holds a link of {name!r}, which is constant or only counts time; leave it out"
            raise InputError(Option("require"), text)
        columns = [column for some in variables.values() for column in some]
        drivers = [column for table in dataset.tables[1:] for column in table.columns]
        self.job = Job(
            names=names,
            variables=columns,
            drivers=drivers,
            timeline=dataset.timeline,
            lags=plan,
            estimator=chosen or default_for(columns + drivers),
            estimator_named=chosen is not None,
            problems={},
            method=request.method,
            alpha=request.alpha,
            threshold=threshold,
            nats=log_of_base(request.base),
            seed=seed,
            required=self._at_the_same_time(self._required),
            forbidden=self._at_the_same_time(self._forbidden),
        )
        self._pose([LaggedVariable(name, 0, tuple(some)) for name, some in variables.items()])

    def identity(self) -> dict[str, Any]:
        """Return what decides the result, as a checkpoint holds it."""
        job, names = self.job, self.names
        return {
            "data": fingerprint(self.dataset),
            "where": fingerprint_targets(job.timeline),
            "names": list(map(str, names)),
            "targets": list(map(names.index, self.wanted)),
            "lags": [*self._now, "auto"] if job.lags.auto else self._every,
            "estimator": settings(job.estimator),
            "method": job.method,
            "alpha": job.alpha,
            "threshold": job.threshold,
            "base": round(math.exp(job.nats), 9),
            "require": fingerprint_links(self._required, names),
            "forbid": fingerprint_links(self._forbidden, names),
        }

    def _choose_links(self, plan: Lags) -> None:
        self._every = every = sorted({*self._now, *plan.every})
        implied = [*self._now, 1] if plan.auto else every
        self._required = chosen_links("require", self.request.require, self.names, every, implied)
        self._forbidden = chosen_links("forbid", self.request.forbid, self.names, every, every)
        if clash := self._required & self._forbidden:
            text = f" both hold the link {clash.pop()}"
            raise InputError(Option("require"), " and ", Option("forbid"), text)

    def _pose(self, pool: list[LaggedVariable]) -> None:
        job = self.job
        problems = problems_for(
            [v for v in pool if self.staged or v.name in self.wanted],  # an order needs every model
            pool,
            [LaggedVariable(Driver(i), 0, (column,)) for i, column in enumerate(job.drivers)],
            job.lags,
            {link for link in self._required if link[2] in job.lags.every},
            self._forbidden,
            job.encoded,
        )
        job.problems = {self.names.index(problem.target.name): problem for problem in problems}
        job.required = {pair for pair in job.required if set(pair) <= set(job.problems)}
        fewest = min(problems, key=lambda problem: problem.n_samples, default=None)
        self.n_samples = fewest.n_samples if fewest else 0
        if fewest is not None:
            subject = fewest.target.columns[0].name
            self.dataset.warn_of_lost_rows(self.n_samples, subject, job.lags.depth)

    def _at_the_same_time(self, links: Links) -> set[tuple[int, int]]:
        place = self.names.index
        return {(place(source), place(target)) for source, target, lag in links if not lag}


def _checked(request: Request) -> Request:
    """Check the options that need no data. The lists of links may be read only once."""
    log_of_base(request.base)
    alpha, threshold = real("alpha", request.alpha, LEAST_ALPHA, 0.5), request.threshold
    choice("method", request.method, METHODS)
    if threshold is not None:
        threshold = real("threshold", threshold, 0)
        if (request.method, alpha) != ("auto", 0.05):
            text = " replaces the tests, so leave out "
            raise InputError(Option("threshold"), text, Option("method"), " and ", Option("alpha"))
    require, forbid = _listed(request.require), _listed(request.forbid)
    return request._replace(alpha=alpha, threshold=threshold, require=require, forbid=forbid)


def _listed(links: Iterable[Hashable] | None) -> list[Hashable]:
    return [] if links is None else list(links)
