"""From a table of time series to their network."""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

from .._data.dataset import RowOptions
from .._data.embedding import lagged
from .._independence.residual import warn_of_short_trials, warn_of_time_alone
from .._results.network import Network
from .._support.checks import seed_of
from .._support.files import PathLike
from .._support.threads import count_workers
from ..estimators import Estimator
from .checkpoint import (
    Checkpoint,
    Steps,
    made_with_one_lag,
)
from .outcome import network_of
from .search import Request, Search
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
        Threads. By default, the CPUs this process may use where the data are large enough to gain;
        with `executor`, one for each target.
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
    seed, rows = seed_of(rng), RowOptions(time, trials, where, nan_policy)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}; "
            "for Dask, pass client.get_executor()"
        )
    tests = estimator, alpha, threshold, base, method
    request = Request(rows, cond, max_lag, lags, same_time, *tests, targets, require, forbid)
    search = Search(data, request, seed, checkpoint is not None and made_with_one_lag(checkpoint))
    job, kept = search.job, Steps()
    if checkpoint is not None:
        kept = Checkpoint(checkpoint, job.names, search.identity(), seed, adopt=rng is None)
        job.seed = kept.seed

    columns = job.variables
    threads = job.threads(workers) if executor is None else count_workers(workers, 0)
    job.derive(threads)
    if job.by_default_test:
        warn_of_time_alone(job.recording, lagged(columns, 0))
        warn_of_short_trials(job.recording, lagged(columns, 0))
    stages = Stages(job, kept, threads, executor, progress)
    return network_of(search, stages.with_same_time() if search.staged else stages.lagged())
