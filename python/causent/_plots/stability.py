"""How often resamples find each pair, as a heat map."""

import numpy as np
from matplotlib.axes import Axes

from .._results.answers import Stability
from .heat_map import heat_map


def draw(result: Stability, ax: Axes | None) -> Axes:
    """Draw `result`. See `Stability.plot`."""
    marked, place = np.zeros(result.shares.shape, bool), result.names.index
    for row in result.rows:
        marked[place(row["source"]), place(row["target"])] = row["in_network"]
    label = f"share of {result.n_resamples} resamples"
    return heat_map(ax, result.names, result.shares, 1, label, marked, "{} in the network")
