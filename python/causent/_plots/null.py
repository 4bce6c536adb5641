"""A test's statistic beside its null distribution."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._results.significance import StatisticalTest
from .style import COLOURS, axes


def draw(test: StatisticalTest, ax: Axes | None) -> Axes:
    """Draw `test`. See `StatisticalTest.plot`."""
    ax = axes(ax, 4.6, 3)
    null = test.null_distribution
    low, high = min(null.min(), test.statistic), max(null.max(), test.statistic)
    span = high - low if high - low > 1e-9 else 1.0
    # Bars stay wide enough to see, however far off the statistic lies.
    width = max(float(np.ptp(null)) / min(40, np.sqrt(2 * len(null))), span / 100)
    edges = null.min() + width * (np.arange(np.ptp(null) // width + 3) - 0.5)
    counts, _ = np.histogram(null, edges)
    label = "null distribution" if test.method == "auto" else f"{len(null)} surrogates"
    ax.stairs(counts, edges, fill=True, color="#9dbcd4", label=label)
    ax.axvline(test.statistic, color=COLOURS[1], label=f"observed, p = {test.p_value:.2g}")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize=9, frameon=False)
    ax.set_xlim(low - span / 10, high + span / 10)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    ax.set(xlabel=f"statistic ({test.unit})", ylabel="count")
    ax.spines[["top", "right"]].set_visible(False)
    return ax
