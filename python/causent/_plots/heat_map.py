"""A number for each source and target, as shades."""

from collections.abc import Hashable, Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from .._support.arrays import Array
from .style import PALE, VERBATIM, axes

MOST_NUMBERED = 10  # variables whose cells have room for their values


def heat_map(
    ax: Axes | None,
    variables: Sequence[Hashable],
    table: Array,
    top: float,
    label: str,
    marked: Array,
    title: str,
    notes: Array | None = None,
) -> Axes:
    """Draw shades from 0 to `top`. In `title`, braces stand for the sign of the `marked` cells."""
    count, names, values = len(variables), list(map(str, variables)), np.ma.masked_invalid(table)
    numbered = count <= MOST_NUMBERED
    size = 9.0 if numbered else min(7.0, 800 / count)
    side = max(2.4, 0.5 * count) if numbered else float(np.clip(0.125 * count, 4, 14))
    margin = 0.5 + size / 130 * max(map(len, names))
    ax = axes(ax, 1.07 * side + margin + 0.6, side + margin + 0.2)
    shades = mpl.colormaps["Blues"].with_extremes(bad=PALE)
    image = ax.imshow(values, cmap=shades, vmin=0, vmax=top, interpolation="none", aspect="auto")
    ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.035, 1)), label=label)
    upright = numbered and max(map(len, names)) <= 5
    ax.set_xticks(range(count), names, size=size, rotation=0 if upright else 90, **VERBATIM)
    ax.set_yticks(range(count), names, size=size, **VERBATIM)
    ax.tick_params(length=0 if numbered else 2)
    ax.set(xlabel="target", ylabel="source")

    ink = np.where(values.filled(0) > 0.6 * top, "white", "black")
    if numbered:
        digits = max(2, 1 - int(np.floor(np.log10(top))))
        for s, t in np.argwhere(~np.ma.getmaskarray(values)).tolist():
            text = f"{values[s, t]:z.{digits}f}" + "*" * int(marked[s, t])
            text += "" if notes is None else notes[s, t]
            ax.text(t, s, text, ha="center", va="center", size=8, color=ink[s, t])
    else:
        sources, targets = np.nonzero(marked)
        ax.scatter(targets, sources, s=size, c=ink[marked], linewidths=0)
    ax.set_title(title.format("*" if numbered else "•"), size=9, loc="left")
    return ax
