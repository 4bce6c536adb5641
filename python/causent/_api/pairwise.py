"""One measure between every ordered pair of variables."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._core import Workers
from .._data.dataset import RowOptions
from .._data.embedding import lagged, least_to_search
from .._data.frames import read, read_all
from .._data.screening import live_variables, require_one_row_a_step
from .._data.timeline import listed
from .._independence.residual import Fits, warn_of_time_alone
from .._independence.single import METHODS, run_test
from .._model.recording import Recording
from .._resampling.p_values import q_values
from .._results.pairwise import Pairwise
from .._results.significance import StatisticalTest
from .._search.lags import lags_of
from .._support.checks import choice, log_of_base, seed_of, unit_name, whole
from .._support.errors import warn
from .._support.limits import MOST_LAGS, MOST_TESTS
from .._support.memory import require_memory
from .._support.progress import progress_bar
from .._support.threads import count_workers, spread
from ..estimators import Estimator, default_for, named
from ..estimators.sample import Encoded, Sample
from .call import dataset_for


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
    time: Any = None,
    trials: Any = None,
    where: Any = None,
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
        0 for no tests. Otherwise the surrogates for each test, of which ``"auto"`` needs none.
    cond : array_like or list of array_like, optional
        Series to condition on: at lag 1 for transfer entropy, at lag 0 for mutual information.
    progress : bool, optional
        As for `discover`.
    method, rng
        As for `Estimate.statistical_test`.
    src_hist_len, dest_hist_len, step_size, estimator, base, time, trials, where, nan_policy
        As for `transfer_entropy`.
    workers : int, optional
        As for `discover`.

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
    frame, chosen = read("data", data, time, trials), named(estimator)
    frames = [frame, *read_all("cond", cond, frame.rows, time, trials)]
    lags = lags_of(lags, frame.rows)
    source_lags = range(0, src_hist_len * step_size, step_size)
    own_lags = range(1, 1 + dest_hist_len * transfer * step_size, step_size)
    span = max([max(lags) + source_lags[-1], *own_lags])
    dataset = dataset_for(frames, RowOptions(time, trials, where, nan_policy), span, chosen)
    if span:
        require_one_row_a_step(dataset)
    names, variables = list(dataset.tables[0].variables), live_variables(dataset)
    known = [term for table in dataset.tables[1:] for term in lagged(table.columns, int(transfer))]
    encoded = Encoded(dataset.columns, dataset.timeline, chosen or default_for(dataset.columns))

    recording = Recording(dataset.columns, dataset.timeline, max(lags))
    shape = len(names), len(names), len(lags)
    require_memory("the values, p-values and q-values", *shape, 3 if count else 1)
    values, p_values = np.zeros(shape), np.ones(shape if count else 0)

    def fill(cell: tuple[int, ...], workers: Workers, fits: dict[bytes, Fits]) -> int | None:
        """Estimate and test one pair at one lag, and return the rows that it has."""
        source, target, lag = names[cell[0]], names[cell[1]], lags[cell[2]]
        if source == target and lag == 0:
            values[cell] = np.nan
        elif source in variables and target in variables:
            past = lagged(variables[source], *(lag + more for more in source_lags))
            terms = past, lagged(variables[target], 0), lagged(variables[target], *own_lags) + known
            every = [term for part in terms for term in part]
            rows = encoded.rows(every)
            gaps = any(column.missing is not None for column, _ in every)
            least = max(encoded.estimator.least_rows(len(every)), least_to_search(len(terms[2])))
            if gaps and len(rows) < least:
                values[cell] = np.nan
                sparse.append(cell)
                return None
            sample = Sample(encoded, *terms, rows)
            values[cell] = sample.value(workers)[0]
            if cell == (0, len(names) - 1, 0):
                sample.advise()
            if count and source != target:
                generator = np.random.default_rng([seed, *cell])
                if (key := listed(rows).tobytes()) not in fits:
                    fits.clear()
                shared = fits.setdefault(key, {})
                result = run_test(sample, method, count, generator, workers, recording, shared)
                p_values[cell] = StatisticalTest(*result, method, "", seed).p_value
            return len(rows)
        return None

    def fill_sources(group: tuple[int, ...], workers: Workers) -> list[int | None]:
        """A target's sources at one lag mostly have the same rows, and so share its fit."""
        fits: dict[bytes, Fits] = {}
        return [fill((source, *group), workers, fits) for source in range(len(names))]

    sparse: list[tuple[int, ...]] = []
    fewest = dataset.rows, (0, 0)
    threads = count_workers(workers, values.size * dataset.rows // 10)
    with progress_bar(progress, values.size, 0, "pair") as advance:

        def done(group: tuple[int, ...], rows: list[int | None]) -> None:
            nonlocal fewest
            for source, used in enumerate(rows):
                fewest = min(fewest, (used or dataset.rows, (source, group[0])))
                advance()

        spread(fill_sources, np.ndindex(shape[1:]), values[0].size, threads, done)
    dataset.warn_of_lost_rows(fewest[0], " and ".join(repr(names[i]) for i in fewest[1]))
    if count and method == "auto":
        warn_of_time_alone(recording, lagged(itertools.chain(*variables.values()), 0))
    if sparse:
        source, target, _ = min(sparse)
        warn(
            f"{names[source]!r} and {names[target]!r} have too few rows in common; such pairs "
            f"({len(sparse)} in all) get NaN, so drop a column or fill its gaps"
        )
    values /= nats
    p = q = None
    if count:
        p_values[np.isnan(values) | np.eye(len(names), dtype=bool)[..., None]] = np.nan
        p, q = p_values, q_values(p_values)
    return Pairwise(names, lags, values, p, q, measure.replace("_", " "), unit_name(nats), seed)
