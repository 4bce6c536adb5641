"""Limits that hold a drawing, the names around it and its legend, so that nothing is cut off."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Annotation

from .._support.arrays import Array

MARGIN = 0.08  # inches


def legend_beside(ax: Axes, diameter: float | None) -> bool:
    """Whether the legend belongs to the right of the drawing, and not below it."""
    box = ax.get_window_extent()
    return diameter is not None or box.width > 1.5 * box.height


def frame(ax: Axes, names: Sequence[Annotation], legend: Legend, diameter: float | None) -> None:
    """Scale the drawing to `ax`; or, given the unit circle's inches, the figure to the drawing."""
    figure = ax.figure
    while not isinstance(figure, Figure):
        figure = figure.figure
    outline = ax.dataLim.get_points() if names else np.zeros((2, 2))
    ax.set(xlim=(-2, 2), ylim=(-2, 2))
    anchors = np.reshape([name.xy for name in names], (-1, 2))
    boxes = np.reshape([name.get_window_extent().get_points() for name in names], (-1, 2, 2))
    # In inches from its anchor, a name takes the same room at any scale.
    overhang = (boxes - ax.transData.transform(anchors)[:, None]) / figure.dpi
    key = np.divide(legend.get_window_extent().size, figure.dpi)
    beside = legend_beside(ax, diameter)

    def extent(scale: float) -> tuple[Array, Array]:
        """The middle and the size of everything, at so many inches a unit."""
        points = np.vstack([*(anchors[:, None] * scale + overhang), outline * scale])
        low, high = points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN
        if beside:
            high[0] += key[0] + 2 * MARGIN
        else:
            low[1] -= key[1]
        return (low + high) / 2, np.maximum(high - low, key + 2 * MARGIN)

    if diameter:
        scale = diameter / 2
        room = extent(scale)[1]
        figure.set_size_inches(*(room + 2 * MARGIN))
    else:
        room = np.divide(ax.get_window_extent().size, figure.dpi)
        scales = np.linspace(0.5, 0.25, 26) * room.min()
        # Names that are too long for the axes spill over, rather than squeeze the ring to a dot.
        scale = next((one for one in scales if all(extent(one)[1] <= room)), scales[-1])
    middle = extent(scale)[0]
    low, high = (middle - room / 2) / scale, (middle + room / 2) / scale
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
