"""One measure between every ordered pair of variables."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from . import _html
from ._checks import Array, choice, log_of_base, seed_of, warn, whole
from ._core import Workers
from ._default_test import p_value
from ._embedding import align, history
from ._input import read, read_all
from ._limits import MOST_LAGS, MOST_TESTS, require_memory
from ._progress import progress_bar
from ._question import Question, Recording
from ._variables import lags_of, live_variables
from ._workers import count_workers, spread
from .estimate import unit_name
from .estimators import Estimator, resolve
from .network import as_table, optional
from .significance import METHODS, run_test

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Pairwise:
    """A measure for each source, target and lag.

    Attributes
    ----------
    names, lags : list
    values : ndarray
        ``values[source, target, i]`` is for ``lags[i]``. NaN where a series meets itself at lag 0.
    p_values, q_values : ndarray or None
        The p-values, and their Benjamini-Hochberg adjustment over all pairs of different
        variables and all lags. NaN on the diagonal; None without tests.
    measure, unit : str
    seed : int
        Passed as `rng`, it repeats the tests.
    """

    names: list[Hashable]
    lags: list[int]
    values: Array
    p_values: Array | None
    q_values: Array | None
    measure: str
    unit: str
    seed: int

    def to_pandas(self) -> pandas.DataFrame:
        """One row for each source, target and lag."""
        cells = [(s, t, lag) for s in self.names for t in self.names for lag in self.lags]
        frame: pandas.DataFrame = optional("pandas").DataFrame(
            cells, columns=["source", "target", "lag"]
        )
        for name, table in {
            "value": self.values,
            "p_value": self.p_values,
            "q_value": self.q_values,
        }.items():
            if table is not None:
                frame[name] = table.ravel()
        return frame

    def plot(
        self,
        ax: Axes | None = None,
        *,
        kind: str = "heatmap",
        lag: int | None = None,
        pairs: Iterable[tuple[Hashable, Hashable]] | None = None,
        alpha: float = 0.05,
    ) -> Axes:
        """Draw the values in `ax`, or in a new figure. Needs matplotlib.

        Parameters
        ----------
        kind : {"heatmap", "lags"}
            Sources by targets, or one curve against lag for each pair.
        lag : int, optional
            The heat map's lag. By default, each pair shows its largest value.
        pairs : list of (source, target), optional
            The curves. By default, the six highest are named and the rest are grey.
        alpha : float
            Values whose q-value is at most this are marked.
        """
        from ._plots.pairwise import draw

        return draw(self, ax, kind, lag, pairs, alpha)

    def _repr_html_(self) -> str:
        return _html.of_pairwise(self)

    def __repr__(self) -> str:
        names, lines = [str(name) for name in self.names], []
        for i, lag in enumerate(self.lags):
            rows = [
                (name, *(f"{v:.3f}" for v in row))
                for name, row in zip(names, self.values[:, :, i], strict=True)
            ]
            lines.append(f"{self.measure} at lag {lag}, in {self.unit}, from row to column")
            lines.append(as_table([("", *names), *rows], 1))
        return "\n".join(lines)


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
    variables, recording = live_variables(table, timeline), Recording(columns, timeline, chosen)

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
            rows = recording.rows(every)
            gaps = any(column.missing is not None for column, _ in every)
            if gaps and len(rows) < chosen.least_rows(len(every)) + len(every) + 4:
                values[cell] = p_values[cell] = np.nan
                sparse.append(cell)
                return
            question = Question(recording, *terms, rows)
            values[cell] = question.value(workers)[0]
            if cell == (0, len(names) - 1, 0):
                question.advise()
            if count and source != target:
                generator = np.random.default_rng([seed, *cell])
                p_values[cell] = p_value(
                    *run_test(question, values[cell], method, count, generator, workers)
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
