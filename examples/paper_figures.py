"""Redraw Figures 2, 4, 5, 6 and 8 of Sun and Bollt (2014). docs/paper.md explains them."""

import argparse
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from string import ascii_lowercase

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

import causent as ce

Array = NDArray[np.float64]
Values = dict[str, ce.Estimate]  # by their label in the legend

BITS = {"estimator": ce.Binned(16, range=(0, 1)), "base": 2}
X, Y, Z = range(3)
BOTH_WAYS = [(X, Y), (Y, X)]
CHAIN = [(Z, Y), (Y, X)]
DOMINANCE = [*BOTH_WAYS, (X, Z), (Y, Z)]
CHAINS = {
    r"Chain $Z \to Y \to X$": CHAIN,
    r"Chain and $X \to Z$": [*CHAIN, (X, Z)],
    r"Chain and $X \to Y$": [*CHAIN, (X, Y)],
}
COUPLING = r"coupling strength $\epsilon$"
STYLE = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    # Okabe and Ito's colours, with markers that tell the curves apart in grey too.
    "axes.prop_cycle": mpl.cycler(color=["#0072B2", "#E69F00", "#000000"], marker=["o", "s", "^"]),
    "lines.linewidth": 1,
    "lines.markersize": 3,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1,
    "figure.constrained_layout.use": True,
}


