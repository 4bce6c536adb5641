"""A network as a ring of nodes: arrows give direction, colour the lag, and width the strength.

Places are complex numbers, and the nodes lie on the unit circle.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.text import Annotation

from .._results.network import Link, Network
from .frame import frame
from .ring import ring
from .style import COLOURS, INK, VERBATIM, axes

MOST_LEVEL_NAMES = 12  # more names point outwards, like spokes
MOST_LAG_LABELS = 16
MOST_LAG_KEYS = 12
THINNEST = 0.6  # points


def draw(network: Network, ax: Axes | None) -> Axes:
    """Draw `network`. See `Network.plot`."""
    diameter = min(2.3 + 0.06 * len(network.names), 14) if ax is None else None  # inches
    ax = axes(ax, 4, 4)
    ax.set_axis_off()
    picture = _Picture(network, ax)
    picture.draw_links()
    width, height = frame(ax, picture.draw_names(), diameter)
    # The legend lies outside the axes, where the constrained layout makes room for it.
    legend = picture.draw_legend(beside=diameter is not None)
    if diameter and isinstance(figure := ax.figure, Figure):
        figure.set_layout_engine("compressed")  # the constrained layout for a fixed aspect
        across, up = np.divide(legend.get_window_extent().size, figure.dpi)
        figure.set_size_inches(width + across + 0.2, max(height, up) + 0.2)
    return ax


class _Picture:
    def __init__(self, network: Network, ax: Axes) -> None:
        self.network, self.ax = network, ax
        count = len(network.names)
        self.crowded = count > MOST_LEVEL_NAMES
        self.radius = min(0.085, 1.2 / max(count, 1))
        self.places = dict(zip(network.names, ring(network.adjacency()).tolist(), strict=True))
        self.reach = dict.fromkeys(network.names, 1 + self.radius)  # of each node and its loops
        self.nodes = {
            name: Circle(_xy(place), self.radius, facecolor="#eeeeee", edgecolor=INK, zorder=3)
            for name, place in self.places.items()
        }
        for node in self.nodes.values():
            node.set_linewidth(0.8)
            ax.add_patch(node)
        self.colours = _colours(sorted({link.lag for link in network.links}))
        self.strongest = max([0.0, *(link.value for link in network.links)])
        self.thickest = 2.6 if self.crowded else 4.0
        # Numbers on the links keep the lags readable in grey.
        self.numbered = len(network.links) <= MOST_LAG_LABELS and not self.crowded

    def width(self, value: float) -> float:
        # By the square root, or one strong self link would make hairlines of all the rest.
        share = float(np.sqrt(value / self.strongest)) if value > 0 else 0.0
        return THINNEST + (self.thickest - THINNEST) * share

    def stroke(self, lag: int, value: float, directed: bool = True) -> dict[str, Any]:
        dashes = "solid" if directed else (0, (2.5, 1.5))
        return {"color": self.colours[lag], "linewidth": self.width(value), "linestyle": dashes}

    def draw_links(self) -> None:
        number = {name: i for i, name in enumerate(self.network.names)}
        bundles: dict[tuple[int, ...], list[Link]] = defaultdict(list)
        for link in _distinct(self.network.links):
            bundles[tuple(sorted([number[link.source], number[link.target]]))].append(link)
        for (first, second), links in bundles.items():
            links.sort(key=lambda link: (number[link.source], link.lag))
            for slot, link in enumerate(links):
                if first == second:
                    self.draw_loop(link, slot, len(links))
                else:
                    bow = self.bow(first, second, slot, len(links))
                    self.draw_arrow(link, bow if number[link.source] == first else -bow)

    def bow(self, first: int, second: int, slot: int, slots: int) -> float:
        """How far to the right of the line from `first` to `second` a link's control point lies."""
        start, end = (self.places[self.network.names[i]] for i in (first, second))
        if not self.crowded:
            chord = abs(end - start)
            return float((slot - (slots - 1) / 2) * min(0.3, 0.25 * chord, 0.9 * chord / slots))
        # Inwards, or links between neighbours would run through the nodes between them.
        inward = ((start + end) / 2 / (1j * (end - start))).real
        depth = 0.42 * abs(end - start) ** 0.35 * abs(start + end) / 2
        return float(np.copysign(depth + slot * min(0.12, 0.5 / slots), inward))

    def draw_arrow(self, link: Link, bow: float) -> None:
        start, end = self.places[link.source], self.places[link.target]
        width, bend = self.width(link.value), bow / abs(end - start)
        arrow = FancyArrowPatch(
            _xy(start),
            _xy(end),
            arrowstyle="-|>,head_length=1,head_width=0.36" if link.directed else "-",
            connectionstyle=f"arc3,rad={bend:f}",
            mutation_scale=(3.5 if self.crowded else 5.5) + 0.6 * width,
            patchA=self.nodes[link.source],
            patchB=self.nodes[link.target],
            shrinkA=1,
            shrinkB=1,
            joinstyle="miter",
            capstyle="butt",
            zorder=2 - width / 10,  # thin links lie on top
            **self.stroke(link.lag, link.value, link.directed),
        )
        self.ax.add_patch(arrow)
        # Short of halfway, where the links across a ring meet.
        t = 0.4
        self.draw_lag(link, start + (end - start) * (t - 2j * t * (1 - t) * bend))

    def draw_loop(self, link: Link, slot: int, slots: int) -> None:
        """Draw a self link as a circle outside its node; several nest."""
        place = self.places[link.source]
        least, most = (1.25, 2.4) if self.crowded else (1.7, 3.6)
        size = self.radius * (least + slot * min(0.9, (most - least) / max(slots - 1, 1)))
        centre = place * (1 + size)
        self.ax.add_patch(
            Circle(_xy(centre), size, fill=False, **self.stroke(link.lag, link.value))
        )
        self.reach[link.source] = 1 + 2 * size
        self.draw_lag(link, centre + place * size)

    def draw_lag(self, link: Link, place: complex) -> None:
        if self.numbered:
            box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none"}
            self.ax.text(
                *_xy(place), str(link.lag), size=8, ha="center", va="center_baseline", bbox=box
            )

    def draw_names(self) -> list[Annotation]:
        texts: list[Annotation] = []
        for name, place in self.places.items():
            style: dict[str, Any]
            if self.crowded:
                right = place.real >= 0
                style = {
                    "ha": "left" if right else "right",
                    "va": "center",
                    "rotation": np.angle(place if right else -place, deg=True),
                    "rotation_mode": "anchor",
                    "size": min(8.0, 2400 / len(self.places)),
                }
            else:
                style = {
                    "ha": _side(place.real, 0.2, "right", "left"),
                    "va": _side(place.imag, 0.6, "top", "bottom"),
                    "size": 9,
                }
            anchor, gap = place * self.reach[name], place * (4 if self.crowded else 7)
            texts.append(
                self.ax.annotate(
                    str(name), _xy(anchor), _xy(gap), textcoords="offset points", **style | VERBATIM
                )
            )
        return texts

    def draw_legend(self, beside: bool) -> Legend:
        lags = list(self.colours)
        step = -(-len(lags) // MOST_LAG_KEYS) or 1
        shown = {*lags[::step], *lags[-1:]}
        kinds = {(link.lag, link.directed) for link in self.network.links if link.lag in shown}
        keys: dict[str, dict[str, Any]] = {
            f"lag {lag}" + ", no direction" * (not directed): self.stroke(lag, 0, directed)
            | {"linewidth": 1.8}
            for lag, directed in sorted(kinds)
        }
        if self.strongest:
            for share in (0.03, 0.3, 1):
                value = float(f"{share * self.strongest:.1g}")
                keys[f"{value:g} {self.network.unit}"] = {
                    "color": INK,
                    "linewidth": self.width(value),
                }
        return self.ax.legend(
            [Line2D([], [], solid_capstyle="butt", **style) for style in keys.values()],
            list(keys),
            title=None if keys else "no links",
            loc="center left" if beside else "upper center",
            bbox_to_anchor=(1, 0.5) if beside else (0.5, 0),
            ncols=1 if beside else 3,
            columnspacing=1,
            fontsize=8,
            frameon=False,
            borderaxespad=0,
        )


def _distinct(links: Sequence[Link]) -> list[Link]:
    """Keep one of an undirected link, which is listed both ways."""
    by_ends = {
        (link.source, link.target, link.lag)
        if link.directed
        else frozenset([link.source, link.target]): link
        for link in sorted(links, key=lambda link: link.value)
    }
    return list(by_ends.values())


def _colours(lags: Sequence[int]) -> dict[int, Any]:
    directed = [lag for lag in lags if lag]
    if max(directed, default=0) <= len(COLOURS):  # the same colours in every picture
        directed = list(range(1, len(COLOURS) + 1))
    many = mpl.colormaps["viridis"](np.linspace(0, 0.9, len(directed)))
    colours = dict(zip(directed, COLOURS if len(directed) <= len(COLOURS) else many, strict=False))
    return {lag: colours.get(lag, "#777777") for lag in lags}


def _side(component: float, slack: float, negative: str, positive: str) -> str:
    return "center" if abs(component) < slack else positive if component > 0 else negative


def _xy(place: complex) -> tuple[float, float]:
    return place.real, place.imag
