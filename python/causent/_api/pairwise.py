"""One measure between every ordered pair of variables."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy

from .._core import Workers
from .._data.columns import read, read_all
from .._data.embedding import align, history
from .._data.screening import live_variables
from .._independence.single import METHODS, run_test
from .._resampling.p_values import p_value
from .._results.pairwise import Pairwise
from .._search.candidates import lags_of
from .._support.arrays import Array
from .._support.checks import choice, log_of_base, seed_of, unit_name, whole
from .._support.errors import warn
from .._support.limits import MOST_LAGS, MOST_TESTS, require_memory
from .._support.progress import progress_bar
from .._support.threads import count_workers, spread
from ..estimators import Estimator, resolve
from ..estimators.sample import Encoded, Sample


def pairwise(
    data: Any,
    *,
    measure: str = "transfer_entropy",
    lags: int | Iterable[int] = 1,
    n_tests: int = 0,
    method: str = "auto",
    cond: Any = None,
    src_hist_len: int = 1,
    dest_hist_len: int = 1,
    step_size: int = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    trials: Any = None,
    nan_policy: str = "raise",
    rng: Any = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Pairwise:
    """Estimate a measure from every variable to every other, ignoring the rest.

    Unlike `discover`, this shows indirect links and common causes too.

    Parameters
    ----------
    data : array_like or data frame
        As for `discover`.
    measure : {"transfer_entropy", "mutual_information"}
    lags : int or list of int
        How far the source lies before the target: ``prop_time + 1``. One number is one lag.
    n_tests : int
        Surrogates for each test; 0 for no tests.
    cond : array_like or list of array_like, optional
        Series to condition on: at lag 1 for transfer entropy, at lag 0 for mutual information.
    progress : bool, optional
        As for `discover`.
    method, rng
        As for `Estimate.statistical_test`.
    src_hist_len, dest_hist_len, step_size, estimator, base, trials, nan_policy, workers
        As for `transfer_entropy`.

    Examples
    --------
    >>> x = np.random.default_rng(0).integers(2, size=5000)
    >>> result = ce.pairwise({"x": x, "y": np.roll(x, 2)}, lags=[1, 2, 3], base=2)
    >>> result.values[0, 1].round(1).tolist()
    [0.0, 1.0, 0.0]
    """
    transfer = (
        choice("measure", measure, ["transfer_entropy", "mutual_information"]) == "transfer_entropy"
    )
    nats, seed, count = log_of_base(base), seed_of(rng), whole("n_tests", n_tests, 0, MOST_TESTS)
    choice("method", method, METHODS)
    whole("src_hist_len", src_hist_len, 1, MOST_LAGS)
    whole("step_size", step_size, 1)
    if whole("dest_hist_len", dest_hist_len, 1, MOST_LAGS) > 1 and not transfer:
        raise ValueError(
            "mutual information uses no past of the target, so leave out dest_hist_len"
        )
    table = read("data", data)
    drivers = read_all("cond", cond, table.rows)
    names, lags = list(table.variables), lags_of(lags, table.rows)
    known = [term for driver in drivers for term in history(driver.columns, int(transfer))]
    columns = table.columns + [column for column, _ in known]
    chosen = resolve(estimator, columns)
    timeline = align(
        [table, *drivers],
        trials,
        nan_policy,
        lagged=transfer or chosen.needs_order or max(lags) + src_hist_len > 1,
    )
    variables, encoded = live_variables(table, timeline), Encoded(columns, timeline, chosen)

    require_memory(
        250 * len(names) ** 2 * len(lags), "this table of pairs", "choose fewer variables or lags"
    )
    values = np.zeros((len(names), len(names), len(lags)))
    p_values = np.ones_like(values)

    def fill(cell: tuple[int, ...], workers: Workers) -> None:
        source, target, lag = names[cell[0]], names[cell[1]], lags[cell[2]]
        if source == target and lag == 0:
            values[cell] = np.nan
        elif source in variables and target in variables:
            own = history(variables[target], 1, dest_hist_len * transfer, step_size)
            past = history(variables[source], lag, src_hist_len, step_size)
            terms = past, history(variables[target], 0), own + known
            every = [term for part in terms for term in part]
            rows = encoded.rows(every)
            gaps = any(column.missing is not None for column, _ in every)
            if gaps and len(rows) < chosen.least_rows(len(every)) + len(every) + 4:
                values[cell] = p_values[cell] = np.nan
                sparse.append(cell)
                return
            sample = Sample(encoded, *terms, rows)
            values[cell] = sample.value(workers)[0]
            if cell == (0, len(names) - 1, 0):
                sample.advise()
            if count and source != target:
                generator = np.random.default_rng([seed, *cell])
                p_values[cell] = p_value(
                    *run_test(sample, values[cell], method, count, generator, workers)
                )

    sparse: list[tuple[int, ...]] = []
    threads = count_workers(workers, values.size * table.rows // 10)
    with progress_bar(progress, values.size, 0, "pair") as advance:
        spread(fill, list(np.ndindex(values.shape)), threads, lambda *_: advance())
    if sparse:
        source, target, _ = min(sparse)
        warn(
            f"{names[source]!r} and {names[target]!r} have too few rows in common; such pairs "
            f"({len(sparse)} in all) get NaN, so drop a column or fill its gaps"
        )
    p_values[np.eye(len(names), dtype=bool)] = np.nan
    p, q = (p_values, _adjusted(p_values)) if count else (None, None)
    return Pairwise(
        names, lags, values / nats, p, q, measure.replace("_", " "), unit_name(nats), seed
    )


def _adjusted(p_values: Array) -> Array:
    q_values, tested = p_values.copy(), ~np.isnan(p_values)
    q_values[tested] = scipy.stats.false_discovery_control(p_values[tested])
    return q_values
