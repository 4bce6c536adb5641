"""The coupled oscillators of Sun and Bollt (2014): series whose true links are known."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._support.checks import real, whole

if TYPE_CHECKING:
    from scipy.sparse import sparray, spmatrix

__all__ = ["anticipatory", "oscillators"]

_Floats = NDArray[np.float64]


def oscillators(
    adjacency: ArrayLike | sparray | spmatrix,
    epsilon: float,
    steps: int,
    *,
    a: float = 4.0,
    blink: float = 1.0,
    discard: float = 0.05,
    x0: ArrayLike | None = None,
    f: Callable[[_Floats], ArrayLike] | None = None,
    g: Callable[[_Floats, _Floats], ArrayLike] | None = None,
    normalize: bool = True,
    rng: Any = None,
) -> _Floats:
    """Simulate coupled maps on a network (Eq. 20-23 and 46-47).

    Each step, ``x[i]`` becomes ``f(x[i]) + epsilon * sum(adjacency[j, i] * g(x[i], x[j]))``,
    summed over the other nodes ``j``.

    Parameters
    ----------
    adjacency : array_like or scipy sparse, shape (nodes, nodes)
        Weights, as ``adjacency[source, target]``: the transpose of the paper's ``c_ij``.
        The diagonal is ignored.
    epsilon : float
        Coupling strength. From 0 to 1, the default system stays in [0, 1].
    steps : int
        Rows to return.
    a : float
        Parameter of the logistic map, ``a * x * (1 - x)``.
    blink : float
        Chance that an edge is on, drawn anew for each edge and step.
    discard : float
        The run-in: ``discard * steps`` further rows, rounded, are simulated first and dropped.
    x0 : array_like, shape (nodes,) or (nodes, d), optional
        Initial states, and so the first row if ``discard=0``. Uniform on [0, 1) by default.
    f : callable, optional
        ``f(states)`` replaces the logistic map. It takes and returns all nodes at once.
    g : callable, optional
        ``g(own, neighbour)`` replaces ``f(neighbour) - f(own)``. It takes the states of every
        edge's target and source, one row an edge, and returns the same shape.
    normalize : bool
        Scale each node's incoming weights to sum to 1, before any blinking.
    rng : optional
        Anything `numpy.random.default_rng` takes. Decides the default `x0` and the blinking.

    Returns
    -------
    ndarray, shape (steps, nodes) or (steps, nodes, d)

    Raises
    ------
    ValueError
        If the trajectory diverges.

    Examples
    --------
    Node 0 drives node 1 strongly enough to synchronise it (Eq. 28):

    >>> states = oscillators([[0, 1], [0, 0]], 0.8, 1000, rng=0)
    >>> states.shape
    (1000, 2)
    >>> np.allclose(states[:, 0], states[:, 1])
    True
    """
    nodes, ends, weights = _edges(adjacency)
    start = None if x0 is None else _floats("x0", x0)
    shape = (nodes,) if start is None else start.shape
    if len(shape) not in (1, 2) or shape[0] != nodes or 0 in shape:
        raise ValueError(
            f"x0 must hold one state a node, in shape ({nodes},) or ({nodes}, d), not {shape}"
        )
    if not isinstance(normalize, bool | np.bool_):
        raise TypeError(f"normalize must be True or False, not {normalize!r}")
    if real("a", a) != 4 and f is not None:
        raise ValueError("a belongs to the logistic map, which f replaces; pass only one of them")
    states = _core.oscillators(
        nodes,
        ends,
        weights,
        epsilon=real("epsilon", epsilon),
        steps=whole("steps", steps, 1, sys.maxsize),
        a=float(a),
        discard=real("discard", discard, 0),
        x0=start,
        blink=real("blink", blink, 0, 1),
        normalize=bool(normalize),
        f=_on_tables("f", f, shape[1:]),
        g=_on_tables("g", g, shape[1:]),
        seed=_seed(rng),
        workers=_core.Workers(1),
    )
    return states.reshape(-1, *shape)


def anticipatory(
    epsilon: float,
    alpha: float,
    steps: int,
    *,
    a: float = 4.0,
    discard: float = 0.05,
    x0: ArrayLike | None = None,
    rng: Any = None,
) -> _Floats:
    """Simulate a logistic map X, and a map Y that anticipates it (Eq. 41).

    Each step, ``x`` becomes ``f(x)`` and ``y`` becomes
    ``(1 - epsilon) * f(y) + epsilon * ((1 - alpha) * f(x) + alpha * f(f(x)))``.

    Parameters
    ----------
    epsilon : float
        Coupling strength, from 0 to 1.
    alpha : float
        Share of the coupling that is anticipatory, from 0 to 1.
    steps : int
        Rows to return.
    a : float
        Parameter of the logistic map, ``f(x) = a * x * (1 - x)``.
    discard : float
        The run-in: ``discard * steps`` further rows, rounded, are simulated first and dropped.
    x0 : array_like, shape (2,), optional
        Initial X and Y, and so the first row if ``discard=0``. Uniform on [0, 1) by default.
    rng : optional
        Anything `numpy.random.default_rng` takes. Decides the default `x0`.

    Returns
    -------
    ndarray, shape (steps, 2)
        The columns are X and Y.

    Raises
    ------
    ValueError
        If the trajectory diverges.

    Examples
    --------
    At full strength Y runs one step ahead of X:

    >>> x, y = anticipatory(1.0, 1.0, 1000, rng=0).T
    >>> np.allclose(y[:-1], x[1:])
    True
    """
    start = None if x0 is None else _floats("x0", x0)
    if start is not None and start.shape != (2,):
        raise ValueError(f"x0 must be a pair (x, y), not of shape {start.shape}")
    return _core.anticipatory(
        epsilon=real("epsilon", epsilon, 0, 1),
        alpha=real("alpha", alpha, 0, 1),
        steps=whole("steps", steps, 1, sys.maxsize),
        a=real("a", a),
        discard=real("discard", discard, 0),
        x0=start,
        seed=_seed(rng),
        workers=_core.Workers(1),
    )


def _floats(name: str, values: Any) -> _Floats:
    """Return `values` as float64, refusing what a cast would quietly change."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; fill them first")
    try:
        array = np.asarray(values)
        if values is not None and array.dtype.kind in "biufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must be a rectangular array of real numbers: {error}") from None
    found = None if values is None else array.dtype
    raise TypeError(f"{name} must be an array of real numbers, not {found}")


