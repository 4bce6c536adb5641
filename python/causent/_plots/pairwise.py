"""Pairwise values as a heat map, or against lag."""

from collections.abc import Hashable, Iterable
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .._results.pairwise import Pairwise
from .._support.arrays import Array
from .._support.checks import choice, real
from .heat_map import heat_map
from .style import COLOURS, INK, PALE, axes, key


def draw(
    result: Pairwise,
    ax: Axes | None,
    kind: str,
    lag: int | None,
    pairs: Iterable[tuple[Hashable, Hashable]] | None,
    alpha: float,
) -> Axes:
    """Draw `result`. See `Pairwise.plot`."""
    real("alpha", alpha, 0, 1)
    if choice("kind", kind, ["heatmap", "lags"]) == "lags":
        if lag is not None:
            raise ValueError('kind="lags" shows every lag, so leave out lag')
        return _against_lag(result, ax, None if pairs is None else _cells(result, pairs), alpha)
    if pairs is not None:
        raise ValueError('a heat map shows every pair; leave out pairs, or pass kind="lags"')
    if lag is not None and lag not in result.lags:
        raise ValueError(f"lag={lag!r} was not estimated; choose one of {result.lags}")
    return _heat_map(result, ax, result.lags if lag is None else [lag], alpha)


def _heat_map(result: Pairwise, ax: Axes | None, lags: list[int], alpha: float) -> Axes:
    shown = np.array([result.lags.index(lag) for lag in lags])
    best = shown[_lowest_if_nan(result.values[:, :, shown]).argmax(axis=2)]
    source, target = np.indices(best.shape)
    # A series tells so much of itself that the diagonal would drown the rest.
    values = np.where(source == target, np.nan, result.values[source, target, best])
    marked = _significant(result, alpha)[source, target, best]
    title = f"lag {lags[0]}" if len(lags) == 1 else f"largest of {len(lags)} lags"
    if result.q_values is not None:
        title += f";  {{}} q ≤ {alpha:g}"
    notes = np.char.mod("\nlag %d", np.array(result.lags)[best]) if len(lags) > 1 else None
    top = max(np.nan_to_num(values, posinf=0).max(), 1e-3)
    return heat_map(ax, result.names, values, top, _quantity(result), marked, title, notes)


def _against_lag(
    result: Pairwise, ax: Axes | None, cells: list[tuple[int, int]] | None, alpha: float
) -> Axes:
    ax = axes(ax, 6, 3.2)
    order = np.argsort(result.lags)
    lags, values = np.array(result.lags)[order], result.values[:, :, order]
    marked = _significant(result, alpha)[:, :, order]
    others: list[tuple[int, int]] = []
    if cells is None:
        cells = [(s, t) for s, t in np.ndindex(values.shape[:2]) if s != t]
        cells.sort(key=lambda cell: -_lowest_if_nan(values[cell]).max())
        cells, others = cells[: len(COLOURS)], cells[len(COLOURS) :]

    ax.axhline(0, color=INK, linewidth=0.5, zorder=1)
    keys: list[tuple[Any, str]] = []
    for (s, t), colour, marker in zip(cells, cycle(COLOURS), cycle("os^Dv<>"), strict=False):
        style: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 4.5}
        face = colour if result.q_values is None else "white"
        (line,) = ax.plot(lags, values[s, t], markerfacecolor=face, linewidth=1.3, **style)
        ax.plot(lags[marked[s, t]], values[s, t, marked[s, t]], linestyle="", zorder=3, **style)
        keys.append((line, f"{result.names[s]} → {result.names[t]}"))
    if others:
        curves = [np.column_stack([lags, values[cell]]) for cell in others]
        rest = LineCollection(curves, colors=PALE, linewidths=0.6, zorder=0)
        keys.append((ax.add_collection(rest), f"{len(others)} other pairs"))
        ax.autoscale_view()
    if result.q_values is not None:
        filled = Line2D([], [], color=INK, marker="o", markersize=4.5, linestyle="")
        keys.append((filled, f"filled: q ≤ {alpha:g}"))

    key(ax, keys)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="lag (rows)", ylabel=_quantity(result))
    return ax


def _cells(result: Pairwise, pairs: Iterable[Any]) -> list[tuple[int, int]]:
    cells = []
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(f"pairs must be a list of (source, target), but holds {pair!r}")
        if any(name not in result.names for name in pair):
            raise ValueError(f"pairs holds {pair!r}, but the variables are {result.names}")
        cells.append((result.names.index(pair[0]), result.names.index(pair[1])))
    return cells


def _lowest_if_nan(values: Array) -> Array:
    """A pair with too few rows has NaN, which must not win a comparison."""
    return np.where(np.isnan(values), -np.inf, values)


def _significant(result: Pairwise, alpha: float) -> Array:
    if result.q_values is None:
        return np.zeros(result.values.shape, bool)
    return result.q_values <= alpha


def _quantity(result: Pairwise) -> str:
    return f"{result.measure} ({result.unit})"
