"""Limits that hold a drawing and the names around it, so that nothing is cut off."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation

from .._support.arrays import Array

MARGIN = 0.08  # inches


def frame(ax: Axes, names: Sequence[Annotation], radius: float, diameter: float | None) -> Array:
    """Scale the drawing to `ax`, or a circle of `radius` to so many inches. Return its inches."""
    dpi = ax.figure.dpi
    outline = ax.dataLim.get_points() if names else np.array([[-1, -1], [1, 1]])
    ax.set(xlim=outline[:, 0] + [-radius, radius], ylim=outline[:, 1] + [-radius, radius])
    anchors = np.reshape([name.xy for name in names], (-1, 2))
    boxes = np.reshape([name.get_window_extent().get_points() for name in names], (-1, 2, 2))
    # In inches from its anchor, a name takes the same room at any scale.
    overhang = (boxes - ax.transData.transform(anchors)[:, None]) / dpi

    def corners(scale: float) -> Array:
        """Those of everything, in inches, at so many inches a unit."""
        points = np.vstack([*(anchors[:, None] * scale + overhang), outline * scale])
        return np.array([points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN])

    if diameter:
        scale = diameter / 2 / radius
    else:
        room = np.divide(ax.get_window_extent().size, dpi)
        scales = np.linspace(0.5, 0.25, 26) * room.min() / radius
        # Names that are too long for the axes spill over, rather than squeeze the ring to a dot.
        scale = next((s for s in scales if all(np.ptp(corners(s), axis=0) <= room)), scales[-1])
    across, up = corners(scale).T / scale
    ax.set(xlim=across, ylim=up, aspect="equal")
    size: Array = np.ptp(corners(scale), axis=0)
    return size
