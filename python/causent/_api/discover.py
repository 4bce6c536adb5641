"""From a table of time series to their network."""

import math
from collections.abc import Hashable, Iterable
from concurrent.futures import Executor
from typing import Any

from .._data.dataset import RowOptions
from .._data.embedding import lagged
from .._data.frames import read, read_all
from .._data.screening import live_variables, require_one_row_a_step
from .._independence.base import LaggedVariable
from .._independence.residual import warn_of_short_trials, warn_of_time_alone
from .._independence.single import METHODS
from .._results.network import Network
from .._search.candidates import Driver, Links, chosen_links, chosen_names, problems_for
from .._search.lags import Lags, asked_lags, planned
from .._support.checks import choice, flag, log_of_base, real, seed_of
from .._support.errors import InputError, Option
from .._support.files import PathLike
from .._support.limits import AUTO_LAGS, LEAST_ALPHA
from .._support.threads import count_workers, spread
from ..estimators import Estimator, default_for, named
from .call import dataset_for
from .checkpoint import (
    Checkpoint,
    Steps,
    fingerprint,
    fingerprint_links,
    fingerprint_targets,
    made_with_one_lag,
    settings,
)
from .job import Job
from .outcome import network_of
from .stages import Stages


def discover(
    data: Any,
    *,
    max_lag: int | str = "auto",
    same_time: bool = False,
    estimator: Estimator | str | None = None,
    alpha: float = 0.05,
    threshold: float | None = None,
    base: float | str = math.e,
    lags: int | Iterable[int] | None = None,
    cond: Any = None,
    method: str = "auto",
    targets: Any = None,
    require: Iterable[tuple[Any, ...]] = (),
    forbid: Iterable[tuple[Any, ...]] = (),
    time: Any = None,
    trials: Any = None,
    where: Any = None,
    nan_policy: str = "raise",
    rng: Any = None,
    workers: int | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
    progress: bool | None = None,
) -> Network:
    """Find who drives whom, at which lag and how strongly.

    Parameters
    ----------
    data : array_like or data frame
        Shape (time, variables), or (time, nodes, d) for nodes with vector states. A date column
        or index is the time axis, and its absent steps count as missing rows.
    max_lag : int or "auto"
        The candidates are all variables at lags 1 to `max_lag`. ``"auto"`` reaches as far as the
        data show dependence: up to 60, and to a quarter of a short series or trial. Under
        `threshold` it means 1.
    same_time : bool
        Adds the links at lag 0, with a direction where the data settle it.
    estimator : Estimator or str, optional
        Gives the links' values, in place of the model that found them. `Gaussian` also makes the
        test linear. Other methods and `threshold` default to `Discrete` where every column holds
        labels or a few whole numbers, else to `KSG`.
    alpha : float
        For each target, the most that the chance of gaining any false parent may be.
    threshold : float, optional
        Replaces the tests by the tolerance of Sun and Bollt's Eq. 40, in units of `base`.
    base : float or "e"
        2 gives bits.
    lags : int or list of int, optional
        The candidate lags, in place of 1 to `max_lag`. Lag 0 among them is `same_time`.
    cond : array_like or list of array_like, optional
        Known drivers. They are conditioned on at lag 0 and at every candidate lag, and never
        reported. Under ``"auto"``, their longer lags count where the data show them.
    method : str
        The test, as in `Estimate.statistical_test`.
    targets : name or list of names, optional
        Search for the parents of these alone.
    require, forbid : list of (source, target) or (source, target, lag)
        Links to keep whatever the test says, or never to consider. With no lag, at every lag;
        but under ``"auto"``, `require` keeps lag 1. At lag 0, either fixes a direction.
    time : name, list of names or array_like, optional
        The column, index level or dimension that holds the time; the parts of a date, the year
        first; or one time a row. The rows are sorted by it. By default, dates are the time.
    trials : name, list of names or array_like, optional
        What labels separate recordings, between which no past crosses. Given one label a row, a
        run of equal labels is a trial; given a name, the rows may come in any order.
    where : array_like or name, optional
        One boolean a row. Only those rows are explained, but their pasts may lie in the others.
    nan_policy : {"raise", "omit"}
        With ``"omit"``, a candidate uses the rows that are complete in the target, its parents
        and itself.
    rng : optional
        Anything `numpy.random.default_rng` takes. Only a `method` with surrogates uses it.
    workers : int, optional
        Threads. By default, the CPUs this process may use; with `executor`, one for each target.
    executor : concurrent.futures.Executor, optional
        Spreads the targets over its workers, with the same result. For Dask, pass
        ``client.get_executor()``.
    checkpoint : path, optional
        A file that keeps each finished target. The same call resumes from it; with ``rng=None``,
        under the saved seed.
    progress : bool, optional
        A bar of finished targets. By default, for a long run in a terminal or notebook.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 500))
    >>> network = ce.discover({"x": x, "y": np.roll(x, 2) ** 2 + e})
    >>> [(link.source, link.target, link.lag) for link in network.links]
    [('x', 'y', 2)]
    """
    nats, seed = log_of_base(base), seed_of(rng)
    alpha = real("alpha", alpha, LEAST_ALPHA, 0.5)
    choice("method", method, METHODS)
    if threshold is not None:
        threshold = real("threshold", threshold, 0)
        if (method, alpha) != ("auto", 0.05):
            text = " replaces the tests, so leave out "
            raise InputError(Option("threshold"), text, Option("method"), " and ", Option("alpha"))
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}; "
            "for Dask, pass client.get_executor()"
        )
    frame, chosen = read("data", data, time, trials), named(estimator)
    frames = [frame, *read_all("cond", cond, frame.rows, time, trials)]
    asked = asked_lags(max_lag, lags, frame.rows)
    dated = checkpoint is not None and made_with_one_lag(checkpoint)
    if asked is None and (threshold is not None or dated):
        asked = [1]
    now = [0] * (flag("same_time", same_time) or 0 in (asked or ()))
    if asked is not None:
        asked = [lag for lag in asked if lag]
    options = RowOptions(time, trials, where, nan_policy)
    dataset = dataset_for(frames, options, AUTO_LAGS if asked is None else max([1, *asked]), chosen)
    require_one_row_a_step(dataset)
    if threshold is not None:  # the paper's search takes lag 0 as it does any other
        plan = Lags.alike(now + (asked or []))
    else:
        plan = planned(asked, dataset.timeline, lags is None, by_survey=method == "auto")
    staged, every = bool(now) and threshold is None, sorted({*now, *plan.every})

    names = list(dataset.tables[0].variables)
    wanted = names if targets is None else chosen_names("targets", targets, names)
    required = chosen_links("require", require, names, every, [*now, 1] if plan.auto else every)
    forbidden = chosen_links("forbid", forbid, names, every, every)
    if clash := required & forbidden:
        text = f" both hold the link {clash.pop()}"
        raise InputError(Option("require"), " and ", Option("forbid"), text)
    variables = live_variables(dataset)
    for name in {end for link in required for end in link[:2]} - set(variables):
        text = f" holds a link of {name!r}, which is constant or only counts time; leave it out"
        raise InputError(Option("require"), text)
    columns = [column for some in variables.values() for column in some]
    drivers = [column for table in dataset.tables[1:] for column in table.columns]
    job = Job(
        names=names,
        variables=columns,
        drivers=drivers,
        timeline=dataset.timeline,
        lags=plan,
        estimator=chosen or default_for(columns + drivers),
        estimator_named=chosen is not None,
        problems={},
        method=method,
        alpha=alpha,
        threshold=threshold,
        nats=nats,
        seed=seed,
        required=_at_the_same_time(required, names),
        forbidden=_at_the_same_time(forbidden, names),
    )
    pool = [LaggedVariable(name, 0, tuple(some)) for name, some in variables.items()]
    problems = problems_for(
        [one for one in pool if staged or one.name in wanted],  # an order needs every model
        pool,
        [LaggedVariable(Driver(i), 0, (column,)) for i, column in enumerate(drivers)],
        plan,
        {link for link in required if link[2] in plan.every},
        forbidden,
        job.encoded,
    )
    job.problems = {names.index(problem.target.name): problem for problem in problems}
    job.required = {pair for pair in job.required if set(pair) <= set(job.problems)}
    fewest = min(problems, key=lambda problem: problem.n_samples, default=None)
    if fewest is not None:
        dataset.warn_of_lost_rows(fewest.n_samples, fewest.target.columns[0].name, plan.depth)

    kept = Steps()
    if checkpoint is not None:
        call = {
            "data": fingerprint(dataset),
            "where": fingerprint_targets(dataset.timeline),
            "names": list(map(str, names)),
            "targets": list(map(names.index, wanted)),
            "lags": [*now, "auto"] if plan.auto else every,
            "estimator": settings(job.estimator),
            "method": method,
            "alpha": job.alpha,
            "threshold": job.threshold,
            "base": round(math.exp(nats), 9),
            "require": fingerprint_links(required, names),
            "forbid": fingerprint_links(forbidden, names),
        }
        kept = Checkpoint(checkpoint, names, call, job.seed, adopt=rng is None)
        job.seed = kept.seed

    work = dataset.rows * len(columns) * len(plan.near) if executor is None else 0
    threads = count_workers(workers, work)
    if threshold is None:  # each series' time terms are found once, on all the threads
        spread(
            lambda c, _: job.recording[c].features, columns, len(columns), threads, lambda *_: None
        )
    if job.by_default_test:
        warn_of_time_alone(job.recording, lagged(columns, 0))
        warn_of_short_trials(job.recording, lagged(columns, 0))
    stages = Stages(job, kept, threads, executor, progress)
    outcome = stages.with_same_time() if staged else stages.lagged()
    rows = fewest.n_samples if fewest else 0, dataset.rows
    return network_of(job, outcome, set(wanted), bool(now), *rows)


def _at_the_same_time(links: Links, names: list[Hashable]) -> set[tuple[int, int]]:
    return {(names.index(source), names.index(target)) for source, target, lag in links if not lag}
