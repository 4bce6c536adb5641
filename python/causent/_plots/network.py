"""A network as nodes and arrows: colour gives the sign, dashes the kind, and width the value.

Places are complex numbers.
"""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.text import Annotation

from .._results.network import Network
from .._results.tables import time_step
from .._support.arrays import Array
from .._support.checks import flag
from . import layout
from .arrows import DASHES, SIGNS, Arrow, arrows_of, lag_text
from .frame import frame
from .style import INK, VERBATIM, axes

MOST_LEVEL_NAMES = 12  # on a ring, more names point outwards, like spokes
MOST_LABELS = 16  # with more arrows, those at the commonest lags have none
THINNEST = 0.6  # points


def draw(network: Network, ax: Axes | None, pos: Any, self_links: bool) -> Axes:
    """Draw `network`. See `Network.plot`."""
    links = [k for k in network.links if flag("self_links", self_links) or k.source != k.target]
    places = layout.ring(network.names) if pos is None else layout.given(pos, network.names)
    mapped = pos is not None
    if ax is not None and mapped and axes(ax, 0, 0).has_data():  # over the user's own map
        picture = _Picture(network, arrows_of(links), places, mapped, ax)
        picture.draw_arrows()
        picture.draw_names()
        picture.draw_legend(beside=False)
        ax.autoscale_view()
        return ax
    diameter = None if ax is not None else min(2.6 + (0.06 + 0.04 * mapped) * len(places), 14)
    ax = axes(ax, 4, 4)
    ax.set_axis_off()
    picture = _Picture(network, arrows_of(links), places, mapped, ax)
    picture.draw_arrows()
    width, height = frame(ax, picture.draw_names(), picture.size, diameter)
    # The legend lies outside the axes, where the constrained layout makes room for it.
    legend = picture.draw_legend(beside=diameter is not None)
    if diameter and isinstance(figure := ax.figure, Figure):
        figure.set_layout_engine("compressed")  # the constrained layout for a fixed aspect
        across, up = np.divide(legend.get_window_extent().size, figure.dpi)
        figure.set_size_inches(width + across + 0.2, max(height, up) + 0.2)
    return ax


