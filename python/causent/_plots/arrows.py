"""A network's links as arrows, one for each pair, and how an arrow shows its sign and kind."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from .._results.network import Link
from .style import COLOURS

SIGNS = {"raises": COLOURS[1], "lowers": COLOURS[0], "no one sign": "#666666"}
DASHES: dict[str | None, Any] = {"nonlinear": (0, (3, 1.2)), "spread": (0, (1, 1.2))}


class Arrow(NamedTuple):
    """All of a pair's links. Its value and kind are the strongest one's."""

    source: Hashable
    target: Hashable
    directed: bool
    lags: tuple[int, ...]
    value: float
    sign: str
    kind: str | None


def arrows_of(links: Sequence[Link]) -> list[Arrow]:
    """An undirected link is listed both ways, and gets one arrow beside those of the lags."""
    bundles: dict[Hashable, list[Link]] = {}
    for link in sorted(links, key=lambda link: -link.value):
        ends = link.source, link.target
        bundles.setdefault(ends if link.directed else frozenset(ends), []).append(link)
    return [
        Arrow(
            first.source,
            first.target,
            first.directed,
            tuple(sorted({link.lag for link in [first, *rest]})),
            first.value,
            _sign([first, *rest]),
            first.kind,
        )
        for first, *rest in bundles.values()
    ]


def _sign(links: list[Link]) -> str:
    """That of the effect of all lags together, if the strongest's is plain and agrees."""
    first, total = links[0], sum(link.effect or 0 for link in links)
    low, high = first.effect_interval or (0, 0)
    if first.kind != "spread" and low > 0 and total > 0:
        return "raises"
    return "lowers" if first.kind != "spread" and high < 0 and total < 0 else "no one sign"


def lag_text(lags: Sequence[int], step: float) -> str:
    """Return the lags in the time's units. Three or more in a row are a range."""
    runs: list[list[int]] = []
    for lag in lags:
        if runs and lag == runs[-1][-1] + 1:
            runs[-1].append(lag)
        else:
            runs.append([lag])
    return ", ".join(
        f"{run[0] * step:g}\N{EN DASH}{run[-1] * step:g}"
        if len(run) > 2
        else ", ".join(f"{lag * step:g}" for lag in run)
        for run in runs
    )
