"""The information measures. Each is H(Y|Z) or I(X;Y|Z) on embedded columns."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._data.dataset import RowOptions
from .._data.frames import Frame
from .._results.estimate import Estimate
from .._search.histories import Past
from .._support.checks import whole
from .._support.limits import MOST_LAGS
from ..estimators import Estimator
from .call import Call, Pasts

_NOW = Past()


def entropy(
    x: Any,
    *,
    cond: Any = None,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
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
    time : name, list of names or array_like, optional
        The column, index level or dimension that holds the time; the parts of a date, the year
        first; or one time a row. The rows are sorted by it. By default, dates are the time.
    trials : name, list of names or array_like, optional
        What labels separate recordings, between which no past crosses. Given one label a row, a
        run of equal labels is a trial; given a name, the rows may come in any order.
    where : array_like or name, optional
        One boolean a row. Only those rows are explained, but their pasts may lie in the others.
    nan_policy : {"raise", "omit"}
        ``"omit"`` drops, after embedding, the rows that touch a NaN or a masked value.
    workers : int, optional
        Threads. By default, the CPUs this process may use; small jobs stay on one.

    Examples
    --------
    >>> ce.entropy([0, 1, 2, 3], cond=[0, 0, 1, 1], base=2)
    entropy = 1 bits (Discrete, 4 samples)
    """
    call = Call(estimator, base, RowOptions(time, trials, where, nan_policy), workers)
    x = call.read("x", x)
    return call.entropy("entropy", [(x, _NOW)], [(z, _NOW) for z in call.read_all(cond)])


def entropy_rate(
    x: Any,
    *,
    hist_len: int | str = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """H(X[t] | the `hist_len` values before it).

    `hist_len` may be ``"auto"``. The other parameters are `entropy`'s.

    Examples
    --------
    >>> ce.entropy_rate([0, 0, 1, 1] * 9, hist_len=2).value
    0.0
    """
    call = Call(estimator, base, RowOptions(time, trials, where, nan_policy), workers)
    x = call.read("x", x)
    return call.entropy("entropy rate", [(x, _NOW)], [(x, call.past("hist_len", hist_len))])


def mutual_information(
    x: Any,
    y: Any,
    *,
    cond: Any = None,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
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
    call = Call(estimator, base, RowOptions(time, trials, where, nan_policy), workers)
    x, y = call.read("x", x), call.read("y", y)
    given = [(z, _NOW) for z in call.read_all(cond)]
    return call.information("mutual information", [(x, _NOW)], [(y, _NOW)], given)


def active_information(
    x: Any,
    *,
    hist_len: int | str = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
    nan_policy: str = "raise",
    workers: int | None = None,
) -> Estimate:
    """I(X[t]; the `hist_len` values before it).

    `hist_len` may be ``"auto"``. The other parameters are `mutual_information`'s.

    Examples
    --------
    >>> ce.active_information([0, 1] * 8 + [0], base=2)
    active information = 1 bits (Discrete, 16 samples)
    """
    call = Call(estimator, base, RowOptions(time, trials, where, nan_policy), workers)
    x, past = call.read("x", x), call.past("hist_len", hist_len)
    return call.information("active information", [(x, past)], [(x, _NOW)], [])


def transfer_entropy(
    source: Any,
    dest: Any,
    *,
    cond: Any = None,
    src_hist_len: int | str = 1,
    dest_hist_len: int | str = 1,
    cond_hist_len: int | Sequence[int] = 1,
    prop_time: int | str = 0,
    cond_prop_time: int | Sequence[int] = 0,
    step_size: int = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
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
    src_hist_len, dest_hist_len : int or "auto"
        History lengths. ``"auto"`` is the shortest that holds every lag which tells of `dest`, up
        to 24. `Estimate.settings` has the choice, and the test allows for it.
    cond_hist_len, cond_prop_time : int or list of int
        One number, or one for each series in `cond`.
    prop_time : int or "auto"
        Extra delay of the source, in rows. -1 is the same time step. ``"auto"`` looks as far as
        `discover` does.
    step_size : int
        Rows between a history's elements.
    estimator, base, time, trials, where, nan_policy, workers
        As for `mutual_information`.

    Examples
    --------
    >>> x, y = [0, 1, 1, 1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 1, 0, 0, 0]
    >>> ce.transfer_entropy(x, y, base=2)
    transfer entropy = 0.8113 bits (Discrete, 8 samples)
    """
    call = Call(estimator, base, RowOptions(time, trials, where, nan_policy), workers)
    source, dest = call.read("source", source), call.read("dest", dest)
    past = call.past("src_hist_len", src_hist_len, step_size, "prop_time", prop_time)
    given = _pasts(call.read_all(cond), cond_hist_len, cond_prop_time, step_size)
    given.insert(0, (dest, call.past("dest_hist_len", dest_hist_len, step_size)))
    return call.information("transfer entropy", [(source, past)], [(dest, _NOW)], given)


def causation_entropy(
    source: Any,
    dest: Any,
    *,
    cond: Any = None,
    src_hist_len: int | str = 1,
    cond_hist_len: int | Sequence[int] = 1,
    prop_time: int | str = 0,
    cond_prop_time: int | Sequence[int] = 0,
    step_size: int = 1,
    estimator: Estimator | str | None = None,
    base: float | str = math.e,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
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
    call = Call(estimator, base, RowOptions(time, trials, where, nan_policy), workers)
    source, dest = call.read("source", source), call.read("dest", dest)
    past = call.past("src_hist_len", src_hist_len, step_size, "prop_time", prop_time)
    given = _pasts(call.read_all(cond), cond_hist_len, cond_prop_time, step_size)
    return call.information("causation entropy", [(source, past)], [(dest, _NOW)], given)


def _pasts(frames: Sequence[Frame], lengths: Any, delays: Any, step: Any) -> Pasts:
    def each(name: str, value: Any, least: float = -math.inf) -> list[Any]:
        values = (
            list(value)
            if np.iterable(value) and not isinstance(value, str)
            else [whole(name, value, least)] * len(frames)
        )
        if len(values) != len(frames):
            raise ValueError(
                f"{name} has {len(values)} items but cond has {len(frames)} series; give one "
                "number, or one for each item of the list cond"
            )
        return values

    settings = zip(
        frames, each("cond_hist_len", lengths, 1), each("cond_prop_time", delays), strict=True
    )
    return [
        (
            frame,
            Past(
                whole("cond_hist_len", length, 1, MOST_LAGS),
                1 + whole("cond_prop_time", delay),
                step,
            ),
        )
        for frame, length, delay in settings
    ]