class _Picture:
    """With `mapped`, the places are the user's, and `size` is half of their extent."""

    def __init__(
        self, network: Network, arrows: list[Arrow], places: Array, mapped: bool, ax: Axes
    ) -> None:
        self.network, self.arrows, self.mapped, self.ax = network, arrows, mapped, ax
        count, self.size = len(places), 1.0
        self.crowded = count > MOST_LEVEL_NAMES
        self.spokes = self.crowded and not mapped
        self.radius, outwards = min(0.085, 1.2 / max(count, 1)), places
        if mapped:
            apart = np.abs(places[:, None] - places)
            self.size = float(apart.max()) / 2 or 1.0
            nearest = np.median(np.where(apart > 0, apart, self.size).min(axis=1))
            self.radius = float(np.clip(nearest / 7, 0.015 * self.size, 0.06 * self.size))
            outwards = _roomiest(places, [self._ends(arrow) for arrow in arrows], self.size)
        self.places = dict(zip(network.names, places.tolist(), strict=True))
        self.outwards = dict(zip(network.names, outwards.tolist(), strict=True))
        self.reach = dict.fromkeys(network.names, self.radius)  # of each node and its loop
        self.nodes = {
            name: Circle(_xy(place), self.radius, facecolor="#eeeeee", edgecolor=INK, zorder=3)
            for name, place in self.places.items()
        }
        for node in self.nodes.values():
            node.set_linewidth(0.8)
            ax.add_patch(node)
        self.strongest = max([0.0, *(arrow.value for arrow in arrows)])
        self.thickest = 2.6 if self.crowded else 4.0
        self.step, self.unit = time_step(network)
        self.usual = None
        if len(arrows) > MOST_LABELS:
            self.usual = Counter(arrow.lags for arrow in arrows).most_common(1)[0][0]

    def _ends(self, arrow: Arrow) -> tuple[int, int]:
        return self.network.names.index(arrow.source), self.network.names.index(arrow.target)

    def width(self, value: float) -> float:
        # By the square root, or one strong self link would make hairlines of all the rest.
        share = float(np.sqrt(value / self.strongest)) if value > 0 else 0.0
        return THINNEST + (self.thickest - THINNEST) * share

    def stroke(self, arrow: Arrow) -> dict[str, Any]:
        dashes = DASHES.get(arrow.kind, "solid")
        return {
            "color": SIGNS[arrow.sign],
            "linewidth": self.width(arrow.value),
            "linestyle": dashes,
        }

    def draw_arrows(self) -> None:
        bundles: dict[tuple[int, ...], list[Arrow]] = defaultdict(list)
        for arrow in sorted(self.arrows, key=self._ends):
            bundles[tuple(sorted(self._ends(arrow)))].append(arrow)
        for (first, second), arrows in bundles.items():
            for slot, arrow in enumerate(arrows):
                if first == second:
                    self.draw_loop(arrow)
                else:
                    bow = self.bow(first, second, slot, len(arrows))
                    self.draw_arrow(arrow, bow if self._ends(arrow)[0] == first else -bow)

    def bow(self, first: int, second: int, slot: int, slots: int) -> float:
        """How far to the right of the line from `first` to `second` a link's control point lies."""
        start, end = (self.places[self.network.names[i]] for i in (first, second))
        chord = abs(end - start)
        if self.spokes:  # inwards, or links between neighbours would run through those between
            inward = ((start + end) / 2 / (1j * (end - start))).real
            depth = 0.42 * chord**0.35 * abs(start + end) / 2
            return float(np.copysign(depth + 0.12 * slot, inward))
        # On a map, a straight link might seem to end at a node that it only passes.
        shift = 0.5 * (self.mapped and slots % 2)
        return float((slot + shift - (slots - 1) / 2) * min(0.4 * self.size, 0.3 * chord))

    def draw_arrow(self, arrow: Arrow, bow: float) -> None:
        start, end = self.places[arrow.source], self.places[arrow.target]
        width, bend = self.width(arrow.value), bow / abs(end - start)
        head = (3.5 if self.crowded else 5.5) + 0.6 * width
        shared: dict[str, Any] = {
            "connectionstyle": f"arc3,rad={bend:f}",
            "patchA": self.nodes[arrow.source],
            "patchB": self.nodes[arrow.target],
            "zorder": 2 - width / 10,  # thin links lie on top
        }
        line: dict[str, Any] = {
            "shrinkA": 1,
            "shrinkB": 1 + head * arrow.directed,
            "capstyle": "butt",
        }
        ends = _xy(start), _xy(end)
        self.ax.add_patch(
            FancyArrowPatch(*ends, arrowstyle="-", **shared | line | self.stroke(arrow))
        )
        if arrow.directed:  # apart, since dashes would break up its outline
            shape = f"-|>,head_length=1.3,head_width={0.36 + 0.6 * width / head:f}"
            solid: dict[str, Any] = {
                "linewidth": 0,
                "color": SIGNS[arrow.sign],
                "mutation_scale": head,
                "shrinkB": 1,
            }
            self.ax.add_patch(FancyArrowPatch(*ends, arrowstyle=shape, **shared | solid))
        t = 0.4  # short of halfway, where the links across a ring meet
        self.draw_lags(arrow, start + (end - start) * (t - 2j * t * (1 - t) * bend))

    def draw_loop(self, arrow: Arrow) -> None:
        """Draw a self link as a circle beside its node."""
        place, outward = self.places[arrow.source], self.outwards[arrow.source]
        size = self.radius * (1.25 if self.crowded else 1.7)
        self.ax.add_patch(
            Circle(_xy(place + outward * size), size, fill=False, **self.stroke(arrow))
        )
        self.reach[arrow.source] = 2 * size
        level = abs(outward.real) > 0.6 and not self.spokes  # the name then lies beside the loop
        self.draw_lags(arrow, place + outward * size + (1j if level else outward) * size)

    def draw_lags(self, arrow: Arrow, place: complex) -> None:
        if arrow.lags != self.usual:
            box = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none"}
            text, size = lag_text(arrow.lags, self.step), 6 if self.crowded else 8
            self.ax.text(*_xy(place), text, size=size, ha="center", va="center_baseline", bbox=box)

    def draw_names(self) -> list[Annotation]:
        texts: list[Annotation] = []
        for name, outward in self.outwards.items():
            style: dict[str, Any]
            if self.spokes:
                right = outward.real >= 0
                style = {
                    "ha": "left" if right else "right",
                    "va": "center",
                    "rotation": np.angle(outward if right else -outward, deg=True),
                    "rotation_mode": "anchor",
                    "size": min(8.0, 2400 / len(self.places)),
                }
            else:
                style = {
                    "ha": _side(outward.real, 0.2, "right", "left"),
                    "va": _side(outward.imag, 0.6, "top", "bottom"),
                    "size": 8 if self.crowded else 9,
                }
            anchor = self.places[name] + outward * self.reach[name]
            gap = outward * (3 if self.crowded else 7)
            texts.append(
                self.ax.annotate(
                    str(name), _xy(anchor), _xy(gap), textcoords="offset points", **style | VERBATIM
                )
            )
        return texts

    def draw_legend(self, beside: bool) -> Legend:
        plain: dict[str, Any] = {"color": INK, "linewidth": 1.6}
        signs, kinds = ({getattr(a, field) for a in self.arrows} for field in ("sign", "kind"))
        keys: dict[str, Any] = {s: plain | {"color": SIGNS[s]} for s in SIGNS if s in signs}
        if kinds & set(DASHES):
            named = [kind for kind in ["linear", *DASHES] if kind and kind in kinds]
            keys |= {kind: plain | {"linestyle": DASHES.get(kind, "solid")} for kind in named}
        for share in (0.1, 1) if self.strongest else ():
            value = float(f"{share * self.strongest:.1g}")
            keys[f"{value:g} {self.network.unit}"] = plain | {"linewidth": self.width(value)}
        notes = [f"Lags in {self.unit}"] if self.arrows else ["no links"]
        if self.usual:
            notes.append(f"Unmarked: {lag_text(self.usual, self.step)}")
        if not all(arrow.directed for arrow in self.arrows):
            notes.append("No head: no direction")
        legend = self.ax.legend(
            [Line2D([], [], solid_capstyle="butt", **style) for style in keys.values()],
            list(keys),
            title=("\n" if beside else ". ").join(notes),
            loc="center left" if beside else "upper center",
            bbox_to_anchor=(1, 0.5) if beside else (0.5, -0.12 * self.ax.axison),
            ncols=1 if beside else 4,
            alignment="left" if beside else "center",
            columnspacing=1,
            fontsize=8,
            title_fontsize=8,
            frameon=False,
            borderaxespad=0,
        )
        legend.get_title().set(**VERBATIM)
        return legend


def _roomiest(places: Array, ends: list[tuple[int, int]], size: float) -> Array:
    """Return the direction from each node in which its links and its neighbours leave most room."""
    turns, towards = np.exp(2j * np.pi * (np.arange(8) + 2) / 8), places - places[:, None]
    distance = np.abs(towards) + size * np.eye(len(places))
    weights = 0.05 * (size / distance) ** 2
    for source, target in ends:
        weights[[source, target], [target, source]] += 1
    crowding = np.exp(3 * (towards[..., None] / distance[..., None] * turns.conj()).real)
    return np.asarray(turns[np.einsum("ij,ijk->ik", weights, crowding).round(6).argmin(axis=1)])


def _side(component: float, slack: float, negative: str, positive: str) -> str:
    return "center" if abs(component) < slack else positive if component > 0 else negative


def _xy(place: complex) -> tuple[float, float]:
    return place.real, place.imag