def simulate(edges: list[tuple[int, int]], epsilon: float, steps: int, blink: float = 1) -> Array:
    """Return one series a node, without the first 5% of the steps."""
    adjacency = np.zeros((np.max(edges) + 1,) * 2)
    for source, target in edges:
        adjacency[source, target] = 1
    states = ce.simulate.oscillators(adjacency, epsilon, steps, blink=blink, discard=0, rng=0)
    return states[steps // 20 :].T


def pair(x: Array, y: Array) -> Values:
    return {
        r"$I(X;Y)$": ce.mutual_information(x, y, **BITS),
        r"$T_{X \to Y}$": ce.transfer_entropy(x, y, **BITS),
        r"$T_{Y \to X}$": ce.transfer_entropy(y, x, **BITS),
    }


def transfer(x: Array, y: Array, z: Array) -> Values:
    return {
        r"$T_{X \to X}$": ce.transfer_entropy(x, x, **BITS),
        r"$T_{Y \to X}$": ce.transfer_entropy(y, x, **BITS),
        r"$T_{Z \to X}$": ce.transfer_entropy(z, x, **BITS),
    }


def causation_x_first(x: Array, y: Array, z: Array) -> Values:
    return {
        r"$C_{X \to X}$": ce.causation_entropy(x, x, **BITS),
        r"$C_{Y \to X|(X)}$": ce.causation_entropy(y, x, cond=x, **BITS),
        r"$C_{Z \to X|(X,Y)}$": ce.causation_entropy(z, x, cond=[x, y], **BITS),
    }


def causation_y_first(x: Array, y: Array, z: Array) -> Values:
    return {
        r"$C_{X \to X|(Y)}$": ce.causation_entropy(x, x, cond=y, **BITS),
        r"$C_{Y \to X}$": ce.causation_entropy(y, x, **BITS),
        r"$C_{Z \to X|(X,Y)}$": ce.causation_entropy(z, x, cond=[x, y], **BITS),
    }


def transfer_ahead(x: Array, y: Array) -> Values:
    """A `prop_time` of -1 takes a series at the target's own time step."""
    return {
        r"$T_{X_{t+1} \to Y_{t+1}}$": ce.transfer_entropy(x, y, prop_time=-1, **BITS),
        r"$T_{X_t \to Y_{t+1}}$": ce.transfer_entropy(x, y, **BITS),
    }


def causation_ahead(x: Array, y: Array) -> Values:
    first = ce.causation_entropy(x, y, cond=y, prop_time=-1, **BITS)
    second = ce.causation_entropy(x, y, cond=[y, x], cond_prop_time=[0, -1], **BITS)
    return {
        r"$C_{X_{t+1} \to Y_{t+1}|(Y_t)}$": first,
        r"$C_{X_t \to Y_{t+1}|(Y_t,X_{t+1})}$": second,
    }


def sweep(
    axes: Sequence[Axes],
    measures: Sequence[Callable[..., Values]],
    grid: Array,
    runs: list[Array],
    title: str,
    xlabel: str,
) -> None:
    """Plot each measure on its own axes, with one run for each point of `grid`."""
    for ax, measure in zip(axes, measures, strict=True):
        points = [{label: one.value for label, one in measure(*run).items()} for run in runs]
        for label in points[0]:
            ax.plot(grid, [point[label] for point in points], label=label)
        ax.set(title=title, xlabel=xlabel, ylabel="bits")
    top = max(ax.dataLim.ymax for ax in axes)
    for ax in axes:
        ax.set_ylim(-0.04 * top, 1.3 * top)  # room for the legend
        ax.legend(loc="upper center", ncols=3, borderaxespad=0)


def figure_2(steps: int) -> Figure:
    figure, grid = Figure((8, 5.6)), np.linspace(0, 1, 51)
    panels = figure.subplot_mosaic("ab;aB;cd;cD")
    for keys, title, edges in [
        ("abB", r"$X \leftrightarrow Y$", BOTH_WAYS),
        ("cdD", r"$X \to Y$", [(X, Y)]),
    ]:
        left, *right = (panels[key] for key in keys)
        sweep([left], [pair], grid, [simulate(edges, e, steps) for e in grid], title, COUPLING)
        for ax, epsilon in zip(right, [0.1, 0.6], strict=True):
            x, y = simulate(edges, epsilon, steps)[:, :30]
            ax.plot(x, "o-", label="$X$", markersize=5.5)
            ax.plot(y, "s--", label="$Y$", markersize=2.5)
            ax.set(title=rf"{title}, $\epsilon = {epsilon}$", ylabel="state", ylim=(-0.1, 1.1))
            ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        right[-1].set_xlabel("time step")
        right[-1].set_label("unlettered")
    return figure


def figure_4(steps: int) -> Figure:
    figure, grid = Figure((8, 7)), np.linspace(0.2, 0.4, 21)
    for row, (title, edges) in zip(figure.subplots(3, 2), CHAINS.items(), strict=True):
        runs = [simulate(edges, epsilon, steps) for epsilon in grid]
        sweep(row, [transfer, causation_x_first], grid, runs, title, COUPLING)
        for ax in row:
            ax.set_xticks(grid[::5])
    return figure


def figure_5(steps: int) -> Figure:
    figure, grid = Figure((8, 5.6)), np.linspace(0.7, 1, 31)
    top, bottom = figure.subplots(2, 2)
    runs = [simulate(DOMINANCE, epsilon, steps) for epsilon in grid]
    sweep(top, [transfer, causation_y_first], grid, runs, "Dominance", COUPLING)
    x, _, z = runs[-1][:, :1001]
    for ax, past, label in zip(bottom, [x, z], ["$X_{t-1}$", "$Z_{t-1}$"], strict=True):
        ax.plot(past[:-1], x[1:], ".", markeredgewidth=0, markersize=4)
        ax.set(title=r"$\epsilon = 1$", xlabel=label, ylabel="$X_t$")
    return figure


def figure_6(steps: int) -> Figure:
    figure, grid = Figure((8, 3)), np.linspace(0, 1, 21)
    runs = [
        ce.simulate.anticipatory(0.3, alpha, steps, discard=0, rng=0)[steps // 20 :].T
        for alpha in grid
    ]
    title, xlabel = r"Anticipation, $\epsilon = 0.3$", r"anticipatory strength $\alpha$"
    sweep(figure.subplots(1, 2), [transfer_ahead, causation_ahead], grid, runs, title, xlabel)
    return figure


def figure_8(steps: int) -> Figure:
    figure, grid = Figure((8, 9)), np.linspace(0, 1, 21)
    systems = [(name, edges, 0.4, causation_x_first) for name, edges in CHAINS.items()]
    systems.append(("Dominance", DOMINANCE, 0.9, causation_y_first))
    for row, (name, edges, epsilon, causation) in zip(figure.subplots(4, 2), systems, strict=True):
        runs = [simulate(edges, epsilon, steps, blink) for blink in grid]
        title = rf"{name}, $\epsilon = {epsilon}$"
        sweep(row, [transfer, causation], grid, runs, title, "blinking probability $p$")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="for the PNG files")
    parser.add_argument("--steps", type=int, default=100_000, help="length of each run")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    mpl.rcParams.update(STYLE)
    # Some couplings bring the maps to rest, and 0 bits is then the value to plot.
    warnings.filterwarnings("ignore", ".* is constant", ce.CausentWarning)
    for draw in (figure_2, figure_4, figure_5, figure_6, figure_8):
        figure, path = draw(options.steps), options.folder / f"{draw.__name__}.png"
        panels = [ax for ax in figure.axes if ax.get_label() != "unlettered"]
        for letter, ax in zip(ascii_lowercase, panels, strict=False):
            ax.set_title(f"({letter}) {ax.get_title('left')}")
        figure.savefig(path, dpi=180)
        Image.open(path).convert("RGB").quantize().save(path)  # a palette makes the file small
        print(path)


if __name__ == "__main__":
    main()
