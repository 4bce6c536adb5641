"""Links' values or effects with their intervals: by group, and against time."""

from collections.abc import Hashable, Sequence
from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes

from .._results.answers import Comparison, Track
from .._support.arrays import Array
from .._support.checks import choice, flag
from .._support.errors import InputError, Option
from .style import COLOURS, INK, PALE, VERBATIM, axes, key

Rows = Sequence[dict[str, Any]]
MOST_COMPARED = 40  # links; those that differ most plainly


def draw_comparison(result: Comparison, ax: Axes | None, show: str, self_links: bool) -> Axes:
    """Draw `result`. See `Comparison.plot`."""
    label, links = _label(show, result), _by_link(result.rows, self_links)
    plainest = sorted(links, key=lambda name: np.nan_to_num(links[name][0]["p_value"], nan=1))
    names = [name for name in links if name in plainest[:MOST_COMPARED]]
    groups = [row["group"] for row in next(iter(links.values()), [])]
    ax = axes(ax, 6.5, 1 + len(names) * min(0.16 + 0.09 * len(groups), 1))
    colours: Any = COLOURS
    if len(groups) > len(COLOURS):
        colours = mpl.colormaps["viridis"](np.linspace(0, 0.9, len(groups)))
    keys = []
    for i, (group, colour, marker) in enumerate(zip(groups, colours, cycle("os^Dv"), strict=False)):
        middle, low, high = _ends([links[name][i] for name in names], show)
        places = np.arange(len(names)) + 0.6 * ((i + 0.5) / len(groups) - 0.5)
        ax.hlines(places, low, high, color=colour, linewidth=1.3)
        (dots,) = ax.plot(middle, places, color=colour, marker=marker, markersize=4, linestyle="")
        keys.append((dots, str(group)))
    marks = [" *" if links[name][0]["q_value"] <= 0.05 else "" for name in names]
    ax.set_yticks(
        range(len(names)), map(str.__add__, names, marks, strict=True), size=9, **VERBATIM
    )
    ax.set(xlabel=label, ylim=(max(len(names), 1) - 0.5, -0.5))
    cut = f"; {len(names)} of {len(links)} links" * (len(names) < len(links))
    ax.set_title(f"95% intervals;  * differs, q ≤ 0.05{cut}", size=9, loc="left")
    ax.axvline(0, color=INK, linewidth=0.5, zorder=1)
    ax.tick_params(axis="y", length=0)
    key(ax, keys)
    return ax


def draw_track(result: Track, ax: Axes | None, show: str, self_links: bool) -> Axes:
    """Draw `result`. See `Track.plot`."""
    label, links = _label(show, result), _by_link(result.rows, self_links)
    ax, keys = axes(ax, 7, 3.2), []
    tables = {name: _ends(rows, show) for name, rows in links.items()}
    ranked = sorted(links, key=lambda name: -np.ptp(np.nan_to_num(tables[name][0])))
    for place, name in enumerate(ranked):
        times, (middle, low, high) = _times(links[name]), tables[name]
        if place < len(COLOURS):
            ax.fill_between(times, low, high, color=COLOURS[place], alpha=0.18, linewidth=0)
            if len(times) == 1:
                ax.vlines(times, low, high, color=COLOURS[place])
            marker = "o" if len(times) < 30 else ""
            (line,) = ax.plot(times, middle, color=COLOURS[place], marker=marker, markersize=3)
            keys.append((line, name))
        else:
            (line,) = ax.plot(times, middle, color=PALE, linewidth=0.6, zorder=0)
            keys[len(COLOURS) :] = [(line, f"{len(ranked) - len(COLOURS)} that change less")]
    if isinstance(ax.xaxis.get_major_locator(), dates.DateLocator):
        untyped: Any = dates
        ax.xaxis.set_major_locator(locator := untyped.AutoDateLocator(minticks=3, maxticks=7))
        ax.xaxis.set_major_formatter(untyped.ConciseDateFormatter(locator))
    ax.axhline(0, color=INK, linewidth=0.5, zorder=1)
    ax.set(xlabel="time", ylabel=label)
    ax.set_title(f"Windows of {result.window} steps, with 95% intervals", size=9, loc="left")
    key(ax, keys)
    return ax


def _label(show: str, result: Comparison | Track) -> str:
    if choice("show", show, ["value", "effect"]) == "value":
        return f"causation entropy ({result.unit})"
    if result.rows and np.isnan(_ends(result.rows, show)).all():
        raise InputError(
            "links of labels and vectors have no effect; pass ", Option("show", "value")
        )
    return "effect of a unit of the source"


def _by_link(rows: Rows, self_links: bool) -> dict[str, list[dict[str, Any]]]:
    """Self links are left out as asked, unless there are no others."""
    links: dict[tuple[Hashable, ...], list[dict[str, Any]]] = {}
    for row in rows:
        links.setdefault((row["source"], row["target"], row["lag"]), []).append(row)
    shown = [link for link in links if flag("self_links", self_links) or link[0] != link[1]]
    return {"{} → {}, lag {}".format(*link): links[link] for link in shown or links}


def _ends(rows: Rows, show: str) -> Array:
    columns = (
        ("value", "low", "high") if show == "value" else ("effect", "effect_low", "effect_high")
    )
    return np.array([[row[column] for row in rows] for column in columns], float)


def _times(rows: Rows) -> list[Any]:
    """Durations become seconds, since matplotlib has no axis for them."""
    times = [row["time"] for row in rows]
    return [time.total_seconds() for time in times] if hasattr(times[0], "total_seconds") else times
