"""A link's shape."""

from collections.abc import Hashable
from typing import Any

from .._core import Workers
from .._data.cells import plain
from .._data.dataset import RowOptions
from .._model.shape import shape_of
from .._results.answers import Response
from .._results.network import Network
from .._support.threads import serial_blas
from .inquiry import Inquiry


def response(
    network: Network,
    data: Any,
    source: Hashable,
    target: Hashable,
    *,
    lag: int | None = None,
    cond: Any = None,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
    nan_policy: str | None = None,
) -> Response:
    """Return the target's mean and spread at each value of the source, in the data's units.

    The target's other parents and its time terms are held as they were.

    Parameters
    ----------
    network, data, cond, time, trials, where, nan_policy
        As in `compare`.
    source, target : name
        The target must hold numbers, and neither may be a vector.
    lag : int, optional
        By default, each at which the network has this link. With it, the network need have none.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 2000))
    >>> data = {"x": x, "y": np.roll(x, 1) ** 2 + e}
    >>> rows = ce.response(ce.discover(data), data, "x", "y").rows
    >>> [(round(row["x"]), round(row["mean"])) for row in rows[::12]]
    [(-2, 4), (0, 0), (2, 4)]
    """
    inquiry = Inquiry(network, data, RowOptions(time, trials, where, nan_policy), cond)
    rows = []
    for link in inquiry.lags_of(source, target, lag):
        with serial_blas():
            subject = inquiry.subject(link, Workers(1))
            (_, *more), (effect, *others) = subject.source.columns, subject.sizer.target.columns
            if more or others or effect.labels:
                raise ValueError(
                    "a response is the mean of one column of numbers against one column, but "
                    f"{(source if more else target)!r} is not such; give it a column for each part"
                )
            fit = subject.sizer.fit(subject.source, subject.others)
            points = shape_of(fit) if fit else []
        if not points:
            raise ValueError(
                f"the other parents of {target!r} and time leave too few rows, or nothing, of "
                f"{source!r} at lag {link[2]}, so it has no response"
            )
        recorded, curve = next(field for field in inquiry.frame.fields if field.key == source), []
        for point in points:
            x: Any = point.x
            if point.row is not None:
                (x,) = plain(recorded.values[inquiry.job.timeline.numbers(point.row)])
            low, high = point.interval
            row = {"lag": link[2], "x": x, "mean": point.mean, "low": low, "high": high}
            curve.append(row | {"spread": point.spread})
        rows += sorted(curve, key=lambda row: recorded.rank(row["x"]))
    return Response(rows, source, target)