def _edges(adjacency: Any) -> tuple[int, NDArray[np.integer[Any]], _Floats]:
    """Return the number of nodes, and each edge's (source, target) and weight."""
    # Whoever holds a sparse matrix has imported scipy.sparse; nobody else need wait for it.
    sparse = sys.modules.get("scipy.sparse")
    is_sparse = sparse is not None and sparse.issparse(adjacency)
    matrix = adjacency if is_sparse else _floats("adjacency", adjacency)
    if matrix.ndim != 2 or not matrix.shape[0] == matrix.shape[1] > 0:
        raise ValueError(
            f"adjacency must be square, with a row and a column a node, not of shape {matrix.shape}"
        )
    if is_sparse:
        entries = adjacency.tocoo()
        ends = np.column_stack([entries.row, entries.col])
        return matrix.shape[0], ends, _floats("adjacency", entries.data)
    return matrix.shape[0], np.argwhere(matrix), matrix[matrix != 0]


def _on_tables(
    name: str, function: Callable[..., ArrayLike] | None, state_shape: tuple[int, ...]
) -> Callable[..., _Floats] | None:
    """Adapt the user's function to the core, where even a scalar state is a row of a table."""
    if function is None:
        return None
    if not callable(function):
        raise TypeError(f"{name} must be a function or None, not {function!r}")

    def call(*tables: _Floats) -> _Floats:
        shape = (len(tables[0]), *state_shape)
        result = _floats(f"the result of {name}", function(*(t.reshape(shape) for t in tables)))
        if result.shape != shape:
            raise ValueError(
                f"{name} must return the shape it is given, {shape}, not {result.shape}; "
                f"it is called on all {'nodes' if name == 'f' else 'edges'} at once"
            )
        return result

    return call


def _seed(rng: Any) -> int:
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(f"rng must be a seed, a numpy Generator or None: {error}") from None
    return int(generator.integers(2**64, dtype=np.uint64))
