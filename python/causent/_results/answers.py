"""What `compare`, `track`, `stability` and `response` return."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .._resampling.units import Interval
from .._support.arrays import Array
from .._support.optional import optional
from . import tables
lazy from .._plots.response import draw as draw_response
lazy from .._plots.sizes import draw_comparison, draw_track
lazy from .._plots.stability import draw as draw_stability

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

_LINK = ("source", "target", "lag")
_SIZE = ("value", "low", "high", "effect", "effect_low", "effect_high", "n_samples")


class Answer(ABC):
    """A table, as a dict for each row."""

    columns: ClassVar[tuple[str, ...]]
    rows: list[dict[str, Any]]

    @property
    @abstractmethod
    def _title(self) -> str: ...

    def to_pandas(self) -> pandas.DataFrame:
        """The rows."""
        frame: pandas.DataFrame = optional("pandas").DataFrame(self.rows, columns=self.columns)
        return frame

    def _repr_html_(self) -> str:
        return tables.of_rows(self._title, self.columns, self.rows)

    def __repr__(self) -> str:
        return tables.rows_as_text(self._title, self.columns, self.rows)


def size_row(
    link: tuple[Hashable, Hashable, int],
    value: float,
    n_samples: int,
    interval: Interval | None,
    effect: float | None,
    effect_interval: Interval | None,
) -> dict[str, Any]:
    """Return the cells that a comparison and a track share. What is not known is NaN."""
    none = math.nan, math.nan
    value, effect = value if n_samples else math.nan, math.nan if effect is None else effect
    cells = *link, value, *(interval or none), effect, *(effect_interval or none), n_samples
    return dict(zip(_LINK + _SIZE, cells, strict=True))


@dataclass(repr=False, eq=False)
class Comparison(Answer):
    """Each link in each group.

    Attributes
    ----------
    rows : list of dict
        `low` and `high` are the 95% interval of `value`. `p_value` is for the hypothesis that the
        link is the same in all groups, and `q_value` is its adjustment over the links.
    unit : str
        Of the values.
    """

    columns = (*_LINK, "group", *_SIZE, "p_value", "q_value")
    rows: list[dict[str, Any]]
    unit: str

    @property
    def _title(self) -> str:
        return f"Links by group, in {self.unit}, with 95% intervals"

    def plot(
        self, ax: Axes | None = None, *, show: str = "value", self_links: bool = False
    ) -> Axes:
        """Draw each link's "value" or "effect" in each group, in `ax` or in a new figure."""
        return draw_comparison(self, ax, show, self_links)


@dataclass(repr=False, eq=False)
class Track(Answer):
    """Each link in each window.

    Attributes
    ----------
    rows : list of dict
        `time` is the window's middle. `low` and `high` are the 95% interval of `value`.
    unit : str
        Of the values.
    window : int
    """

    columns = (*_LINK, "time", *_SIZE)
    rows: list[dict[str, Any]]
    unit: str
    window: int

    @property
    def _title(self) -> str:
        return f"Links in windows of {self.window} steps, in {self.unit}, with 95% intervals"

    def plot(
        self, ax: Axes | None = None, *, show: str = "value", self_links: bool = False
    ) -> Axes:
        """Draw each link's "value" or "effect" against time, in `ax` or in a new figure."""
        return draw_track(self, ax, show, self_links)


@dataclass(repr=False, eq=False)
class Response(Answer):
    """A link's shape.

    Attributes
    ----------
    rows : list of dict
        The target's `mean`, with its 95% interval, and the standard deviation that is left,
        `spread`, where the source was `x`.
    source, target : hashable
    """

    columns = ("lag", "x", "mean", "low", "high", "spread")
    rows: list[dict[str, Any]]
    source: Hashable
    target: Hashable

    @property
    def _title(self) -> str:
        return f"Response of {self.target} to {self.source}, with 95% intervals"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the mean with its interval, and the spread to each side, in `ax` or a new figure."""
        return draw_response(self, ax)


class Stability(Answer):
    """How often resamples find each pair.

    Attributes
    ----------
    shares : ndarray
        ``shares[source, target]``; NaN for a target that was not searched.
    names : list
    rows : list of dict
        The pairs that the network or any resample has, the commonest first.
    n_resamples : int
    seed : int
        Passed as `rng`, it repeats the resamples.
    """

    columns = ("source", "target", "share", "in_network")

    def __init__(
        self, names: list[Hashable], shares: Array, linked: Array, n_resamples: int, seed: int
    ) -> None:
        self.names, self.shares, self.n_resamples, self.seed = names, shares, n_resamples, seed
        pairs = sorted(np.argwhere((shares > 0) | linked).tolist(), key=lambda p: -shares[*p])
        cells = [(names[s], names[t], float(shares[s, t]), bool(linked[s, t])) for s, t in pairs]
        self.rows = [dict(zip(self.columns, row, strict=True)) for row in cells]

    @property
    def _title(self) -> str:
        return f"Share of {self.n_resamples} resamples that find each pair"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the shares as a heat map that marks the network's pairs, in `ax` or a new figure."""
        return draw_stability(self, ax)
