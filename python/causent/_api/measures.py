"""The information measures. Each is H(Y|Z) or I(X;Y|Z) on embedded columns."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._core import Workers
from .._data.columns import Table, read, read_all
from .._data.embedding import LaggedColumn, align, history
from .._data.screening import warn_of_constants
from .._results.estimate import Estimate
from .._support.checks import log_of_base, whole
from .._support.limits import MOST_LAGS
from .._support.threads import count_workers
from ..estimators import Estimator, resolve
from ..estimators.counting import Counting
from ..estimators.sample import Encoded, Sample


class _Options(NamedTuple):
    estimator: Estimator | str | None
    base: float | str
    trials: Any
    nan_policy: str
    workers: int | None


def entropy(
    x: Any,
    *,
    cond: Any = None,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    trials: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """H(X); joint where `x` has several columns, and H(X|Y) with `cond`.

    Parameters
    ----------
    x : array_like
        Time runs down axis 0.
    cond : array_like or list of array_like, optional
        Series to condition on, at the same time step.
    estimator : Estimator or str, optional
        By default `Discrete` for labels and whole numbers, else `KSG`.
    base : float or "e"
        2 gives bits.
    trials : array_like, optional
        One label a row; a run of equal labels is a trial. Nothing crosses from one to another.
    nan_policy : {"raise", "omit"}
        ``"omit"`` drops, after embedding, the rows that touch a NaN or a masked value.
    workers : int, optional
        Threads. By default, the CPUs this process may use; small jobs stay on one.

    Examples
    --------
    >>> ce.entropy([0, 1, 2, 3], cond=[0, 0, 1, 1], base=2)
    entropy = 1 bits (Discrete, 4 samples)
    """
    table = read("x", x)
    given = read_all("cond", cond, table.rows)
    return _entropy(
        "entropy",
        [table, *given],
        _now([table]),
        _now(given),
        _Options(estimator, base, trials, nan_policy, workers),
    )


def entropy_rate(
    x: Any,
    *,
    hist_len: int = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    trials: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """H(X[t] | the `hist_len` values before it). The other parameters are `entropy`'s.

    Examples
    --------
    >>> ce.entropy_rate([0, 0, 1, 1] * 9, hist_len=2).value
    0.0
    """
    table = read("x", x)
    past = _past(table, "hist_len", hist_len)
    return _entropy(
        "entropy rate",
        [table],
        _now([table]),
        past,
        _Options(estimator, base, trials, nan_policy, workers),
    )


def mutual_information(
    x: Any,
    y: Any,
    *,
    cond: Any = None,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    trials: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """I(X;Y), or I(X;Y|Z) with `cond`, all at the same time step.

    The parameters are `entropy`'s, but by default whole numbers are `Discrete` only where each
    column has at most 16 different ones.

    Examples
    --------
    >>> a, b = [0, 0, 1, 1], [0, 1, 0, 1]
    >>> ce.mutual_information(a, b, cond=[0, 1, 1, 0], base=2)
    mutual information = 1 bits (Discrete, 4 samples)
    """
    first, second = read("x", x), read("y", y)
    given = read_all("cond", cond, first.rows)
    terms = _now([first]), _now([second]), _now(given)
    return _information(
        "mutual information",
        [first, second, *given],
        terms,
        _Options(estimator, base, trials, nan_policy, workers),
    )


def active_information(
    x: Any,
    *,
    hist_len: int = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    trials: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """I(X[t]; the `hist_len` values before it). The other parameters are `mutual_information`'s.

    Examples
    --------
    >>> ce.active_information([0, 1] * 8 + [0], base=2)
    active information = 1 bits (Discrete, 16 samples)
    """
    table = read("x", x)
    terms = _past(table, "hist_len", hist_len), _now([table]), _now([])
    return _information(
        "active information", [table], terms, _Options(estimator, base, trials, nan_policy, workers)
    )


def transfer_entropy(
    source: Any,
    dest: Any,
    *,
    cond: Any = None,
    src_hist_len: int = 1,
    dest_hist_len: int = 1,
    cond_hist_len: int | Sequence[int] = 1,
    prop_time: int = 0,
    cond_prop_time: int | Sequence[int] = 0,
    step_size: int = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    trials: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """I(dest[t]; past of source | past of dest, past of cond).

    The past of a series is its values at ``t - 1 - prop_time - i * step_size``, for ``i`` below
    its history length.

    Parameters
    ----------
    source, dest : array_like
        Time runs down axis 0. Each may have several columns.
    cond : array_like or list of array_like, optional
        Further series whose pasts are conditioned on.
    src_hist_len, dest_hist_len : int
        History lengths.
    cond_hist_len, cond_prop_time : int or list of int
        One number, or one for each series in `cond`.
    prop_time : int
        Extra delay of the source, in rows. -1 is the same time step.
    step_size : int
        Rows between a history's elements.
    estimator, base, trials, nan_policy, workers
        As for `mutual_information`.

    Examples
    --------
    >>> x, y = [0, 1, 1, 1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 1, 0, 0, 0]
    >>> ce.transfer_entropy(x, y, base=2)
    transfer entropy = 0.8113 bits (Discrete, 8 samples)
    """
    driver, driven = read("source", source), read("dest", dest)
    given = read_all("cond", cond, driven.rows)
    terms = (
        _past(driver, "src_hist_len", src_hist_len, step_size, "prop_time", prop_time),
        _now([driven]),
        _past(driven, "dest_hist_len", dest_hist_len, step_size)
        + _pasts(given, cond_hist_len, cond_prop_time, step_size),
    )
    return _information(
        "transfer entropy",
        [driver, driven, *given],
        terms,
        _Options(estimator, base, trials, nan_policy, workers),
    )


def causation_entropy(
    source: Any,
    dest: Any,
    *,
    cond: Any = None,
    src_hist_len: int = 1,
    cond_hist_len: int | Sequence[int] = 1,
    prop_time: int = 0,
    cond_prop_time: int | Sequence[int] = 0,
    step_size: int = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    trials: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """I(dest[t]; past of source | past of cond): Definition 1 of Sun and Bollt (2014).

    The past of `dest` counts only if `dest` is in `cond`. The parameters are `transfer_entropy`'s.

    Examples
    --------
    In the chain z -> y -> x, z tells nothing of x once y is known:

    >>> chain = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    >>> x, y, z = ce.simulate.oscillators(chain, 0.4, 2000, rng=0).T
    >>> ce.transfer_entropy(z, x).value > 0.5, ce.causation_entropy(z, x, cond=[x, y]).value > 0.05
    (True, False)
    """
    driver, driven = read("source", source), read("dest", dest)
    given = read_all("cond", cond, driven.rows)
    terms = (
        _past(driver, "src_hist_len", src_hist_len, step_size, "prop_time", prop_time),
        _now([driven]),
        _pasts(given, cond_hist_len, cond_prop_time, step_size),
    )
    return _information(
        "causation entropy",
        [driver, driven, *given],
        terms,
        _Options(estimator, base, trials, nan_policy, workers),
    )


def _now(tables: Sequence[Table]) -> list[LaggedColumn]:
    return [term for table in tables for term in history(table.columns, 0)]


def _past(
    table: Table, name: str, length: Any, step: Any = 1, delay_name: str = "", delay: Any = 0
) -> list[LaggedColumn]:
    length, step = whole(name, length, 1, MOST_LAGS), whole("step_size", step, 1)
    return history(table.columns, 1 + whole(delay_name, delay), length, step)


def _pasts(tables: Sequence[Table], lengths: Any, delays: Any, step: Any) -> list[LaggedColumn]:
    def each(name: str, value: Any, least: float = -math.inf) -> list[Any]:
        values = (
            [whole(name, value, least)] * len(tables) if not np.iterable(value) else list(value)
        )
        if len(values) != len(tables):
            raise ValueError(
                f"{name} has {len(values)} items but cond has {len(tables)} series; give one "
                "number, or one for each item of the list cond"
            )
        return values

    settings = zip(
        tables, each("cond_hist_len", lengths, 1), each("cond_prop_time", delays), strict=True
    )
    return [
        term
        for table, length, delay in settings
        for term in _past(table, "cond_hist_len", length, step, "cond_prop_time", delay)
    ]


def _ask(
    tables: Sequence[Table],
    terms: tuple[list[LaggedColumn], list[LaggedColumn], list[LaggedColumn]],
    options: _Options,
) -> tuple[Sample, Workers]:
    columns = [column for table in tables for column in table.columns]
    estimator = resolve(options.estimator, columns, for_entropy=not terms[0])
    lagged = estimator.needs_order or any(lag for part in terms for _, lag in part)
    timeline = align(tables, options.trials, options.nan_policy, lagged=lagged)
    workers = Workers(count_workers(options.workers, timeline.length))
    sample = Sample(Encoded(columns, timeline, estimator), *terms)
    warn_of_constants(columns)
    sample.advise()
    return sample, workers


def _information(
    measure: str,
    tables: Sequence[Table],
    terms: tuple[list[LaggedColumn], list[LaggedColumn], list[LaggedColumn]],
    options: _Options,
) -> Estimate:
    nats = log_of_base(options.base)
    sample, workers = _ask(tables, terms, options)
    return Estimate(measure, *sample.value(workers), sample, nats, options.workers)


def _entropy(
    measure: str,
    tables: Sequence[Table],
    target: list[LaggedColumn],
    given: list[LaggedColumn],
    options: _Options,
) -> Estimate:
    nats = log_of_base(options.base)
    sample, workers = _ask(tables, ([], target, given), options)
    estimator = sample.estimator
    if not all(sample.telling) and not isinstance(estimator, Counting):
        raise ValueError(
            f"{target[sample.telling.index(False)].column.name} is constant, or among the "
            "conditions, so its differential entropy is minus infinity; drop it, or use Discrete"
        )
    local = estimator.entropy(sample.y, sample.z, sample.times, workers)
    local += sum(estimator.log_unit(column) for column, _ in target)
    return Estimate(
        measure, float(local.mean()), local, sample, nats, options.workers, testable=False
    )
