"""What all the pictures share."""

from typing import Any

from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
INK, PALE = "#333333", "#c8c8c8"
# A column's name is text, never mathematics.
VERBATIM: dict[str, Any] = {"parse_math": False, "usetex": False}


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    """Return `ax` or else the axes of a new figure of so many inches."""
    if ax is None:
        from matplotlib import pyplot  # a caller with axes of its own may want no backend

        return pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes or None, not {type(ax).__name__}")
    return ax


def key(ax: Axes, keys: list[tuple[Any, str]]) -> None:
    """Finish a chart: open its frame, and put a legend of (handle, label) beside it."""
    ax.spines[["top", "right"]].set_visible(False)
    # The labels go in afterwards, since a legend drops those that start with an underscore.
    legend = ax.legend(
        [handle for handle, _ in keys],
        ["key"] * len(keys),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        fontsize=8,
        frameon=False,
    )
    for text, (_, label) in zip(legend.get_texts(), keys, strict=True):
        text.set(text=label, **VERBATIM)
