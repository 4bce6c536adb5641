"""A link's shape."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .._results.answers import Response
from .style import COLOURS, INK, VERBATIM, axes, key


def draw(result: Response, ax: Axes | None) -> Axes:
    """Draw `result`. See `Response.plot`."""
    ax, lags = axes(ax, 5.6, 3.3), dict.fromkeys(row["lag"] for row in result.rows)
    labels = list(dict.fromkeys(row["x"] for row in result.rows))
    numeric = all(type(x) in (int, float) for x in labels)
    keys: list[tuple[Any, str]] = []
    for lag, colour in zip(lags, cycle(COLOURS), strict=False):
        rows = [row for row in result.rows if row["lag"] == lag]
        x = [row["x"] if numeric else labels.index(row["x"]) for row in rows]
        mean, low, high, spread = np.array([[row[c] for c in result.columns[2:]] for row in rows]).T
        if numeric:
            ax.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
        else:
            ax.vlines(x, low, high, color=colour)
        dots: dict[str, Any] = {"marker": "o", "markersize": 3, "linestyle": "-" * numeric}
        keys.append((ax.plot(x, mean, color=colour, **dots)[0], f"lag {lag}"))
        edges: dict[str, Any] = {"linestyle": ":"} if numeric else {"linestyle": "", "marker": "_"}
        ax.plot(x, np.c_[mean - spread, mean + spread], color=colour, linewidth=1, **edges)
    if not numeric:
        ax.set_xticks(range(len(labels)), map(str, labels), **VERBATIM)
    ax.set_xlabel(str(result.source), **VERBATIM)
    ax.set_ylabel(str(result.target), **VERBATIM)
    ax.set_title("Mean, with its 95% interval", size=9, loc="left")
    key(ax, [*keys, (Line2D([], [], color=INK, linewidth=1, **edges), "± spread")])
    return ax
